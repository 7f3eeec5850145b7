// What a traced method calls when it starts and when it ends. They take no lock and allocate nothing.
#include "agent/tracing/probes.h"

#include "agent/thread_slot.h"
#include "base/compiler.h"

namespace clrscope::agent {
namespace {

alignas(64) constinit std::atomic<Forest*> forest_in_use = nullptr;
using TreeOfThread = ThreadSlot<ThreadTree>;

CLRSCOPE_RARELY_CALLED ThreadTree* join_forest(Forest* forest) {
    return TreeOfThread::set(forest ? forest->add_tree() : nullptr);
}

CLRSCOPE_RARELY_CALLED CallPath* new_callee(const ThreadTree& tree, CallPath& caller, MethodId method) {
    Forest* const forest = tree.forest.get();
    return forest ? forest->add_callee(caller, method) : nullptr;
}

// In this order, so that `self_ticks_until` never counts the same time twice.
CLRSCOPE_ALWAYS_INLINE void charge_time_to(CallPath& path, ThreadTree& tree) {
    const Ticks now = trace_clock.now();
    const Ticks passed = now - tree.last_probe_at.get();
    tree.last_probe_at.set(now);
    path.self_ticks.add(passed);
}

CLRSCOPE_ALWAYS_INLINE ThreadTree* find_own_tree() {
    ThreadTree* const tree = TreeOfThread::get();
    Forest* const forest = forest_in_use.load(std::memory_order_acquire);
    if (tree ? tree->forest.get() == forest : !forest) [[likely]]
        return tree;
    return join_forest(forest);
}

}  // namespace

CallPath* enter_probe(MethodId method) noexcept {
    ThreadTree* const tree = find_own_tree();
    CallPath* const caller = tree ? tree->current.get() : nullptr;
    if (!caller) return nullptr;
    CallPath* callee = nullptr;
    link_to_callee(*caller, method, callee);
    if (!callee) [[unlikely]] {
        callee = new_callee(*tree, *caller, method);
        if (!callee) return nullptr;
    }
    callee->calls.add(trace_clock.is_running() ? 1 : 0);
    if (tree->is_timed.get()) charge_time_to(*caller, *tree);
    tree->current.set(callee);
    return caller;
}

void leave_probe(CallPath* caller) noexcept {
    ThreadTree* const tree = caller ? caller->tree.get() : nullptr;
    CallPath* const ending = tree ? tree->current.get() : nullptr;
    if (!ending) return;
    if (tree->is_timed.get()) charge_time_to(*ending, *tree);
    tree->current.set(caller);
}

void set_live_forest(Forest* forest) { forest_in_use = forest; }
const void* live_forest_address() { return &forest_in_use; }
ThreadTree* own_tree() noexcept { return forest_in_use.load() ? find_own_tree() : nullptr; }

}  // namespace clrscope::agent
