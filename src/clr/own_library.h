// The shared library that this code is linked into.
#pragma once

namespace clrscope::clr {

// For when the runtime has been given a function that it cannot be made to forget.
void keep_own_library_loaded() noexcept;

}  // namespace clrscope::clr
