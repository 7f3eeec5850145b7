// Places each sample in a lane and a bin of time.
#include "viewer/lanes.h"

#include <fmt/format.h>

#include <algorithm>

#include "analysis/threads.h"

namespace clrscope::viewer {

uint64_t next_round_number(uint64_t number) {
    uint64_t leading = number;
    while (leading >= 10) leading /= 10;
    return leading == 2 ? number / 2 * 5 : number * 2;
}

Lanes::Lanes(const profile::Profile& profile, profile::Metric metric, size_t limit)
    : profile_(profile), start_unix_ns_(profile.start_unix_ns()) {
    assign_threads(metric, limit);
    if (profile.samples().empty() || !profile.require_samples("a timeline")) return;
    choose_bins();
    fill_strips();
}

Index Lanes::lane_of(const profile::Sample& sample) const {
    return sample.thread == profile::no_thread ? lanes_.size() - 1 : lane_of_thread_[sample.thread];
}

uint32_t Lanes::bin_of(const profile::Sample& sample) const {
    return timeline_.bin_count == 0 ? 0 : milliseconds_of(sample) / timeline_.bin_ms - timeline_.first_bin;
}

// As --from and --to count it.
uint64_t Lanes::milliseconds_of(const profile::Sample& sample) const {
    const profile::Process& process = profile_.processes[profile_.threads[sample.thread].process];
    return (process.identity.start_unix_ns - start_unix_ns_ + sample.time_ns) / 1'000'000;
}

void Lanes::assign_threads(profile::Metric metric, size_t limit) {
    const auto busy = analysis::busy_threads(profile_, metric);
    const bool has_threadless = std::ranges::count(profile_.samples(), profile::no_thread, &profile::Sample::thread);
    const bool shares_a_lane = has_threadless || busy.empty() || busy.size() > limit;
    const size_t own_lanes = shares_a_lane ? std::min(busy.size(), limit - 1) : busy.size();
    lane_of_thread_.assign(profile_.threads.size(), own_lanes);
    for (size_t i = 0; i < own_lanes; ++i) {
        const profile::Thread& thread = profile_.threads[busy[i].thread];
        const recording::ProcessRecord& process = profile_.processes[thread.process].identity;
        lane_of_thread_[busy[i].thread] = i;
        lanes_.push_back({fmt::format("{} ({})", thread.name.empty() ? "thread" : thread.name, thread.os_id),
                          fmt::format("{} ({})", process.name, process.pid)});
    }
    if (shares_a_lane) lanes_.push_back({own_lanes == 0 ? "all threads" : "other threads"});
}

void Lanes::choose_bins() {
    uint64_t first = UINT64_MAX;
    uint64_t last = 0;
    for (const profile::Sample& sample : profile_.samples()) {
        const uint64_t time = milliseconds_of(sample);
        first = std::min(first, time);
        last = std::max(last, time);
    }
    uint64_t width = 1;
    while (last / width - first / width >= most_bins) width = next_round_number(width);
    timeline_ = {width, first / width, static_cast<uint32_t>(last / width - first / width + 1)};
}

void Lanes::fill_strips() {
    for (Lane& lane : lanes_) lane.cpu_ns = lane.kernel_ns = std::vector<uint64_t>(timeline_.bin_count);
    for (size_t i = 0; i < profile_.samples().size(); ++i) {
        const profile::Sample& sample = profile_.samples()[i];
        Lane& lane = lanes_[lane_of(sample)];
        const uint32_t bin = bin_of(sample);
        lane.cpu_ns[bin] += profile_.value(profile::Metric::cpu, i);
        lane.kernel_ns[bin] += profile_.value(profile::Metric::kernel, i);
    }
}

}  // namespace clrscope::viewer
