// Where the agent is installed, and the variables that make a runtime load it at start-up.
#include "target/agent_files.h"

#include <filesystem>

#include "base/process.h"
#include "channel/rendezvous.h"

namespace clrscope::target {

Expected<std::string> agent_path() {
    std::error_code error;
    const auto prefix = std::filesystem::read_symlink(proc_path(0, "exe"), error).parent_path().parent_path();
    const auto path = prefix / CLRSCOPE_AGENT_FOLDER / "libclrscope-agent.so";
    if (std::filesystem::is_regular_file(path, error)) return path.string();
    return fail("the agent is missing: there is no " + path.string(),
                "Move or copy an installation as a whole, with both its bin and lib folders.");
}

Expected<Variables> agent_variables() {
    return agent_path().map([](const std::string& path) {
        // The runtime prefers the last of these, which another profiler may have left in the environment.
        return Variables{{"CORECLR_ENABLE_PROFILING", "1"},
                         {"CORECLR_PROFILER", "{" CLRSCOPE_AGENT_CLASS_ID "}"},
                         {"CORECLR_PROFILER_PATH", path},
                         {"CORECLR_PROFILER_PATH_64", path}};
    });
}

}  // namespace clrscope::target
