// Where the agent and the loader are installed, and the variables that make a runtime load a profiler at start-up.
#include "target/agent_files.h"

#include <filesystem>

#include "base/path.h"
#include "base/process.h"
#include "channel/rendezvous.h"
#include "target/system_words.h"
#include "target/target_platform.h"

namespace clrscope::target {
namespace {

Expected<std::string> installed_library(const std::string& name, const std::string& platform, const std::string& stem) {
    if (platform == windows_32_bit) return fail(is_32_bit());
    std::error_code error;
    const auto prefix = path_of(executable_of(0)).parent_path().parent_path();
    const auto path =
        prefix / "lib" / "clrscope" / platform / (system_words.library_prefix + stem + system_words.library_ending);
    if (std::filesystem::is_regular_file(path, error)) return path_text(path);
    // Not by CLRSCOPE_RID, since the tool for musl is made of the objects for glibc.
    if (exists(prefix / "lib" / "clrscope", error) && !exists(path.parent_path(), error)) {
        return fail("it needs the " + name + " for " + platform + ", and there is no " + path_text(path),
                    "In clrscope's source, run: scripts/build --target " + platform +
                        "\nThen copy that folder here from the build's lib/clrscope.");
    }
    return fail("the " + name + " is missing: there is no " + path_text(path),
                "Move or copy an installation as a whole, with both its bin and lib folders.");
}

}  // namespace

Expected<std::string> agent_path(const std::string& platform) {
    return installed_library("agent", platform, "clrscope-agent");
}
Expected<std::string> loader_path(const std::string& platform) {
    return installed_library("loader", platform, "clrscope-loader");
}

Expected<std::string> mono_module_path(const std::string& module) {
    return installed_library("module for Mono", CLRSCOPE_RID, "mono-profiler-" + module);
}

Failure is_32_bit() {
    return {"it is a 32-bit program, and clrscope has an agent for 64 bits only",
            "Build it for x64, or for Any CPU without \"Prefer 32-bit\". In IIS, turn off the application pool's "
            "\"Enable 32-Bit Applications\"."};
}

std::vector<std::string> profiler_variable_prefixes() {
    if (std::string_view(CLRSCOPE_RID).starts_with("win-")) return {"CORECLR_", "COR_"};
    return {"CORECLR_"};
}

Variables profiler_variables(const std::string& class_id, const std::string& path, const std::string& first) {
    Variables variables;
    for (const std::string& prefix : profiler_variable_prefixes()) {
        // The last is set even without a loader, as another profiler may have left it in the environment.
        variables.insert(variables.end(), {{prefix + "ENABLE_PROFILING", "1"},
                                           {prefix + "PROFILER", "{" + class_id + "}"},
                                           {prefix + "PROFILER_PATH", path},
                                           {prefix + "PROFILER_PATH_64", first}});
    }
    return variables;
}

Expected<Variables> agent_variables(const std::string& platform) {
    return agent_path(platform).map(
        [](const std::string& path) { return profiler_variables(CLRSCOPE_AGENT_CLASS_ID, path, path); });
}

}  // namespace clrscope::target
