// Reads the JSON of a call-chain profile.
#pragma once

#include <string>
#include <string_view>

#include "base/failure.h"
#include "callchain/chains.h"

namespace clrscope::callchain {

// Repeated keys and callees add up. `json` is UTF-8. `path` is for errors.
Expected<Chains> parse_chains(std::string_view json, const std::string& path);
// Refuses more than 1 GB.
Expected<Chains> read_chains(const std::string& path);

}  // namespace clrscope::callchain
