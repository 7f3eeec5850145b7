// A period as the body of Pyroscope's push.v1.PusherService/Push.
#include "push/request.h"

#include <algorithm>
#include <map>
#include <protozero/pbf_writer.hpp>
#include <string_view>
#include <vector>

#include "clrscope/text.h"
#include "profile/filter.h"
#include "push/series.h"

namespace clrscope::push {
namespace {

using formats::PprofWriter;
using profile::Metric;

// Grafana knows each column by the id NAME:COLUMN:UNIT:PERIOD:PERIOD_UNIT.
struct ProfileType {
    std::string_view name;
    std::vector<Metric> metrics;
    std::vector<PprofWriter::ValueType> columns;
    PprofWriter::ValueType period;
};

constexpr PprofWriter::ValueType cpu_time{"cpu", "nanoseconds"};

const std::vector<ProfileType> profile_types{
    {"process_cpu", {Metric::cpu, Metric::samples}, {cpu_time, {"samples", "count"}}, cpu_time},
    {"wall", {Metric::wall}, {{"wall", "nanoseconds"}}, cpu_time},
    {"memory", {Metric::alloc}, {{"alloc_space", "bytes"}}, {"space", "bytes"}},
    {"memory", {Metric::heap}, {{"inuse_space", "bytes"}}, {"space", "bytes"}},
    {"mutex", {Metric::lock}, {{"delay", "nanoseconds"}}, {"contentions", "count"}},
    {"exception", {Metric::exception}, {{"exception", "count"}}, cpu_time},
};

// A default server refuses a profile with more stacks. It answers 429 to a burst of over 2 MiB before compression,
// however often that is tried.
constexpr size_t most_stacks_in_series = 16'000;
constexpr uint64_t largest_plain_request = 1'900'000;

// Even if each byte becomes U+FFFD, it is within Pyroscope's limit.
constexpr size_t longest_program_name = 512;

// Processes with one name are one program. A label for each id or thread would add series on the server without end.
struct Program {
    uint64_t start_unix_ns = UINT64_MAX;
    uint64_t end_unix_ns = 0;
    uint32_t rate_hz = 1;
    std::vector<profile::Index> samples;
};

std::string program_label(const profile::Process& process) {
    const std::string& name = process.identity.name;
    return name.empty() ? "unknown" : to_utf8(to_utf16(name.substr(0, longest_program_name)));
}

std::map<std::string, Program> programs_in(const profile::Profile& period, const analysis::Timeline& timeline) {
    std::map<std::string, Program> programs;
    for (const profile::Process& process : period.processes) {
        if (!process.is_selected) continue;
        Program& program = programs[program_label(process)];
        program.start_unix_ns = std::min(program.start_unix_ns, process.identity.start_unix_ns);
        program.end_unix_ns = std::max(program.end_unix_ns, process.identity.start_unix_ns + process.duration_ns);
        if (process.sampling) program.rate_hz = std::max(program.rate_hz, process.sampling->requested_hz);
    }
    for (const analysis::Timeline::Lane& lane : timeline.lanes) {
        auto& samples = programs[program_label(period.processes[period.threads[lane.thread].process])].samples;
        samples.insert(samples.end(), lane.samples.begin(), lane.samples.end());
    }
    return programs;
}

struct LabelledSeries {
    std::map<std::string, std::string> labels;
    Series series;
};

std::map<std::string, std::string> labels_for(const ProfileType& type, const std::string& program,
                                              const Naming& naming) {
    std::map<std::string, std::string> labels = naming.labels;
    // Without __delta__, a server takes allocations for sums since the program's start, as Go's are.
    labels.insert({{"__name__", std::string(type.name)},
                   {"__delta__", "false"},
                   {"service_name", naming.service.empty() ? program : naming.service},
                   {"process", program},
                   {"pyroscope_spy", "clrscope"}});
    std::erase_if(labels, [](const auto& label) { return label.second.empty(); });
    return labels;
}

Series series_of(const profile::Profile& period, analysis::Timeline& timeline, const ProfileType& type,
                 const std::string& name, const Program& program) {
    std::vector<profile::Index> samples = program.samples;
    std::erase_if(samples, [&](profile::Index sample) {
        return std::ranges::all_of(type.metrics, [&](Metric metric) { return period.value(metric, sample) == 0; });
    });
    return {period,
            timeline,
            std::move(samples),
            type.metrics,
            {.types = type.columns,
             .default_type = type.columns.front().name,
             .period_type = type.period,
             .period = type.metrics.front() == Metric::cpu ? 1'000'000'000 / program.rate_hz : 1,
             .start_unix_ns = program.start_unix_ns,
             .duration_ns = program.end_unix_ns - program.start_unix_ns,
             .program = name}};
}

Expected<> encode_within_limits(std::vector<LabelledSeries>& all) {
    uint64_t size = 0;
    for (auto& [labels, series] : all) {
        do {
            if (auto encoded = series.encode(); !encoded) return encoded;
        } while (series.stack_count() > most_stacks_in_series && series.coarsen());
        size += series.plain_size();
    }
    while (size > largest_plain_request) {
        Series& largest =
            std::ranges::max_element(all, {}, [](auto& each) { return each.series.plain_size(); })->series;
        if (!largest.coarsen()) break;
        size -= largest.plain_size();
        if (auto encoded = largest.encode(); !encoded) return encoded;
        size += largest.plain_size();
    }
    return {};
}

std::string push_request(const std::vector<LabelledSeries>& all) {
    constexpr int request_series = 1, series_label = 1, series_sample = 2, label_name = 1, label_value = 2,
                  sample_profile = 1;
    std::string body;
    protozero::pbf_writer request(body);
    for (const auto& [labels, series] : all) {
        protozero::pbf_writer entry(request, request_series);
        for (const auto& [name, value] : labels) {
            protozero::pbf_writer label(entry, series_label);
            label.add_string(label_name, name);
            label.add_string(label_value, value);
        }
        protozero::pbf_writer(entry, series_sample).add_bytes(sample_profile, series.pprof());
    }
    return body;
}

}  // namespace

Expected<std::string> request_for(profile::Profile period, const Naming& naming) {
    // As in reports: without the SDK's build processes, and threads that wait for work.
    if (const auto filtered = profile::apply_filter(period, {}); !filtered) return fail(filtered.error());
    auto timeline = analysis::Timeline::of(period, period.metrics(), analysis::Timeline::Lines::apart);
    const std::map<std::string, Program> programs = programs_in(period, timeline);
    std::vector<LabelledSeries> all;
    for (const auto& [name, program] : programs) {
        for (const ProfileType& type : profile_types) {
            if (period.has(type.metrics.front()))
                all.push_back({labels_for(type, name, naming), series_of(period, timeline, type, name, program)});
        }
    }
    if (all.empty()) return fail("it has no profile of a kind that Pyroscope takes");
    return encode_within_limits(all).map([&] { return push_request(all); });
}

}  // namespace clrscope::push
