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

// .NET Framework has no room for a guest, so its variables are the usual ones.
Variables guest_variables(const std::string& path) {
    Variables variables = profiler_variables(CLRSCOPE_AGENT_CLASS_ID, path, path);
    std::erase_if(variables, [](const auto& variable) { return variable.first.starts_with("CORECLR_"); });
    const std::string enable = "CORECLR_ENABLE_NOTIFICATION_PROFILERS";
    // The runtime reads only the most particular list that is set.
    std::string list = "CORECLR_NOTIFICATION_PROFILERS";
    const std::string for_processor = list + (std::string_view(CLRSCOPE_RID).ends_with("arm64") ? "_ARM64" : "_64");
    for (const std::string& name : {list + "_64", for_processor}) {
        if (!environment_variable(name.c_str()).empty()) list = name;
    }
    std::string entries;
    for (const std::string& entry : split(environment_variable(list.c_str()), ';')) {
        if (environment_variable(enable.c_str()) == "1" && !entry.starts_with(path + "=")) entries += entry + ";";
    }
    // It skips an entry that has no semicolon after it.
    entries += path + "={" CLRSCOPE_SPARE_CLASS_ID "};" + path + "={" CLRSCOPE_GUEST_CLASS_ID "};";
    variables.insert(variables.end(), {{enable, "1"}, {list, entries}});
    return variables;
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

bool loads_another_profiler(const std::string& prefix, const Guid& class_id) {
    const auto profiler = Guid::parse(environment_variable((prefix + "PROFILER").c_str()));
    return environment_variable((prefix + "ENABLE_PROFILING").c_str()) == "1" && profiler && *profiler != class_id;
}

Expected<Variables> agent_variables(const std::string& platform, bool takes_samples, bool is_guest) {
    return agent_path(platform).map([&](const std::string& path) {
        Variables variables =
            is_guest ? guest_variables(path) : profiler_variables(CLRSCOPE_AGENT_CLASS_ID, path, path);
        // Only with this does the runtime keep what it has inlined where. One who has set it to 0 wants none of that.
        const char* const inline_trees = "DOTNET_RichDebugInfo";
        if (takes_samples && environment_variable(inline_trees) != "0") variables.emplace_back(inline_trees, "1");
        return variables;
    });
}

}  // namespace clrscope::target
