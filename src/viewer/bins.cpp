// Cuts a profile's time into the bins of the page's timeline.
#include "viewer/bins.h"

#include <algorithm>

namespace clrscope::viewer {
namespace {

constexpr uint64_t ns_per_ms = 1'000'000;

}  // namespace

uint64_t next_round_number(uint64_t number) {
    uint64_t leading = number;
    while (leading >= 10) leading /= 10;
    return leading == 2 ? number / 2 * 5 : number * 2;
}

Bins::Bins(const profile::Profile& profile, analysis::Period period)
    : profile_(profile), period_(period), start_unix_ns_(profile.start_unix_ns()) {
    if (!profile.require_samples("a timeline")) return;
    for (size_t i = 0; i < profile.samples().size(); ++i) {
        const uint64_t time = time_of(profile.samples()[i]);
        const uint64_t span = profile.value(profile::Metric::wall, i) + profile.value(profile::Metric::lock, i);
        cover(time - std::min(time, span), time);
    }
    for (const profile::Process& process : profile.processes) {
        if (process.is_selected) cover_runtime(process);
    }
    if (first_ns_ > last_ns_) return;
    const uint64_t first = first_ns_ / ns_per_ms, last = last_ns_ / ns_per_ms;
    uint64_t width = 1;
    while (last / width - first / width >= most_bins) width = next_round_number(width);
    timeline_ = {width, first / width, static_cast<uint32_t>(last / width - first / width + 1)};
}

uint32_t Bins::bin_at(uint64_t time_ns) const {
    const uint64_t bin = std::max(time_ns / ns_per_ms / timeline_.bin_ms, timeline_.first_bin) - timeline_.first_bin;
    return std::min<uint64_t>(bin, timeline_.bin_count - 1);
}

void Bins::spread(uint64_t start_ns, uint64_t end_ns, std::vector<uint64_t>& values) const {
    const uint64_t width = timeline_.bin_ms * ns_per_ms;
    for (uint32_t bin = bin_at(start_ns), last = bin_at(end_ns); bin <= last; ++bin) {
        const uint64_t edge = (timeline_.first_bin + bin) * width;
        const uint64_t from = std::max(start_ns, edge), to = std::min(end_ns, edge + width);
        if (from < to) values[bin] += to - from;
    }
}

void Bins::cover(uint64_t start_ns, uint64_t end_ns) {
    first_ns_ = std::min(first_ns_, std::max<uint64_t>(start_ns, period_.from_ns));
    last_ns_ = std::max(last_ns_, std::min<uint64_t>(end_ns, period_.to_ns - 1));
}

void Bins::cover_runtime(const profile::Process& process) {
    const auto cover_own = [&](uint64_t own_ns, uint64_t length_ns) {
        const int64_t start = time_of(process, own_ns);
        if (period_.holds(start)) cover(start, start + length_ns);
    };
    for (const auto& each : process.collections) cover_own(each.start_us * 1000, each.pause_ns);
    for (const auto& each : process.compilations) cover_own(each.start_us * 1000, each.duration_ns);
    for (const profile::LiveHeap& each : process.live_heap) cover_own(each.time_ns, 0);
}

}  // namespace clrscope::viewer
