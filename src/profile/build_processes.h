// Tells the .NET SDK's own processes from the user's.
#pragma once

#include <string>
#include <vector>

namespace clrscope::profile {

// The `dotnet` CLI, MSBuild, the compilers and the test runner. The test host runs the user's code, and is not one.
bool is_build_process(const std::vector<std::string>& command_line);

}  // namespace clrscope::profile
