// Turns a C++ symbol into the name in its source.
#include "symbols/demangle.h"

#include <cstdlib>
#include <memory>

// MSVC has none, and leaves the names in a recording from Linux as they are.
#if __has_include(<cxxabi.h>)
#include <cxxabi.h>
#endif

namespace clrscope::symbols {

std::string demangle(const std::string& symbol) {
    // The demangler also takes bare types, and would turn a C function named `f` into `float`.
    if (!symbol.starts_with("_Z")) return symbol;
#if __has_include(<cxxabi.h>)
    const std::unique_ptr<char, void (*)(void*)> name(abi::__cxa_demangle(symbol.c_str(), nullptr, nullptr, nullptr),
                                                      std::free);
    if (name) return name.get();
#endif
    return symbol;
}

}  // namespace clrscope::symbols
