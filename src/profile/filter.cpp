// Narrows a Profile to the samples that the user asked for.
#include "profile/filter.h"

#include <algorithm>

#include "base/glob.h"
#include "profile/build_processes.h"
#include "profile/idle_threads.h"

namespace clrscope::profile {
namespace {

bool is_named_by(const std::string& pattern, uint32_t id, const std::string& name) {
    return pattern == std::to_string(id) || glob_matches(pattern, name);
}

// Marks the items that match any of `patterns`, and reports each pattern that matches none.
template <class Matches>
std::vector<bool> mark_matches(size_t count, const std::vector<std::string>& patterns, Miss::Option option,
                               std::vector<Miss>& misses, Matches matches) {
    std::vector<bool> marked(count);
    for (const std::string& pattern : patterns) {
        bool found = false;
        for (size_t i = 0; i < count; ++i) {
            if (matches(pattern, i)) marked[i] = found = true;
        }
        if (!found) misses.push_back({option, pattern});
    }
    return marked;
}

void select_processes(Profile& profile, const Filter& filter, std::vector<Miss>& misses) {
    auto& processes = profile.processes;
    const auto named = mark_matches(
        processes.size(), filter.processes, Miss::Option::process, misses, [&](const std::string& pattern, size_t i) {
            return is_named_by(pattern, processes[i].identity.pid, processes[i].identity.name);
        });
    const auto builds = [](const Process& process) { return is_build_process(process.identity.command_line); };
    const bool keep_builds = filter.all_processes || std::ranges::all_of(processes, builds);
    for (size_t i = 0; i < processes.size(); ++i) {
        processes[i].is_selected = filter.processes.empty() ? keep_builds || !builds(processes[i]) : named[i];
    }
}

void filter_by_thread(Profile& profile, const Filter& filter, std::vector<Miss>& misses) {
    const auto in_selected_process = [&](size_t thread) {
        return profile.processes[profile.threads[thread].process].is_selected;
    };
    const auto named =
        mark_matches(profile.threads.size(), filter.threads, Miss::Option::thread, misses,
                     [&](const std::string& pattern, size_t i) {
                         const Thread& thread = profile.threads[i];
                         return in_selected_process(i) && is_named_by(pattern, thread.os_id, thread.name);
                     });
    if (filter.threads.empty() && std::ranges::all_of(profile.processes, &Process::is_selected)) return;
    profile.keep_samples([&](const Sample& sample) {
        if (sample.thread == no_thread) return true;
        return filter.threads.empty() ? in_selected_process(sample.thread) : named[sample.thread];
    });
}

void filter_by_time(Profile& profile, const Filter& filter, std::vector<Miss>& misses) {
    if ((!filter.from_ns && !filter.to_ns) || profile.samples().empty()) return;
    const uint64_t start = profile.start_unix_ns();
    profile.keep_samples([&](const Sample& sample) {
        const Process& process = profile.processes[profile.threads[sample.thread].process];
        const int64_t time = static_cast<int64_t>(process.identity.start_unix_ns - start) + sample.time_ns;
        return time >= filter.from_ns.value_or(0) && time < filter.to_ns.value_or(INT64_MAX);
    });
    if (profile.samples().empty()) misses.push_back({Miss::Option::time});
}

// Marks the functions that are on some sample's stack.
std::vector<bool> sampled_functions(const Profile& profile) {
    std::vector<bool> stacks(profile.stacks.size());
    std::vector<bool> functions(profile.functions.size());
    for (const Sample& sample : profile.samples()) stacks[sample.stack] = true;
    for (size_t i = profile.stacks.size() - 1; i != empty_stack; --i) {
        if (!stacks[i]) continue;
        stacks[profile.stacks[i].parent] = true;
        functions[profile.frames[profile.stacks[i].frame].function] = true;
    }
    return functions;
}

void filter_by_function(Profile& profile, const Filter& filter, std::vector<Miss>& misses) {
    if ((filter.focus.empty() && filter.ignore.empty()) || profile.samples().empty()) return;
    const std::vector<bool> sampled = sampled_functions(profile);
    const auto stacks_through = [&](const std::vector<std::string>& globs, Miss::Option option) {
        const auto matched = mark_matches(
            sampled.size(), globs, option, misses,
            [&](const std::string& glob, size_t i) { return sampled[i] && profile.functions[i].matches(glob); });
        std::vector<bool> through(profile.stacks.size());
        for (size_t i = 1; i < through.size(); ++i) {
            const Stack& stack = profile.stacks[i];
            through[i] = through[stack.parent] || matched[profile.frames[stack.frame].function];
        }
        return through;
    };
    const auto focused = stacks_through(filter.focus, Miss::Option::focus);
    const auto ignored = stacks_through(filter.ignore, Miss::Option::ignore);
    profile.keep_samples([&](const Sample& sample) {
        return (filter.focus.empty() || focused[sample.stack]) && !ignored[sample.stack];
    });
}

void keep_managed_frames(Profile& profile) {
    // `[truncated]` stays, or the managed frame under it would pass for a thread's entry.
    std::vector<Index> nearest(profile.stacks.size(), empty_stack);
    for (size_t i = 1; i < nearest.size(); ++i) {
        Stack& stack = profile.stacks[i];
        stack.parent = nearest[stack.parent];
        const FrameKind kind = profile.function_of(stack.frame).kind;
        const bool stays = kind == FrameKind::managed || kind == FrameKind::truncated || kind == FrameKind::type;
        nearest[i] = stays ? i : stack.parent;
    }
    profile.functions.push_back(Function::bracketed(FrameKind::native));
    profile.frames.push_back({static_cast<Index>(profile.functions.size() - 1)});
    profile.stacks.push_back({empty_stack, static_cast<Index>(profile.frames.size() - 1)});
    const Index all_native = profile.stacks.size() - 1;
    profile.keep_samples([&](Sample& sample) {
        const Index kept = nearest[sample.stack];
        const bool has_name =
            kept != empty_stack && profile.function_of(profile.stacks[kept].frame).kind != FrameKind::truncated;
        sample.stack = has_name ? kept : all_native;
        return true;
    });
}

Expected<> check_filter_is_served(const Profile& profile, const Filter& filter) {
    // What has samples is a recording too.
    if (filter.from_ns) return profile.require_samples("--from");
    if (filter.to_ns) return profile.require_samples("--to");
    if (!filter.processes.empty()) return profile.require_recordings("--process");
    if (!filter.threads.empty()) return profile.require_recordings("--thread");
    return {};
}

}  // namespace

Expected<std::vector<Miss>> apply_filter(Profile& profile, const Filter& filter) {
    if (const auto served = check_filter_is_served(profile, filter); !served) return fail(served.error());
    std::vector<Miss> misses;
    select_processes(profile, filter, misses);
    filter_by_thread(profile, filter, misses);
    filter_by_time(profile, filter, misses);
    filter_by_function(profile, filter, misses);
    if (!filter.idle) hide_idle_time(profile);
    if (filter.managed_only) keep_managed_frames(profile);
    return misses;
}

}  // namespace clrscope::profile
