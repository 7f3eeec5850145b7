// Functions from files that have only their names.
#pragma once

#include <string>

#include "profile/profile.h"

namespace clrscope::formats {

// The spelling has to tell whether it is managed, inlined, native, a type or no function.
profile::Function function_spelled(const std::string& name);

// For a name that is known to be a managed method's.
profile::Function method_spelled(const std::string& name);

}  // namespace clrscope::formats
