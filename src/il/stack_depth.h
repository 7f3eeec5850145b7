// Follows the depth of the evaluation stack along every path through a body.
#pragma once

#include <cstdint>
#include <vector>

#include "clrscope/il/codec.h"
#include "il/listing.h"

namespace clrscope::il {

// Needs a body whose Blocks passed their checks. Throws a Problem. Code that nothing reaches does not count, as the
// JIT does not read it.
uint16_t max_stack_of(const Listing& listing, const std::vector<Region>& regions, const CallShapes& shapes);

}  // namespace clrscope::il
