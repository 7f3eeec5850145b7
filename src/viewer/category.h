// Whose code a function is, which decides its colour.
#pragma once

#include "profile/profile.h"

namespace clrscope::viewer {

// web/categories.js has the same order.
enum class Category { own, framework, native, gc_and_jit, kernel, other };

Category category_of(const profile::Function& function);

}  // namespace clrscope::viewer
