// Each thread's samples in the order of time, with stacks that are merged by name.
#include "analysis/timeline.h"

#include <algorithm>
#include <map>
#include <tuple>

#include "profile/stack_index.h"

namespace clrscope::analysis {
namespace {

Timeline::Place place_with_line(const profile::Profile& profile, profile::Index frame) {
    const profile::Frame& own = profile.frames[frame];
    return {&profile.functions[own.function], profile.files[own.file], own.line};
}

void merge_by_name(const profile::Profile& profile, std::vector<bool> is_used, Timeline::Lines lines,
                   Timeline& timeline) {
    for (size_t stack = is_used.size() - 1; stack != profile::empty_stack; --stack) {
        if (is_used[stack]) is_used[profile.stacks[stack].parent] = true;
    }
    constexpr profile::Index unnamed = UINT32_MAX;
    std::vector<profile::Index> place_of_frame(profile.frames.size(), unnamed);
    std::map<std::tuple<std::string_view, std::string_view, uint32_t>, profile::Index> places;
    profile::StackIndex index(timeline.stacks);
    timeline.merged_stacks.resize(is_used.size());
    for (size_t stack = 1; stack < is_used.size(); ++stack) {
        if (!is_used[stack]) continue;
        const auto [parent, frame] = profile.stacks[stack];
        if (place_of_frame[frame] == unnamed) {
            Timeline::Place place{&profile.function_of(frame)};
            if (lines == Timeline::Lines::apart) place = place_with_line(profile, frame);
            const auto [entry, is_new] =
                places.try_emplace({place.function->name, place.file, place.line}, timeline.places.size());
            if (is_new) timeline.places.push_back(place);
            place_of_frame[frame] = entry->second;
        }
        timeline.merged_stacks[stack] = index.find_or_add({timeline.merged_stacks[parent], place_of_frame[frame]});
    }
}

void choose_hottest_lines(const profile::Profile& profile, profile::Metric metric, Timeline& timeline) {
    if (profile.files.size() == 1) return;
    std::vector<uint64_t> totals(profile.stacks.size());
    for (size_t i = 0; i < profile.samples().size(); ++i)
        totals[profile.samples()[i].stack] += profile.value(metric, i);
    // Recursion counts a sample again, which could overflow a whole number.
    std::map<std::tuple<profile::Index, std::string_view, uint32_t>, double> lines;
    for (size_t stack = totals.size() - 1; stack != profile::empty_stack; --stack) {
        totals[profile.stacks[stack].parent] += totals[stack];
        const Timeline::Place own = place_with_line(profile, profile.stacks[stack].frame);
        if (totals[stack] == 0 || own.line == 0) continue;
        const profile::Index place = timeline.stacks[timeline.merged_stacks[stack]].frame;
        lines[{place, own.file, own.line}] += static_cast<double>(totals[stack]);
    }
    std::vector<double> largest(timeline.places.size());
    for (const auto& [key, total] : lines) {
        const auto [place, file, line] = key;
        if (total <= largest[place]) continue;
        largest[place] = total;
        timeline.places[place].file = file;
        timeline.places[place].line = line;
    }
}

}  // namespace

int64_t time_in_profile(const profile::Process& process, uint64_t profile_start_unix_ns, uint64_t time_ns) {
    return static_cast<int64_t>(
        std::min<uint64_t>(process.identity.start_unix_ns - profile_start_unix_ns + time_ns, INT64_MAX));
}

bool measures_span(profile::Metric metric) {
    return metric == profile::Metric::wall || metric == profile::Metric::blocked || metric == profile::Metric::lock;
}

Timeline Timeline::of(const profile::Profile& profile, std::span<const profile::Metric> metrics, Lines lines) {
    const std::vector<profile::Sample>& samples = profile.samples();
    Timeline timeline;
    timeline.lanes.resize(profile.threads.size() + 1);
    std::vector<bool> is_used(profile.stacks.size());
    for (profile::Index each = 0; each < samples.size(); ++each) {
        const auto has_value = [&](profile::Metric metric) { return profile.value(metric, each) != 0; };
        if (samples[each].stack == profile::empty_stack || std::ranges::none_of(metrics, has_value)) continue;
        Lane& lane = timeline.lanes[std::min<size_t>(samples[each].thread, profile.threads.size())];
        lane.thread = samples[each].thread;
        lane.total += profile.value(metrics.front(), each);
        lane.samples.push_back(each);
        is_used[samples[each].stack] = true;
    }
    std::erase_if(timeline.lanes, [](const Lane& lane) { return lane.samples.empty(); });
    std::ranges::stable_sort(timeline.lanes, std::greater(), &Lane::total);
    for (Lane& lane : timeline.lanes) {
        std::ranges::stable_sort(lane.samples, {}, [&](profile::Index each) { return samples[each].time_ns; });
    }
    merge_by_name(profile, std::move(is_used), lines, timeline);
    if (lines == Lines::merged) choose_hottest_lines(profile, metrics.front(), timeline);
    return timeline;
}

void Timeline::path_of(const profile::Sample& sample, std::vector<profile::Index>& path) const {
    path.clear();
    for (profile::Index stack = merged_stacks[sample.stack]; stack != profile::empty_stack;
         stack = stacks[stack].parent) {
        path.push_back(stacks[stack].frame);
    }
    std::ranges::reverse(path);
}

std::string label_of_thread(const profile::Profile& profile, profile::Index thread) {
    if (thread == profile::no_thread) return "All";
    const auto& [process, os_id, name] = profile.threads[thread];
    std::string label = (name.empty() ? "thread" : name) + " (" + std::to_string(os_id) + ")";
    if (std::ranges::count_if(profile.processes, &profile::Process::is_selected) == 1) return label;
    const recording::ProcessRecord& identity = profile.processes[process].identity;
    return identity.name + " (" + std::to_string(identity.pid) + "): " + label;
}

}  // namespace clrscope::analysis
