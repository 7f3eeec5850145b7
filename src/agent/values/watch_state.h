// What the probes of a watch share with its thread. It lasts for good, as a call can outlive its watch.
#pragma once

#include <array>
#include <atomic>

#include "agent/published.h"
#include "agent/swap_buffer.h"
#include "agent/tracing/trace_clock.h"
#include "agent/values/capture.h"
#include "agent/values/watched_methods.h"

namespace clrscope::agent {

struct ThreadCalls;

// A call's values follow it, each a node that holds its slot's index and then the nodes of the value.
struct alignas(sizeof(CapturedNode)) OpenCall {
    const WatchedMethod* method;
    ThreadCalls* thread;
    uint64_t watch;
    Ticks started_at;
    Ticks duration;
    uint32_t nodes;
    uint32_t nodes_at_entry;
    channel::Ending ending;
    uint16_t attempts;
    bool has_values;
    uint32_t os_thread;
    std::array<char, 16> thread_name;

    CapturedNode* values() { return reinterpret_cast<CapturedNode*>(this + 1); }
    std::span<const CapturedNode> values() const { return {reinterpret_cast<const CapturedNode*>(this + 1), nodes}; }
    size_t size() const { return sizeof *this + nodes * sizeof(CapturedNode); }
};

// A thread's open calls together.
constexpr size_t room_for_open_calls = size_t{2} << 20;

struct WatchState {
    // Another number for each watch, and 0 between them. It is set after the rest.
    Published<uint64_t> watch;
    Published<Ticks> slower_than;
    Published<bool> wants_only_thrown;
    Published<uint32_t> depth, items, characters;
    Published<uint32_t> boxed_value, array_length;
    Published<HandleCheck> is_handle;
    Published<TypeSource*> types;
    Published<const KnownTypes*> known;
    Published<SwapBuffer*> kept_calls;

    // What many threads write has cache lines of its own.
    alignas(64) std::atomic<int64_t> allowance;  // of the rate cap
    std::atomic<int64_t> calls_left;             // of the limit
    alignas(64) std::atomic<uint64_t> over_the_rate;
    std::atomic<uint64_t> without_room;
};

inline constinit WatchState watch_state{};

}  // namespace clrscope::agent
