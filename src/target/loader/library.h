// Opens a profiler's shared library as the runtime would.
#pragma once

#include "base/failure.h"

namespace clrscope::loader {

// A failure's cause is in the system's words.
Expected<void*> open_library(const std::string& path);
void* find_in_library(void* library, const char* name);
void close_library(void* library);
// The runtime closes the loader when it would have closed the profiler.
void close_library_with_loader(void* library);

}  // namespace clrscope::loader
