// A handle of the kernel's, which closes itself.
#pragma once

#include <windows.h>

#include <memory>

namespace clrscope::agent {

struct HandleCloser {
    void operator()(HANDLE handle) const { CloseHandle(handle); }
};

using KernelHandle = std::unique_ptr<void, HandleCloser>;

}  // namespace clrscope::agent
