// Puts the probe for awaits in the core library for a run, and hears of what could make its findings wrong.
#pragma once

#include <atomic>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "agent/coreclr/async_library.h"
#include "agent/tracing/assembly_choice.h"
#include "clrscope/method_editor.h"

namespace clrscope::agent {

// Every resumed async method and every task passes through one of these methods of ExecutionContext, with the task as
// the last argument. Neither is generic, and neither can be inlined, so no other code has to be compiled again.
constexpr std::array<std::string_view, 2> task_runners{"RunInternal", "RunFromThreadPoolDispatchLoop"};

class AwaitTracking {
public:
    explicit AwaitTracking(const Runtime& runtime) : runtime_(runtime) {}

    // Around a run that wants it.
    void start();
    void stop();
    bool is_wanted() const { return is_wanted_; }
    // Null until the first probe is compiled.
    const AsyncLibrary* library() const { return library_; }
    // Why there is no probe, once.
    std::optional<std::string> take_problem();

    // For the instrumenter. No methods unless a run wants it.
    std::vector<uint32_t> methods_to_edit(const AssemblyImage& library_image);
    il::Outcome<> add_probe(MethodEditor& method);
    void note_problem(std::string problem);

    // The profiler's callbacks.
    void module_unloading();
    void runtime_suspended() { moves_ |= 1; }
    void runtime_resuming() { moves_ = (moves_ | 1) + 1; }

    // Odd while the collector may be moving objects, and never the same again afterwards.
    uint64_t moves() const { return moves_; }
    // No class goes away meanwhile.
    std::unique_lock<std::mutex> hold_classes() { return std::unique_lock(classes_mutex_); }

private:
    void forget_classes();

    Runtime runtime_;
    std::atomic<uint64_t> moves_ = 0;
    std::mutex classes_mutex_;

    std::mutex mutex_;
    std::atomic<bool> is_wanted_ = false;
    bool has_failed_ = false;
    std::optional<std::string> problem_;
    std::atomic<const AsyncLibrary*> library_ = nullptr;  // never freed, as a probe may be reading it
};

}  // namespace clrscope::agent
