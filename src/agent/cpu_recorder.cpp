// Records where the CPU's time goes: has threads sampled, and unwinds and writes what they copy.
#include "agent/events/event_observer.h"
#include "agent/pauses.h"
#include "agent/period_clock.h"
#include "agent/process_writer.h"
#include "agent/recorder.h"
#include "agent/sample_writer.h"
#include "agent/unwind/system.h"
#include "agent/waiting/wall_observer.h"

namespace clrscope::agent {
namespace {

using recording::Events;

constexpr uint64_t flush_interval_ns = 190'000'000;
constexpr uint64_t runtime_start_up_ns = 1'000'000'000;
constexpr std::chrono::milliseconds interval_without_sampler{50};
// A thread's record and name take the tool as much memory as this many stacks.
constexpr size_t stacks_like_a_thread = 4;
constexpr size_t flush_size = size_t{256} << 10;

// The path from copied stacks to the output. Its members are in the order in which they depend on each other.
class CpuRecorder final : public Recorder {
public:
    CpuRecorder(RunParts run, OwnMemory memory) : run_(std::move(run)), memory_(std::move(memory)) {
        if (const auto& periods = run_.plan.settings.periods)
            periods_.emplace(*periods, run_.plan.settings.duration_ns);
    }

    ~CpuRecorder() override {
        run_.sampler.set(nullptr);
        run_.unload_gate.open();
    }

    Expected<> start() override {
        process_.write_description();
        run_.unload_gate.close();
        auto managed = run_.runtime.open_managed_code(definitions_, memory_);
        if (!managed) return fail(managed.error());
        managed_ = std::move(*managed);
        std::vector<CodeSource*> sources{native_.get(), managed_.get()};
        if (managed_->has_code_in_native_modules()) std::ranges::reverse(sources);
        code_.emplace(definitions_, memory_, std::move(sources));
        if (run_.plan.settings.is_async) open_async_stacks();
        samples_.emplace(encoder_, definitions_, *code_, run_.runtime, async_stacks_.get());
        if (auto started = start_sampler(); !started) return started;
        if (auto started = start_observers(); !started) return started;
        if (const std::string text = run_.runtime.notice(); !text.empty())
            encoder_.write(recording::NoticeRecord{text});
        // Sampling goes on without the managed API.
        static_cast<void>(run_.runtime.start_rewriting(nullptr, run_.should_end));
        return flush();
    }

    std::chrono::nanoseconds step_interval() const override {
        const std::chrono::nanoseconds usual = sampler_ ? 2 * sampler_->look_interval() : interval_without_sampler;
        if (!periods_ || run_.output.is_stalled()) return usual;
        return std::chrono::nanoseconds(std::min<uint64_t>(usual.count(), periods_->left_at(elapsed_ns())));
    }

    Expected<> step() override {
        drain();
        const uint64_t now_ns = monotonic_ns();
        if (now_ns >= describe_again_at_ns_) describe_again();
        if (periods_ && !run_.output.is_stalled()) {
            // Both, as every step ends a period when periods are short.
            const auto renew_if_needed = [this] { return needs_renewal() ? renew() : Expected<>{}; };
            if (periods_->left_at(elapsed_ns()) == 0) return end_period().and_then(renew_if_needed);
            if (needs_renewal()) return renew();
        }
        const bool is_due = now_ns - flushed_at_ns_ >= flush_interval_ns || encoder_.bytes().size() >= flush_size;
        return is_due && !run_.output.is_stalled() ? flush() : Expected<>{};
    }

    Expected<> finish() override {
        run_.sampler.set(nullptr);
        if (sampler_) sampler_->stop();
        for (const auto& observer : observers_) observer->stop();
        write_usage();
        const recording::EndRecord end{process_.time_at(monotonic_ns())};
        drain();
        for (const auto& observer : observers_) observer->finish();
        if (describe_again_at_ns_ != never) describe_again();
        const auto sampling = write_status();
        encoder_.write(end);
        const auto written = run_.output.write(encoder_.bytes());
        return written ? sampling : written;
    }

    void leave_runtime() override { observers_.clear(); }

private:
    void open_async_stacks() {
        auto opened = run_.runtime.open_async_stacks(definitions_, memory_);
        if (opened) async_stacks_ = std::move(*opened);
        if (!opened)
            encoder_.write(recording::NoticeRecord{"Stacks are the threads' own: " + opened.error().cause + "."});
    }

    // Real time takes the stacks of running threads from the CPU's samples.
    Expected<> start_sampler() {
        if (!run_.plan.settings.wants(Events::cpu | Events::wall)) return {};
        sampler_ = make_cpu_sampler(run_.plan.settings, buffer_, losses_);
        return sampler_->start().map([&] { run_.sampler.set(sampler_.get()); });
    }

    Expected<> start_observers() {
        const channel::Settings& settings = run_.plan.settings;
        const ObserverParts parts{run_, memory_, encoder_, definitions_, *samples_, process_, losses_};
        recording::EventsRecord events{settings.events & Events::cpu, async_stacks_ != nullptr};
        const auto start = [&](std::unique_ptr<Observer>&& observer) {
            return observers_.emplace_back(std::move(observer))->start(events);
        };
        if (settings.wants(Events::wall)) {
            if (auto started = make_wall_observer(parts).and_then(start); !started) return started;
        }
        if (auto started = start(make_event_observer(parts)); !started) return started;
        encoder_.write(events);
        return {};
    }

    void write_usage() {
        uint64_t own_cpu_ns = sampler_ ? sampler_->own_cpu_ns() : 0;
        for (const auto& observer : observers_) own_cpu_ns += observer->own_cpu_ns();
        process_.write_usage(own_cpu_ns, paused_cpu_ns_);
    }

    bool write_sample(const RawSample& sample) {
        const auto stacks = samples_->stacks_of(sample);
        if (!stacks) return false;
        if (run_.plan.settings.wants(Events::cpu))
            samples_->write_cpu_time(sample, *stacks, process_.time_at(sample.time_ns));
        for (const auto& observer : observers_) observer->on_cpu_sample(sample, *stacks);
        return true;
    }

    void drain() {
        const uint64_t taken_at_ns = monotonic_ns();
        const bool is_stalled = run_.output.is_stalled();
        const auto write = [&](const RawSample& sample) {
            if (sample.user_ns + sample.kernel_ns == 0) return;
            const auto lose = [&](Loss reason) { losses_.add(reason, 1, sample.user_ns + sample.kernel_ns); };
            if (pauses().covers(sample.time_ns)) return void(paused_cpu_ns_ += sample.user_ns + sample.kernel_ns);
            if (is_stalled) return lose(Loss::output_stalled);
            const bool is_loaded = run_.unload_gate.if_still_loaded(sample.time_ns, [&] {
                if (!write_sample(sample)) lose(Loss::thread_ended_early);
            });
            if (!is_loaded) lose(Loss::code_unloaded);
        };
        for (const auto& observer : observers_) observer->take();
        buffer_.drain([this] { code_->forget_unloaded_code(); }, write);
        for (const auto& observer : observers_) observer->write();
        run_.unload_gate.note_drained_to(taken_at_ns);
        pauses().forget_before(std::exchange(drained_at_ns_, taken_at_ns));
    }

    uint64_t elapsed_ns() const { return static_cast<uint64_t>(process_.time_at(monotonic_ns())) * 1000; }

    // Nothing stops, so each sample is in the stream once, on one side of the message or the other.
    Expected<> end_period() {
        for (const auto& observer : observers_) observer->end_period();
        auto flushed = flush();
        const uint64_t time_ns = elapsed_ns();
        run_.output.tell(channel::NextPeriod{periods_->advance_to(time_ns), time_ns / 1000, unix_time_ns()});
        return flushed;
    }

    size_t most_definitions() const {
        return run_.plan.settings.periods ? run_.plan.settings.periods->most_definitions : 0;
    }
    bool has_too_much_code() const { return definitions_.new_code() > most_definitions(); }

    bool needs_renewal() const {
        return has_too_much_code() ||
               definitions_.new_stacks() + stacks_like_a_thread * samples_->new_threads() > most_definitions();
    }

    // The tool has to remember all that may be referred to, and numbers have 32 bits. Stacks are cheap to define again
    // and code is not, so code is forgotten only when it is what has grown.
    Expected<> renew() {
        auto flushed = flush();
        Renewal renewal(has_too_much_code());
        samples_->renew(renewal);
        for (const auto& observer : observers_) observer->renew(renewal);
        definitions_.renew(renewal);
        encoder_ = {};
        run_.output.tell(renewal.message());
        return flushed;
    }

    void describe_again() {
        describe_again_at_ns_ = never;
        process_.write_description();
    }

    Expected<> write_status() {
        losses_.write_to(encoder_);
        if (const auto text = async_stacks_ ? async_stacks_->take_notice() : std::nullopt)
            encoder_.write(recording::NoticeRecord{*text});
        if (pauses().take_news()) encoder_.write(recording::NoticeRecord{pause_notice});
        return sampler_ ? sampler_->report_to(encoder_) : Expected<>{};
    }

    Expected<> flush() {
        flushed_at_ns_ = monotonic_ns();
        write_usage();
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
    std::unique_ptr<StackEditor> async_stacks_;
    std::optional<SampleWriter> samples_;
    Losses losses_;
    SampleBuffer buffer_{run_doorbell};
    std::unique_ptr<Sampler> sampler_;  // none unless cpu or wall is wanted
    ProcessWriter process_{encoder_, run_.runtime, run_.plan.attached};
    std::vector<std::unique_ptr<Observer>> observers_;
    std::optional<PeriodClock> periods_;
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
