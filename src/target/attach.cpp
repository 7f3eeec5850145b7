// Reaches the agent in a running process, loading it first if need be.
#include "target/attach.h"

#include <cstdlib>
#include <thread>

#include "channel/rendezvous.h"
#include "target/agent_files.h"
#include "target/diagnostics.h"
#include "target/discovery.h"

namespace clrscope::target {
namespace {

using namespace std::chrono_literals;

constexpr auto longest_wait_for_answer = 10s;
// In `dotnet app.dll & clrscope record -p $!` the runtime has not started yet.
constexpr auto start_up_time = 2s;
constexpr int oldest_runtime = 8;
constexpr auto module_not_found = static_cast<HResult>(0x8007007E);

tl::unexpected<Failure> cannot_attach(Pid pid, const std::string& cause, std::string cure) {
    return fail("cannot attach to " + std::to_string(pid) + ": " + cause, std::move(cure));
}

tl::unexpected<Failure> gives_no_answer(Pid pid) {
    if (!is_running(pid))
        return cannot_attach(pid, "it exited", "Record it from its start: clrscope record -- COMMAND");
    return cannot_attach(pid, "it does not answer",
                         "If it is stopped, or held by a debugger, let it run and try again.");
}

Descriptor connect_to_resident(Pid pid) {
    Descriptor socket = connect_to(channel::resident_socket_name(pid));
    return socket && peer_of(socket).pid == pid ? std::move(socket) : Descriptor();
}

Expected<channel::Channel> greet_resident(Pid pid, Descriptor socket) {
    channel::Channel channel(std::move(socket));
    const auto first = channel.receive(after(longest_wait_for_answer));
    // The agent hangs up on another user.
    if (first && std::holds_alternative<channel::Closed>(*first)) return fail(explain_unreachable(pid));
    const auto* hello = first ? std::get_if<channel::Hello>(&*first) : nullptr;
    if (!hello) return gives_no_answer(pid);
    if (hello->protocol != channel::protocol_version) {
        return cannot_attach(pid,
                             "it holds the agent of clrscope " + hello->agent_version + ", which cannot be unloaded",
                             "Use that version of clrscope, or restart the program.");
    }
    if (!hello->busy) return channel;
    if (hello->holder_pid == 0) {
        return cannot_attach(pid, "it is already being recorded, by itself or from outside its container",
                             "Wait for that recording to end, or restart the program without CLRSCOPE_OUTPUT.");
    }
    return cannot_attach(pid, "it is already being recorded by process " + std::to_string(hello->holder_pid),
                         "Wait for that recording, or end it with: kill " + std::to_string(hello->holder_pid));
}

tl::unexpected<Failure> explain_refusal(Pid pid, HResult code, const std::string& agent) {
    const std::string launch = "launch it here: clrscope record -- dotnet app.dll";
    if (const auto variable = diagnostics_switch_in(environment_of(pid), true)) {
        return cannot_attach(pid, "it was started with " + *variable + "=0",
                             "Restart it without that variable, or unset it and " + launch);
    }
    const auto identity = ask_identity(connect_to_diagnostics(pid), after(1s));
    if (identity && std::atoi(identity->version.c_str()) < oldest_runtime) {
        return cannot_attach(pid, "it runs on .NET " + identity->version, "Run it on .NET 8 or later.");
    }
    if (code == HResult::profiler_already_active) {
        return cannot_attach(pid, "another profiler is loaded in it",
                             "Restart it without CORECLR_ENABLE_PROFILING, or " + launch);
    }
    if (code == module_not_found) {
        return cannot_attach(
            pid, "it could not load " + agent,
            "Install clrscope where that process's user can read it, at a path that the process can see.");
    }
    return cannot_attach(pid, "its runtime refused the agent with " + to_string(code), "Try again, or " + launch);
}

}  // namespace

Expected<channel::Channel> attach_to(Pid pid) {
    const auto agent = agent_path();
    if (!agent) return fail(agent.error());
    for (;; std::this_thread::sleep_for(10ms)) {
        if (Descriptor resident = connect_to_resident(pid)) return greet_resident(pid, std::move(resident));
        const bool is_starting = is_running(pid) && age_of(pid) < start_up_time;
        const Descriptor diagnostics = connect_to_diagnostics(pid);
        if (!diagnostics && is_starting) continue;
        if (!diagnostics) return fail(explain_unreachable(pid));

        const auto code =
            attach_profiler(diagnostics, Guid(CLRSCOPE_AGENT_CLASS_ID), *agent, after(longest_wait_for_answer));
        if (!code) return gives_no_answer(pid);
        // Even after a refusal: another tool may have loaded the agent first.
        if (Descriptor resident = connect_to_resident(pid)) return greet_resident(pid, std::move(resident));
        if (!failed(*code)) {
            return cannot_attach(pid, "the agent is loaded, but the process is in another network namespace",
                                 "Run clrscope there: nsenter --net -t " + std::to_string(pid) +
                                     " clrscope record -p " + std::to_string(pid));
        }
        if (*code != HResult::runtime_uninitialized && *code != HResult::not_yet_available)
            return explain_refusal(pid, *code, *agent);
        if (!is_starting) return explain_refusal(pid, *code, *agent);
    }
}

}  // namespace clrscope::target
