// Carries copied stacks from signal handlers to the thread that unwinds them.
//
// `reserve` and `commit` run in signal handlers: they take no lock, allocate nothing and call nothing that might.
#include "agent/sampling/sample_buffer.h"

#include <new>

namespace clrscope::agent {
namespace {

constexpr size_t room_for(size_t stack_size) {
    return sizeof(RawSample) + (stack_size + alignof(RawSample) - 1) / alignof(RawSample) * alignof(RawSample);
}

}  // namespace

RawSample* SampleBuffer::reserve(size_t stack_size) {
    uint8_t* const block = blocks_.reserve(room_for(stack_size));
    if (!block) return nullptr;
    auto* sample = new (block) RawSample;
    sample->stack_size = static_cast<uint32_t>(stack_size);
    return sample;
}

void SampleBuffer::commit(const RawSample& sample) {
    blocks_.commit(reinterpret_cast<const uint8_t*>(&sample), room_for(sample.stack_size));
}

void SampleBuffer::drain(const std::function<void()>& on_taken,
                         const std::function<void(const RawSample&)>& on_sample) {
    Bytes taken = blocks_.take();
    on_taken();
    while (!taken.empty()) {
        const auto& sample = *std::launder(reinterpret_cast<const RawSample*>(taken.data()));
        on_sample(sample);
        taken = taken.subspan(room_for(sample.stack_size));
    }
}

}  // namespace clrscope::agent
