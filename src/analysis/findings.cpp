// What is plainly wrong with a program, where the numbers support saying so. docs/findings.md gives the thresholds.
#include "analysis/findings.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "analysis/findings/evidence.h"

namespace clrscope::analysis {
namespace {

// A shorter time is a start-up, or too little to tell a habit from a moment.
constexpr int64_t least_examined_ns = 1'000 * millisecond_ns;

}  // namespace

std::string_view name_of(FindingKind kind) {
    constexpr std::array<std::string_view, 6> names{"sync-over-async", "lock",       "gc",
                                                    "allocation",      "exceptions", "leak"};
    return names[static_cast<size_t>(kind)];
}

std::vector<Finding> findings(const profile::Profile& profile, Period period) {
    std::vector<Finding> found;
    std::optional<SiteFinder> finder;
    const bool has_several = std::ranges::count(profile.processes, true, &profile::Process::is_selected) > 1;
    for (profile::Index index = 0; index < profile.processes.size(); ++index) {
        const profile::Process& process = profile.processes[index];
        if (!process.is_selected || process.tracing || period.in(profile, process).length_ns() < least_examined_ns)
            continue;
        const Evidence evidence(profile, finder, index, period);
        for (const auto search :
             {find_sync_over_async, find_lock_convoys, find_allocation_storm, find_exception_storm, find_leaks}) {
            for (Finding& finding : search(evidence)) {
                if (has_several)
                    finding.title += fmt::format(" in {} ({})", process.identity.name, process.identity.pid);
                found.push_back(std::move(finding));
            }
        }
    }
    return found;
}

}  // namespace clrscope::analysis
