// The error of the program's last native call, which it may not have read yet.
#pragma once

#include <cerrno>

#if defined(_WIN32)
// As windows.h has them, whose macros no file that includes this one wants.
// NOLINTBEGIN(readability-identifier-naming)
extern "C" __declspec(dllimport) unsigned long __stdcall GetLastError();
extern "C" __declspec(dllimport) void __stdcall SetLastError(unsigned long);
// NOLINTEND(readability-identifier-naming)
#endif

namespace clrscope::clr {

#if defined(_WIN32)
inline unsigned long last_error() { return GetLastError(); }
inline void set_last_error(unsigned long error) { SetLastError(error); }
#else
inline int last_error() { return errno; }
inline void set_last_error(int error) { errno = error; }
#endif

}  // namespace clrscope::clr
