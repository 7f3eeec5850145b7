// Finds methods whose objects pile up: from all through the recording, some have outlived a collection.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <optional>
#include <unordered_map>

#include "analysis/findings/evidence.h"
#include "analysis/heap_growth.h"
#include "analysis/own_code.h"
#include "analysis/quantities.h"

namespace clrscope::analysis {
namespace {

using profile::Metric;

constexpr size_t most_leaks = 2;
// What a launched program allocates first, it means to keep.
constexpr int64_t start_up_ns = 1'000 * millisecond_ns;
constexpr int64_t least_judged_ns = 1'500 * millisecond_ns;
// A sample stands for some 100 KB, so less than this may be a few objects that were in use by chance.
constexpr uint64_t least_leaked_bytes = 2 * megabyte;
// Steady growth puts 25% in each. A cache that fills leaves the last short.
constexpr double least_share_of_a_quarter = 0.1;

// Each collection promotes the few objects that are in use just then. They stay, dead, until an older one comes.
constexpr double most_share_promoted_by_chance = 0.01;

struct Survivor {
    int64_t time_ns = 0;
    uint64_t bytes = 0;
};

// The time through which they came steadily, if they did. The load may have begun some time after the recording.
std::optional<Period> steady_growth(const std::vector<Survivor>& survivors, Period judged) {
    Period growth{judged.to_ns, judged.to_ns};
    for (const Survivor& each : survivors) {
        if (judged.holds(each.time_ns)) growth.from_ns = std::min(growth.from_ns, each.time_ns);
    }
    if (growth.length_ns() < judged.length_ns() / 3 * 2) return std::nullopt;
    std::array<uint64_t, 4> quarters{};
    uint64_t total = 0;
    for (const auto& [time_ns, bytes] : survivors) {
        if (!growth.holds(time_ns)) continue;
        quarters[(time_ns - growth.from_ns) * 4 / growth.length_ns()] += bytes;
        total += bytes;
    }
    return share_of(std::ranges::min(quarters), total) >= least_share_of_a_quarter ? std::optional(growth)
                                                                                   : std::nullopt;
}

bool has_full_collection(const profile::Process& process, int64_t after_ns) {
    // Mono's generations are 0 and 1.
    const uint32_t oldest = process.identity.runtime == "Mono" ? 1 : 2;
    return std::ranges::any_of(process.collections, [&](const recording::CollectionRecord& pause) {
        return pause.generation >= oldest && static_cast<int64_t>(pause.start_us) * 1000 >= after_ns;
    });
}

}  // namespace

std::vector<Finding> find_leaks(const Evidence& evidence) {
    if (!evidence.has(Metric::heap)) return {};
    const Period& period = evidence.period;
    // What was allocated after the last collection may all be garbage.
    // What earlier periods of a continuous recording left alive stands at time 0, or before it.
    const bool is_continued = evidence.process.period && evidence.process.period->number != 0;
    const int64_t first_ns = is_continued ? 1 : evidence.process.identity.attached ? 0 : start_up_ns;
    const Period judged{std::max(period.from_ns, first_ns),
                        std::min(period.to_ns, last_collection_ns(evidence.process).value_or(0))};
    if (judged.length_ns() < std::max(least_judged_ns, period.length_ns() / 3)) return {};

    const std::vector<profile::Sample>& samples = evidence.profile.samples();
    std::unordered_map<std::string_view, std::vector<Survivor>> of_methods;
    std::unordered_map<std::string_view, uint64_t> allocated;
    for (size_t i = 0; i < samples.size(); ++i) {
        if (const uint64_t bytes = evidence.value(Metric::alloc, i); bytes != 0)
            allocated[evidence.finder().function_of(samples[i].stack).method_name()] += bytes;
        if (const uint64_t bytes = evidence.value(Metric::heap, i); bytes != 0)
            of_methods[evidence.finder().function_of(samples[i].stack).method_name()].push_back(
                {samples[i].time_ns, bytes});
    }

    std::vector<Finding> found;
    const bool may_be_garbage = !has_full_collection(evidence.process, judged.from_ns + judged.length_ns() / 2);
    const auto is_judged = [&](size_t sample) { return judged.holds(samples[sample].time_ns); };
    for (const Site& site : methods_of(evidence.sites(Metric::heap, is_judged))) {
        if (site.value < least_leaked_bytes || found.size() == most_leaks) break;
        const auto by_chance =
            static_cast<uint64_t>(static_cast<double>(allocated[site.method]) * most_share_promoted_by_chance);
        if (may_be_garbage && site.value < by_chance) continue;
        const std::vector<Survivor>& survivors = of_methods[site.method];
        const auto is_late = [&](const Survivor& each) {
            return each.time_ns >= period.to_ns - period.length_ns() / 4;
        };
        const std::optional<Period> growth = steady_growth(survivors, judged);
        if (!growth || std::ranges::none_of(survivors, is_late)) continue;
        const double rate = share_of(site.value, growth->length_ns()) * 1e9;
        std::string text = fmt::format("The live heap keeps growing, by {}/s, from {}: {}{} is still alive.",
                                       rate_text(rate, profile::Unit::bytes), site_text(site), bytes_text(site.value),
                                       site.type.empty() ? "" : " (chiefly " + site.type + ")");
        if (may_be_garbage) text += " Old garbage would look the same: record with --full-gc to be sure.";
        found.push_back(evidence.at(site, Metric::heap, {FindingKind::leak, "Leak", text, rate, "bytes/s"}));
    }
    return found;
}

}  // namespace clrscope::analysis
