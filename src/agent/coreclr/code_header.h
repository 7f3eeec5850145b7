// The unwind entries and debug information of JIT-compiled code, which only the runtime's private code header lists.
#pragma once

#include <optional>
#include <vector>

#include "agent/unwind/unwind_info.h"
#include "clrscope/ids.h"

namespace clrscope::agent {

constexpr bool is_code_header_known(unsigned runtime_major_version) {
    return runtime_major_version >= 8 && runtime_major_version <= 10;
}

// Nothing unless `start` is where the JIT put code for `function`. The first entry is the body, which begins at
// `start`.
std::optional<std::vector<RuntimeFunction>> read_code_header(const OwnMemory& memory, Address start,
                                                             FunctionId function);

// For a `start` that `read_code_header` has accepted. It is 0 if the runtime keeps none, as for a dynamic method.
std::optional<Address> debug_info_of_code(const OwnMemory& memory, Address start);

}  // namespace clrscope::agent
