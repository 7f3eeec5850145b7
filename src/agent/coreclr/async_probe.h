// The probe that leaves a task's awaiters in the frame that runs it, where every copy of the stack then has them.
#pragma once

#include <atomic>

#include "agent/coreclr/async_chain.h"

namespace clrscope::agent {

struct AwaitMarker {
    // Dead frames leave their bytes in live ones, so a frame breaks its seal on every way out.
    static Address seal_at(Address marker) { return marker ^ 0xa5c1'5c09'e7a5'4b3d; }

    Address seal;
    Address task_variable;  // of the same frame: the collector keeps it up to date
    Address task_at_first;  // with the marker's own address, it tells one call from another
    uint64_t epoch;         // the classes exist for as long as this is AwaitProbeState's
    Address waits_for;      // the class that lacked an awaiter
    uint64_t waits_since_ns;
    AwaitChain chain;
};

// A frame can run the probe long after its recording, so this lasts as long as the process.
struct AwaitProbeState {
    std::atomic<const AwaitLayout*> layout = nullptr;  // null while nothing is recorded
    std::atomic<uint64_t> epoch = 0;
    SourcePaths sources;
};

AwaitProbeState& await_probe_state();

// The collector must wait for it. `turn` is 0 at first. Call it again with its result until that is 0.
int32_t mark_awaiters(const Address* task, AwaitMarker* marker, int32_t turn) noexcept;

}  // namespace clrscope::agent
