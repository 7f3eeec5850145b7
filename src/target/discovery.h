// Finds the .NET processes of this machine.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/failure.h"
#include "base/process.h"

namespace clrscope::target {

struct DotnetProcess {
    Pid pid = 0;
    std::string name;     // the entry assembly's
    std::string version;  // empty if the process could not be asked
    std::string user;
    std::vector<std::string> command_line;
    std::optional<Failure> obstacle;  // why this user cannot attach, if that is known
};

std::vector<DotnetProcess> dotnet_processes();

// The one process whose entry assembly or executable is called `name`.
Expected<Pid> find_process(const std::string& name);

// Why there is no connection to the process's diagnostics socket.
Failure explain_unreachable(Pid pid);

}  // namespace clrscope::target
