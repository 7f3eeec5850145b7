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

// The Mono that a function below was called for.
class Mono {
public:
    explicit Mono(const void* caller) {
        // It may have come with a library that was opened with RTLD_LOCAL.
        Dl_info module{};
        if (!dlsym(RTLD_NEXT, "mono_jit_init") && dladdr(caller, &module) != 0) {
            library_ = dlopen(module.dli_fname, RTLD_LAZY | RTLD_NOLOAD);
        }
    }

    template <class Function>
    Function* find(const char* name) const {
        return reinterpret_cast<Function*>(dlsym(library_, name));
    }

private:
    void* library_ = RTLD_NEXT;
};

void load_module(const Mono& mono) {
    // In Mono, one of the two ways to start may call the other.
    static bool has_loaded = false;
    const char* const module = std::getenv(host_module_variable);
    auto* const load = mono.find<void(const char*)>("mono_profiler_load");
    if (has_loaded || !module || !load) return;
    has_loaded = true;

    const char* const options = std::getenv("MONO_ENV_OPTIONS");
    auto* const parse = mono.find<uint32_t(const char*)>("mono_parse_default_optimizations");
    auto* const set = mono.find<void(int, uint32_t)>("mono_set_defaults");
    if (options && std::strstr(options, "-O=-aot") && parse && set) set(0, parse("-aot"));
    load(module);
}

}  // namespace
}  // namespace clrscope::loader

using clrscope::loader::Mono;

extern "C" [[gnu::visibility("default")]] void* mono_jit_init(const char* file) {
    const Mono mono(__builtin_return_address(0));
    clrscope::loader::load_module(mono);
    return mono.find<decltype(mono_jit_init)>("mono_jit_init")(file);
}

extern "C" [[gnu::visibility("default")]] void* mono_jit_init_version(const char* domain, const char* version) {
    const Mono mono(__builtin_return_address(0));
    clrscope::loader::load_module(mono);
    return mono.find<decltype(mono_jit_init_version)>("mono_jit_init_version")(domain, version);
}

// The module may have done this for its locals, and Mono aborts at a second time.
extern "C" [[gnu::visibility("default")]] void mono_debug_init(int format) {
    const Mono mono(__builtin_return_address(0));
    if (mono.find<int32_t()>("mono_debug_enabled")() == 0)
        mono.find<decltype(mono_debug_init)>("mono_debug_init")(format);
}
