// Finds a method's debug information in a ReadyToRun image.
#pragma once

#include <optional>

#include "agent/unwind/own_memory.h"

namespace clrscope::agent {

// Where the index of it begins, in the image that is mapped at `base`.
std::optional<Address> debug_index_of_image(const OwnMemory& memory, Address base);

// `entry` counts the entries of the image's table of functions.
std::optional<Address> debug_info_of_entry(const OwnMemory& memory, Address index, uint32_t entry);

}  // namespace clrscope::agent
