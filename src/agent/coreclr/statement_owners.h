// Decides which inlined method each statement of machine code belongs to.
//
// The runtime tells only where statements begin, and not of all. The JIT makes an inlinee's returned expression a part
// of its caller's statement, so a method that is one expression would never be seen. And a call whose statement has no
// boundary would seem to come from the inlinee before it. The IL tells what each boundary stands for.
#pragma once

#include <span>
#include <vector>

#include "agent/coreclr/debug_info.h"
#include "agent/coreclr/il_outline.h"

namespace clrscope::agent {

// Each has the tree's boundaries, some of them moved to another method.
struct StatementOwners {
    std::vector<IlBoundary> of_work;   // to the inlinee that does more than half of the statement's work
    std::vector<IlBoundary> of_calls;  // to the innermost method that makes all of the calls that can be there
};

// For a tree that has been through `find_call_sites`. There is an outline for each of its methods.
StatementOwners statement_owners(const InlineTree& tree, std::span<const IlOutline> outlines);

}  // namespace clrscope::agent
