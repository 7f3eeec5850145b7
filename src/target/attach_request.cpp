// Asks the runtime of a running process to load a profiler.
#include "target/attach_request.h"

#include <algorithm>
#include <thread>

#include "base/system_file.h"
#include "target/inspection.h"
#include "target/runtime_sockets.h"

namespace clrscope::target {
namespace {

using namespace std::chrono_literals;

// In `dotnet app.dll & clrscope record -p $!` the runtime has not started yet.
constexpr auto start_up_time = 2s;
// A process that dies closes its sockets before it counts as ended.
constexpr auto time_to_die = 1s;

Descriptor reach_diagnostics(Pid pid) {
    if (Descriptor socket = connect_to_diagnostics(pid)) return socket;
    for (const DiagnosticPort& port : diagnostic_ports_in(environment_of(pid))) {
        if (Descriptor call = take_call_at(pid, port)) return call;
    }
    return {};
}

// A port at which another tool listens is left to that tool. Whether anything was resumed.
bool resume_where_nobody_listens(Pid pid) {
    const auto environment = environment_of(pid);
    const auto resume = [](const Descriptor& socket) {
        return socket && resume_runtime(socket, after(longest_wait_for_answer));
    };
    bool has_resumed = suspends_at_own_socket(environment) && resume(connect_to_diagnostics(pid));
    for (const DiagnosticPort& port : diagnostic_ports_in(environment))
        has_resumed |= port.suspends && resume(take_call_at(pid, port));
    if (has_resumed)
        write_to_standard_error("Process " + std::to_string(pid) + " was waiting for a tool, and was told to start.\n");
    return has_resumed;
}

std::optional<Failure> explain_suspension(Pid pid) {
    for (const DiagnosticPort& port : diagnostic_ports_in(environment_of(pid))) {
        if (!port.suspends || is_port_free(pid, port)) continue;
        return cannot_attach(pid, "it does not start until the tool at " + port.address + " lets it",
                             "Start that tool, or add ,nosuspend to that port in DOTNET_DiagnosticPorts.");
    }
    return std::nullopt;
}

}  // namespace

bool is_starting(Pid pid) { return is_running(pid) && age_of(pid) < start_up_time; }

Expected<> wait_for_runtime(Pid pid, const Invocation& invocation) {
    for (;; std::this_thread::sleep_for(10ms)) {
        const bool is_young = is_starting(pid);
        if (has_diagnostics_socket(pid)) return {};
        const auto runtime = runtime_of(pid);
        if (runtime == RuntimeKind::framework) return {};
        if (runtime == RuntimeKind::coreclr && !explain_switched_off(pid, invocation) &&
            std::ranges::any_of(diagnostic_ports_in(environment_of(pid)),
                                [&](const DiagnosticPort& port) { return is_port_free(pid, port); }))
            return {};
        // Only a launcher may yet change its user.
        const bool is_hopeless = !is_young || (runtime && explain_out_of_reach(pid, invocation));
        if (is_hopeless) return fail(explain_unreachable(pid, invocation));
    }
}

Expected<HResult> request_attach(Pid pid, const AttachRequest& request, const Invocation& invocation) {
    Deadline started_by{};
    for (bool has_tried_resuming = false;; std::this_thread::sleep_for(10ms)) {
        const bool is_young = is_starting(pid) || after(0s) < started_by;
        const Descriptor diagnostics = reach_diagnostics(pid);
        if (!diagnostics && runtime_of(pid) == RuntimeKind::framework) return attach_to_framework(pid, request);
        if (!diagnostics && is_young) continue;
        if (!diagnostics) return fail(explain_unreachable(pid, invocation));
        // The runtime itself heeds the switch for profilers only at start-up.
        if (auto switched_off = explain_switched_off(pid, invocation)) return fail(*switched_off);

        const auto code = attach_profiler(diagnostics, request, after(longest_wait_for_answer));
        if (!code) return fail(explain_no_answer(pid, invocation));
        if (*code != HResult::runtime_uninitialized && *code != HResult::not_yet_available) return *code;
        if (!std::exchange(has_tried_resuming, true) && resume_where_nobody_listens(pid)) {
            started_by = after(start_up_time);
        } else if (!is_young) {
            const auto suspension = explain_suspension(pid);
            return suspension ? Expected<HResult>(fail(*suspension)) : *code;
        }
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
