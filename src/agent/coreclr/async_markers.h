// Finds the probe's markers in copied stacks, and asks again for the awaiters of a task that had none and still runs.
#pragma once

#include <array>
#include <optional>

#include "agent/coreclr/async_probe.h"
#include "agent/coreclr/async_tracking.h"
#include "agent/unwind/own_memory.h"

namespace clrscope::agent {

class AwaitMarkers {
public:
    AwaitMarkers(const AwaitTracking& tracking, const OwnMemory& memory) : tracking_(tracking), memory_(memory) {}

    std::optional<AwaitMarker> find(const Snapshot& snapshot, AddressRange frame);

private:
    // The last look at one call.
    struct Look {
        uint64_t next_ns = 0;
        uint64_t pause_ns = 0;  // grows, as each look takes a system call for every word
        uint64_t ended_ns = 0;
        AwaitMarker marker{};
    };

    const AwaitMarker& latest(Address address, const AwaitMarker& copy);
    void look_again(Address address, AwaitMarker& marker) const;
    bool is_still_running(Address address, const AwaitMarker& marker) const;

    const AwaitTracking& tracking_;
    const OwnMemory& memory_;
    std::array<Look, 251> looks_{};
};

}  // namespace clrscope::agent
