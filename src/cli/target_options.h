// TARGET: the options that choose a running process, or a command to launch.
#pragma once

#include "cli/command.h"
#include "target/discovery.h"

namespace clrscope::cli {

struct TargetOptions {
    std::string command_name;
    Pid pid = 0;
    std::string name;
    Arguments misplaced;

    void add_to(CLI::App& parser);
    // That there is exactly one target. `command` is what followed the dashes.
    Expected<> check(const Arguments& command, const target::Invocation& invocation) const;
    Expected<Pid> running_process() const;
};

}  // namespace clrscope::cli
