// Carries blocks of bytes from signal handlers and probes to one thread that reads them.
//
// `reserve` and `commit` take no lock, allocate nothing and call nothing that might.
#include "agent/swap_buffer.h"

#include <new>
#include <thread>

#include "base/pages.h"

namespace clrscope::agent {

SwapBuffer::SwapBuffer(size_t largest_block, Doorbell& filling_up)
    : largest_block_(largest_block),
      filling_up_(filling_up),
      memory_(static_cast<uint8_t*>(reserve_pages(2 * half_size_))) {
    if (memory_ && prepare_pages(memory_, 2 * half_size_)) return;
    if (memory_) release_pages(memory_, 2 * half_size_);
    throw std::bad_alloc();
}

SwapBuffer::~SwapBuffer() { release_pages(memory_, 2 * half_size_); }

uint8_t* SwapBuffer::reserve(size_t size) {
    uint64_t filling = filling_.load();
    do {
        if (filling / 2 + size > half_size_) return nullptr;
    } while (!filling_.compare_exchange_weak(filling, filling + 2 * size));
    return memory_ + filling % 2 * half_size_ + filling / 2;
}

void SwapBuffer::commit(const uint8_t* block, size_t size) {
    const size_t offset = block - memory_;
    committed_[offset / half_size_] += size;
    if (offset % half_size_ + size > half_size_ - largest_block_) filling_up_.ring();
}

Bytes SwapBuffer::take() {
    const size_t half = filling_ % 2;
    const size_t size = filling_.exchange(1 - half) / 2;
    // A writer may be in the middle of a copy. It waits for nothing.
    while (committed_[half] != size) std::this_thread::sleep_for(std::chrono::microseconds(100));
    committed_[half] = 0;
    return {memory_ + half * half_size_, size};
}

void SwapBuffer::shrink() { forget_pages(memory_ + (1 - filling_ % 2) * half_size_, half_size_); }

}  // namespace clrscope::agent
