// Takes a sample when a thread's clock signals it.
//
// The handler takes no lock, allocates nothing, uses no thread-local storage of its own and calls nothing that might.
#pragma once

#include <array>
#include <atomic>

#include "agent/losses.h"
#include "agent/sampling/linux/switch_meter.h"
#include "agent/sampling/linux/thread_account.h"
#include "agent/sampling/sample_buffer.h"
#include "agent/sampling/stack_bounds.h"
#include "base/process.h"

namespace clrscope::agent {

constexpr size_t most_sampled_threads = 8192;

// After `os_id` is set, only the thread itself changes the rest.
struct alignas(64) SampledThread {
    std::atomic<Pid> os_id = 0;
    std::atomic<bool> is_exiting = false;
    std::atomic<bool> is_restless = false;  // then ticks alone sample it
    bool is_claimed = false;                // by the runtime, as one of its threads
    bool has_sample = false;
    uint32_t number = 0;
    ThreadAccount account;
    SwitchMeter switches;
    StackBounds stack;
};

// All that handlers can reach. A timer's signal carries the thread's slot, and a perf event's its descriptor.
struct SamplingState {
    Pace pace;
    SampleBuffer& buffer;
    Losses& losses;
    bool spares_restless_threads = false;
    std::atomic<bool> has_restlessness_changed = false;
    std::array<SampledThread, most_sampled_threads> threads;
    std::array<std::atomic<uint16_t>, 2 * most_sampled_threads> slot_of_descriptor;
};

// Call on a thread that is about to end.
void account_for_exit(size_t slot);

// Gives the thread's last samples what time is left over, and returns it if there are none. No handler may be using it.
uint64_t close_account(SamplingState& state, SampledThread& thread);

// Call between seeing that a thread has ended and using its slot.
void see_writes_of_ended_threads();

// Null stops sampling, and waits until no handler uses the previous state.
void set_sampling_state(SamplingState* state);

}  // namespace clrscope::agent
