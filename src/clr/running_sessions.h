// The EventPipe sessions that this library has started, for a detach to end.
#pragma once

#include "clrscope/runtime.h"

namespace clrscope::clr {

// Call it only in an errand.
Status stop_sessions_of(const Runtime& runtime);

}  // namespace clrscope::clr
