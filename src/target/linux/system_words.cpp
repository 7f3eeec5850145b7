// The parts of cures that are Linux's.
#include "target/system_words.h"

namespace clrscope::target {

constinit const SystemWords system_words{
    "lib",
    ".so",
    "Something deleted the socket from its temporary folder, or that folder is read-only, or its ",
    "Check what it needs with ldd -r.",
    "Install what it needs, name that folder in the program's LD_LIBRARY_PATH, or link it in statically. ldd lists "
    "what it needs.",
    " Or give it a temporary folder that is not noexec, or run clrscope as root with SYS_ADMIN."};

std::string command_to_end(Pid pid) { return "kill " + std::to_string(pid); }

std::string command_without_variable(const std::string& name, const std::string& command) {
    return "env -u " + name + " " + command;
}

}  // namespace clrscope::target
