// Each thread's samples in the order of time, with stacks that are merged by name.
#include "analysis/timeline.h"

#include <algorithm>
#include <unordered_map>

#include "profile/stack_index.h"

namespace clrscope::analysis {
namespace {

void merge_by_name(const profile::Profile& profile, std::vector<bool> is_used, Timeline& timeline) {
    for (size_t stack = is_used.size() - 1; stack != profile::empty_stack; --stack) {
        if (is_used[stack]) is_used[profile.stacks[stack].parent] = true;
    }
    constexpr profile::Index unnamed = UINT32_MAX;
    std::vector<profile::Index> name_of_frame(profile.frames.size(), unnamed);
    std::unordered_map<std::string_view, profile::Index> names;
    profile::StackIndex index(timeline.stacks);
    timeline.merged_stacks.resize(is_used.size());
    for (size_t stack = 1; stack < is_used.size(); ++stack) {
        if (!is_used[stack]) continue;
        const auto [parent, frame] = profile.stacks[stack];
        if (name_of_frame[frame] == unnamed) {
            const profile::Function& function = profile.function_of(frame);
            const auto [entry, is_new] = names.try_emplace(function.name, timeline.functions.size());
            if (is_new) timeline.functions.push_back(&function);
            name_of_frame[frame] = entry->second;
        }
        timeline.merged_stacks[stack] = index.find_or_add({timeline.merged_stacks[parent], name_of_frame[frame]});
    }
}

}  // namespace

Timeline Timeline::of(const profile::Profile& profile, std::span<const profile::Metric> metrics) {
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
    merge_by_name(profile, std::move(is_used), timeline);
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
