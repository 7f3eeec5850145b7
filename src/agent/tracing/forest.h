// The call trees of one trace, one for each thread. Safe in a probe: it takes no lock and allocates nothing.
//
// A call can outlive its trace and still hold a CallPath. So a forest's memory is never unmapped, only emptied, and
// whoever follows a pointer in it must expect null.
#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <span>

#include "agent/published.h"
#include "agent/tracing/plot.h"
#include "agent/tracing/trace_clock.h"

namespace clrscope::agent {

// What a probe calls its method. traced_methods.h hands out the others.
using MethodId = uint32_t;
constexpr MethodId root_method = 0;
constexpr MethodId truncated_method = 1;
// Added to the id of an async method or an iterator, it stands for the MoveNext that takes its work further.
constexpr MethodId resumed = 1U << 31;

class Forest;
struct ThreadTree;

struct alignas(64) CallPath {
    Published<ThreadTree*> tree;  // set last
    Published<CallPath*> caller;
    // A search tree in which each level turns on the next bit of a method's id, so it needs no balancing.
    Published<CallPath*> callees;
    std::array<Published<CallPath*>, 2> siblings;
    Published<uint64_t> calls;
    Published<Ticks> self_ticks;  // without what has passed since its thread's last probe
    Published<MethodId> method;
};

struct alignas(64) ThreadTree {
    Published<Forest*> forest;
    Published<CallPath*> current;
    Published<Ticks> last_probe_at;
    Published<CallPath*> root;
    Published<Ticks> planted_at;
    Published<uint32_t> os_thread;
    Published<bool> is_timed;
    std::array<char, 16> thread_name;
};

// What a pair of probes adds to the time of the method that they are in, and to that of its caller.
struct ProbeCost {
    double callee_ticks = 0;
    double caller_ticks = 0;
};

struct ForestPlan {
    uint32_t most_paths = 0;
    bool is_timed = false;
    double ns_per_tick = 0;
    ProbeCost probe_cost;
};

class Forest {
public:
    static constexpr uint32_t most_threads = 1 << 16;

    // These two are for one thread at a time, and not for a probe. Null without address space.
    static Forest* plant(const ForestPlan& plan);
    // Gives the memory back. Nothing is added afterwards, and its paths and trees may not be listed.
    void clear();

    // For the calling thread. Null past `most_threads`.
    ThreadTree* add_tree();
    // A new path. Past the limit, `[truncated]`: under the caller while there is room, and then under the root.
    // A pause may use only half of the room, and then gets null.
    CallPath* add_callee(CallPath& caller, MethodId method);

    const ForestPlan& plan() const { return plan_; }
    // A caller comes before its callees. The last few may lack their `tree` yet.
    std::span<const CallPath> paths() const { return {paths_.items, paths_.used.load()}; }
    std::span<const ThreadTree> trees() const { return {trees_.items, trees_.used.load()}; }
    size_t path_capacity() const { return capacity_for(plan_); }
    bool has_turned_threads_away() const { return has_turned_threads_away_; }

private:
    template <class Item>
    struct Supply {
        const Plot plot;
        Item* const items = reinterpret_cast<Item*>(plot.start());
        std::atomic<uint32_t> used = 0;
        std::atomic<uint32_t> prepared = 0;

        // Null at the limit, or without memory.
        Item* take(uint32_t limit);
        // Returns what was not taken.
        Plot close() { return plot.empty(used.exchange(UINT32_MAX) * sizeof(Item)); }
    };

    Forest(const ForestPlan& plan, Plot for_trees, Plot for_paths);

    static uint32_t truncation_limit(const ForestPlan& plan) { return plan.most_paths + plan.most_paths / 8 + 64; }
    static uint32_t capacity_for(const ForestPlan& plan) { return truncation_limit(plan) + 2 * most_threads; }
    CallPath* add_path(ThreadTree& tree, CallPath* caller, MethodId method, uint32_t limit);

    const ForestPlan plan_;
    [[maybe_unused]] const Forest* const earlier_;  // none is ever freed, and this tells a leak checker so
    Supply<ThreadTree> trees_;
    Supply<CallPath> paths_;
    std::atomic<bool> has_turned_threads_away_ = false;
};

// The link that holds the callee, or that is empty where it belongs.
inline Published<CallPath*>& link_to_callee(CallPath& caller, MethodId method, CallPath*& callee) {
    Published<CallPath*>* link = &caller.callees;
    for (MethodId bits = method; (callee = link->get()) && callee->method.get() != method; bits >>= 1) {
        link = &callee->siblings[bits & 1];
    }
    return *link;
}

// With what has passed in it since its thread's last probe. It errs low while that thread is in a probe.
inline Ticks self_ticks_until(const CallPath& path, const ThreadTree& tree, Ticks now) {
    const Ticks closed = path.self_ticks.get();
    if (!tree.is_timed.get() || tree.current.get() != &path) return closed;
    return closed + std::max<Ticks>(now - tree.last_probe_at.get(), 0);
}

}  // namespace clrscope::agent
