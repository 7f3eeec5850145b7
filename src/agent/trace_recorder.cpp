// Records exact call trees: has the runtime put probes in, and writes what they count.
#include "agent/pauses.h"
#include "agent/process_writer.h"
#include "agent/recorder.h"
#include "agent/tracing/calibration.h"
#include "agent/tracing/probes.h"
#include "agent/tracing/selection.h"
#include "agent/tracing/tree_writer.h"
#include "base/duration.h"

namespace clrscope::agent {
namespace {

// With a step here and the tool's own tenth of a second, the file is less than one behind.
constexpr uint64_t tree_interval_ns = 750'000'000;
constexpr size_t tree_piece_size = size_t{256} << 10;

class TraceRecorder final : public Recorder {
public:
    explicit TraceRecorder(RunParts run) : run_(std::move(run)) {}

    ~TraceRecorder() override {
        set_live_forest(nullptr);
        if (forest_) forest_->clear();
    }

    Expected<> start() override {
        const uint32_t most_paths = std::min(settings_.most_paths, channel::highest_path_limit);
        forest_ = Forest::plant(calibrated_plan(most_paths, !settings_.count_only));
        if (!forest_) return fail("the program has no room for the call trees", "Give a smaller --max-paths.");
        trees_.emplace(*forest_, encoder_, [this](uint32_t thread, std::string_view name) {
            return run_.runtime.full_thread_name(static_cast<Pid>(thread), name);
        });
        set_live_forest(forest_);
        return run_.runtime.start_rewriting(selection_, run_.should_end).and_then([this] { return write_all(); });
    }

    std::chrono::nanoseconds step_interval() const override { return std::chrono::milliseconds(50); }

    // What is not written now stays in the trees, so a tool that does not read loses nothing.
    Expected<> step() override {
        return monotonic_ns() - written_at_ns_ >= tree_interval_ns && !run_.output.is_stalled() ? write_all()
                                                                                                : outcome_;
    }

    Expected<> finish() override {
        set_live_forest(nullptr);
        if (auto written = write_all(); !written) return written;
        encoder_.write(recording::EndRecord{process_.time_at(monotonic_ns())});
        return send();
    }

private:
    Expected<> write_all() {
        written_at_ns_ = monotonic_ns();
        // Again each time, as a runtime that is still starting has not chosen its GC mode.
        if (descriptions_++ < 3) process_.write_description();
        if (descriptions_ == 1) write_status();
        trees_->write(process_.time_at(written_at_ns_), [this] {
            if (encoder_.bytes().size() >= tree_piece_size) static_cast<void>(send());
        });
        write_status();
        return send();
    }

    void write_status() {
        const ForestPlan& plan = forest_->plan();
        const double probe_ns = (plan.probe_cost.callee_ticks + plan.probe_cost.caller_ticks) * plan.ns_per_tick;
        recording::TracingRecord record{.is_timed = plan.is_timed,
                                        .probe_ps = static_cast<uint64_t>(std::max(probe_ns, 0.0) * 1000),
                                        .subtracted_ns = trees_->subtracted_ns(),
                                        .most_paths = plan.most_paths,
                                        .is_truncated = trees_->has_truncated()};
        selection_->fill_in(record);
        encoder_.write(record);
        process_.write_usage(0);

        for (std::string& text : selection_->take_notices()) encoder_.write(recording::NoticeRecord{std::move(text)});
        if (pauses().take_news()) encoder_.write(recording::NoticeRecord{pause_notice});
        if (forest_->has_turned_threads_away() && !std::exchange(has_told_of_threads_, true)) {
            encoder_.write(recording::NoticeRecord{"Only the first 65,536 threads were traced. Trace for less time."});
        }
    }

    Expected<> send() {
        if (outcome_) outcome_ = run_.output.write(encoder_.bytes());
        encoder_.clear();
        run_.output.let_reader_catch_up();
        return outcome_;
    }

    const RunParts run_;
    const channel::TraceSettings& settings_ = *run_.plan.settings.trace;
    const std::shared_ptr<Selection> selection_ = std::make_shared<Selection>(settings_);
    recording::Encoder encoder_;
    ProcessWriter process_{encoder_, run_.runtime, run_.plan.attached};
    Forest* forest_ = nullptr;
    std::optional<TreeWriter> trees_;
    Expected<> outcome_;
    uint64_t written_at_ns_ = 0;
    uint64_t descriptions_ = 0;
    bool has_told_of_threads_ = false;
};

}  // namespace

std::unique_ptr<Recorder> make_trace_recorder(RunParts run) { return std::make_unique<TraceRecorder>(std::move(run)); }

}  // namespace clrscope::agent
