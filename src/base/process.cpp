// What the system tells about a process and its threads.
#include "base/process.h"

#include <dirent.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <memory>
#include <optional>

#include "base/file.h"

namespace clrscope {
namespace {

std::vector<Pid> numbered_entries(const std::string& folder) {
    std::vector<Pid> numbers;
    const std::unique_ptr<DIR, int (*)(DIR*)> listing(opendir(folder.c_str()), closedir);
    while (const dirent* entry = listing ? readdir(listing.get()) : nullptr) {
        if (const Pid number = std::atoi(entry->d_name); number > 0) numbers.push_back(number);
    }
    return numbers;
}

std::string proc_file(Pid pid, std::string_view name) { return read_file(proc_path(pid, name)).value_or(""); }

std::optional<std::string> assembly_name(std::string_view path) {
    if (!path.ends_with(".dll") && !path.ends_with(".exe")) return std::nullopt;
    return std::string(file_name_of(path.substr(0, path.rfind('.'))));
}

}  // namespace

std::string proc_path(Pid pid, std::string_view name) {
    return "/proc/" + (pid == 0 ? "self" : std::to_string(pid)) + "/" + std::string(name);
}

std::vector<Pid> process_ids() { return numbered_entries("/proc"); }
std::vector<Pid> thread_ids_of(Pid pid) { return numbered_entries(proc_path(pid, "task")); }
std::vector<std::string> command_line_of(Pid pid) { return split(proc_file(pid, "cmdline"), '\0'); }
std::vector<std::string> environment_of(Pid pid) { return split(proc_file(pid, "environ"), '\0'); }

std::vector<std::string> status_of(Pid pid, std::string_view key) {
    for (const std::string& line : split(proc_file(pid, "status"), '\n')) {
        if (line.starts_with(std::string(key) + ":\t")) return split(line.substr(key.size() + 2), '\t');
    }
    return {};
}

Pid own_id_of(Pid pid) {
    const auto ids = status_of(pid, "NSpid");
    if (!ids.empty()) return std::atoi(ids.back().c_str());
    return pid == 0 ? getpid() : pid;
}

uint64_t start_ticks_of(Pid pid) {
    // The fields are counted from the end of the name, which can hold anything.
    constexpr size_t field = 20;
    const std::string line = proc_file(pid, "stat");
    const auto fields = split(std::string_view(line).substr(line.rfind(')') + 1), ' ');
    return fields.size() > field ? std::strtoull(fields[field].c_str(), nullptr, 10) : 0;
}

std::chrono::milliseconds age_of(Pid pid) {
    timespec uptime{};
    clock_gettime(CLOCK_BOOTTIME, &uptime);
    const int64_t started_ms = static_cast<int64_t>(start_ticks_of(pid)) * 1000 / sysconf(_SC_CLK_TCK);
    return std::chrono::milliseconds(uptime.tv_sec * 1000 + uptime.tv_nsec / 1'000'000 - started_ms);
}

bool is_running(Pid pid) {
    const auto state = status_of(pid, "State");
    return !state.empty() && !state[0].starts_with('Z') && !state[0].starts_with('X');
}

std::string thread_name_of(Pid pid, Pid thread) {
    const std::string line = proc_file(pid, "task/" + std::to_string(thread) + "/comm");
    return line.substr(0, line.rfind('\n'));
}

bool is_in_dotnet_sdk(std::string_view path) {
    constexpr std::string_view folder = "/sdk/";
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
