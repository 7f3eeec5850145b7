// What pushing asks of the operating system, beside HTTP.
#pragma once

#include <string>

namespace clrscope::push {

std::string host_name();
// Gives its value, or nothing, and removes it from this process.
std::string take_environment_variable(const char* name);

}  // namespace clrscope::push
