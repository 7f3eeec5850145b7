// Opens a profiler's shared library with Linux's dynamic loader.
#include "target/loader/library.h"

#include <dlfcn.h>

namespace clrscope::loader {
namespace {

void* library_to_close = nullptr;

// During exit, dlclose unloads nothing.
__attribute__((destructor)) void close_with_loader() {
    if (library_to_close) dlclose(library_to_close);
}

}  // namespace

Expected<void*> open_library(const std::string& path) {
    if (void* const library = dlopen(path.c_str(), RTLD_LAZY)) return library;
    return fail(dlerror());
}

void* find_in_library(void* library, const char* name) { return dlsym(library, name); }
void close_library(void* library) { dlclose(library); }
void close_library_with_loader(void* library) { library_to_close = library; }

}  // namespace clrscope::loader
