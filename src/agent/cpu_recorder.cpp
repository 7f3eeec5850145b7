// Records where the CPU's time goes: has threads sampled, and unwinds and writes what they copy.
#include "agent/pauses.h"
#include "agent/process_writer.h"
#include "agent/recorder.h"
#include "agent/sample_writer.h"
#include "agent/unwind/system.h"

namespace clrscope::agent {
namespace {

constexpr uint64_t flush_interval_ns = 190'000'000;
constexpr uint64_t runtime_start_up_ns = 1'000'000'000;
constexpr size_t flush_size = size_t{256} << 10;

// The path from copied stacks to the output. Its members are in the order in which they depend on each other.
class CpuRecorder final : public Recorder {
public:
    CpuRecorder(RunParts run, OwnMemory memory) : run_(std::move(run)), memory_(std::move(memory)) {}

    ~CpuRecorder() override {
        run_.sampler.set(nullptr);
        run_.unload_gate.open();
    }

    Expected<> start() override {
        run_.unload_gate.close();
        auto managed = run_.runtime.open_managed_code(definitions_, memory_);
        if (!managed) return fail(managed.error());
        managed_ = std::move(*managed);
        std::vector<CodeSource*> sources{native_.get(), managed_.get()};
        if (managed_->has_code_in_native_modules()) std::ranges::reverse(sources);
        code_.emplace(definitions_, memory_, std::move(sources));
        samples_.emplace(encoder_, definitions_, *code_, run_.runtime);
        if (auto started = sampler_->start(); !started) return started;
        run_.sampler.set(sampler_.get());

        process_.write_description();
        if (const std::string text = run_.runtime.notice(); !text.empty())
            encoder_.write(recording::NoticeRecord{text});
        // Sampling goes on without the managed API.
        static_cast<void>(run_.runtime.start_rewriting(nullptr, run_.should_end));
        return flush();
    }

    std::chrono::nanoseconds step_interval() const override { return 2 * sampler_->look_interval(); }

    Expected<> step() override {
        drain();
        const uint64_t now_ns = monotonic_ns();
        if (now_ns >= describe_again_at_ns_) describe_again();
        const bool is_due = now_ns - flushed_at_ns_ >= flush_interval_ns || encoder_.bytes().size() >= flush_size;
        return is_due && !run_.output.is_stalled() ? flush() : Expected<>{};
    }

    Expected<> finish() override {
        run_.sampler.set(nullptr);
        sampler_->stop();
        process_.write_usage(sampler_->own_cpu_ns(), paused_cpu_ns_);
        const recording::EndRecord end{process_.time_at(monotonic_ns())};
        drain();
        if (describe_again_at_ns_ != never) describe_again();
        const auto sampling = write_status();
        encoder_.write(end);
        const auto written = run_.output.write(encoder_.bytes());
        return written ? sampling : written;
    }

private:
    void drain() {
        const uint64_t taken_at_ns = monotonic_ns();
        const bool is_stalled = run_.output.is_stalled();
        const auto write = [&](const RawSample& sample) {
            if (sample.user_ns + sample.kernel_ns == 0) return;
            const auto lose = [&](Loss reason) { losses_.add(reason, 1, sample.user_ns + sample.kernel_ns); };
            if (pauses().covers(sample.time_ns)) return void(paused_cpu_ns_ += sample.user_ns + sample.kernel_ns);
            if (is_stalled) return lose(Loss::output_stalled);
            const bool is_loaded = run_.unload_gate.if_still_loaded(sample.time_ns, [&] {
                if (!samples_->write(sample, process_.time_at(sample.time_ns))) lose(Loss::thread_ended_early);
            });
            if (!is_loaded) lose(Loss::code_unloaded);
        };
        buffer_.drain([this] { code_->forget_unloaded_code(); }, write);
        run_.unload_gate.note_drained_to(taken_at_ns);
        pauses().forget_before(std::exchange(drained_at_ns_, taken_at_ns));
    }

    void describe_again() {
        describe_again_at_ns_ = never;
        process_.write_description();
    }

    Expected<> write_status() {
        losses_.write_to(encoder_);
        if (pauses().take_news()) encoder_.write(recording::NoticeRecord{pause_notice});
        return sampler_->report_to(encoder_);
    }

    Expected<> flush() {
        flushed_at_ns_ = monotonic_ns();
        process_.write_usage(sampler_->own_cpu_ns(), paused_cpu_ns_);
        const auto sampling = write_status();
        const auto written = run_.output.write(encoder_.bytes());
        encoder_.clear();
        return written ? sampling : written;
    }

    const RunParts run_;
    OwnMemory memory_;
    recording::Encoder encoder_;
    Definitions definitions_{encoder_};
    const std::unique_ptr<CodeSource> native_ = open_native_code(definitions_, memory_);
    std::unique_ptr<CodeSource> managed_;
    std::optional<CodeMap> code_;
    std::optional<SampleWriter> samples_;
    Losses losses_;
    SampleBuffer buffer_{run_doorbell};
    const std::unique_ptr<Sampler> sampler_ = make_cpu_sampler(run_.plan.settings, buffer_, losses_);
    ProcessWriter process_{encoder_, run_.runtime, run_.plan.attached};
    uint64_t flushed_at_ns_ = 0;
    uint64_t drained_at_ns_ = 0;
    uint64_t paused_cpu_ns_ = 0;
    uint64_t describe_again_at_ns_ = run_.plan.attached ? never : monotonic_ns() + runtime_start_up_ns;
};

}  // namespace

Expected<std::unique_ptr<Recorder>> make_cpu_recorder(RunParts run) {
    auto memory = OwnMemory::open();
    if (!memory) return fail(memory.error());
    return std::make_unique<CpuRecorder>(std::move(run), std::move(*memory));
}

}  // namespace clrscope::agent
