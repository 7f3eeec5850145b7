// Finds the .NET processes of this machine.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/failure.h"
#include "base/file.h"
#include "base/process.h"

namespace clrscope::target {

enum class RuntimeKind : uint8_t { coreclr, framework, mono };

struct DotnetProcess {
    Pid pid = 0;
    Pid own_pid = 0;  // the id by which it knows itself, which differs in a container
    RuntimeKind runtime{};
    std::string name;     // the entry assembly's
    std::string version;  // empty if the process could not be asked
    std::string user;
    std::vector<std::string> command_line;
    std::optional<Failure> obstacle;  // why this user cannot attach, if that is known
};

std::vector<DotnetProcess> dotnet_processes();

// Those whose entry assembly or executable is called `name`. One that cannot be attached to counts only if none can.
std::vector<Pid> processes_called(const std::string& name);
// Fails unless there is exactly one.
Expected<Pid> only_process(const std::vector<Pid>& found, const std::string& name);

// The words of a command up to its target, such as "clrscope record", with which a cure spells what to run instead.
using Invocation = std::string;
constexpr const char* record_invocation = "clrscope record";

// Why there is no connection to the process's diagnostics socket.
Failure explain_unreachable(Pid pid, const Invocation& invocation);

// That the process was started with diagnostics or profilers switched off, if it was.
std::optional<Failure> explain_switched_off(Pid pid, const Invocation& invocation);

Failure cannot_attach(Pid pid, const std::string& cause, std::string cure);

}  // namespace clrscope::target
