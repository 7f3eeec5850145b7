// The parts of cures that are Windows's.
#include "target/system_words.h"

namespace clrscope::target {

constinit const SystemWords system_words{
    "",
    ".dll",
    "It runs in a container or a sandbox, or its ",
    "Check what it needs with dumpbin /dependents.",
    "Put the DLLs that it needs beside it, or link them in statically. dumpbin /dependents lists them.",
    ""};

std::string command_to_end(Pid pid) { return "taskkill /f /pid " + std::to_string(pid); }

std::string command_without_variable(const std::string& name, const std::string& command) {
    return "$env:" + name + " = $null; " + command;
}

}  // namespace clrscope::target
