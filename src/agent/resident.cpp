// The part of the agent that stays for the life of the process, and starts a run whenever it is asked to.
#include "agent/resident.h"

#include "agent/own_threads.h"
#include "channel/doors.h"

namespace clrscope::agent {
namespace {

// A launched program waits this long at most for a tool that has been stopped.
constexpr std::chrono::seconds longest_wait_for_start{2};
// A run notices within a fifth of a second that its tool has died.
constexpr std::chrono::milliseconds longest_wait_for_last_run{400};

// Native code can call exit without the runtime shutting down, and the runtime must not be called while exit destroys
// it.
void shut_down_at_exit(Resident& resident) {
    static Resident* only = nullptr;
    static const Pid owner = current_process_id();
    if (std::exchange(only, &resident)) return;
    call_at_exit([] {
        if (current_process_id() == owner) only->shut_down();  // a forked child has none of the agent's threads
    });
}

}  // namespace

StartUp StartUp::in_environment() {
    return {environment_variable(channel::variable::channel), environment_variable(channel::variable::output),
            channel::settings_in_environment()};
}

bool Resident::start_with_program(const StartUp& start_up) {
    if (!start_up.tool_channel.empty() && !start_for_tool(start_up.tool_channel)) return false;
    if (start_up.tool_channel.empty() && !start_up.output_pattern.empty()) {
        const auto started = start_for_file(start_up);
        if (!started) print_failure(started.error());
        if (!started) return false;
    }
    return listen_for_tools() || run();
}

bool Resident::start_for_tool(const std::string& channel_name) {
    Descriptor connection = connect_to(channel_name);
    return connection && serve(std::move(connection), false);
}

Expected<> Resident::start_for_file(const StartUp& start_up) {
    const auto settings = channel::parse_settings(start_up.settings);
    if (!settings) return fail(settings.error());
    return output_to_file(start_up.output_pattern).map([&](std::unique_ptr<Output>&& output) {
        start_run({*settings}, std::move(output));
    });
}

bool Resident::listen_for_tools() {
    const auto doors = std::make_shared<channel::Doors>();
    if (!doors->is_open()) return false;
    start_own_thread("clrscope-ctl", [this, doors] {
        while (Descriptor connection = doors->next_caller()) serve(std::move(connection), true);
    }).detach();
    return true;
}

bool Resident::serve(Descriptor connection, bool attached) {
    const Peer tool = peer_of(connection);
    if (!tool.is_trusted) return false;
    channel::Channel channel(std::move(connection));

    const auto last = run();
    channel::Hello hello;
    hello.busy = last && !last->has_ended_within(longest_wait_for_last_run);
    hello.holder_pid = hello.busy ? last->plan().tool : 0;
    channel.send(hello);
    if (hello.busy) return false;

    const auto answer = channel.receive(after(longest_wait_for_start));
    const auto* start = answer ? std::get_if<channel::Start>(&*answer) : nullptr;
    if (start) start_run({start->settings, attached, tool.pid}, output_to_tool(std::move(channel)));
    return start != nullptr;
}

void Resident::start_run(const RunPlan& plan, std::unique_ptr<Output> output) {
    const std::lock_guard starting(starting_);
    if (is_shut_down_) return;
    if (const auto prepared = runtime_.prepare_for(plan.settings, plan.attached); !prepared)
        return output->close(prepared.error());
    shut_down_at_exit(*this);
    // Known before it starts, or code could be unloaded under its first samples.
    const auto next = std::make_shared<Run>(runtime_, plan);
    {
        const std::lock_guard lock(run_mutex_);
        run_ = next;
    }
    next->start(std::move(output));
}

void Resident::shut_down() {
    const std::lock_guard starting(starting_);
    is_shut_down_ = true;
    if (const auto last = run()) last->end_with_program();
}

std::shared_ptr<Run> Resident::run() const {
    const std::lock_guard lock(run_mutex_);
    return run_;
}

}  // namespace clrscope::agent
