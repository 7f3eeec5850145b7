// What the system tells about a process and its threads.
#pragma once

#include <chrono>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace clrscope {

using Pid = int;

// The entry `name` of a process's folder in /proc. Pid 0 is this process.
std::string proc_path(Pid pid, std::string_view name);

// Each gives nothing if the process has ended or is hidden from this user.
std::vector<Pid> process_ids();
std::vector<Pid> thread_ids_of(Pid pid);
std::vector<std::string> command_line_of(Pid pid);
std::vector<std::string> environment_of(Pid pid);
// The words of one line of the process's status, such as "Uid".
std::vector<std::string> status_of(Pid pid, std::string_view key);
// The id by which the process knows itself, which differs in a container.
Pid own_id_of(Pid pid);
// When it started, in clock ticks since the machine did.
uint64_t start_ticks_of(Pid pid);
std::chrono::milliseconds age_of(Pid pid);
// A process that has exited is not, even while its parent has yet to collect it.
bool is_running(Pid pid);
std::string thread_name_of(Pid pid, Pid thread);

// What users call a .NET program: "app" for `dotnet app.dll`, `mono app.exe` and `./app`.
std::string program_name(const std::vector<std::string>& command_line);
bool is_mono_executable(std::string_view path);
bool is_in_dotnet_sdk(std::string_view path);

// Empty parts are kept, except after a last separator.
std::vector<std::string> split(std::string_view text, char separator);

}  // namespace clrscope
