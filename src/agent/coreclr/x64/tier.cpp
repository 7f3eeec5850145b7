// Tells unoptimised from optimised JIT code. The runtime has no call for it, and tells nobody who attaches late.
#include "agent/coreclr/tier.h"

#include <algorithm>
#include <string_view>

#include "agent/coreclr/x64/argument_stores.h"
#include "base/file.h"

namespace clrscope::agent {
namespace {

using namespace std::string_view_literals;

// Unoptimised code keeps every variable in its frame, so it needs a frame and saves no register but rbp.
constexpr std::array frame_only_prologs{"\x55\x48\x83\xec"sv, "\x55\x48\x81\xec"sv};  // push rbp; sub rsp, N

bool looks_unoptimised(std::string_view code, bool has_parameters) {
    const auto begins_code = [&](std::string_view bytes) { return code.starts_with(bytes); };
    const auto is_in_code = [&](std::string_view bytes) { return code.find(bytes) != std::string_view::npos; };
    return std::ranges::any_of(frame_only_prologs, begins_code) &&
           (!has_parameters || std::ranges::any_of(first_argument_stores(), is_in_code));
}

}  // namespace

recording::Tier infer_tier(CodeVersion version, const FirstInstructions& code, bool has_parameters) {
    // The runtime compiles again only what is unoptimised or precompiled, and the second of these always optimised.
    const bool is_unoptimised =
        version == CodeVersion::first_of_several ||
        (version != CodeVersion::follows_precompiled_code && looks_unoptimised(text_of(code), has_parameters));
    return is_unoptimised ? recording::Tier::unoptimised : recording::Tier::optimised;
}

}  // namespace clrscope::agent
