// Functions from files that have only their names.
#pragma once

#include <string>

#include "profile/profile.h"

namespace clrscope::formats {

// The spelling has to tell whether it is managed, inlined, native, a type or no function.
profile::Function function_spelled(const std::string& name);

// `Shop.Cart<T>.Add(T)` gives `Shop.Cart.Add`.
std::string without_arguments(std::string_view name);

}  // namespace clrscope::formats
