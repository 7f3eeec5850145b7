// Which build of the agent a program needs: the name of its system, C library and processor, such as "linux-x64".
#pragma once

#include <string>
#include <vector>

#include "base/process.h"

namespace clrscope::target {

constexpr const char* windows_32_bit = "win-x86";
bool is_32_bit_on_windows(Pid pid);

// Both give the tool's own where nothing tells otherwise. Pid 0 is the tool.
std::string platform_of(Pid pid);
std::string platform_of(const std::vector<std::string>& command);

}  // namespace clrscope::target
