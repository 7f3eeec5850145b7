// Tells unoptimised from optimised JIT code. The runtime has no call for it, and tells nobody who attaches late.
#pragma once

#include <array>
#include <cstdint>

#include "recording/records.h"

namespace clrscope::agent {

// Where a piece of code stands among those that the runtime has made for its method.
enum class CodeVersion : uint8_t { only, first_of_several, follows_jit_code, follows_precompiled_code };

using FirstInstructions = std::array<uint8_t, 144>;

recording::Tier infer_tier(CodeVersion version, const FirstInstructions& code, bool has_parameters);

}  // namespace clrscope::agent
