// Tells the .NET SDK's own processes from the user's.
#include "profile/build_processes.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <string_view>

#include "base/file.h"

namespace clrscope::profile {
namespace {

constexpr std::array<std::string_view, 11> build_tools{
    "dotnet", "dotnet-watch",   "msbuild",       "vbcscompiler",           "csc", "vbc", "fsc",
    "rzc",    "vstest.console", "datacollector", "nuget.commandline.xplat"};

// Windows spells paths in any case and with either slash.
std::string normalised_path(std::string path) {
    for (char& letter : path) {
        letter = letter == '\\' ? '/' : static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
    }
    return path;
}

bool is_assembly_path(std::string_view path) { return path.ends_with(".dll") || path.ends_with(".exe"); }

std::string_view program_name(std::string_view path) {
    return file_name_of(is_assembly_path(path) ? path.substr(0, path.size() - 4) : path);
}

bool is_build_tool(std::string_view path) {
    return std::ranges::find(build_tools, program_name(path)) != build_tools.end();
}

bool is_in_sdk(std::string_view path) {
    constexpr std::string_view folder = "/sdk/";
    const size_t found = path.rfind(folder);
    if (found == std::string_view::npos) return false;
    const std::string_view version = path.substr(found + folder.size());
    return !version.empty() && version[0] >= '0' && version[0] <= '9';
}

}  // namespace

bool is_build_process(const std::vector<std::string>& command_line) {
    if (command_line.empty()) return false;
    const std::string executable = normalised_path(command_line[0]);
    if (program_name(executable) != "dotnet") return is_in_sdk(executable) && is_build_tool(executable);

    // `dotnet [exec] [--HOST-OPTION VALUE]... X.dll` runs X. Anything else is a command of the CLI.
    size_t at = command_line.size() > 1 && command_line[1] == "exec" ? 2 : 1;
    while (at < command_line.size() && command_line[at].starts_with("--")) at += 2;
    if (at >= command_line.size()) return true;
    const std::string target = normalised_path(command_line[at]);
    return !is_assembly_path(target) || is_build_tool(target);
}

}  // namespace clrscope::profile
