// What to tell a user whose choice of methods, or of a program, came to less than was meant.
#pragma once

#include <string>

#include "recording/records.h"

namespace clrscope::cli {

struct SkipWords {
    const char* key;
    const char* phrase;  // after a count
};

SkipWords words_for(recording::Skip skip);

std::string advice_on_glob(const std::string& glob);

constexpr const char* no_agent_cure =
    "It needs Mono, .NET Framework 4.6.2 or later in 64 bits, or .NET 8 or later and not NativeAOT. It must keep the "
    "variables that clrscope sets, which sudo and containers drop. Or attach to the running program: clrscope ps";

}  // namespace clrscope::cli
