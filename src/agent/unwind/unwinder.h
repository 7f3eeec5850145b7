// Walks a copied stack from the interrupted instruction to the thread's entry.
#pragma once

#include <vector>

#include "agent/unwind/code_map.h"
#include "agent/unwind/snapshot.h"

namespace clrscope::agent {

constexpr size_t most_frames = 8192;

enum class Unwound : uint8_t {
    to_entry,
    to_limit,  // too many frames, or the end of a partial copy
    to_dead_end,
};

// Replaces `frames` with at least one frame, leaf first, and `stack_pointers` with one for each of them. An inlined
// frame has that of the frame that it is a part of.
Unwound unwind(const Snapshot& snapshot, CodeMap& code, std::vector<Id>& frames,
               std::vector<Address>* stack_pointers = nullptr);

}  // namespace clrscope::agent
