// Sums of the collector's pauses and of the JIT's work.
#include "analysis/runtime_work.h"

#include <algorithm>
#include <map>
#include <tuple>
#include <unordered_set>

namespace clrscope::analysis {
namespace {

bool began_in(Period period, uint64_t start_us) { return period.holds(static_cast<int64_t>(start_us) * 1000); }

void add_pause(Pauses& pauses, uint64_t pause_ns, bool is_first_of_collection) {
    pauses.collections += is_first_of_collection ? 1 : 0;
    pauses.total_ns += pause_ns;
    pauses.longest_ns = std::max(pauses.longest_ns, pause_ns);
}

void add_collections(CollectorWork& work, const profile::Process& process, Period period) {
    work.recorded_ns += std::min(period.length_ns(), process.duration_ns);
    std::map<std::tuple<uint32_t, bool, std::string>, Pauses> kinds;
    for (const CollectionKind& kind : work.kinds)
        kinds[{kind.generation, kind.is_background, kind.reason}] = kind.pauses;
    std::unordered_set<uint64_t> numbers;
    for (const recording::CollectionRecord& pause : process.collections) {
        if (!began_in(period, pause.start_us)) continue;
        const bool is_first = numbers.insert(2 * uint64_t{pause.number} + (pause.is_background ? 1 : 0)).second;
        add_pause(work.pauses, pause.pause_ns, is_first);
        add_pause(kinds[{pause.generation, pause.is_background, pause.reason}], pause.pause_ns, is_first);
    }
    work.kinds.clear();
    for (const auto& [key, pauses] : kinds) {
        const auto& [generation, is_background, reason] = key;
        work.kinds.push_back({generation, is_background, reason, pauses});
    }
    std::ranges::stable_sort(work.kinds, std::greater(),
                             [](const CollectionKind& kind) { return kind.pauses.total_ns; });
}

}  // namespace

void RuntimeWork::add(const profile::Process& process, Period period) {
    if (has_any(process.events.events, recording::Events::collections))
        add_collections(collector ? *collector : collector.emplace(), process, period);
    if (!has_any(process.events.events, recording::Events::compilations)) return;
    CompilerWork& work = compiler ? *compiler : compiler.emplace();
    for (const auto& [start_us, duration_ns] : process.compilations) {
        if (!began_in(period, start_us)) continue;
        ++work.methods;
        work.total_ns += duration_ns;
    }
}

RuntimeWork runtime_work(const profile::Profile& profile, Period period) {
    RuntimeWork work;
    for (const profile::Process& process : profile.processes) {
        if (process.is_selected) work.add(process, period.in(profile, process));
    }
    return work;
}

}  // namespace clrscope::analysis
