// What one look at a thread found, on its way from the thread that looks to the one that unwinds.
#pragma once

#include <algorithm>
#include <atomic>
#include <cstring>
#include <new>

#include "agent/swap_buffer.h"
#include "agent/waiting/wait_ledger.h"

namespace clrscope::agent {

enum class Seen : uint8_t {
    elsewhere,     // in no wait, or in one that ended before its stack was copied
    in_new_wait,   // its registers and its stack follow
    in_same_wait,  // it has not run since
    in_hidden_wait,
    ended,
};

struct Sighting {
    uint64_t time_ns = 0;
    RealTime spent;  // since the thread's last sighting
    // The halves of the time between two looks, each for the wait that its own look found, if any.
    uint64_t earlier_weight_ns = 0;
    uint64_t weight_ns = 0;
    Pid os_thread = 0;
    Seen seen = Seen::elsewhere;
    bool is_partial = false;
    uint32_t stack_size = 0;
    bool has_copy = false;
    ThreadName name{};

    Snapshot snapshot() const {
        const auto* const copy = reinterpret_cast<const uint8_t*>(this + 1);
        Snapshot snapshot{{}, {copy + sizeof(Registers), stack_size}, is_partial};
        std::memcpy(snapshot.registers.data(), copy, sizeof(Registers));
        return snapshot;
    }
    size_t room() const {
        const size_t copy_size = has_copy ? sizeof(Registers) + stack_size : 0;
        return sizeof(Sighting) + (copy_size + alignof(Sighting) - 1) / alignof(Sighting) * alignof(Sighting);
    }
};

// It has no lock, as Windows may end the thread that looks anywhere.
class Sightings {
public:
    // Throws std::bad_alloc.
    explicit Sightings(Doorbell& filling_up) : blocks_(2 * largest_waiting_stack, filling_up) {}

    // Null if there is no room. Otherwise `commit` must follow. `copy` may be null.
    Sighting* reserve(const StackCopy* copy) {
        Sighting blank;
        if (copy) {
            blank.is_partial = copy->is_partial;
            blank.stack_size = static_cast<uint32_t>(copy->bytes.size());
            blank.has_copy = true;
        }
        uint8_t* const block = blocks_.reserve(blank.room());
        if (!block) return nullptr;
        if (copy) {
            std::memcpy(block + sizeof blank, copy->registers.data(), sizeof(Registers));
            std::copy(copy->bytes.begin(), copy->bytes.end(), block + sizeof blank + sizeof(Registers));
        }
        return new (block) Sighting(blank);
    }
    void commit(const Sighting& sighting) {
        blocks_.commit(reinterpret_cast<const uint8_t*>(&sighting), sighting.room());
    }

    // A thread that stays in its wait is copied again when this count has changed.
    void note_lost_copy() { ++lost_copies_; }
    uint32_t lost_copies() const { return lost_copies_; }

    // These two are for one thread.
    void take() { taken_ = blocks_.take(); }
    template <class Function>
    void for_each_taken(Function on_sighting) {
        while (!taken_.empty()) {
            const auto& sighting = *std::launder(reinterpret_cast<const Sighting*>(taken_.data()));
            taken_ = taken_.subspan(sighting.room());
            on_sighting(sighting);
        }
    }

private:
    SwapBuffer blocks_;
    Bytes taken_;
    std::atomic<uint32_t> lost_copies_ = 0;
};

}  // namespace clrscope::agent
