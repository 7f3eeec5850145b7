// Finds the method and the instruction that call each inlined method.
#pragma once

#include <span>

#include "agent/coreclr/debug_info.h"
#include "agent/coreclr/il_outline.h"

namespace clrscope::agent {

// The runtime's tree has two flaws, which the IL makes up for. A call that the JIT declined to inline breaks the links
// between the callees around it. And .NET 10 stores uninitialised memory for the calls' offsets.
//
// There is an outline for each of the tree's methods. The offset of a call that is not found is IlBoundary::unmapped.
void find_call_sites(InlineTree& tree, std::span<const IlOutline> outlines, unsigned runtime_version);

}  // namespace clrscope::agent
