// The probe that leaves a task's awaiters in the frame that runs it. It takes no lock and allocates nothing.
#include "agent/coreclr/async_probe.h"

#include <algorithm>
#include <thread>

#include "agent/coreclr/async_patience.h"
#include "base/duration.h"

namespace clrscope::agent {
namespace {

constinit AwaitProbeState await_state;
constinit AwaitPatience await_patience;

// Other threads set these fields meanwhile.
struct HeapWord {
    Address operator()(Address address) const {
        return __atomic_load_n(reinterpret_cast<const Address*>(address), __ATOMIC_RELAXED);
    }
};

bool should_wait_for_awaiter(AwaitMarker& marker, int32_t turn) {
    const Address last = marker.chain.classes[marker.chain.length - 1];
    const bool lacks_awaiter = marker.chain.end == AwaitChain::End::open && await_patience.is_ever_awaited(last);
    if (turn == 0 && !lacks_awaiter) return false;

    const uint64_t now_ns = monotonic_ns();
    if (turn == 0) {
        marker.waits_for = last;
        marker.waits_since_ns = now_ns;
        return await_patience.allows_wait(last, now_ns);
    }
    const bool has_time = now_ns - marker.waits_since_ns < AwaitPatience::longest_wait_ns;
    if (lacks_awaiter && has_time) return true;
    await_patience.note_wait(marker.waits_for, marker.waits_since_ns, now_ns, !lacks_awaiter);
    return false;
}

}  // namespace

AwaitProbeState& await_probe_state() { return await_state; }

int32_t mark_awaiters(const Address* task, AwaitMarker* marker, int32_t turn) noexcept {
    const AwaitLayout* const layout = await_state.layout.load(std::memory_order_acquire);
    if (!layout || *task == 0) return 0;
    marker->epoch = await_state.epoch.load(std::memory_order_relaxed);
    AwaitWalk(*layout, await_state.sources, HeapWord{}).follow(*task, marker->chain);
    // The rest will be near the start of a chain when they resume themselves.
    constexpr uint32_t most_noted = 4;
    for (uint32_t index = 0; index < std::min(marker->chain.length - 1, most_noted); ++index)
        await_patience.note_awaited(marker->chain.classes[index]);

    if (should_wait_for_awaiter(*marker, turn)) {
        // The awaiter's thread may be the one whose processor this one took on being woken.
        std::this_thread::yield();
        return turn + 1;
    }
    marker->task_variable = reinterpret_cast<Address>(task);
    marker->task_at_first = *task;
    __atomic_store_n(&marker->seal, AwaitMarker::seal_at(reinterpret_cast<Address>(marker)), __ATOMIC_RELEASE);
    return 0;
}

}  // namespace clrscope::agent
