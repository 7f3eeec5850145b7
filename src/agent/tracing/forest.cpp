// The call trees of one trace. Adding to them happens in probes: it takes no lock and allocates nothing.
#include "agent/tracing/forest.h"

#include <algorithm>
#include <utility>

#include "agent/system.h"
#include "base/last_error.h"
#include "base/pages.h"

namespace clrscope::agent {
namespace {

constinit std::optional<Plot> left_over_for_trees, left_over_for_paths;
constinit const Forest* newest_forest = nullptr;

}  // namespace

template <class Item>
Item* Forest::Supply<Item>::take(uint32_t limit) {
    constexpr uint32_t step = 1024;
    for (uint32_t index = used.load(std::memory_order_relaxed); index < limit;) {
        // Before it is taken, as a reader may touch it from then on.
        if (index >= prepared) {
            const uint32_t wanted = std::min(index + step, limit);
            if (!prepare_pages(items + index, (wanted - index) * sizeof(Item))) return nullptr;
            prepared = wanted;
        }
        if (used.compare_exchange_weak(index, index + 1)) return items + index;
    }
    return nullptr;
}

Forest::Forest(const ForestPlan& plan, Plot for_trees, Plot for_paths)
    : plan_(plan), earlier_(std::exchange(newest_forest, this)), trees_{for_trees}, paths_{for_paths} {}

Forest* Forest::plant(const ForestPlan& plan) {
    const auto for_trees = Plot::with_room_for(most_threads * sizeof(ThreadTree), left_over_for_trees);
    if (!for_trees) return nullptr;
    const auto for_paths = Plot::with_room_for(capacity_for(plan) * sizeof(CallPath), left_over_for_paths);
    if (!for_paths) left_over_for_trees = for_trees;
    return for_paths ? new Forest(plan, *for_trees, *for_paths) : nullptr;
}

void Forest::clear() {
    left_over_for_trees = trees_.close();
    left_over_for_paths = paths_.close();
}

ThreadTree* Forest::add_tree() {
    const LastErrorKept kept;
    ThreadTree* const taken = trees_.take(most_threads);
    // The capacity has room for these two of every thread.
    CallPath* const root = taken ? add_path(*taken, nullptr, root_method, capacity_for(plan_)) : nullptr;
    if (!root) {
        if (!has_turned_threads_away_) has_turned_threads_away_ = true;
        return nullptr;
    }
    ThreadTree& tree = *taken;
    tree.os_thread.set(static_cast<uint32_t>(current_thread_id()));
    read_own_thread_name(tree.thread_name);
    tree.is_timed.set(plan_.is_timed);
    tree.planted_at.set(trace_clock.now());
    tree.last_probe_at.set(tree.planted_at.get());
    root->callees.set(add_path(tree, root, truncated_method, capacity_for(plan_)));
    tree.root.set(root);
    tree.current.set(root);
    tree.forest.set(this);
    return &tree;
}

CallPath* Forest::add_callee(CallPath& caller, MethodId method) {
    ThreadTree* const tree = caller.tree.get();
    if (!tree || caller.method.get() == truncated_method) return &caller;
    const auto find_or_add = [&](CallPath& under, MethodId wanted, uint32_t limit) {
        CallPath* callee = nullptr;
        Published<CallPath*>& link = link_to_callee(under, wanted, callee);
        if (callee) return callee;
        callee = add_path(*tree, &under, wanted, limit);
        if (callee) link.set(callee);
        return callee;
    };
    if (!trace_clock.is_running()) return find_or_add(caller, method, plan_.most_paths / 2);
    if (CallPath* const added = find_or_add(caller, method, plan_.most_paths)) return added;
    if (CallPath* const folded = find_or_add(caller, truncated_method, truncation_limit(plan_))) return folded;
    CallPath* const root = tree->root.get();
    CallPath* const last_resort = root ? find_or_add(*root, truncated_method, 0) : nullptr;
    return last_resort ? last_resort : &caller;
}

CallPath* Forest::add_path(ThreadTree& tree, CallPath* caller, MethodId method, uint32_t limit) {
    CallPath* const taken = paths_.take(limit);
    if (!taken) return nullptr;
    CallPath& path = *taken;
    path.caller.set(caller);
    path.method.set(method);
    path.tree.set(&tree);
    return &path;
}

}  // namespace clrscope::agent
