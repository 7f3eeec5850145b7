// Places each sample in a lane.
#include "viewer/lanes.h"

#include <fmt/format.h>

#include <algorithm>
#include <tuple>

namespace clrscope::viewer {
namespace {

struct UsedThread {
    Index thread = profile::no_thread;
    uint64_t total = 0;
    double share = 0;
};

std::vector<UsedThread> used_threads(const profile::Profile& profile, profile::Metric metric, const Shares& shares) {
    std::vector<UsedThread> threads(profile.threads.size());
    for (size_t i = 0; i < profile.samples().size(); ++i) {
        const Index thread = profile.samples()[i].thread;
        if (thread == profile::no_thread) continue;
        UsedThread& used = threads[thread];
        used = {thread, used.total + profile.value(metric, i), used.share + shares.of_sample(i)};
    }
    std::erase_if(threads, [](const UsedThread& used) { return used.thread == profile::no_thread; });
    return threads;
}

}  // namespace

Lanes::Lanes(const profile::Profile& profile, profile::Metric metric, const Shares& shares, size_t limit)
    : profile_(profile) {
    std::vector<UsedThread> used = used_threads(profile, metric, shares);
    const bool has_threadless = std::ranges::count(profile.samples(), profile::no_thread, &profile::Sample::thread);
    const bool shares_a_lane = has_threadless || used.empty() || used.size() > limit;
    std::ranges::stable_sort(used, std::greater(), &UsedThread::share);
    if (shares_a_lane) used.resize(std::min(used.size(), limit - 1));
    std::ranges::sort(used, [](const UsedThread& a, const UsedThread& b) {
        return std::tie(b.total, a.thread) < std::tie(a.total, b.thread);
    });
    lane_of_thread_.assign(profile.threads.size(), used.size());
    for (const UsedThread& each : used) {
        const profile::Thread& thread = profile.threads[each.thread];
        const recording::ProcessRecord& process = profile.processes[thread.process].identity;
        lane_of_thread_[each.thread] = lanes_.size();
        lanes_.push_back({fmt::format("{} ({})", thread.name.empty() ? "thread" : thread.name, thread.os_id),
                          fmt::format("{} ({})", process.name, process.pid)});
    }
    if (shares_a_lane) lanes_.push_back({used.empty() ? "all threads" : "other threads"});
}

Index Lanes::lane_of(const profile::Sample& sample) const {
    return sample.thread == profile::no_thread ? lanes_.size() - 1 : lane_of_thread_[sample.thread];
}

std::vector<Lane> Lanes::with_strips(const Bins& bins) const {
    std::vector<Lane> lanes = lanes_;
    if (bins.timeline().bin_count == 0) return lanes;
    for (const profile::Metric metric : profile_.metrics()) {
        // The page shows the strip of `cpu` for these.
        if (metric == profile::Metric::user || metric == profile::Metric::samples) continue;
        const bool is_span = analysis::measures_span(metric);
        std::vector<std::vector<uint64_t>> strips(lanes.size(), std::vector<uint64_t>(bins.timeline().bin_count));
        for (size_t i = 0; i < profile_.samples().size(); ++i) {
            const uint64_t value = profile_.value(metric, i);
            if (value == 0) continue;
            const profile::Sample& sample = profile_.samples()[i];
            const uint64_t time = bins.time_of(sample);
            if (is_span) {
                bins.spread(time - std::min(time, value), time, strips[lane_of(sample)]);
            } else {
                strips[lane_of(sample)][bins.bin_at(time)] += value;
            }
        }
        for (size_t lane = 0; lane < lanes.size(); ++lane) lanes[lane].strips[metric] = std::move(strips[lane]);
    }
    return lanes;
}

}  // namespace clrscope::viewer
