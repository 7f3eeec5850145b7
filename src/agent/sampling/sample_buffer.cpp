// Carries copied stacks from signal handlers to the thread that unwinds them.
//
// `reserve` and `commit` run in signal handlers: they take no lock, allocate nothing and call nothing that might.
#include "agent/sampling/sample_buffer.h"

#include <sys/mman.h>

#include <new>
#include <thread>

namespace clrscope::agent {
namespace {

constexpr size_t room_for(size_t stack_size) {
    return sizeof(RawSample) + (stack_size + alignof(RawSample) - 1) / alignof(RawSample) * alignof(RawSample);
}

}  // namespace

SampleBuffer::SampleBuffer(Doorbell& filling_up)
    : filling_up_(filling_up),
      memory_(static_cast<uint8_t*>(
          mmap(nullptr, 2 * half_size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0))) {
    if (memory_ == MAP_FAILED) throw std::bad_alloc();
    // A handler's first touch of a huge page would stall its thread while 2 MB are cleared.
    madvise(memory_, 2 * half_size, MADV_NOHUGEPAGE);
}

SampleBuffer::~SampleBuffer() { munmap(memory_, 2 * half_size); }

RawSample* SampleBuffer::reserve(size_t stack_size) {
    const size_t room = room_for(stack_size);
    uint64_t filling = filling_.load();
    do {
        if (filling / 2 + room > half_size) return nullptr;
    } while (!filling_.compare_exchange_weak(filling, filling + 2 * room));

    auto* sample = new (memory_ + filling % 2 * half_size + filling / 2) RawSample;
    sample->stack_size = static_cast<uint32_t>(stack_size);
    return sample;
}

void SampleBuffer::commit(const RawSample& sample) {
    const size_t offset = reinterpret_cast<const uint8_t*>(&sample) - memory_;
    const size_t room = room_for(sample.stack_size);
    committed_[offset / half_size] += room;
    if (offset % half_size + room > half_size - largest_stack_copy) filling_up_.ring();
}

void SampleBuffer::drain(const std::function<void()>& on_taken,
                         const std::function<void(const RawSample&)>& on_sample) {
    const size_t half = filling_ % 2;
    const size_t size = filling_.exchange(1 - half) / 2;
    // A handler may be in the middle of a copy. It has every signal blocked and waits for nothing.
    while (committed_[half] != size) std::this_thread::sleep_for(std::chrono::microseconds(100));
    committed_[half] = 0;

    on_taken();
    for (size_t offset = 0; offset < size;) {
        const auto& sample = *std::launder(reinterpret_cast<const RawSample*>(memory_ + half * half_size + offset));
        on_sample(sample);
        offset += room_for(sample.stack_size);
    }
}

}  // namespace clrscope::agent
