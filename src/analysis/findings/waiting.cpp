// Finds threads that wait when they should work: for a lock, or for a task on a thread of the pool.
#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "analysis/findings/evidence.h"
#include "analysis/own_code.h"
#include "analysis/quantities.h"

namespace clrscope::analysis {
namespace {

using profile::Metric;

constexpr size_t most_waiting_sites = 2;
// Less than this happens once while a program warms up.
constexpr uint64_t least_wait_ns = 500 * millisecond_ns;
constexpr double least_waiting_threads = 0.25;
// On a busy machine, the framework's short locks are waited for whenever their holder loses its processor.
constexpr double least_threads_waiting_in_framework = 2;
// One waiting thread means little beside thirty that work.
constexpr double least_wait_for_each_cpu_second = 0.1;
// A thread spins for some microseconds before it blocks, so this is hundreds of waits.
constexpr uint64_t least_spin_ns = 15 * millisecond_ns;
constexpr double least_spin_share = 0.005;

constexpr auto lock_entries =
    std::to_array<std::string_view>({"System.Threading.Monitor.*Enter*", "System.Threading.Monitor.*enter*",
                                     "System.Threading.Lock.*Enter*", "(wrapper *monitor_enter*"});

// `Result`, `Wait`, `WaitAll`, `WaitAny` and `GetResult` all come to these.
constexpr auto task_waits = std::to_array<std::string_view>(
    {"System.Threading.Tasks.Task.InternalWait*", "System.Threading.Tasks.Task.SpinThenBlockingWait",
     "System.Threading.Tasks.Task.Wait", "System.Threading.Tasks.Task.WaitAll*",
     "System.Threading.Tasks.Task.WaitAny*"});
// A wait may run the task itself.
constexpr auto task_runs = std::to_array<std::string_view>({"System.Threading.Tasks.Task.Execute*"});
// These block by design. After its first `await`, `Main` runs the host on a thread of the pool.
constexpr auto meant_to_block = std::to_array<std::string_view>(
    {"System.Threading.Tasks.Parallel.*", "System.Threading.Tasks.TaskReplicator.*", "System.Linq.Parallel*",
     "Microsoft.AspNetCore.Builder.WebApplication.Run", "Microsoft.*.Hosting.*HostExtensions.*"});

constexpr auto pool_loops =
    std::to_array<std::string_view>({"System.Threading.ThreadPoolWorkQueue.Dispatch*",
                                     "System.Threading.PortableThreadPool.WorkerThread.WorkerThreadStart"});
// The system cuts a thread's name at 15 bytes.
constexpr auto pool_thread_names =
    std::to_array<std::string_view>({".NET TP Worker", ".NET ThreadPool", "Thread Pool Wor"});

// By name too: an async stack, or a truncated one, does not start at the pool's loop.
std::vector<bool> mark_pool_threads(const profile::Profile& profile) {
    const std::vector<bool> is_loop = methods_matching(profile, pool_loops);
    std::vector<bool> in_loop(profile.stacks.size());
    for (size_t i = 1; i < in_loop.size(); ++i)
        in_loop[i] = in_loop[profile.stacks[i].parent] || is_loop[profile.frames[profile.stacks[i].frame].function];
    std::vector<bool> marked;
    marked.reserve(profile.threads.size());
    for (const profile::Thread& thread : profile.threads) {
        marked.push_back(
            std::ranges::any_of(pool_thread_names, [&](auto name) { return thread.name.starts_with(name); }));
    }
    for (const profile::Sample& sample : profile.samples()) {
        if (sample.thread != profile::no_thread && in_loop[sample.stack]) marked[sample.thread] = true;
    }
    return marked;
}

bool is_entry_point(const Site& site) { return site.glob.ends_with(".Main") || site.glob.ends_with(".<Main>$"); }

std::vector<Site> long_waits(const Evidence& evidence, std::vector<Site> methods, double least_in_framework) {
    std::erase_if(methods, [&](const Site& site) {
        const double least = site.is_users ? least_waiting_threads : least_in_framework;
        return site.value < least_wait_ns || share_of(site.value, evidence.length_ns()) < least ||
               static_cast<double>(site.value) <
                   least_wait_for_each_cpu_second * static_cast<double>(evidence.cpu_ns());
    });
    methods.resize(std::min(methods.size(), most_waiting_sites));
    return methods;
}

}  // namespace

std::vector<Finding> find_sync_over_async(const Evidence& evidence) {
    if (!evidence.has_method(task_waits)) return {};
    const std::vector<bool> waits = evidence.stacks_inside(task_waits, task_runs);
    const std::vector<bool> is_meant = evidence.stacks_inside(meant_to_block);
    const std::vector<bool> is_pools = mark_pool_threads(evidence.profile);
    const Metric metric = evidence.has(Metric::blocked) ? Metric::blocked : Metric::cpu;
    std::vector<Site> methods = methods_of(evidence.sites(metric, [&](size_t index) {
        const profile::Sample& sample = evidence.profile.samples()[index];
        return waits[sample.stack] && !is_meant[sample.stack] && is_pools[sample.thread];
    }));
    std::erase_if(methods, is_entry_point);

    Finding finding{FindingKind::sync_over_async, "Sync over async"};
    if (metric == Metric::cpu) {
        if (methods.empty() || methods[0].value < least_spin_ns) return {};
        finding.figure = share_of(methods[0].value, evidence.cpu_ns());
        finding.unit = "share of cpu";
        finding.text = fmt::format(
            "Pool threads spend {} of the CPU time waiting on Task.Result, Wait or GetResult in {}. Record wall to see "
            "how long they are blocked.",
            percent_text(methods[0].value, evidence.cpu_ns()), site_text(methods[0]));
        if (finding.figure < least_spin_share) return {};
        return {evidence.for_lack_of("wall", methods[0], finding)};
    }
    std::vector<Finding> found;
    for (const Site& site : long_waits(evidence, std::move(methods), least_waiting_threads)) {
        finding.figure = share_of(site.value, evidence.length_ns());
        finding.unit = "threads";
        finding.text = fmt::format(
            "On average {:.1f} pool threads are blocked on Task.Result, Wait or GetResult ({} in all) in {}.",
            finding.figure, time_text(site.value), site_text(site));
        found.push_back(evidence.at(site, metric, finding));
    }
    return found;
}

std::vector<Finding> find_lock_convoys(const Evidence& evidence) {
    const Metric metric = evidence.has(Metric::lock) ? Metric::lock : Metric::blocked;
    if (!evidence.has(metric)) return {};
    const std::vector<bool> is_entering = evidence.stacks_inside(lock_entries);
    const std::vector<Site> sites = evidence.sites(metric, [&](size_t sample) {
        return metric == Metric::lock || is_entering[evidence.profile.samples()[sample].stack];
    });
    std::vector<Finding> found;
    for (const Site& site : long_waits(evidence, methods_of(sites), least_threads_waiting_in_framework)) {
        const double threads = share_of(site.value, evidence.length_ns());
        const std::string text = fmt::format("On average {:.1f} threads wait for a lock ({} in all) in {}.", threads,
                                             time_text(site.value), site_text(site));
        found.push_back(evidence.at(site, metric, {FindingKind::lock, "Lock convoy", text, threads, "threads"}));
    }
    return found;
}

}  // namespace clrscope::analysis
