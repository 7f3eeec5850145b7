// A pointer for each thread, in a slot of its environment block. MinGW's thread_local takes a lock at each use, and
// TlsGetValue clears the last error.
#pragma once

#include <windows.h>

#include <cstdint>

namespace clrscope::agent {

uint32_t take_thread_slot();
// False if there was no slot to take, or is no memory for it.
bool set_thread_slot(uint32_t index, void* value);

template <class Value>
class ThreadSlot {
public:
    // TlsSlots and TlsExpansionSlots are where winternl.h declares them.
    static Value* get() {
        constexpr uint32_t first_slots = 0x1480, first_count = 64, later_slots = 0x1780, later_count = 1024;
        if (slot < first_count) return reinterpret_cast<Value*>(__readgsqword(first_slots + 8 * slot));
        const auto* const later = reinterpret_cast<Value* const*>(__readgsqword(later_slots));
        return later && slot < first_count + later_count ? later[slot - first_count] : nullptr;
    }
    static Value* set(Value* value) { return set_thread_slot(slot, value) ? value : nullptr; }

private:
    static inline const uint32_t slot = take_thread_slot();
};

}  // namespace clrscope::agent
