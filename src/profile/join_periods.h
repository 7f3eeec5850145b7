// Makes one process again of those periods of a continuous recording that follow each other.
#pragma once

#include "profile/profile.h"

namespace clrscope::profile {

// Each period lists all objects that are alive at its end, so of a process's periods only the last keeps its `heap`.
void join_periods(Profile& profile);

}  // namespace clrscope::profile
