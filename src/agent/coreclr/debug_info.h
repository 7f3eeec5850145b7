// Decodes what the runtime keeps for debuggers about a method's machine code: its IL offsets and its inlined methods.
#pragma once

#include <optional>
#include <vector>

#include "agent/unwind/il_map.h"
#include "agent/unwind/own_memory.h"
#include "clrscope/ids.h"

namespace clrscope::agent {

struct Inlinee {
    FunctionId function{};
    uint32_t call_offset = 0;      // in the caller's IL
    uint32_t last_callee = 0;      // a later method, or 0
    uint32_t earlier_sibling = 0;  // the callee of its caller that comes before it, or 0
    uint32_t caller = 0;           // an earlier method; not stored, but found by `find_call_sites`

    bool operator==(const Inlinee&) const = default;
};

// The runtime keeps it only if it was started with DOTNET_RichDebugInfo=1.
struct InlineTree {
    std::vector<Inlinee> methods;        // the compiled method, then its inlinees, depth first
    std::vector<IlBoundary> boundaries;  // of statements, so none for a prolog or an epilog
};

struct DebugInfo {
    std::vector<IlBoundary> boundaries;  // inlined code counts as the statement that calls it
    InlineTree tree;
};

// Each is for a version that `is_code_header_known`, and gives nothing unless all that it reads is in order.
std::optional<DebugInfo> read_jit_debug_info(const OwnMemory& memory, Address start, unsigned runtime_version,
                                             FunctionId function);
std::optional<DebugInfo> read_precompiled_debug_info(const OwnMemory& memory, Address start, unsigned runtime_version);

}  // namespace clrscope::agent
