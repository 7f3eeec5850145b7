// Preloaded into a program that embeds Mono: loads a profiler module just before the program starts the runtime.
//
// It also lands in that program's children, so it does nothing else and needs only the C library.
#include "target/loader/mono_host.h"

#include <dlfcn.h>

#include <cstdint>
#include <cstdlib>
#include <cstring>

namespace clrscope::loader {
namespace {

template <class Function>
Function* in_mono(const char* name) {
    return reinterpret_cast<Function*>(dlsym(RTLD_NEXT, name));
}

void load_module() {
    // In Mono, one of the two functions below may call the other.
    static bool has_loaded = false;
    const char* const module = std::getenv(host_module_variable);
    auto* const load = in_mono<void(const char*)>("mono_profiler_load");
    if (has_loaded || !module || !load) return;
    has_loaded = true;

    const char* const options = std::getenv("MONO_ENV_OPTIONS");
    auto* const parse = in_mono<uint32_t(const char*)>("mono_parse_default_optimizations");
    auto* const set = in_mono<void(int, uint32_t)>("mono_set_defaults");
    if (options && std::strstr(options, "-O=-aot") && parse && set) set(0, parse("-aot"));
    load(module);
}

}  // namespace
}  // namespace clrscope::loader

extern "C" [[gnu::visibility("default")]] void* mono_jit_init(const char* file) {
    clrscope::loader::load_module();
    return clrscope::loader::in_mono<decltype(mono_jit_init)>("mono_jit_init")(file);
}

extern "C" [[gnu::visibility("default")]] void* mono_jit_init_version(const char* domain, const char* version) {
    clrscope::loader::load_module();
    return clrscope::loader::in_mono<decltype(mono_jit_init_version)>("mono_jit_init_version")(domain, version);
}
