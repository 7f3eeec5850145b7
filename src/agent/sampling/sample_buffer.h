// Carries copied stacks from signal handlers to the thread that unwinds them.
//
// `reserve` and `commit` run in signal handlers: they take no lock, allocate nothing and call nothing that might.
#pragma once

#include <array>
#include <cstdint>
#include <functional>

#include "agent/swap_buffer.h"
#include "agent/unwind/snapshot.h"

namespace clrscope::agent {

constexpr size_t largest_stack_copy = size_t{4} << 20;

// Filled up with zeros.
using ThreadName = std::array<char, 64>;

// The copy of the stack follows it in memory. One without any time is only a gap in the buffer.
struct alignas(64) RawSample {
    uint64_t time_ns;
    uint64_t user_ns;
    uint64_t kernel_ns;
    uint32_t stack_size;
    uint32_t slot;    // the thread's place in the sampler's table, which later threads reuse
    uint32_t thread;  // never reused
    int32_t os_thread;
    bool is_partial;
    bool is_tail;  // the time between a thread's last sample and its end; it has no stack of its own
    ThreadName thread_name;
    Registers registers;

    uint8_t* stack() { return reinterpret_cast<uint8_t*>(this + 1); }
    Snapshot snapshot() const {
        return {registers, {reinterpret_cast<const uint8_t*>(this + 1), stack_size}, is_partial};
    }
};

class SampleBuffer {
public:
    // Rings `filling_up` when it should be drained early. Throws std::bad_alloc.
    explicit SampleBuffer(Doorbell& filling_up) : blocks_(largest_stack_copy, filling_up) {}

    // Null if there is no room. Otherwise only stack_size is set, and `commit` must follow.
    RawSample* reserve(size_t stack_size);
    void commit(const RawSample& sample);

    // For one thread. Takes all that has been reserved so far, and then calls `on_taken` and `on_sample`.
    void drain(const std::function<void()>& on_taken, const std::function<void(const RawSample&)>& on_sample);

private:
    SwapBuffer blocks_;
};

}  // namespace clrscope::agent
