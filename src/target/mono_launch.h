// The variables that make Mono load a profiler module, and which commands need more than those.
#pragma once

#include "target/agent_files.h"

namespace clrscope::target {

// For `--profile=MODULE`, of a module in the agent's folder. They extend what the tool's own environment has.
// Mono puts probes only in code that it compiles, so `needs_probes` turns its precompiled code off.
Expected<Variables> mono_variables(const std::string& module, bool needs_probes);

// Mono reads its variables in its own `main`, which a program that embeds it does not have. These do that job for it.
Variables mono_host_variables(const std::string& module, const std::vector<std::string>& command);

// The command is Mono itself, or a program that embeds it.
bool is_mono_command(const std::vector<std::string>& command);

}  // namespace clrscope::target
