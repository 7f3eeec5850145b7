// speedscope's own JSON.
#include "formats/speedscope.h"

#include <fmt/format.h>

#include "analysis/timeline.h"
#include "base/file.h"
#include "formats/json_string.h"

namespace clrscope::formats {
namespace {

const char* speedscope_unit(profile::Unit unit) {
    return unit == profile::Unit::count ? "none" : unit == profile::Unit::bytes ? "bytes" : "nanoseconds";
}

// A frame for each line would cut a method's box in pieces.
std::string speedscope_frame(const analysis::Timeline::Place& place) {
    const std::string name = json_string(place.function->name);
    if (place.line == 0) return fmt::format(R"({{"name":{}}})", name);
    return fmt::format(R"({{"name":{},"file":{},"line":{}}})", name, json_string(std::string(place.file)), place.line);
}

void write_lane(const profile::Profile& profile, profile::Metric metric, const analysis::Timeline& timeline,
                const analysis::Timeline::Lane& lane, LineWriter& output) {
    output.write_line(fmt::format(
        R"({{"type":"sampled","name":{},"unit":"{}","startValue":0,"endValue":{},"samples":[)",
        json_string(analysis::label_of_thread(profile, lane.thread)), speedscope_unit(unit_of(metric)), lane.total));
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
        R"({{"$schema":"https://www.speedscope.app/file-format-schema.json","exporter":"clrscope@{}","name":{},"clrscopeMetric":"{}","shared":{{"frames":[)",
        CLRSCOPE_VERSION, json_string(std::string(file_name_of(profile.sources.front().path))), name_of(metric)));
    const char* comma = "";
    for (const analysis::Timeline::Place& place : timeline.places)
        output.write_line(std::exchange(comma, ",") + speedscope_frame(place));
    output.write_line(R"(]},"profiles":[)");
    for (const analysis::Timeline::Lane& lane : timeline.lanes) {
        if (&lane != timeline.lanes.data()) output.write_line(",");
        write_lane(profile, metric, timeline, lane, output);
    }
    output.write_line("]}");
    return output.finish();
}

}  // namespace clrscope::formats
