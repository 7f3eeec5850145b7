// Where the agent and the loader are installed, and the variables that make a runtime load a profiler at start-up.
#include "target/agent_files.h"

#include <filesystem>

#include "base/process.h"
#include "channel/rendezvous.h"
#include "target/loader/protocol.h"

namespace clrscope::target {
namespace {

Expected<std::string> installed_library(const std::string& name, const std::string& platform, const std::string& file) {
    std::error_code error;
    const auto prefix = std::filesystem::read_symlink(proc_path(0, "exe"), error).parent_path().parent_path();
    const auto path = prefix / "lib" / "clrscope" / platform / file;
    if (std::filesystem::is_regular_file(path, error)) return path.string();
    // Not by CLRSCOPE_RID, since the tool for musl is made of the objects for glibc.
    if (exists(prefix / "lib" / "clrscope", error) && !exists(path.parent_path(), error)) {
        return fail("it needs the " + name + " for " + platform + ", and there is no " + path.string(),
                    "In clrscope's source, run: scripts/build --target " + platform +
                        "\nThen copy that folder here from the build's lib/clrscope.");
    }
    return fail("the " + name + " is missing: there is no " + path.string(),
                "Move or copy an installation as a whole, with both its bin and lib folders.");
}

}  // namespace

Expected<std::string> agent_path(const std::string& platform) {
    return installed_library("agent", platform, "libclrscope-agent.so");
}
Expected<std::string> loader_path(const std::string& platform) {
    return installed_library("loader", platform, "libclrscope-loader.so");
}

Expected<std::string> mono_module_path(const std::string& module) {
    return installed_library("module for Mono", CLRSCOPE_RID, "libmono-profiler-" + module + ".so");
}

Variables profiler_variables(const std::string& class_id, const std::string& path, const std::string& first) {
    // The last is set even without a loader, as another profiler may have left it in the environment.
    return {{"CORECLR_ENABLE_PROFILING", "1"},
            {"CORECLR_PROFILER", "{" + class_id + "}"},
            {loader::path_variable, path},
            {loader::preferred_path_variable, first}};
}

Expected<Variables> agent_variables(const std::string& platform) {
    return agent_path(platform).map(
        [](const std::string& path) { return profiler_variables(CLRSCOPE_AGENT_CLASS_ID, path, path); });
}

}  // namespace clrscope::target
