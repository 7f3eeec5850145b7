// One recording, from the tool's side: any number of agents, one file.
#pragma once

#include <functional>
#include <list>
#include <optional>

#include "target/launch.h"
#include "target/recorder.h"

namespace clrscope::target {

struct Progress {
    std::chrono::nanoseconds recorded{};  // negative during the delay
    uint64_t samples = 0;
    uint64_t file_bytes = 0;
};

class Session {
public:
    // The delay and the duration count from now.
    Session(recording::Writer& writer, const channel::Settings& settings, Signals& signals);

    void add_agent(channel::Channel channel);

    // Records until the time is up, a signal comes, or the target ends: `launch` if there is one, else every agent.
    // Even after a failure, the file holds what came before it.
    Expected<> run(Launch* launch, const std::function<void(const Progress&)>& on_progress);

    uint32_t agent_count() const { return agent_count_; }

private:
    bool should_end(Launch* launch);
    void wait_for_events(const Launch* launch, Deadline deadline);
    void receive();
    void write();
    void write(Recorder& recorder);
    void stop_agents();
    void note(const Expected<>& outcome);

    recording::Writer& writer_;
    const channel::Settings settings_;
    Signals& signals_;
    Deadline start_;
    Deadline end_;
    std::shared_ptr<symbols::SymbolFiles> own_symbols_ = std::make_shared<symbols::SymbolFiles>();
    std::list<Recorder> recorders_;
    uint32_t agent_count_ = 0;
    uint64_t finished_samples_ = 0;
    bool cannot_write_ = false;
    std::optional<Interrupt> interrupt_;
    std::optional<Failure> failure_;
};

}  // namespace clrscope::target
