// What each thread used.
#include "analysis/threads.h"

#include <algorithm>
#include <tuple>

namespace clrscope::analysis {

std::vector<BusyThread> busy_threads(const profile::Profile& profile, profile::Metric metric) {
    std::vector<BusyThread> threads(profile.threads.size());
    for (size_t i = 0; i < profile.samples().size(); ++i) {
        const profile::Index index = profile.samples()[i].thread;
        if (index == profile::no_thread) continue;
        BusyThread& thread = threads[index];
        thread.thread = index;
        thread.total += profile.value(metric, i);
        thread.calls += profile.value(profile::Metric::calls, i);
        thread.tally.add(profile.value(profile::Metric::user, i), profile.value(profile::Metric::kernel, i));
    }
    std::erase_if(threads, [](const BusyThread& thread) { return thread.tally.samples == 0; });
    std::ranges::sort(threads, [](const BusyThread& a, const BusyThread& b) {
        return std::tie(b.total, a.thread) < std::tie(a.total, b.thread);
    });
    return threads;
}

}  // namespace clrscope::analysis
