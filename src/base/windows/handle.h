// Handles as descriptors, and Windows's errors as errno values.
#pragma once

#include <windows.h>

#include <cerrno>
#include <system_error>

#include "base/file.h"

namespace clrscope {

inline void copy_last_error_to_errno() {
    const auto error = std::system_category().default_error_condition(static_cast<int>(GetLastError()));
    errno = error.category() == std::generic_category() ? error.value() : EIO;
}

// Takes either way in which Windows says "no handle", and then sets errno. A handle has 32 significant bits.
inline Descriptor owning(HANDLE handle) {
    if (handle && handle != INVALID_HANDLE_VALUE) return Descriptor(HandleToLong(handle));
    copy_last_error_to_errno();
    return {};
}

// Null if there is none, since -1 stands for this process.
inline HANDLE handle_of(const Descriptor& descriptor) { return descriptor ? LongToHandle(descriptor.get()) : nullptr; }

// For what not every supported Windows has, or no import library lists. Null if `library` is not loaded or lacks it.
template <class Function>
Function* system_function(const wchar_t* library, const char* name) {
    const HMODULE module = GetModuleHandleW(library);
    return reinterpret_cast<Function*>(reinterpret_cast<void (*)()>(module ? GetProcAddress(module, name) : nullptr));
}

}  // namespace clrscope
