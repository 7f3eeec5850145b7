// Where the agent is installed, and the variables that make a runtime load it at start-up.
#pragma once

#include <string>
#include <utility>
#include <vector>

#include "base/failure.h"

namespace clrscope::target {

using Variables = std::vector<std::pair<std::string, std::string>>;

Expected<std::string> agent_path();
Expected<Variables> agent_variables();

}  // namespace clrscope::target
