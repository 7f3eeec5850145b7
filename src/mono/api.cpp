// Mono's functions, found in the process at run time.
#include "mono/api.h"

#include <dlfcn.h>

#include <csignal>
#include <memory>
#include <stdexcept>

namespace clrscope::mono {
namespace {

void* library_of_mono = RTLD_DEFAULT;

const void* base_of_module_at(const void* code) {
    Dl_info module{};
    return dladdr(code, &module) != 0 ? module.dli_fbase : nullptr;
}

}  // namespace

constinit Api api;

void find_api(const void* caller) {
    // A host may have opened Mono with RTLD_LOCAL.
    Dl_info module{};
    if (!find_function("mono_profiler_create") && dladdr(caller, &module) != 0) {
        library_of_mono = dlopen(module.dli_fname, RTLD_NOW | RTLD_NOLOAD);
    }
    const auto need = [](const std::string& name) {
        void* const function = find_function(name);
        if (function) return function;
        throw std::runtime_error("the program exports no " + name +
                                 ". It needs Mono 6, and -rdynamic if Mono is linked into it statically.");
    };
#define CLRSCOPE_FIND(name, ...) api.name = reinterpret_cast<decltype(api.name)>(need("mono_" #name));
    CLRSCOPE_MONO_FUNCTIONS(CLRSCOPE_FIND)
#undef CLRSCOPE_FIND
}

void* find_function(const std::string& name) { return dlsym(library_of_mono, name.c_str()); }

bool is_handled_by_mono(int signal) {
    struct sigaction action{};
    sigaction(signal, nullptr, &action);
    return base_of_module_at(reinterpret_cast<const void*>(action.sa_sigaction)) ==
           base_of_module_at(reinterpret_cast<const void*>(api.profiler_create));
}

std::string take_text(char* text) {
    const std::unique_ptr<char, void (*)(void*)> owned(text, api.free);
    return text ? text : "";
}

}  // namespace clrscope::mono
