// Finds a program that the collector keeps stopping, or that allocates very heavily, and the methods that allocate.
#include <fmt/format.h>

#include <algorithm>

#include "analysis/findings/evidence.h"
#include "analysis/quantities.h"
#include "analysis/runtime_work.h"

namespace clrscope::analysis {
namespace {

using profile::Metric;

constexpr double least_paused_share = 0.2;
// One or two long pauses are a start-up, or the collection that `--full-gc` asked for.
constexpr uint64_t least_collections = 5;
constexpr uint64_t least_paused_ns = 300 * millisecond_ns;
// These three are by one method. CPU time makes the first the same on any number of processors, and on a busy machine.
constexpr double least_bytes_a_cpu_second = 250.0 * megabyte;
constexpr double least_bytes_a_second = 50.0 * megabyte;
constexpr uint64_t least_storm_bytes = 250 * megabyte;
constexpr double least_share_of_runner_up = 0.2;

std::string allocators_text(const std::vector<Site>& methods) {
    const uint64_t total = sum_of(methods);
    std::string text = fmt::format("{} of it in {}", percent_text(methods[0].value, total), site_text(methods[0]));
    if (!methods[0].type.empty()) text += fmt::format(" (chiefly {})", methods[0].type);
    if (methods.size() > 1 && share_of(methods[1].value, total) >= least_share_of_runner_up)
        text += fmt::format(" and {} in {}", percent_text(methods[1].value, total), site_text(methods[1]));
    return text;
}

bool is_mostly_induced(const CollectorWork& work) {
    uint64_t induced_ns = 0;
    for (const CollectionKind& kind : work.kinds)
        induced_ns += kind.reason.starts_with("induced") ? kind.pauses.total_ns : 0;
    return induced_ns > work.pauses.total_ns / 2;
}

Finding blame_calls_to_collect(const Evidence& evidence, Finding finding) {
    constexpr std::string_view collect = "System.GC.*Collect*";
    const std::vector<bool> collects = evidence.stacks_inside({&collect, 1});
    const auto is_collecting = [&](size_t sample) { return collects[evidence.profile.samples()[sample].stack]; };
    finding.text += " The program asks for most of that with GC.Collect";
    // With server GC the caller only waits.
    for (const Metric metric : {Metric::cpu, Metric::wall}) {
        const std::vector<Site> callers = methods_of(evidence.sites(metric, is_collecting));
        if (callers.empty()) continue;
        finding.text += ", in " + site_text(callers[0]) + ".";
        return evidence.at(callers[0], metric, finding);
    }
    finding.text += ".";
    return evidence.has(Metric::wall) ? evidence.at({}, Metric::wall, finding)
                                      : evidence.for_lack_of("wall", {}, finding);
}

}  // namespace

std::vector<Finding> find_allocation_storm(const Evidence& evidence) {
    RuntimeWork work;
    work.add(evidence.process, evidence.period);
    const CollectorWork collector = work.collector.value_or(CollectorWork());
    const Pauses& pauses = collector.pauses;
    const std::string paused =
        fmt::format("{} stop the program for {} of the time", count_text(pauses.collections, "collection"),
                    percent_text(pauses.total_ns, evidence.length_ns()));
    const std::vector<Site> methods = methods_of(evidence.sites(Metric::alloc));
    const std::string allocated =
        methods.empty() ? ""
                        : fmt::format("The program allocates {}/s, {}.",
                                      rate_text(evidence.per_second(sum_of(methods)), profile::Unit::bytes),
                                      allocators_text(methods));

    const double share = share_of(pauses.total_ns, evidence.length_ns());
    if (share >= least_paused_share && pauses.collections >= least_collections && pauses.total_ns >= least_paused_ns) {
        Finding finding{FindingKind::gc, "Time in GC", paused + ".", share, "share of time"};
        if (is_mostly_induced(collector)) return {blame_calls_to_collect(evidence, finding)};
        finding.text += " " + (methods.empty() ? "Record alloc to see what allocates." : allocated);
        return {methods.empty() ? evidence.for_lack_of("alloc", {}, finding)
                                : evidence.at(methods[0], Metric::alloc, finding)};
    }

    if (methods.empty() || methods[0].value < least_storm_bytes) return {};
    const uint64_t busy_ns = evidence.cpu_ns() != 0 ? evidence.cpu_ns() : evidence.length_ns();
    if (share_of(methods[0].value, busy_ns) * 1e9 < least_bytes_a_cpu_second ||
        evidence.per_second(methods[0].value) < least_bytes_a_second)
        return {};
    const std::string text = allocated + (pauses.collections > 1 ? " " + paused + "." : "");
    return {evidence.at(
        methods[0], Metric::alloc,
        {FindingKind::allocation, "Allocation storm", text, evidence.per_second(sum_of(methods)), "bytes/s"})};
}

}  // namespace clrscope::analysis
