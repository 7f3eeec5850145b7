// A loader's end of its connection to the tool.
#pragma once

#include "target/loader/protocol.h"

namespace clrscope::loader {

// The tool may hear of a process only after it has ended, so the report names it.
struct Tool {
    Descriptor socket;
    std::string program = program_name(command_line_of(0));

    HResult report(Report outcome) const {
        outcome.program = {program};
        send_message(socket, outcome);
        return outcome.code;
    }
};

}  // namespace clrscope::loader
