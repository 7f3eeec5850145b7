// Tells the .NET SDK's own processes from the user's.
#include "profile/build_processes.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <string_view>

#include "base/process.h"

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

}  // namespace

bool is_build_process(const std::vector<std::string>& command_line) {
    if (command_line.empty()) return false;
    std::vector<std::string> words(command_line.size());
    std::ranges::transform(command_line, words.begin(), normalised_path);
    if (program_name({words[0]}) != "dotnet") return is_in_dotnet_sdk(words[0]);
    // With no assembly to run, `dotnet` is the CLI itself.
    return std::ranges::count(build_tools, program_name(words)) != 0;
}

}  // namespace clrscope::profile
