// The table through which the runtime calls a CallbackObject.
#pragma once

#include "clrscope/com/callback.h"

namespace clrscope::clr {

const com::ICorProfilerCallback11& callback_table();

}  // namespace clrscope::clr
