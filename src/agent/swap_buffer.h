// Carries blocks of bytes from signal handlers and probes to one thread that reads them.
//
// `reserve` and `commit` take no lock, allocate nothing and call nothing that might.
#pragma once

#include <array>
#include <atomic>
#include <cstdint>

#include "agent/doorbell.h"
#include "base/file.h"

namespace clrscope::agent {

// Two halves: writers fill one while the other is read. Each starts again at its front, unlike a ring, so at usual
// rates few pages are ever touched, and they stay in the processor's cache.
class SwapBuffer {
public:
    // Rings `filling_up` when a block of `largest_block` bytes would not fit. Throws std::bad_alloc.
    SwapBuffer(size_t largest_block, Doorbell& filling_up);
    SwapBuffer(const SwapBuffer&) = delete;
    ~SwapBuffer();

    // Null if there is no room. Otherwise `commit` must follow. Sizes keep the blocks' alignment.
    uint8_t* reserve(size_t size);
    void commit(const uint8_t* block, size_t size);

    size_t filled() const { return filling_ / 2; }

    // All that has been reserved so far, until the next call.
    Bytes take();
    // Gives the memory back until it is next used. Call it after `take`, when little is being written.
    void shrink();

private:
    const size_t largest_block_;
    const size_t half_size_ = largest_block_ + (size_t{1} << 20);
    Doorbell& filling_up_;
    uint8_t* memory_;
    std::atomic<uint64_t> filling_ = 0;  // bytes reserved, times two, plus which half
    std::array<std::atomic<uint64_t>, 2> committed_{};
};

}  // namespace clrscope::agent
