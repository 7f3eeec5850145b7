// The call trees of one trace. Adding to them happens in probes: it takes no lock and allocates nothing.
#include "agent/tracing/forest.h"

#include <sys/mman.h>
#include <sys/prctl.h>

#include <new>
#include <optional>

#include "agent/own_threads.h"

namespace clrscope::agent {
namespace {

std::optional<uint32_t> take_one(std::atomic<uint32_t>& used, uint32_t limit) {
    for (uint32_t index = used.load(std::memory_order_relaxed); index < limit;) {
        if (used.compare_exchange_weak(index, index + 1)) return index;
    }
    return std::nullopt;
}

}  // namespace

Forest::Forest(const ForestPlan& plan)
    : plan_(plan),
      trees_(reinterpret_cast<ThreadTree*>(this + 1)),
      paths_(reinterpret_cast<CallPath*>(trees_ + most_threads)) {}

size_t Forest::bytes_for(const ForestPlan& plan) {
    return most_threads * sizeof(ThreadTree) + size_t{capacity_for(plan)} * sizeof(CallPath);
}

Forest* Forest::plant(const ForestPlan& plan) {
    void* const memory = mmap(nullptr, sizeof(Forest) + bytes_for(plan), PROT_READ | PROT_WRITE,
                              MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (memory == MAP_FAILED) return nullptr;
    // A late probe would bring back a whole huge page of what `clear` gave up.
    madvise(memory, sizeof(Forest) + bytes_for(plan), MADV_NOHUGEPAGE);
    return new (memory) Forest(plan);
}

void Forest::clear() { madvise(trees_, bytes_for(plan_), MADV_DONTNEED); }

ThreadTree* Forest::add_tree() {
    const auto index = take_one(used_trees_, most_threads);
    if (!index) {
        if (!has_turned_threads_away_) has_turned_threads_away_ = true;
        return nullptr;
    }
    ThreadTree& tree = trees_[*index];
    tree.os_thread.set(static_cast<uint32_t>(current_thread_id()));
    prctl(PR_GET_NAME, tree.thread_name.data());
    tree.is_timed.set(plan_.is_timed);
    tree.planted_at.set(trace_clock.now());
    tree.last_probe_at.set(tree.planted_at.get());
    // The capacity has room for these two of every thread.
    CallPath* const root = add_path(tree, nullptr, root_method, capacity_for(plan_));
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
    const auto index = take_one(used_paths_, limit);
    if (!index) return nullptr;
    CallPath& path = paths_[*index];
    path.caller.set(caller);
    path.method.set(method);
    path.tree.set(&tree);
    return &path;
}

}  // namespace clrscope::agent
