// Measures the probes' clock and their cost on this machine.
#include "agent/tracing/calibration.h"

#include "agent/tracing/probes.h"
#include "base/duration.h"

namespace clrscope::agent {
namespace {

constexpr uint64_t calibration_ns = 2'000'000;

struct Moment {
    uint64_t ns = 0;
    Ticks ticks = 0;
};

// The closest of a few tries, as the thread can lose the processor between the two clocks.
Moment read_both_clocks() {
    Moment best;
    Ticks least_gap = INT64_MAX;
    for (int turn = 0; turn < 5; ++turn) {
        const Ticks before = TraceClock::processor_ticks();
        const uint64_t ns = monotonic_ns();
        const Ticks gap = TraceClock::processor_ticks() - before;
        if (gap < least_gap) best = {ns, before + gap / 2};
        least_gap = std::min(least_gap, gap);
    }
    return best;
}

// Traces an empty method, whose time and its caller's are then the probes' alone.
ProbeCost cost_of_empty_calls(const ThreadTree& tree) {
    constexpr int calls = 500;
    constexpr MethodId empty_method = 2;
    // As rewritten code calls them: through pointers.
    auto* volatile enter = &enter_probe;
    auto* volatile leave = &leave_probe;

    CallPath* const root = enter(empty_method);
    const CallPath& callee = *tree.current.get();
    leave(root);
    const Ticks callee_before = callee.self_ticks.get();
    const Ticks caller_before = root->self_ticks.get();
    for (int call = 0; call < calls; ++call) leave(enter(empty_method));
    return {static_cast<double>(callee.self_ticks.get() - callee_before) / calls,
            static_cast<double>(root->self_ticks.get() - caller_before) / calls};
}

}  // namespace

ForestPlan calibrated_plan(uint32_t most_paths, bool is_timed) {
    ForestPlan plan{most_paths, is_timed};
    Forest* const scratch = is_timed ? Forest::plant({.most_paths = 1024, .is_timed = true}) : nullptr;
    set_live_forest(scratch);
    const ThreadTree* const tree = own_tree();

    // The cheapest batch is the one that nothing interrupted.
    const auto sum = [](ProbeCost cost) { return cost.callee_ticks + cost.caller_ticks; };
    const Moment start = read_both_clocks();
    do {
        const ProbeCost cost = tree ? cost_of_empty_calls(*tree) : ProbeCost{};
        if (sum(plan.probe_cost) <= 0 || sum(cost) < sum(plan.probe_cost)) plan.probe_cost = cost;
    } while (monotonic_ns() - start.ns < calibration_ns);
    const Moment end = read_both_clocks();
    plan.ns_per_tick = static_cast<double>(end.ns - start.ns) / static_cast<double>(end.ticks - start.ticks);

    set_live_forest(nullptr);
    if (scratch) scratch->clear();
    return plan;
}

}  // namespace clrscope::agent
