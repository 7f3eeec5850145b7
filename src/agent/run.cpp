// One recording of this process, from its start to its end. It owns all that the recording needs.
#include "agent/run.h"

#include "agent/own_threads.h"
#include "agent/pauses.h"

namespace clrscope::agent {
namespace {

using namespace std::chrono_literals;

constexpr auto delay_step = 25ms;

}  // namespace

void Run::start(std::unique_ptr<Output> output) {
    output_ = std::move(output);
    try {
        start_own_thread("clrscope-unwind", [run = shared_from_this()] { run->execute(); }).detach();
    } catch (const std::exception& error) {
        reach(Stage::ended);
        std::exchange(output_, nullptr)
            ->close(Failure{std::string("the agent cannot start a thread: ") + error.what(),
                            "Raise the program's limit on threads."});
    }
    has_reached(Stage::started, 1s);
}

void Run::execute() {
    // It closes last, so a tool that has seen it close can start another run at once.
    const std::unique_ptr<Output> output = std::move(output_);
    Expected<> outcome;
    try {
        outcome = record(*output);
    } catch (const std::exception& error) {
        outcome = fail(std::string("the agent stopped: ") + error.what(), "The program runs on. Try again.");
    }
    output->close(outcome ? std::nullopt : std::optional(outcome.error()));
    reach(Stage::ended);
}

Expected<> Run::record(Output& output) {
    const uint64_t start_at_ns = monotonic_ns() + plan_.settings.delay_ns;
    while (monotonic_ns() < start_at_ns) {
        reach(Stage::started);
        if (should_end(output, never)) return {};
        run_doorbell.wait(delay_step);
    }

    pauses().reset();
    const auto made = make_recorder(output);
    if (!made) return fail(made.error());
    Recorder& recorder = **made;
    // Before the recorder goes, which ends the runtime's events.
    const auto stop_rewriting = [&](RuntimeAdapter* runtime) {
        recorder.leave_runtime();
        runtime->stop_rewriting(!is_program_exiting_);
    };
    const std::unique_ptr<RuntimeAdapter, decltype(stop_rewriting)> rewriting(&runtime_, stop_rewriting);
    Expected<> outcome = recorder.start();
    reach(Stage::started);
    const uint64_t end_at_ns = plan_.settings.duration_ns == 0 ? never : monotonic_ns() + plan_.settings.duration_ns;
    while (outcome && !recorder.has_enough() && !should_end(output, end_at_ns)) {
        const uint64_t left_ns = end_at_ns - std::min(end_at_ns, monotonic_ns());
        run_doorbell.wait(std::chrono::nanoseconds(std::min<uint64_t>(left_ns, recorder.step_interval() / 1ns)));
        outcome = recorder.step();
    }
    return outcome ? recorder.finish() : outcome;
}

Expected<std::unique_ptr<Recorder>> Run::make_recorder(Output& output) {
    RunParts parts{plan_,        runtime_, output,
                   unload_gate_, sampler_, [this, &output] { return should_end(output, never); }};
    if (plan_.settings.watch) return make_watch_recorder(std::move(parts));
    if (plan_.settings.trace) return make_trace_recorder(std::move(parts));
    return make_cpu_recorder(std::move(parts));
}

bool Run::should_end(Output& output, uint64_t time_limit_ns) const {
    return is_program_exiting_ || monotonic_ns() >= time_limit_ns || output.wants_end();
}

void Run::end_with_program() {
    is_program_exiting_ = true;
    run_doorbell.ring();
    // A stuck output must not keep the program from exiting.
    has_ended_within(3s);
}

void Run::reach(Stage stage) {
    const std::lock_guard lock(stage_mutex_);
    stage_ = stage;
    stage_changed_.notify_all();
}

bool Run::has_reached(Stage stage, std::chrono::milliseconds within) const {
    std::unique_lock lock(stage_mutex_);
    return stage_changed_.wait_for(lock, within, [&] { return stage_ >= stage; });
}

}  // namespace clrscope::agent
