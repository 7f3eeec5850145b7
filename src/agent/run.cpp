// One recording of this process, from its start to its end. It owns all that the recording needs.
#include "agent/run.h"

#include "agent/own_threads.h"
#include "agent/pauses.h"
#include "agent/process_writer.h"
#include "agent/sample_writer.h"
#include "agent/trace_recorder.h"
#include "agent/unwind/native_code.h"

namespace clrscope::agent {
namespace {

using namespace std::chrono_literals;

constexpr auto delay_step = 25ms;
constexpr uint64_t flush_interval_ns = 190'000'000;
constexpr uint64_t runtime_start_up_ns = 1'000'000'000;
constexpr size_t flush_size = size_t{256} << 10;
constexpr uint64_t never = ~uint64_t{0};

}  // namespace

// The path from copied stacks to the output. Its members are in the order in which they depend on each other.
class Run::CpuRecorder final : public Recorder {
public:
    CpuRecorder(Run& run, Output& output, OwnMemory memory) : run_(run), output_(output), memory_(std::move(memory)) {}

    ~CpuRecorder() override {
        run_.publish_sampler(nullptr);
        run_.unload_gate_.note_drained_to(never);
    }

    Expected<> start() override {
        auto managed = run_.runtime_.open_managed_code(definitions_, memory_);
        if (!managed) return fail(managed.error());
        managed_ = std::move(*managed);
        code_.emplace(definitions_, memory_, std::vector<CodeSource*>{&native_, managed_.get()});
        samples_.emplace(encoder_, definitions_, *code_, run_.runtime_);
        if (auto started = sampler_.start(); !started) return started;
        run_.publish_sampler(&sampler_);

        process_.write_description();
        if (const std::string text = run_.runtime_.notice(); !text.empty())
            encoder_.write(recording::NoticeRecord{text});
        // Sampling goes on without the managed API.
        static_cast<void>(run_.runtime_.start_rewriting(nullptr, [this] { return run_.is_program_exiting_.load(); }));
        return flush();
    }

    std::chrono::nanoseconds step_interval() const override { return 2 * sampler_.look_interval(); }

    Expected<> step() override {
        drain();
        const uint64_t now_ns = monotonic_ns();
        if (now_ns >= describe_again_at_ns_) describe_again();
        const bool is_due = now_ns - flushed_at_ns_ >= flush_interval_ns || encoder_.bytes().size() >= flush_size;
        return is_due && !output_.is_stalled() ? flush() : Expected<>{};
    }

    Expected<> finish() override {
        run_.publish_sampler(nullptr);
        sampler_.stop();
        process_.write_usage(sampler_.own_cpu_ns(), paused_cpu_ns_);
        const recording::EndRecord end{process_.time_at(monotonic_ns())};
        drain();
        if (describe_again_at_ns_ != never) describe_again();
        const auto sampling = write_status();
        encoder_.write(end);
        const auto written = output_.write(encoder_.bytes());
        return written ? sampling : written;
    }

private:
    void drain() {
        const uint64_t taken_at_ns = monotonic_ns();
        const bool is_stalled = output_.is_stalled();
        const auto write = [&](const RawSample& sample) {
            const auto lose = [&](Loss reason) { losses_.add(reason, 1, sample.user_ns + sample.kernel_ns); };
            if (pauses().covers(sample.time_ns)) return void(paused_cpu_ns_ += sample.user_ns + sample.kernel_ns);
            if (is_stalled) return lose(Loss::output_stalled);
            const bool is_loaded = run_.unload_gate_.if_still_loaded(sample.time_ns, [&] {
                if (!samples_->write(sample, process_.time_at(sample.time_ns))) lose(Loss::thread_ended_early);
            });
            if (!is_loaded) lose(Loss::code_unloaded);
        };
        buffer_.drain([this] { code_->forget_unloaded_code(); }, write);
        run_.unload_gate_.note_drained_to(taken_at_ns);
        pauses().forget_before(std::exchange(drained_at_ns_, taken_at_ns));
    }

    void describe_again() {
        describe_again_at_ns_ = never;
        process_.write_description();
    }

    Expected<> write_status() {
        losses_.write_to(encoder_);
        if (pauses().take_news()) encoder_.write(recording::NoticeRecord{pause_notice});
        return sampler_.report_to(encoder_);
    }

    Expected<> flush() {
        flushed_at_ns_ = monotonic_ns();
        process_.write_usage(sampler_.own_cpu_ns(), paused_cpu_ns_);
        const auto sampling = write_status();
        const auto written = output_.write(encoder_.bytes());
        encoder_.clear();
        return written ? sampling : written;
    }

    Run& run_;
    Output& output_;
    OwnMemory memory_;
    recording::Encoder encoder_;
    Definitions definitions_{encoder_};
    NativeCode native_{definitions_};
    std::unique_ptr<CodeSource> managed_;
    std::optional<CodeMap> code_;
    std::optional<SampleWriter> samples_;
    Losses losses_;
    SampleBuffer buffer_{run_.drain_now_};
    CpuSampler sampler_{run_.plan_.settings, buffer_, losses_};
    ProcessWriter process_{encoder_, run_.runtime_, run_.plan_.attached};
    uint64_t flushed_at_ns_ = 0;
    uint64_t drained_at_ns_ = 0;
    uint64_t paused_cpu_ns_ = 0;
    uint64_t describe_again_at_ns_ = run_.plan_.attached ? never : monotonic_ns() + runtime_start_up_ns;
};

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
        drain_now_.wait(delay_step);
    }

    pauses().reset();
    const auto made = make_recorder(output);
    if (!made) return fail(made.error());
    Recorder& recorder = **made;
    // Before the recorder goes, which ends the runtime's events.
    const auto stop_rewriting = [this](RuntimeAdapter* runtime) { runtime->stop_rewriting(!is_program_exiting_); };
    const std::unique_ptr<RuntimeAdapter, decltype(stop_rewriting)> rewriting(&runtime_, stop_rewriting);
    Expected<> outcome = recorder.start();
    reach(Stage::started);
    const uint64_t end_at_ns = plan_.settings.duration_ns == 0 ? never : monotonic_ns() + plan_.settings.duration_ns;
    while (outcome && !should_end(output, end_at_ns)) {
        const uint64_t left_ns = end_at_ns - std::min(end_at_ns, monotonic_ns());
        drain_now_.wait(std::chrono::nanoseconds(std::min<uint64_t>(left_ns, recorder.step_interval() / 1ns)));
        outcome = recorder.step();
    }
    return outcome ? recorder.finish() : outcome;
}

Expected<std::unique_ptr<Recorder>> Run::make_recorder(Output& output) {
    if (plan_.settings.trace) {
        return make_trace_recorder(runtime_, output, *plan_.settings.trace, plan_.attached,
                                   [this, &output] { return should_end(output, never); });
    }
    auto memory = OwnMemory::open();
    if (!memory) return fail(memory.error());
    return std::make_unique<CpuRecorder>(*this, output, std::move(*memory));
}

bool Run::should_end(Output& output, uint64_t time_limit_ns) const {
    return is_program_exiting_ || monotonic_ns() >= time_limit_ns || output.wants_end();
}

void Run::end_with_program() {
    is_program_exiting_ = true;
    drain_now_.ring();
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

void Run::thread_started() {
    const std::lock_guard lock(sampler_mutex_);
    if (sampler_) sampler_->add_current_thread();
}

void Run::publish_sampler(CpuSampler* sampler) {
    const std::lock_guard lock(sampler_mutex_);
    sampler_ = sampler;
}

}  // namespace clrscope::agent
