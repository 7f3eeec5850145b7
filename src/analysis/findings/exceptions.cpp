// Finds exceptions that are thrown as a matter of course, and what they cost.
#include <fmt/format.h>

#include <array>

#include "analysis/findings/evidence.h"
#include "analysis/own_code.h"
#include "analysis/quantities.h"

namespace clrscope::analysis {
namespace {

using profile::Metric;

// A program that starts may probe for things, and be refused, some dozens of times.
constexpr uint64_t least_exceptions = 200;
constexpr double least_exceptions_a_second = 100;
constexpr double least_throwing_share = 0.05;
constexpr uint64_t least_throwing_ns = 100 * millisecond_ns;

// From .NET 9, exceptions are dispatched by managed code.
constexpr auto dispatchers = std::to_array<std::string_view>({"System.Runtime.EH.*"});

// The runtime's native code has no names. But a frame is one place in a method's code, so a CPU sample that holds the
// very frame that threw is inside that throw.
std::vector<bool> stacks_inside_throws(const Evidence& evidence) {
    const profile::Profile& profile = evidence.profile;
    std::vector<bool> throws(profile.frames.size());
    for (size_t i = 0; i < profile.samples().size(); ++i) {
        if (evidence.value(Metric::exception, i) == 0) continue;
        const profile::Index stack = evidence.finder().without_helpers(profile.samples()[i].stack);
        if (stack == profile::empty_stack) continue;
        const profile::Index frame = profile.stacks[stack].frame;
        throws[frame] = profile.function_of(frame).kind == profile::FrameKind::managed;
    }
    std::vector<bool> inside = evidence.stacks_inside(dispatchers);
    std::vector<bool> below_throw(inside.size());
    for (size_t i = 1; i < inside.size(); ++i) {
        const auto [parent, frame] = profile.stacks[i];
        // A catch block runs on top of the throw.
        const bool is_handler = evidence.finder().is_written_by_user(profile.frames[frame].function);
        below_throw[i] = throws[frame] || (below_throw[parent] && !is_handler);
        if (below_throw[i]) inside[i] = true;
    }
    return inside;
}

}  // namespace

std::vector<Finding> find_exception_storm(const Evidence& evidence) {
    if (!evidence.has(Metric::exception) && !evidence.has_method(dispatchers)) return {};
    const std::vector<bool> is_throwing = stacks_inside_throws(evidence);
    const std::vector<Site> costs = methods_of(evidence.sites(
        Metric::cpu, [&](size_t sample) { return is_throwing[evidence.profile.samples()[sample].stack]; }));
    const uint64_t cost_ns = sum_of(costs);
    const double share = share_of(cost_ns, evidence.cpu_ns());
    const bool is_costly = cost_ns >= least_throwing_ns && share >= least_throwing_share;
    const std::string cost = percent_text(cost_ns, evidence.cpu_ns()) + " of the CPU time";

    Finding finding{FindingKind::exceptions, "Exceptions"};
    if (!evidence.has(Metric::exception)) {
        if (!is_costly) return {};
        finding.figure = share;
        finding.unit = "share of cpu";
        finding.text = fmt::format("Throwing takes {}, chiefly in {}. Record exception to see the types and counts.",
                                   cost, site_text(costs[0]));
        return {evidence.for_lack_of("exception", costs[0], finding)};
    }
    const std::vector<Site> methods = methods_of(evidence.sites(Metric::exception));
    const uint64_t count = sum_of(methods);
    finding.figure = evidence.per_second(count);
    finding.unit = "exceptions/s";
    if (count < least_exceptions || (finding.figure < least_exceptions_a_second && !is_costly)) return {};
    const Site& site = methods[0];
    finding.text =
        fmt::format("{} exceptions a second{}; {} are thrown in {}{}.", rate_text(finding.figure, profile::Unit::count),
                    cost_ns == 0 ? "" : " take " + cost, percent_text(site.value, count), site_text(site),
                    site.type.empty() ? "" : " (chiefly " + site.type + ")");
    return {evidence.at(site, Metric::exception, finding)};
}

}  // namespace clrscope::analysis
