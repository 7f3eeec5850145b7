// How each method's own value changed between two profiles, and whether sampling alone could explain it.
#include "analysis/difference.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "analysis/own_code.h"

namespace clrscope::analysis {
namespace {

// The usual period, for a file that has times without their samples.
constexpr uint64_t assumed_period_ns = 1'000'000;
// The runtime's. The agent's own is the weight of its lightest sample, which is more once it has had to thin them.
constexpr uint64_t least_byte_step = uint64_t{100} * 1024;

struct Weighed {
    uint64_t value = 0;
    double variance = 0;

    void add(const Weighed& other) {
        value += other.value;
        variance += other.variance;
    }
};

// Samples land independently, so a value that is made of steps of one size has the variance of that size times itself.
class Scales {
public:
    Scales(const profile::Profile& profile, profile::Metric metric) : profile_(profile), metric_(metric) {
        if (unit_of(metric) != profile::Unit::bytes) return;
        for (size_t i = 0; i < profile.samples().size(); ++i) {
            if (const uint64_t bytes = profile.value(metric, i); bytes != 0) byte_step_ = std::min(byte_step_, bytes);
        }
        byte_step_ = std::max(byte_step_, least_byte_step);
    }

    Weighed weighed(size_t sample) const {
        const uint64_t value = profile_.value(metric_, sample);
        return {value, value == 0 ? 0 : static_cast<double>(value) * static_cast<double>(step_of(sample, value))};
    }

private:
    uint64_t step_of(size_t sample, uint64_t value) const {
        using enum profile::Metric;
        // A trace counts everything, and every wait for a lock is timed.
        if (metric_ == time || metric_ == calls || metric_ == lock) return 0;
        if (metric_ == samples) return 1;
        // Only a storm's exceptions are shared out among stacks by chance.
        if (metric_ == exception) return value == 1 ? 0 : 1;
        const profile::Index thread = profile_.samples()[sample].thread;
        // A large object is sure to be sampled, and a storm's sample is the sum of many.
        if (metric_ == alloc || metric_ == heap)
            return thread == profile::no_thread ? least_byte_step : std::min(value, byte_step_);
        if (thread == profile::no_thread) return assumed_period_ns;
        // One sample stands for all the looks that found a thread in the same wait.
        const uint64_t look_ns = profile_.processes[profile_.threads[thread].process].events.wall_interval_ns;
        return (metric_ == wall || metric_ == blocked) && look_ns != 0 ? std::min(value, look_ns) : value;
    }

    const profile::Profile& profile_;
    const profile::Metric metric_;
    uint64_t byte_step_ = UINT64_MAX;
};

struct Sides {
    profile::FrameKind kind{};
    Weighed before, after;

    Change as_change(std::string_view name) const {
        const double noise =
            std::min(3 * std::sqrt(before.variance + after.variance), static_cast<double>(profile::largest_total));
        return {std::string(name), kind, before.value, after.value, static_cast<uint64_t>(noise)};
    }
};

// Returns the side's total.
Weighed add_side(const profile::Profile& profile, profile::Metric metric, Weighed Sides::* side,
                 std::map<std::string_view, Sides>& methods) {
    const Scales scales(profile, metric);
    const std::vector<profile::Index> sites =
        is_charged_to_sites(metric) ? stacks_to_sites(profile) : std::vector<profile::Index>();
    std::vector<Weighed> of_frames(profile.frames.size());
    Weighed total;
    for (size_t each = 0; each < profile.samples().size(); ++each) {
        const profile::Index stack = profile.samples()[each].stack;
        if (stack == profile::empty_stack) continue;
        const Weighed weighed = scales.weighed(each);
        const profile::Index leaf = profile.stacks[stack].frame,
                             charged = sites.empty() ? leaf : profile.stacks[sites[stack]].frame;
        total.add(weighed);
        of_frames[charged].add(weighed);
        if (leaf != charged && profile.function_of(leaf).kind == profile::FrameKind::type) of_frames[leaf].add(weighed);
    }
    for (profile::Index frame = 0; frame < of_frames.size(); ++frame) {
        if (of_frames[frame].value == 0) continue;
        const profile::Function& function = profile.function_of(frame);
        // The JIT may inline a method in one run and not in the next.
        (methods.try_emplace(function.method_name(), Sides{function.kind}).first->second.*side).add(of_frames[frame]);
    }
    return total;
}

}  // namespace

Difference difference(const profile::Profile& before, const profile::Profile& after, profile::Metric metric) {
    std::map<std::string_view, Sides> methods;
    const Sides total{.before = add_side(before, metric, &Sides::before, methods),
                      .after = add_side(after, metric, &Sides::after, methods)};
    Difference result;
    for (const auto& [name, sides] : methods) result.methods.push_back(sides.as_change(name));
    result.total = total.as_change("");
    std::ranges::stable_sort(result.methods, std::greater(),
                             [](const Change& each) { return std::pair(!each.is_noise(), each.size()); });
    return result;
}

}  // namespace clrscope::analysis
