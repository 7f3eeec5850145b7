// Unoptimised code begins by storing its arguments in its frame, from the registers of the system's convention.
#pragma once

#include <span>
#include <string_view>

namespace clrscope::agent {

// Part of the instruction, for each kind of first argument.
std::span<const std::string_view> first_argument_stores();

}  // namespace clrscope::agent
