// What a command line tells about a program, on any system.
#include "base/process.h"

#include <algorithm>
#include <array>
#include <optional>

#include "base/file.h"

namespace clrscope {
namespace {

std::optional<std::string> assembly_name(std::string_view path) {
    const auto ends_with = [&](const char* ending) { return path.ends_with(ending); };
    if (std::ranges::none_of(std::array{".dll", ".exe", ".DLL", ".EXE"}, ends_with)) return std::nullopt;
    return std::string(file_name_of(path.substr(0, path.rfind('.'))));
}

}  // namespace

bool is_in_dotnet_sdk(std::string_view path) {
    const std::string_view folder = path.find('/') == std::string_view::npos ? "\\sdk\\" : "/sdk/";
    const size_t found = path.rfind(folder);
    if (found == std::string_view::npos) return false;
    const std::string_view version = path.substr(found + folder.size());
    return !version.empty() && version[0] >= '0' && version[0] <= '9';
}

bool is_mono_executable(std::string_view path) {
    const std::string_view name = file_name_of(path);
    return name == "mono" || name == "mono-sgen" || name == "mono-boehm" || name == "cli";
}

std::string program_name(const std::vector<std::string>& command_line) {
    if (command_line.empty()) return {};
    std::string executable = assembly_name(command_line[0]).value_or(std::string(file_name_of(command_line[0])));
    if (is_mono_executable(command_line[0])) {
        const auto assembly = std::ranges::find_if(
            command_line, [](auto& word) { return !word.starts_with('-') && assembly_name(word); });
        return assembly == command_line.end() ? executable : *assembly_name(*assembly);
    }
    if (executable != "dotnet") return executable;

    // dotnet [exec] [--HOST-OPTION VALUE]... ASSEMBLY
    size_t at = command_line.size() > 1 && command_line[1] == "exec" ? 2 : 1;
    while (at < command_line.size() && command_line[at].starts_with("--")) at += 2;
    return at < command_line.size() ? assembly_name(command_line[at]).value_or(executable) : executable;
}

std::string value_in(const std::vector<std::string>& environment, const std::string& name) {
    const auto found = std::ranges::find_if(environment, [&](auto& entry) { return entry.starts_with(name + "="); });
    return found == environment.end() ? "" : found->substr(name.size() + 1);
}

std::vector<std::string> split(std::string_view text, char separator) {
    std::vector<std::string> parts;
    while (!text.empty()) {
        const size_t end = std::min(text.find(separator), text.size());
        parts.emplace_back(text.substr(0, end));
        text.remove_prefix(std::min(end + 1, text.size()));
    }
    return parts;
}

}  // namespace clrscope
