// Watches calls: has the runtime put probes in, holds them to the rate cap, and sends what they keep.
#include <set>

#include "agent/recorder.h"
#include "agent/tracing/calibration.h"
#include "agent/tracing/selection.h"
#include "agent/values/call_record.h"
#include "base/duration.h"

namespace clrscope::agent {
namespace {

constexpr size_t watch_batch_size = size_t{256} << 10;
constexpr uint64_t status_interval_ns = 500'000'000;

class WatchRecorder final : public Recorder {
public:
    explicit WatchRecorder(RunParts run) : run_(std::move(run)), settings_(*run_.plan.settings.watch) {}

    ~WatchRecorder() override {
        watch_state.watch.set(0);
        for (int half = 0; half < 2; ++half) {
            kept_calls_.take();
            kept_calls_.shrink();
        }
    }

    Expected<> start() override {
        open_to_probes();
        return run_.runtime.start_rewriting(selection_, run_.should_end).and_then([this] {
            write_status();
            return send();
        });
    }

    std::chrono::nanoseconds step_interval() const override { return std::chrono::milliseconds(25); }

    Expected<> step() override {
        // While the tool does not read, calls are dropped and counted.
        if (run_.output.is_stalled()) return {};
        renew_allowance();
        // At once for new methods, since the program may be about to crash.
        if (monotonic_ns() - status_at_ns_ >= status_interval_ns || selection_->chosen_count() != told_methods_)
            write_status();
        return write_calls().and_then([this] { return send(); });
    }

    bool has_enough() const override { return settings_.limit != 0 && written_ >= settings_.limit; }

    Expected<> finish() override {
        watch_state.watch.set(0);
        return write_calls().and_then([this] {
            write_status();
            return send();
        });
    }

private:
    static SwapBuffer& lasting_buffer() {
        static auto& only = *new SwapBuffer(2 * room_for_open_calls, run_doorbell);
        return only;
    }

    void open_to_probes() {
        static uint64_t watches = 0;
        TypeSource& types = run_.runtime.type_source();
        known_types().forget_handles();  // nothing told of what was unloaded since the last watch
        watch_state.slower_than.set(static_cast<Ticks>(static_cast<double>(settings_.slower_than_ns) / ns_per_tick_));
        watch_state.wants_only_thrown.set(settings_.threw);
        watch_state.depth.set(std::min(settings_.depth, channel::highest_depth));
        watch_state.items.set(std::min(settings_.items, channel::highest_item_count));
        watch_state.characters.set(std::min(settings_.characters, channel::highest_character_count));
        watch_state.boxed_value.set(types.object_layout().boxed_value);
        watch_state.array_length.set(types.object_layout().array_length);
        watch_state.is_handle.set(types.object_layout().is_handle);
        watch_state.types.set(&types);
        watch_state.known.set(&known_types());
        watch_state.kept_calls.set(&kept_calls_);
        watch_state.allowance = settings_.calls_a_second;
        watch_state.calls_left = settings_.limit == 0 ? INT64_MAX : settings_.limit;
        watch_state.over_the_rate = watch_state.without_room = 0;
        watch_state.watch.set(watch_ = ++watches);
    }

    uint64_t ns_in(Ticks ticks) const {
        return static_cast<uint64_t>(static_cast<double>(std::max<Ticks>(ticks, 0)) * ns_per_tick_);
    }

    // It saves up for a second at most.
    void renew_allowance() {
        const uint64_t ns_a_call = 1'000'000'000 / std::max(settings_.calls_a_second, 1U);
        const uint64_t earned = (monotonic_ns() - renewed_at_ns_) / ns_a_call;
        renewed_at_ns_ += earned * ns_a_call;
        watch_state.allowance +=
            std::min<int64_t>(static_cast<int64_t>(earned), settings_.calls_a_second - watch_state.allowance);
    }

    Expected<> write_calls() {
        Bytes rest = kept_calls_.take();
        const uint64_t now_ns = unix_time_ns();
        const Ticks now = TraceClock::processor_ticks();
        while (!rest.empty()) {
            const auto& call = *reinterpret_cast<const OpenCall*>(rest.data());
            rest = rest.subspan(call.size());
            if (call.watch != watch_) continue;
            if (described_.insert(call.method).second) encoder_.write(call.method->record);
            channel::CallRecord record = record_of(call);
            record.start_unix_ns = now_ns - ns_in(now - call.started_at);
            record.duration_ns = ns_in(call.duration);
            record.thread_name =
                run_.runtime.full_thread_name(static_cast<Pid>(call.os_thread), call.thread_name.data());
            encoder_.write(record);
            ++written_;
            if (encoder_.bytes().size() < watch_batch_size) continue;
            if (auto sent = send(); !sent) return sent;
        }
        return {};
    }

    void write_status() {
        status_at_ns_ = monotonic_ns();
        recording::TracingRecord chosen;
        selection_->fill_in(chosen);
        told_methods_ = chosen.traced_methods;
        encoder_.write(channel::WatchStatusRecord{chosen.traced_methods, chosen.skipped, selection_->near_names(),
                                                  watch_state.over_the_rate, watch_state.without_room,
                                                  selection_->async_methods()});
        if (known_types().is_full())
            encoder_.write(
                recording::NoticeRecord{"This process has had too many types, so values of new ones are left unread."});
        for (std::string& text : selection_->take_notices()) encoder_.write(recording::NoticeRecord{std::move(text)});
    }

    Expected<> send() {
        if (encoder_.bytes().empty()) return {};
        const auto written = run_.output.write(std::exchange(encoder_, {}).bytes());
        run_.output.let_reader_catch_up();
        return written;
    }

    const RunParts run_;
    const channel::WatchSettings& settings_;
    const std::shared_ptr<Selection> selection_ = std::make_shared<Selection>(settings_);
    const double ns_per_tick_ = calibrated_plan(0, false).ns_per_tick;
    SwapBuffer& kept_calls_ = lasting_buffer();
    recording::Encoder encoder_;
    std::set<const WatchedMethod*> described_;
    uint64_t watch_ = 0;
    uint64_t written_ = 0;
    uint64_t renewed_at_ns_ = monotonic_ns();
    uint64_t told_methods_ = 0;
    uint64_t status_at_ns_ = 0;
};

}  // namespace

std::unique_ptr<Recorder> make_watch_recorder(RunParts run) { return std::make_unique<WatchRecorder>(std::move(run)); }

}  // namespace clrscope::agent
