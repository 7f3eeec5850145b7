// Prints the stack of every managed thread, once a second.
#include <clrscope/clrscope.h>

#include <condition_variable>
#include <cstdio>
#include <mutex>
#include <thread>

using namespace clrscope;

class StackPrinter : public Profiler {
    Status initialize(const Runtime& runtime) override {
        runtime.set_event_mask(EventMask::enable_stack_snapshot | EventMask::monitor_module_loads).check();
        printer_ = std::jthread([this](const std::stop_token& stop) { print_until(stop); });
        return ok;
    }

    // Waits for a snapshot's functions to be named, since asking about an unloaded one would crash.
    Status module_unload_started(ModuleId) override {
        const std::lock_guard lock(naming_);
        return ok;
    }

    // No call into the runtime is allowed after this callback.
    Status shutdown() override {
        printer_ = {};
        return ok;
    }

    void print_until(const std::stop_token& stop) {
        std::condition_variable_any timer;
        std::unique_lock lock(naming_);
        while (!timer.wait_for(lock, stop, std::chrono::seconds(1), [&] { return stop.stop_requested(); })) {
            // On a thread of our own nothing catches an exception, so this does not use value().
            const Status printed = snapshot_all_threads(runtime()).transform([&](const StackSnapshots& stacks) {
                for (const auto& [thread, stack] : stacks) print(stack);
            });
            if (!printed) write_log("no snapshot: " + to_string(printed.error()));
        }
    }

    void print(const Result<StackSnapshot>& stack) const {
        if (!stack || stack->frames.empty()) return;
        std::string text = "thread\n";
        for (const StackFrame& frame : stack->frames) {
            text += "  " + (frame.is_native() ? "[native]" : runtime().name_of(frame.function).value_or("[unknown]"));
            text += '\n';
        }
        if (stack->is_truncated) text += "  [truncated]\n";
        std::fputs(text.c_str(), stderr);
    }

    std::mutex naming_;
    std::jthread printer_;
};

CLRSCOPE_PROFILER(StackPrinter, "9DBA9EAA-334A-4B5F-B1FF-7CC4FAFF95E7");
