// Finds a function that the glibc in use may be too old to have.
#pragma once

#include <dlfcn.h>

namespace clrscope {

// Call it while the library loads: later it could wait for the loader's lock.
template <class Function>
Function* newer_function(const char* name) {
    void* const found = dlsym(RTLD_NEXT, name);
    if (!found) dlerror();  // or the program would take the failure for its own
    return reinterpret_cast<Function*>(found);
}

}  // namespace clrscope
