// How each method's own value changed between two profiles, and whether sampling alone could explain it.
#include "analysis/difference.h"

#include <algorithm>
#include <cmath>
#include <map>

namespace clrscope::analysis {
namespace {

// The usual period, for a file that has times without their samples.
constexpr double assumed_period_ns = 1e6;

struct Weighed {
    uint64_t value = 0;
    double variance = 0;

    void add(const Weighed& other) {
        value += other.value;
        variance += other.variance;
    }
};

// Samples land independently, so each adds its weight's square. A trace counts everything.
Weighed weighed(const profile::Profile& profile, profile::Metric metric, size_t sample) {
    const uint64_t value = profile.value(metric, sample);
    const auto amount = static_cast<double>(value);
    if (metric == profile::Metric::time || metric == profile::Metric::calls) return {value, 0};
    if (metric == profile::Metric::samples) return {value, amount};
    return {value, amount * (profile.samples()[sample].thread == profile::no_thread ? assumed_period_ns : amount)};
}

struct Sides {
    profile::FrameKind kind{};
    Weighed before, after;

    Change as_change(std::string_view name) const {
        const double noise =
            std::min(3 * std::sqrt(before.variance + after.variance), static_cast<double>(profile::largest_total));
        return {std::string(name), kind, before.value, after.value, static_cast<uint64_t>(noise)};
    }
};

void add_side(const profile::Profile& profile, profile::Metric metric, Weighed Sides::* side,
              std::map<std::string_view, Sides>& methods) {
    std::vector<Weighed> of_frames(profile.frames.size());
    for (size_t each = 0; each < profile.samples().size(); ++each) {
        const profile::Index stack = profile.samples()[each].stack;
        if (stack != profile::empty_stack) of_frames[profile.stacks[stack].frame].add(weighed(profile, metric, each));
    }
    for (profile::Index frame = 0; frame < of_frames.size(); ++frame) {
        if (of_frames[frame].value == 0) continue;
        const profile::Function& function = profile.function_of(frame);
        (methods.try_emplace(function.name, Sides{function.kind}).first->second.*side).add(of_frames[frame]);
    }
}

}  // namespace

Difference difference(const profile::Profile& before, const profile::Profile& after, profile::Metric metric) {
    std::map<std::string_view, Sides> methods;
    add_side(before, metric, &Sides::before, methods);
    add_side(after, metric, &Sides::after, methods);

    Difference result;
    Sides total;
    for (const auto& [name, sides] : methods) {
        result.methods.push_back(sides.as_change(name));
        total.before.add(sides.before);
        total.after.add(sides.after);
    }
    result.total = total.as_change("");
    std::ranges::stable_sort(result.methods, std::greater(),
                             [](const Change& each) { return std::pair(!each.is_noise(), each.size()); });
    return result;
}

}  // namespace clrscope::analysis
