// What each thread used.
#include "analysis/threads.h"

#include <algorithm>
#include <tuple>

#include "analysis/own_code.h"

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
        thread.blocked_ns += profile.value(profile::Metric::blocked, i);
        if (profile.value(profile::Metric::samples, i) == 0) continue;
        thread.tally.add(profile.value(profile::Metric::user, i), profile.value(profile::Metric::kernel, i));
    }
    std::erase_if(threads, [metric](const BusyThread& thread) {
        return is_charged_to_sites(metric) ? thread.total == 0 : thread.tally.samples == 0;
    });
    std::ranges::sort(threads, [](const BusyThread& a, const BusyThread& b) {
        return std::tie(b.total, a.thread) < std::tie(a.total, b.thread);
    });
    return threads;
}

}  // namespace clrscope::analysis
