// Turns a C++ symbol into the name in its source.
#include "symbols/demangle.h"

#include <cxxabi.h>

#include <cstdlib>
#include <memory>

namespace clrscope::symbols {

std::string demangle(const std::string& symbol) {
    // The demangler also takes bare types, and would turn a C function named `f` into `float`.
    if (!symbol.starts_with("_Z")) return symbol;
    const std::unique_ptr<char, void (*)(void*)> name(abi::__cxa_demangle(symbol.c_str(), nullptr, nullptr, nullptr),
                                                      std::free);
    return name ? name.get() : symbol;
}

}  // namespace clrscope::symbols
