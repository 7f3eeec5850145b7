// Reaches the agent in a running process, loading it first if need be.
#include "target/attach.h"

#include <algorithm>
#include <cstdlib>
#include <thread>

#include "channel/rendezvous.h"
#include "target/agent_files.h"
#include "target/attach_request.h"
#include "target/delivery.h"
#include "target/inspection.h"
#include "target/runtime_sockets.h"
#include "target/system_words.h"
#include "target/target_platform.h"

namespace clrscope::target {
namespace {

constexpr int oldest_runtime = 8;

// The user will be told to end it, so the process's word is not enough.
bool is_a_tool(Pid pid) {
    return pid > 0 && std::ranges::any_of(command_line_of(pid), [](const std::string& word) {
               return file_name_of(word).starts_with("clrscope");
           });
}

std::optional<Failure> obstacle_in(const channel::Hello& hello, Pid pid) {
    if (hello.protocol != channel::protocol_version) {
        return cannot_attach(pid,
                             "it holds the agent of clrscope " + hello.agent_version + ", which cannot be unloaded",
                             "Use that version of clrscope, or restart the program.");
    }
    if (!hello.busy) return std::nullopt;
    const Pid holder = outer_id_of(pid, static_cast<Pid>(hello.holder_pid));
    if (!is_a_tool(holder)) {
        return cannot_attach(pid, "it is already being recorded, by itself or from outside its container",
                             "Wait for that recording to end, or restart the program without CLRSCOPE_OUTPUT.");
    }
    return cannot_attach(pid, "it is already being recorded by process " + std::to_string(holder),
                         "Wait for that recording, or end it with: " + command_to_end(holder));
}

// After a tool that has gone. In a busy program that can take seconds.
bool is_tidying_up(const channel::Hello& hello, Pid pid) {
    if (!hello.busy || hello.holder_pid == 0) return false;
    const Pid holder = outer_id_of(pid, static_cast<Pid>(hello.holder_pid));
    return holder == 0 || command_line_of(holder).empty();
}

Expected<channel::Channel> greet_resident(Pid pid, Descriptor socket, const Invocation& invocation) {
    for (const Deadline last_try = after(longest_wait_for_answer);;) {
        channel::Channel channel(std::move(socket));
        const auto first = channel.receive(after(longest_wait_for_answer));
        // The agent hangs up on another user.
        if (first && std::holds_alternative<channel::Closed>(*first)) return fail(explain_unreachable(pid, invocation));
        const auto* hello = first ? std::get_if<channel::Hello>(&*first) : nullptr;
        if (!hello) return fail(explain_no_answer(pid, invocation));
        const auto obstacle = obstacle_in(*hello, pid);
        if (!obstacle) return channel;
        if (!is_tidying_up(*hello, pid) || std::chrono::steady_clock::now() > last_try) return fail(*obstacle);
        std::this_thread::sleep_for(std::chrono::milliseconds(10));
        socket = channel::connect_to_resident(pid);
        if (!socket) return fail(*obstacle);
    }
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
            "Install clrscope where that process's user can read it, at a path that the process can see." +
                std::string(system_words.other_ways_to_deliver));
    }
    return cannot_attach(pid, "its runtime refused the agent with " + to_string(code),
                         "Try again, or launch it here: " + invocation + " -- dotnet app.dll");
}

// In the main slot if that is free, since only that one can rewrite methods.
Expected<HResult> load_agent_from(Pid pid, const std::string& path, const Invocation& invocation) {
    const auto load = [&](const Guid& id) { return request_attach(pid, {id, path}, invocation); };
    auto code = load(Guid(CLRSCOPE_AGENT_CLASS_ID));
    const bool is_taken = code == HResult::profiler_already_active && runtime_of(pid) == RuntimeKind::coreclr;
    if (!is_taken || channel::connect_to_resident(pid)) return code;
    code = load(Guid(CLRSCOPE_SPARE_CLASS_ID));
    return code && !failed(*code) ? load(Guid(CLRSCOPE_GUEST_CLASS_ID)) : code;
}

Expected<Descriptor> load_agent(Pid pid, const Invocation& invocation) {
    const auto runtime = runtime_of(pid);
    if (runtime == RuntimeKind::mono && !holds_agent(pid)) return fail(explain_unreachable(pid, invocation));
    // Each tool would bring a copy of its own.
    const Descriptor turn = take_turn_at(pid);
    const auto reached =
        holds_agent(pid) ? fail(explain_hidden_agent(pid, invocation)) : wait_for_runtime(pid, invocation);
    if (Descriptor resident = channel::connect_to_resident(pid)) return resident;
    if (!reached) return fail(reached.error());
    const auto agent = agent_path(platform_of(pid));
    if (!agent) return fail(cannot_attach(pid, agent.error().cause, agent.error().cure));

    Expected<HResult> code = module_not_found;
    deliver_library(pid, *agent, [&](const std::string& path) {
        code = load_agent_from(pid, path, invocation);
        return code != module_not_found;
    });
    // Even after a failure: another tool, or the program as it started, may have loaded the agent first.
    if (Descriptor resident = channel::connect_to_resident(pid)) return resident;
    return fail(code ? explain_absent_agent(pid, *code, *agent, invocation) : code.error());
}

}  // namespace

Expected<channel::Channel> attach_to(Pid pid, const Invocation& invocation) {
    const auto greet = [&](Descriptor&& resident) { return greet_resident(pid, std::move(resident), invocation); };
    // In `mono app.exe & clrscope record -p $!` nothing tells yet which runtime it is.
    for (;; std::this_thread::sleep_for(std::chrono::milliseconds(10))) {
        const bool has_started = !is_starting(pid) || runtime_of(pid);
        if (Descriptor resident = channel::connect_to_resident(pid)) return greet(std::move(resident));
        if (has_started) break;
    }
    return load_agent(pid, invocation).and_then(greet);
}

}  // namespace clrscope::target
