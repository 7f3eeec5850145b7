// Where an author's exception ends, since none may reach the runtime.
#pragma once

#include "clrscope/hresult.h"

namespace clrscope::clr {

// Call it in a `catch (...)`. Logs the exception as having left `place`, and returns the failure for the runtime.
HResult report_exception(const char* place) noexcept;

}  // namespace clrscope::clr
