// One recording, from the tool's side: any number of agents, one output.
#pragma once

#include <functional>
#include <list>
#include <memory>
#include <optional>
#include <utility>

#include "target/launch.h"
#include "target/receiver.h"

namespace clrscope::target {

struct Progress {
    std::chrono::nanoseconds recorded{};  // negative during the delay
    uint64_t samples = 0;
};

class Session {
public:
    // `number` counts the agents from 0.
    using MakeReceiver = std::function<std::unique_ptr<Receiver>(channel::Channel, uint32_t number)>;

    // The delay and the duration count from now.
    Session(MakeReceiver make_receiver, channel::Settings settings, Signals& signals);

    void add_agent(channel::Channel channel);
    // `on_progress` then also comes when this has input, and after a signal's handler has run.
    void wake_for(int descriptor) { input_ = descriptor; }

    // Records until the time is up, a signal comes, `on_progress` returns false, or the target ends: `launch` if there
    // is one, else every agent. Even after a failure, the output holds what came before it.
    Expected<> run(Launch* launch, const std::function<bool(const Progress&)>& on_progress);

    uint32_t agent_count() const { return agent_count_; }
    // The first since the last call, which `run` then does not return.
    std::optional<Failure> take_failure() { return std::exchange(failure_, std::nullopt); }
    bool was_interrupted() const { return interrupt_.has_value(); }

private:
    bool should_end(Launch* launch);
    // Whether there is input.
    bool wait_for_events(const Launch* launch, Deadline deadline);
    void receive();
    void write();
    void write(Receiver& receiver);
    void stop_agents();
    void note(const Expected<>& outcome);

    MakeReceiver make_receiver_;
    const channel::Settings settings_;
    Signals& signals_;
    Deadline start_;
    Deadline end_;
    std::list<std::unique_ptr<Receiver>> receivers_;
    uint32_t agent_count_ = 0;
    uint64_t finished_samples_ = 0;
    int input_ = -1;
    bool cannot_write_ = false;
    std::optional<Interrupt> interrupt_;
    std::optional<Failure> failure_;
};

}  // namespace clrscope::target
