// Asks the runtime of a running process to load a profiler.
#include "target/attach_request.h"

#include <thread>

#include "target/inspection.h"

namespace clrscope::target {
namespace {

using namespace std::chrono_literals;

// In `dotnet app.dll & clrscope record -p $!` the runtime has not started yet.
constexpr auto start_up_time = 2s;
// A process that dies closes its sockets before it counts as ended.
constexpr auto time_to_die = 1s;

}  // namespace

bool is_starting(Pid pid) { return is_running(pid) && age_of(pid) < start_up_time; }

Expected<HResult> request_attach(Pid pid, const AttachRequest& request, const Invocation& invocation) {
    for (;; std::this_thread::sleep_for(10ms)) {
        const bool is_young = is_starting(pid);
        const Descriptor diagnostics = connect_to_diagnostics(pid);
        if (!diagnostics && runtime_of(pid) == RuntimeKind::framework) return attach_to_framework(pid, request);
        if (!diagnostics && is_young) continue;
        if (!diagnostics) return fail(explain_unreachable(pid, invocation));
        // The runtime itself heeds the switch for profilers only at start-up.
        if (auto switched_off = explain_switched_off(pid, invocation)) return fail(*switched_off);

        const auto code = attach_profiler(diagnostics, request, after(longest_wait_for_answer));
        if (!code) return fail(explain_no_answer(pid, invocation));
        if (!is_young || (*code != HResult::runtime_uninitialized && *code != HResult::not_yet_available)) return *code;
    }
}

Failure explain_no_answer(Pid pid, const Invocation& invocation) {
    for (const Deadline end = after(time_to_die); is_running(pid); std::this_thread::sleep_for(10ms)) {
        if (after(0s) < end) continue;
        return cannot_attach(pid, "it does not answer",
                             "If it is stopped, or held by a debugger, let it run and try again.");
    }
    return cannot_attach(pid, "it exited", "Launch it here instead: " + invocation + " -- COMMAND");
}

Failure explain_taken_slot(Pid pid, const Invocation& invocation) {
    const bool is_framework = runtime_of(pid) == RuntimeKind::framework;
    return cannot_attach(pid, "another profiler is loaded in it",
                         std::string("Restart it without ") + (is_framework ? "COR" : "CORECLR") +
                             "_ENABLE_PROFILING, or launch it here: " + invocation +
                             (is_framework ? " -- app.exe" : " -- dotnet app.dll"));
}

}  // namespace clrscope::target
