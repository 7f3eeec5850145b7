// Where the agent and the loader are installed, and the variables that make a runtime load a profiler at start-up.
#pragma once

#include <string>
#include <utility>
#include <vector>

#include "base/failure.h"
#include "clrscope/guid.h"

namespace clrscope::target {

using Variables = std::vector<std::pair<std::string, std::string>>;

// `platform` is the target's, as target_platform.h gives it.
Expected<std::string> agent_path(const std::string& platform);
Expected<std::string> loader_path(const std::string& platform);
// Why there is none for `windows_32_bit`.
Failure is_32_bit();
// Of what Mono loads for `--profile=MODULE`.
Expected<std::string> mono_module_path(const std::string& module);

constexpr const char* mono_agent = "clrscope";
constexpr const char* mono_loader = "clrscope_loader";

// How the names begin of the variables that load a profiler: CoreCLR's, and .NET Framework's where there is one.
std::vector<std::string> profiler_variable_prefixes();
// The runtime opens `first`, which is the profiler at `path` or else the loader.
Variables profiler_variables(const std::string& class_id, const std::string& path, const std::string& first);
// `is_guest`: it is to run beside another profiler, whose variables stay as they are.
Expected<Variables> agent_variables(const std::string& platform, bool takes_samples, bool is_guest);
// Whether this process's variables with that prefix load a profiler with another class id.
bool loads_another_profiler(const std::string& prefix, const Guid& class_id);

}  // namespace clrscope::target
