// Finds the locals of a JIT-compiled method that is raising a callback on this thread.
#pragma once

#include <optional>
#include <vector>

#include "clrscope/mono/handles.h"

namespace clrscope::mono {

// With neither, it cannot be found.
struct LocalPlace {
    const void* address = nullptr;
    std::optional<std::uintptr_t> in_register;
};

// Empty unless Mono keeps debugging information.
std::vector<LocalPlace> places_of_locals(Method method);

}  // namespace clrscope::mono
