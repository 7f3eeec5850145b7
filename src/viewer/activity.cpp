// GC pauses, JIT time and the live heap, for each bin of the timeline.
#include "viewer/activity.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

namespace clrscope::viewer {
namespace {

void add_pauses(const profile::Process& process, const std::string& label, const Bins& bins, Activity& activity) {
    for (const recording::CollectionRecord& collection : process.collections) {
        const int64_t start = bins.time_of(process, collection.start_us * 1000);
        if (!bins.period().holds(start)) continue;
        activity.paused_ns.resize(bins.timeline().bin_count);
        bins.spread(start, start + collection.pause_ns, activity.paused_ns);
        const auto [entry, is_first] = activity.pauses.try_emplace(bins.bin_at(start));
        Pause& kept = entry->second;
        if (!is_first) {
            ++kept.others;
            kept.others_ns += std::min(collection.pause_ns, kept.collection.pause_ns);
        }
        kept.is_any_of_generation_2 |= collection.generation >= 2;
        if (!is_first && collection.pause_ns <= kept.collection.pause_ns) continue;
        kept.start_ns = start;
        kept.collection = collection;
        kept.process = label;
    }
}

analysis::Period recorded_period(const profile::Process& process, const Bins& bins) {
    return bins.period().within({bins.time_of(process, 0), bins.time_of(process, process.duration_ns)});
}

void add_recorded_time(const profile::Process& process, const Bins& bins, Activity& activity) {
    if (!has_any(process.events.events, recording::Events::collections)) return;
    const analysis::Period recorded = recorded_period(process, bins);
    if (recorded.length_ns() == 0) return;
    bins.spread(recorded.from_ns, recorded.to_ns, activity.recorded_ns);
    activity.all_recorded_ns += recorded.length_ns();
}

void add_compilations(const profile::Process& process, const Bins& bins, Activity& activity) {
    for (const recording::CompilationRecord& compilation : process.compilations) {
        const int64_t start = bins.time_of(process, compilation.start_us * 1000);
        if (!bins.period().holds(start)) continue;
        activity.compiling_ns.resize(bins.timeline().bin_count);
        activity.compiled_methods.resize(bins.timeline().bin_count);
        bins.spread(start, start + compilation.duration_ns, activity.compiling_ns);
        ++activity.compiled_methods[bins.bin_at(start)];
    }
}

void add_live_heap(const profile::Process& process, const Bins& bins, Activity& activity) {
    if (process.live_heap.empty()) return;
    activity.live_bytes.resize(bins.timeline().bin_count);
    const int64_t end = bins.time_of(process, process.duration_ns);
    if (end < bins.period().from_ns) return;
    auto next = process.live_heap.begin();
    uint64_t bytes = 0;
    for (uint32_t bin = 0, last = bins.bin_at(end); bin <= last; ++bin) {
        for (; next != process.live_heap.end(); ++next) {
            const int64_t time = bins.time_of(process, next->time_ns);
            if (time >= bins.period().to_ns || bins.bin_at(time) > bin) break;
            bytes = next->bytes;
        }
        activity.live_bytes[bin] += bytes;
    }
    activity.last_live_bytes += bytes;
}

// From every change, as a bin's end can miss the peak by far.
void find_first_and_peak(const profile::Profile& profile, const Bins& bins, Activity& activity) {
    struct Change {
        int64_t time_ns;
        uint64_t before;
        uint64_t after;
    };
    std::vector<Change> changes;
    for (const profile::Process& process : profile.processes) {
        if (!process.is_selected) continue;
        uint64_t bytes = 0;
        int64_t latest_ns = 0;
        const auto change_to = [&](int64_t own_ns, uint64_t level) {
            latest_ns = std::max(latest_ns, own_ns);
            changes.push_back({bins.time_of(process, latest_ns), std::exchange(bytes, level), level});
        };
        for (const profile::LiveHeap& heap : process.live_heap) change_to(heap.time_ns, heap.bytes);
        change_to(process.duration_ns + 1, 0);
    }
    std::ranges::stable_sort(changes, {}, &Change::time_ns);
    uint64_t bytes = 0;
    for (const auto& [time_ns, before, after] : changes) {
        if (time_ns >= bins.period().to_ns) break;
        bytes = bytes - before + after;
        if (time_ns <= bins.period().from_ns) activity.first_live_bytes = activity.peak_live_bytes = bytes;
        activity.peak_live_bytes = std::max(activity.peak_live_bytes, bytes);
    }
}

}  // namespace

Activity activity_of(const profile::Profile& profile, const Bins& bins) {
    Activity activity;
    if (bins.timeline().bin_count == 0) return activity;
    const bool has_several = std::ranges::count_if(profile.processes, &profile::Process::is_selected) > 1;
    activity.recorded_ns.resize(bins.timeline().bin_count);
    for (const profile::Process& process : profile.processes) {
        if (!process.is_selected) continue;
        const std::string label =
            has_several ? fmt::format("{} ({})", process.identity.name, process.identity.pid) : "";
        add_pauses(process, label, bins, activity);
        add_recorded_time(process, bins, activity);
        add_compilations(process, bins, activity);
        add_live_heap(process, bins, activity);
    }
    find_first_and_peak(profile, bins, activity);
    return activity;
}

}  // namespace clrscope::viewer
