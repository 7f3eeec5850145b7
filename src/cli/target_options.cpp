// TARGET: the options that choose a running process, or a command to launch.
#include "cli/target_options.h"

#include <CLI/CLI.hpp>
#include <limits>

#include "cli/terminal.h"

namespace clrscope::cli {

void TargetOptions::add_to(CLI::App& parser) {
    command_name = parser.get_name();
    parser.add_option("-p,--pid", pid, "Attach to this process")
        ->type_name("PID")
        ->check(CLI::Range(1, std::numeric_limits<Pid>::max()).description(""));
    parser.add_option("-n,--name", name, "Attach to the process or entry assembly of this name")->type_name("NAME");
    parser.add_option("COMMAND", misplaced, "After --, a command to launch")->type_name("");
}

Expected<> TargetOptions::check(const Arguments& command, const target::Invocation& invocation) const {
    if (!misplaced.empty()) {
        return fail_usage("a command to launch goes after --",
                          "Write: " + invocation + " -- " + shell_command(misplaced));
    }
    const int targets = (pid != 0 ? 1 : 0) + (name.empty() ? 0 : 1) + (command.empty() ? 0 : 1);
    if (targets == 1) return {};
    return fail_usage(command_name + " takes one target",
                      "Give -p PID, -n NAME or -- COMMAND. `clrscope ps` lists running programs.");
}

Expected<Pid> TargetOptions::running_process() const {
    return pid != 0 ? pid : target::only_process(target::processes_called(name), name);
}

}  // namespace clrscope::cli
