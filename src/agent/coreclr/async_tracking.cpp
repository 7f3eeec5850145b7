// Puts the probe for awaits in the core library for a run, and hears of what could make its findings wrong.
#include "agent/coreclr/async_tracking.h"

#include <utility>

#include "agent/coreclr/assemblies.h"
#include "agent/coreclr/async_probe.h"

namespace clrscope::agent {

void AwaitTracking::start() {
    // Nobody heard of the modules and the collections since the last run.
    forget_classes();
    runtime_resuming();
    const std::lock_guard lock(mutex_);
    is_wanted_ = true;
    has_failed_ = false;
    problem_.reset();
}

void AwaitTracking::stop() {
    const std::lock_guard lock(mutex_);
    is_wanted_ = false;
    await_probe_state().layout = nullptr;
}

void AwaitTracking::module_unloading() {
    if (is_wanted_) forget_classes();
}

void AwaitTracking::forget_classes() {
    const auto held = hold_classes();
    await_probe_state().sources.clear();
    ++await_probe_state().epoch;
}

std::vector<uint32_t> AwaitTracking::methods_to_edit(const AssemblyImage& library_image) {
    if (!is_wanted_) return {};
    std::vector<uint32_t> tokens;
    for (const std::string_view name : task_runners) {
        const auto found = methods_named(library_image, "System.Threading.ExecutionContext", name);
        if (found.size() != 1) {
            note_problem("the core library does not have exactly one ExecutionContext." + std::string(name));
            return {};
        }
        tokens.push_back(found.front());
    }
    return tokens;
}

il::Outcome<> AwaitTracking::add_probe(MethodEditor& method) {
    const MethodSignature& signature = method.signature();
    if (signature.has_this || signature.parameters.empty() ||
        signature.parameters.back().element != ElementType::object)
        return il::Problem{HResult::not_supported, "a method of ExecutionContext has other parameters than expected"};
    // With no lock held, as it waits for the runtime's own.
    std::optional<AsyncLibrary> learnt;
    if (!library_) learnt = AsyncLibrary::learn(runtime_, method.method().module, method.tokens().importer());
    {
        const std::lock_guard lock(mutex_);
        if (!library_ && learnt) library_ = new AsyncLibrary(*learnt);
        if (is_wanted_) await_probe_state().layout = &library()->layout;
    }

    using namespace il::op;
    const auto task = static_cast<uint16_t>(signature.parameters.size() - 1);
    const il::Local marker = method.add_local(ElementType::i).value(), turn = method.add_local(ElementType::i4).value();
    const il::Label again = method.body().new_label();
    // A collection can come between two turns.
    const il::Code mark =
        il::Code{ldc_i4(static_cast<int32_t>(sizeof(AwaitMarker))), conv_u(), localloc(), store(marker)} +
        il::Code{ldc_i4_0(), store(turn), again} +
        il::Code{load_argument_address(task), conv_u(), load(marker), load(turn)} +
        method.tokens().native_call(&mark_awaiters, Transition::suppressed).value() +
        il::Code{dup(), store(turn), brtrue(again)};
    static_assert(offsetof(AwaitMarker, seal) == 0);
    const il::Code break_seal{load(marker), ldc_i4_0(), conv_i(), volatile_(stind_i())};
    return method.wrap({.enter = mark, .leave = break_seal, .fault = break_seal});
}

void AwaitTracking::note_problem(std::string problem) {
    const std::lock_guard lock(mutex_);
    if (!std::exchange(has_failed_, true)) problem_ = std::move(problem);
}

std::optional<std::string> AwaitTracking::take_problem() {
    const std::lock_guard lock(mutex_);
    return std::exchange(problem_, std::nullopt);
}

}  // namespace clrscope::agent
