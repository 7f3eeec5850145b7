// Makes one process again of those periods of a continuous recording that follow each other.
#include "profile/join_periods.h"

#include <map>
#include <tuple>

namespace clrscope::profile {
namespace {

// Sums of times then cannot overflow, whatever the files say.
constexpr int64_t longest_stretch_ns = int64_t{1} << 60;

// What becomes of a process.
struct Joining {
    Index into = 0;
    int64_t shift_ns = 0;
    int64_t earliest_ns = 0;  // the start of its series' first stretch, on the clock of its own
    bool keeps_heap = true;
    size_t heap_samples_seen = 0;
};

auto series_of(const Process& process) { return std::pair(process.period->series_unix_ns, process.identity.pid); }

int64_t time_between(const Process& first, const Process& later) {
    const uint64_t from_ns = first.identity.start_unix_ns, to_ns = std::max(later.identity.start_unix_ns, from_ns);
    return static_cast<int64_t>(std::min<uint64_t>(to_ns - from_ns, longest_stretch_ns));
}

void add_tally(Tally& sum, const Tally& more) {
    sum = {sum.samples + more.samples, sum.user_samples + more.user_samples, sum.user_ns + more.user_ns,
           sum.kernel_ns + more.kernel_ns};
}

void append_remarks(Process& whole, const Process& next) {
    for (const recording::LossRecord& loss : next.losses) {
        auto same = std::ranges::find(whole.losses, loss.reason, &recording::LossRecord::reason);
        if (same == whole.losses.end()) same = whole.losses.insert(same, {loss.reason});
        same->samples += loss.samples;
        same->cpu_ns += loss.cpu_ns;
    }
    for (const std::string& notice : next.notices) {
        if (std::ranges::count(whole.notices, notice) == 0) whole.notices.push_back(notice);
    }
}

// By its own clock, which is not set back as the time of day can be.
void append_period(Process& whole, const Process& next) {
    const int64_t shift_ns = whole.duration_ns;
    const auto shift_us = static_cast<uint64_t>(shift_ns / 1000);
    for (const auto& pause : next.collections) whole.collections.emplace_back(pause).start_us += shift_us;
    for (const auto& compilation : next.compilations) whole.compilations.emplace_back(compilation).start_us += shift_us;
    for (const LiveHeap& heap : next.live_heap) whole.live_heap.emplace_back(heap).time_ns += shift_ns;
    if (whole.usage && next.usage) {
        whole.usage = {static_cast<recording::Time>(static_cast<uint64_t>(next.usage->time) + shift_us),
                       whole.usage->program_cpu_ns + next.usage->program_cpu_ns,
                       whole.usage->agent_cpu_ns + next.usage->agent_cpu_ns};
    }
    if (!whole.first_sample_ns && next.first_sample_ns) whole.first_sample_ns = *next.first_sample_ns + shift_ns;
    append_remarks(whole, next);
    add_tally(whole.sampled, next.sampled);
    add_tally(whole.sampled_until_usage, next.sampled_until_usage);
    whole.identity.gc_mode = next.identity.gc_mode;
    whole.duration_ns += next.duration_ns;
    whole.ended = next.ended;
}

// Where periods are missing, a new stretch begins: a rate would be wrong if it counted time that was not kept.
std::vector<Joining> join_processes(std::vector<Process>& processes) {
    std::vector<Joining> joinings(processes.size());
    std::vector<Index> order;
    for (Index index = 0; index < processes.size(); ++index) {
        joinings[index].into = index;
        if (processes[index].period) order.push_back(index);
    }
    std::ranges::stable_sort(order, {}, [&](Index index) {
        return std::pair(series_of(processes[index]), processes[index].period->number);
    });
    for (size_t at = 1, first = 0; at < order.size(); ++at) {
        const Process &last = processes[order[at - 1]], &next = processes[order[at]];
        if (series_of(last) != series_of(next)) {
            first = at;
            continue;
        }
        Joining& before = joinings[order[at - 1]];
        before.keeps_heap = false;
        Process& whole = processes[before.into];
        if (next.period->number == last.period->number + 1 && whole.duration_ns < longest_stretch_ns) {
            joinings[order[at]] = {before.into, whole.duration_ns, before.earliest_ns};
            append_period(whole, next);
            continue;
        }
        if (!whole.live_heap.empty()) whole.live_heap.push_back({whole.duration_ns + 1, 0});
        joinings[order[at]].earliest_ns = -time_between(processes[order[first]], next);
    }
    return joinings;
}

// Returns each old thread's index among those that remain. `places` are the processes' new indexes.
std::vector<Index> join_threads(Profile& profile, const std::vector<Joining>& joinings,
                                const std::vector<Index>& places) {
    std::vector<Thread> threads;
    std::vector<Index> indexes;
    std::map<std::tuple<Index, uint32_t, std::string>, Index> known;
    for (const Thread& thread : profile.threads) {
        const Index process = places[joinings[thread.process].into];
        auto index = static_cast<Index>(threads.size());
        if (profile.processes[thread.process].period)
            index = known.try_emplace({process, thread.os_id, thread.name}, index).first->second;
        if (index == threads.size()) threads.push_back({process, thread.os_id, thread.name});
        indexes.push_back(index);
    }
    profile.threads = std::move(threads);
    return indexes;
}

void move_samples(Profile& profile, std::vector<Joining>& joinings, const std::vector<Thread>& old_threads,
                  const std::vector<Index>& threads) {
    size_t index = 0;
    profile.keep_samples([&](Sample& sample) {
        const bool is_of_heap = profile.value(Metric::heap, index++) != 0;
        if (sample.thread == no_thread) return true;
        const Index process = old_threads[sample.thread].process;
        Joining& joining = joinings[process];
        const std::vector<int64_t>& ages_ns = profile.processes[process].heap_ages_ns;
        const int64_t age_ns =
            is_of_heap && joining.heap_samples_seen < ages_ns.size() ? ages_ns[joining.heap_samples_seen++] : 0;
        sample.time_ns = std::max(sample.time_ns + joining.shift_ns - age_ns, joining.earliest_ns);
        sample.thread = threads[sample.thread];
        return !is_of_heap || joining.keeps_heap;
    });
}

}  // namespace

void join_periods(Profile& profile) {
    if (std::ranges::none_of(profile.processes, [](const Process& each) { return each.period.has_value(); })) return;
    std::vector<Joining> joinings = join_processes(profile.processes);
    std::vector<Index> places;
    for (Index index = 0, count = 0; index < joinings.size(); ++index)
        places.push_back(joinings[index].into == index ? count++ : 0);

    const std::vector<Thread> old_threads = profile.threads;
    move_samples(profile, joinings, old_threads, join_threads(profile, joinings, places));
    std::vector<Process> processes;
    for (Index index = 0; index < joinings.size(); ++index) {
        if (joinings[index].into == index) processes.push_back(std::move(profile.processes[index]));
    }
    profile.processes = std::move(processes);
}

}  // namespace clrscope::profile
