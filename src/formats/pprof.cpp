// pprof's profile.proto, gzipped.
#include "formats/pprof.h"

#include <algorithm>
#include <tuple>
#include <vector>

#include "analysis/timeline.h"
#include "formats/pprof_writer.h"

namespace clrscope::formats {
namespace {

PprofWriter::Heading pprof_heading(const profile::Profile& profile, profile::Metric default_metric,
                                   analysis::Period period) {
    PprofWriter::Heading heading{.default_type = name_of(default_metric)};
    for (const profile::Metric metric : profile.metrics()) {
        const profile::Unit unit = unit_of(metric);
        heading.types.push_back({name_of(metric), unit == profile::Unit::nanoseconds ? "nanoseconds" : name_of(unit)});
    }
    const uint64_t start_unix_ns = profile.start_unix_ns();
    analysis::Period recorded{INT64_MAX, 0};
    for (const profile::Process& process : profile.processes) {
        if (!process.is_selected) continue;
        recorded.from_ns = std::min(recorded.from_ns, analysis::time_in_profile(process, start_unix_ns, 0));
        recorded.to_ns =
            std::max(recorded.to_ns, analysis::time_in_profile(process, start_unix_ns, process.duration_ns));
        if (heading.program.empty()) heading.program = process.identity.name;
    }
    const analysis::Period shown = period.within(recorded);
    heading.duration_ns = shown.length_ns();
    heading.start_unix_ns = start_unix_ns + std::min(shown.from_ns, shown.to_ns);
    return heading;
}

std::string pprof_labels(const profile::Profile& profile, profile::Index thread, PprofWriter& writer) {
    if (thread == profile::no_thread) return {};
    const auto& [process, os_id, name] = profile.threads[thread];
    const recording::ProcessRecord& identity = profile.processes[process].identity;
    return writer.encode_labels({{"process", identity.name},
                                 {"pid", std::to_string(identity.pid)},
                                 {"thread", name},
                                 {"tid", std::to_string(os_id)}});
}

struct SampleInLane {
    profile::Index stack;
    profile::Index lane;
    profile::Index sample;

    auto key() const { return std::tuple(stack, lane); }
};

}  // namespace

Expected<std::string> pprof_of(const profile::Profile& profile, profile::Metric metric, analysis::Period period) {
    const std::vector<profile::Metric> metrics = profile.metrics();
    const auto timeline = analysis::Timeline::of(profile, metrics, analysis::Timeline::Lines::apart);
    PprofWriter writer(pprof_heading(profile, metric, period), timeline);

    std::vector<std::string> labels;
    std::vector<SampleInLane> samples;
    samples.reserve(profile.samples().size());
    for (const analysis::Timeline::Lane& lane : timeline.lanes) {
        const auto number = static_cast<profile::Index>(labels.size());
        labels.push_back(pprof_labels(profile, lane.thread, writer));
        for (const profile::Index each : lane.samples)
            samples.push_back({timeline.merged_stacks[profile.samples()[each].stack], number, each});
    }
    // A stack is then walked once for all its threads, and its repeats compress to little, quickly.
    std::ranges::sort(samples, {}, &SampleInLane::key);

    std::vector<uint64_t> values(metrics.size());
    for (size_t at = 0; at < samples.size();) {
        const SampleInLane first = samples[at];
        std::ranges::fill(values, 0);
        for (; at < samples.size() && samples[at].key() == first.key(); ++at) {
            for (size_t i = 0; i < metrics.size(); ++i) values[i] += profile.value(metrics[i], samples[at].sample);
        }
        writer.add_sample(first.stack, values, labels[first.lane]);
    }
    return writer.finish();
}

}  // namespace clrscope::formats
