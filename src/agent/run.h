// One recording of this process, from its start to its end. It owns all that the recording needs.
#pragma once

#include <atomic>
#include <condition_variable>
#include <memory>
#include <mutex>

#include "agent/recorder.h"

namespace clrscope::agent {

class Run : public std::enable_shared_from_this<Run> {
public:
    Run(RuntimeAdapter& runtime, const RunPlan& plan) : runtime_(runtime), plan_(plan) {}

    // Returns once it is recording, or the run is waiting out its delay, or it has failed.
    void start(std::unique_ptr<Output> output);

    const RunPlan& plan() const { return plan_; }
    bool has_ended_within(std::chrono::milliseconds time) const { return has_reached(Stage::ended, time); }
    // Writes out what is left. After it returns the runtime is asked nothing more.
    void end_with_program();

    // What the runtime's adapter forwards.
    void thread_started() { sampler_.add_current_thread(); }
    UnloadGate& unload_gate() { return unload_gate_; }

private:
    enum class Stage : uint8_t { starting, started, ended };

    void execute();
    Expected<> record(Output& output);
    Expected<std::unique_ptr<Recorder>> make_recorder(Output& output);
    void reach(Stage stage);
    bool has_reached(Stage stage, std::chrono::milliseconds within) const;
    bool should_end(Output& output, uint64_t time_limit_ns) const;

    RuntimeAdapter& runtime_;
    const RunPlan plan_;
    UnloadGate unload_gate_{run_doorbell};
    std::atomic<bool> is_program_exiting_ = false;
    std::unique_ptr<Output> output_;
    mutable std::mutex stage_mutex_;
    mutable std::condition_variable stage_changed_;
    Stage stage_ = Stage::starting;
    RunningSampler sampler_;
};

}  // namespace clrscope::agent
