// For code that runs in the middle of the program's own, which may be about to ask why a call failed.
#pragma once

#include "base/process.h"

namespace clrscope {

// Puts back the thread's last error when it goes. Safe in a probe.
class LastErrorKept {
public:
    LastErrorKept() = default;
    LastErrorKept(const LastErrorKept&) = delete;
    ~LastErrorKept() { set_last_error(error_); }

private:
    const int error_ = last_error();
};

}  // namespace clrscope
