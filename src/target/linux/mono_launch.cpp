// The variables that make Mono load a profiler module, and which commands need more than those.
#include "target/mono_launch.h"

#include <filesystem>

#include "base/process.h"
#include "channel/settings.h"
#include "symbols/elf_file.h"
#include "target/linux/found_on_path.h"
#include "target/loader/mono_host.h"

namespace clrscope::target {
namespace {

std::pair<std::string, std::string> extended(const char* variable, char separator, const std::string& addition) {
    const std::string before = environment_variable(variable);
    return {variable, before.empty() ? addition : before + separator + addition};
}

bool embeds_mono(const std::vector<std::string>& command) {
    const auto file = symbols::ElfFile::open(found_on_path(command.at(0)));
    return file && (file->imports("mono_jit_init") || file->imports("mono_jit_init_version"));
}

}  // namespace

Expected<Variables> mono_variables(const std::string& module, bool needs_probes) {
    return mono_module_path(module).map([&](const std::string& path) {
        return Variables{extended("MONO_ENV_OPTIONS", ' ', (needs_probes ? "-O=-aot " : "") + ("--profile=" + module)),
                         extended("LD_LIBRARY_PATH", ':', std::filesystem::path(path).parent_path())};
    });
}

Variables mono_host_variables(const std::string& module, const std::vector<std::string>& command) {
    Variables variables{{loader::host_module_variable, module}};
    // By its name alone, as this variable cannot hold a path with a space.
    if (embeds_mono(command)) variables.push_back(extended("LD_PRELOAD", ':', loader::host_library));
    return variables;
}

bool is_mono_command(const std::vector<std::string>& command) {
    return is_mono_executable(command.at(0)) || embeds_mono(command);
}

}  // namespace clrscope::target
