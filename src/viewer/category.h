// Whose code a function is, which decides its colour.
#pragma once

#include <vector>

#include "profile/profile.h"

namespace clrscope::viewer {

// web/categories.js has the same order.
enum class Category { own, framework, native, gc_and_jit, kernel, other, type };

// By its kind, module and name.
Category category_of(const profile::Function& function);
// For each function. Runtimes ship without symbols, so native code that ran only on the threads of the GC and the JIT
// counts as theirs too.
std::vector<Category> categories_of(const profile::Profile& profile);

}  // namespace clrscope::viewer
