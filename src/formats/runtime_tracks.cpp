// The tracks of a Chromium trace that are no thread's: GC pauses, the JIT's work and the live heap.
#include "formats/runtime_tracks.h"

#include <fmt/format.h>

#include <algorithm>

#include "analysis/timeline.h"
#include "formats/json_string.h"

namespace clrscope::formats {
namespace {

class RuntimeTracks {
public:
    RuntimeTracks(const profile::Process& process, uint64_t start_unix_ns, analysis::Period period, TraceEvents& events)
        : process_(process), start_unix_ns_(start_unix_ns), period_(period), events_(events) {}

    void write_pauses() {
        const auto pauses = in_period(process_.collections);
        if (!pauses.empty()) events_.use_track(process_.identity.pid, gc_track_, "GC pauses");
        for (const recording::CollectionRecord& pause : pauses) {
            events_.write_slice(
                time_of(pause.start_us * 1000), pause.pause_ns,
                fmt::format("GC gen {}{}", pause.generation, pause.is_background ? " (background)" : ""),
                fmt::format(R"("generation":{},"reason":{},"background":{},"number":{})", pause.generation,
                            json_string(pause.reason), pause.is_background, pause.number));
        }
    }

    // Threads compile at the same time, and the slices of a track must not overlap. So close ones are joined.
    void write_compilations() {
        const auto compilations = in_period(process_.compilations);
        if (!compilations.empty()) events_.use_track(process_.identity.pid, jit_track_, "JIT");
        for (auto next = compilations.begin(); next != compilations.end();) {
            const uint64_t start = next->start_us * 1000;
            uint64_t end = start, methods = 0, work_ns = 0;
            for (; next != compilations.end() && next->start_us * 1000 <= end + finest_detail_ns; ++next, ++methods) {
                end = std::max(end, next->start_us * 1000 + next->duration_ns);
                work_ns += next->duration_ns;
            }
            events_.write_slice(time_of(start), end - start, "JIT",
                                fmt::format(R"("methods":{},"jit_ns":{})", methods, work_ns));
        }
    }

    void write_live_heap() {
        const std::vector<profile::LiveHeap>& heap = process_.live_heap;
        // What is earlier than the period gives the level that it opens with.
        const auto shown_at = [&](size_t i) { return std::max(time_of(heap[i].time_ns), period_.from_ns); };
        for (size_t i = 0; i < heap.size() && period_.holds(shown_at(i)); ++i) {
            const bool is_replaced = i + 1 < heap.size() && period_.holds(shown_at(i + 1)) &&
                                     shown_at(i + 1) / finest_detail_ns == shown_at(i) / finest_detail_ns;
            if (is_replaced) continue;
            events_.write('C', shown_at(i), R"("Live heap")", fmt::format(R"(,"args":{{"bytes":{}}})", heap[i].bytes));
        }
    }

private:
    int64_t time_of(uint64_t own_ns) const { return analysis::time_in_profile(process_, start_unix_ns_, own_ns); }

    template <class Record>
    std::vector<Record> in_period(std::vector<Record> records) const {
        std::erase_if(records, [&](const Record& each) { return !period_.holds(time_of(each.start_us * 1000)); });
        std::ranges::stable_sort(records, {}, &Record::start_us);
        return records;
    }

    // Linux's ids end at 2^22, and those of Windows are multiples of 4. Viewers take a tid to be of one process.
    static constexpr uint32_t first_track = 1 << 30;
    static constexpr int64_t finest_detail_ns = 1'000'000;

    const profile::Process& process_;
    const uint32_t gc_track_ = first_track + 4 * (process_.identity.pid % (1 << 27)) + 1;
    const uint32_t jit_track_ = gc_track_ + 1;
    const uint64_t start_unix_ns_;
    const analysis::Period period_;
    TraceEvents& events_;
};

}  // namespace

void write_runtime_tracks(const profile::Process& process, uint64_t profile_start_unix_ns, analysis::Period period,
                          TraceEvents& events) {
    RuntimeTracks tracks(process, profile_start_unix_ns, period, events);
    tracks.write_live_heap();
    tracks.write_pauses();
    tracks.write_compilations();
}

}  // namespace clrscope::formats
