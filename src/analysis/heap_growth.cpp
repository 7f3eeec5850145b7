// How the live heap grew, in equal steps of time.
#include "analysis/heap_growth.h"

#include <algorithm>

namespace clrscope::analysis {

std::vector<HeapStep> heap_growth(const profile::Profile& profile, Period period, size_t step_count) {
    const uint64_t start_unix_ns = profile.start_unix_ns();
    const auto start_of = [&](const profile::Process& process) {
        return static_cast<int64_t>(process.identity.start_unix_ns - start_unix_ns);
    };
    int64_t end_ns = 0;
    for (const profile::Process& process : profile.processes) {
        if (process.is_selected) end_ns = std::max(end_ns, start_of(process) + process.duration_ns);
    }
    period.to_ns = std::min(period.to_ns, end_ns);
    if (period.length_ns() == 0) return {};

    std::vector<HeapStep> steps(step_count);
    const int64_t step_ns = period.length_ns() / std::ssize(steps);
    for (int64_t i = 0; i < std::ssize(steps); ++i)
        steps[i].until_ns = period.to_ns - (std::ssize(steps) - 1 - i) * step_ns;

    for (size_t i = 0; i < profile.samples().size(); ++i) {
        const profile::Sample& sample = profile.samples()[i];
        const uint64_t bytes = profile.value(profile::Metric::heap, i);
        if (bytes == 0 || sample.thread == profile::no_thread) continue;
        const int64_t time_ns = start_of(profile.processes[profile.threads[sample.thread].process]) + sample.time_ns;
        for (HeapStep& step : steps) step.kept += time_ns <= step.until_ns ? bytes : 0;
    }
    for (const profile::Process& process : profile.processes) {
        if (!process.is_selected) continue;
        for (HeapStep& step : steps) {
            // One that ended within the step counts, since processes that run together never end at quite one time.
            if (start_of(process) + process.duration_ns <= step.until_ns - step_ns) break;
            const auto later = std::ranges::upper_bound(process.live_heap, step.until_ns - start_of(process), {},
                                                        &profile::LiveHeap::time_ns);
            if (later != process.live_heap.begin()) step.live += std::prev(later)->bytes;
        }
    }
    return steps;
}

std::optional<int64_t> last_collection_ns(const profile::Process& process) {
    if (process.collections.empty()) return std::nullopt;
    // Of a background collection's pauses, this finds the first: it keeps all that is allocated while it runs.
    const auto last = std::ranges::max_element(process.collections, {}, &recording::CollectionRecord::number);
    return static_cast<int64_t>(last->start_us) * 1000;
}

}  // namespace clrscope::analysis
