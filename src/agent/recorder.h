// One way of observing this process: by samples, by call trees or by the values of calls.
#pragma once

#include <chrono>
#include <functional>
#include <memory>

#include "agent/output.h"
#include "agent/runtime_adapter.h"
#include "agent/sampling/running_sampler.h"
#include "agent/unload_gate.h"

namespace clrscope::agent {

constexpr uint64_t never = ~uint64_t{0};

struct RunPlan {
    channel::Settings settings;
    bool attached = false;
    Pid tool = 0;  // none if the program records itself
};

// What a run lends its recorder.
struct RunParts {
    const RunPlan& plan;
    RuntimeAdapter& runtime;
    Output& output;
    UnloadGate& unload_gate;
    RunningSampler& sampler;
    std::function<bool()> should_end;
};

// It is used, and destroyed, by its run's own thread.
class Recorder {
public:
    virtual ~Recorder() = default;

    virtual Expected<> start() = 0;
    // The longest wait before the next `step`.
    virtual std::chrono::nanoseconds step_interval() const = 0;
    virtual Expected<> step() = 0;
    virtual bool has_enough() const { return false; }
    virtual Expected<> finish() = 0;
    // Comes last, even after a failure, while the runtime's callbacks still come.
    virtual void leave_runtime() {}
};

Expected<std::unique_ptr<Recorder>> make_cpu_recorder(RunParts run);
std::unique_ptr<Recorder> make_trace_recorder(RunParts run);
std::unique_ptr<Recorder> make_watch_recorder(RunParts run);

}  // namespace clrscope::agent
