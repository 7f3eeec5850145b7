// Reaches the agent in a running process, loading it first if need be.
#include "target/attach.h"

#include <cstdlib>
#include <thread>

#include "channel/rendezvous.h"
#include "target/agent_files.h"
#include "target/attach_request.h"
#include "target/inspection.h"
#include "target/system_words.h"
#include "target/target_platform.h"

namespace clrscope::target {
namespace {

constexpr int oldest_runtime = 8;

std::optional<Failure> obstacle_in(const channel::Hello& hello, Pid pid) {
    if (hello.protocol != channel::protocol_version) {
        return cannot_attach(pid,
                             "it holds the agent of clrscope " + hello.agent_version + ", which cannot be unloaded",
                             "Use that version of clrscope, or restart the program.");
    }
    if (!hello.busy) return std::nullopt;
    if (hello.holder_pid == 0) {
        return cannot_attach(pid, "it is already being recorded, by itself or from outside its container",
                             "Wait for that recording to end, or restart the program without CLRSCOPE_OUTPUT.");
    }
    return cannot_attach(
        pid, "it is already being recorded by process " + std::to_string(hello.holder_pid),
        "Wait for that recording, or end it with: " + command_to_end(static_cast<Pid>(hello.holder_pid)));
}

Expected<channel::Channel> greet_resident(Pid pid, Descriptor socket, const Invocation& invocation) {
    channel::Channel channel(std::move(socket));
    const auto first = channel.receive(after(longest_wait_for_answer));
    // The agent hangs up on another user.
    if (first && std::holds_alternative<channel::Closed>(*first)) return fail(explain_unreachable(pid, invocation));
    const auto* hello = first ? std::get_if<channel::Hello>(&*first) : nullptr;
    if (!hello) return fail(explain_no_answer(pid, invocation));
    if (const auto obstacle = obstacle_in(*hello, pid)) return fail(*obstacle);
    return channel;
}

// Why there is no agent to talk to after the runtime has answered `code`.
Failure explain_absent_agent(Pid pid, HResult code, const std::string& agent, const Invocation& invocation) {
    if (!failed(code)) return explain_hidden_agent(pid, invocation);
    const auto identity = ask_identity(connect_to_diagnostics(pid), after(std::chrono::seconds(1)));
    if (identity && std::atoi(identity->version.c_str()) < oldest_runtime) {
        return cannot_attach(pid, "it runs on .NET " + identity->version, "Run it on .NET 8 or later.");
    }
    if (code == HResult::profiler_cancel_activation && runtime_of(pid) == RuntimeKind::framework) {
        return cannot_attach(pid, "its .NET Framework is older than 4.6.2", "Install .NET Framework 4.6.2 or later.");
    }
    if (code == HResult::profiler_already_active) return explain_taken_slot(pid, invocation);
    if (code == module_not_found) {
        return cannot_attach(
            pid, "it could not load " + agent,
            "Install clrscope where that process's user can read it, at a path that the process can see.");
    }
    return cannot_attach(pid, "its runtime refused the agent with " + to_string(code),
                         "Try again, or launch it here: " + invocation + " -- dotnet app.dll");
}

}  // namespace

Expected<channel::Channel> attach_to(Pid pid, const Invocation& invocation) {
    // In `mono app.exe & clrscope record -p $!` nothing tells yet which runtime it is.
    for (;; std::this_thread::sleep_for(std::chrono::milliseconds(10))) {
        const bool has_started = !is_starting(pid) || runtime_of(pid);
        if (Descriptor resident = connect_to_resident(pid)) return greet_resident(pid, std::move(resident), invocation);
        if (has_started) break;
    }
    const auto runtime = runtime_of(pid);
    const auto agent = agent_path(platform_of(pid));
    if (runtime == RuntimeKind::mono || (!runtime && !agent)) return fail(explain_unreachable(pid, invocation));
    if (!agent) return fail(cannot_attach(pid, agent.error().cause, agent.error().cure));
    const auto code = request_attach(pid, {Guid(CLRSCOPE_AGENT_CLASS_ID), *agent}, invocation);
    // Even after a failure: another tool, or the program as it started, may have loaded the agent first.
    if (Descriptor resident = connect_to_resident(pid)) return greet_resident(pid, std::move(resident), invocation);
    return fail(code ? explain_absent_agent(pid, *code, *agent, invocation) : code.error());
}

}  // namespace clrscope::target
