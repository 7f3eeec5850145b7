// Turns a C++ symbol into the name in its source.
#pragma once

#include <string>

namespace clrscope::symbols {

// `_ZN3Jit7compileEi` is `Jit::compile(int)`. Anything else comes back as it is.
std::string demangle(const std::string& symbol);

}  // namespace clrscope::symbols
