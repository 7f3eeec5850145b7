// Tells unoptimised from optimised JIT code. The runtime has no call for it, and tells nobody who attaches late.
#pragma once

#include <span>

#include "agent/unwind/own_memory.h"
#include "clrscope/ids.h"
#include "recording/records.h"

namespace clrscope::agent {

// `start` is one of `versions`, which are all the code that the runtime has for `function`, in the runtime's order.
recording::Tier tier_of(const OwnMemory& memory, FunctionId function, Address start, std::span<const Address> versions);

}  // namespace clrscope::agent
