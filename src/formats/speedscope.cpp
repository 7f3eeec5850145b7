// speedscope's own JSON.
#include "formats/speedscope.h"

#include <fmt/format.h>

#include "analysis/timeline.h"
#include "base/file.h"
#include "formats/json_string.h"

namespace clrscope::formats {
namespace {

void write_lane(const profile::Profile& profile, profile::Metric metric, const analysis::Timeline& timeline,
                const analysis::Timeline::Lane& lane, LineWriter& output) {
    output.write_line(
        fmt::format(R"({{"type":"sampled","name":{},"unit":"{}","startValue":0,"endValue":{},"samples":[)",
                    json_string(analysis::label_of_thread(profile, lane.thread)),
                    unit_of(metric) == profile::Unit::count ? "none" : "nanoseconds", lane.total));
    std::vector<uint64_t> weights;
    std::vector<profile::Index> path;
    profile::Index last = profile::empty_stack;
    for (const profile::Index each : lane.samples) {
        const profile::Sample& sample = profile.samples()[each];
        if (const profile::Index stack = timeline.merged_stacks[sample.stack]; std::exchange(last, stack) != stack) {
            timeline.path_of(sample, path);
            output.write_line(fmt::format("{}[{}]", weights.empty() ? "" : ",", fmt::join(path, ",")));
            weights.push_back(0);
        }
        weights.back() += profile.value(metric, each);
    }
    output.write_line(fmt::format(R"(],"weights":[{}]}})", fmt::join(weights, ",")));
}

}  // namespace

Expected<> write_speedscope(const profile::Profile& profile, profile::Metric metric, LineWriter output) {
    analysis::Timeline timeline = analysis::Timeline::of(profile, {&metric, 1});
    // speedscope refuses a file without a profile.
    if (timeline.lanes.empty()) timeline.lanes.emplace_back();
    output.write_line(fmt::format(
        R"({{"$schema":"https://www.speedscope.app/file-format-schema.json","exporter":"clrscope@{}","name":{},"shared":{{"frames":[)",
        CLRSCOPE_VERSION, json_string(std::string(file_name_of(profile.sources.front().path)))));
    const char* comma = "";
    for (const profile::Function* const function : timeline.functions) {
        output.write_line(fmt::format(R"({}{{"name":{}}})", std::exchange(comma, ","), json_string(function->name)));
    }
    output.write_line(R"(]},"profiles":[)");
    for (const analysis::Timeline::Lane& lane : timeline.lanes) {
        if (&lane != timeline.lanes.data()) output.write_line(",");
        write_lane(profile, metric, timeline, lane, output);
    }
    output.write_line("]}");
    return output.finish();
}

}  // namespace clrscope::formats
