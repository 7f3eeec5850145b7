// The parts of cures that depend on the system.
#pragma once

#include <string>

#include "base/process.h"

namespace clrscope::target {

struct SystemWords {
    const char* library_prefix;
    const char* library_ending;
    const char* why_no_diagnostics;     // sentences
    const char* list_dependencies;      // a sentence
    const char* supply_dependencies;    // sentences
    const char* other_ways_to_deliver;  // sentences after a space, or nothing
};
extern const SystemWords system_words;

std::string command_to_end(Pid pid);
std::string command_without_variable(const std::string& name, const std::string& command);

}  // namespace clrscope::target
