// pprof's profile.proto, gzipped.
#include "formats/pprof.h"

#include <algorithm>
#include <tuple>
#include <vector>

#include "analysis/timeline.h"
#include "formats/pprof_writer.h"

namespace clrscope::formats {
namespace {

PprofWriter::Heading pprof_heading(const profile::Profile& profile, profile::Metric default_metric) {
    PprofWriter::Heading heading{.default_type = name_of(default_metric), .start_unix_ns = profile.start_unix_ns()};
    for (const profile::Metric metric : profile.metrics()) {
        const profile::Unit unit = unit_of(metric);
        heading.types.push_back({name_of(metric), unit == profile::Unit::nanoseconds ? "nanoseconds" : name_of(unit)});
    }
    for (const profile::Process& process : profile.processes) {
        const uint64_t end = process.identity.start_unix_ns - heading.start_unix_ns + process.duration_ns;
        heading.duration_ns = std::max(heading.duration_ns, end);
        if (process.is_selected && heading.program.empty()) heading.program = process.identity.name;
    }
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

Expected<std::string> pprof_of(const profile::Profile& profile, profile::Metric metric) {
    const std::vector<profile::Metric> metrics = profile.metrics();
    const auto timeline = analysis::Timeline::of(profile, metrics, analysis::Timeline::Lines::apart);
    PprofWriter writer(pprof_heading(profile, metric), timeline);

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
