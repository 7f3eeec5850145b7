// The options of `mono --profile=clrscope:OPTIONS`.
#pragma once

#include <optional>

#include "agent/resident.h"
#include "clrscope/mono/options.h"

namespace clrscope::agent {

struct ModulePlan {
    StartUp start_up;
    // What a tool that attaches later may ask for.
    std::optional<channel::Settings> dormant;
};

// The options add to what the environment says.
Expected<ModulePlan> plan_from(const mono::Options& options, StartUp environment);

}  // namespace clrscope::agent
