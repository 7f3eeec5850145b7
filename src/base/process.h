// What the system tells about a process and its threads.
#pragma once

#include <chrono>
#include <cstdint>
#include <ctime>
#include <string>
#include <string_view>
#include <vector>

namespace clrscope {

using Pid = int;

Pid current_process_id();

// Each gives nothing if the process has ended or is hidden from this user. Pid 0 is this process.
std::vector<Pid> process_ids();
std::vector<Pid> thread_ids_of(Pid pid);
std::vector<std::string> command_line_of(Pid pid);
std::vector<std::string> environment_of(Pid pid);
std::string executable_of(Pid pid);
Pid parent_of(Pid pid);
std::chrono::milliseconds age_of(Pid pid);
// A process that has exited is not, even while its parent has yet to collect it.
bool is_running(Pid pid);
std::string thread_name_of(Pid pid, Pid thread);
// Whether it numbers processes and threads for itself, as in a container, and the id by which one of those knows
// itself.
bool has_own_ids(Pid pid);
Pid own_id_of(Pid pid);

// Of this process, or the calling thread.
uint32_t usable_processors();
uint64_t process_cpu_ns();
uint64_t thread_cpu_ns();
// Empty if it is not set.
std::string environment_variable(const char* name);
void set_environment_variable(const std::string& name, const std::string& value);
// errno, or on Windows the system's own.
int last_error();
void set_last_error(int error);
// In the process's time zone.
std::tm local_time(std::time_t time);

// What users call a .NET program: "app" for `dotnet app.dll`, `mono app.exe` and `./app`.
std::string program_name(const std::vector<std::string>& command_line);
bool is_mono_executable(std::string_view path);
bool is_in_dotnet_sdk(std::string_view path);

// Of the variable `name`. Empty if it is not set.
std::string value_in(const std::vector<std::string>& environment, const std::string& name);

// Empty parts are kept, except after a last separator.
std::vector<std::string> split(std::string_view text, char separator);

}  // namespace clrscope
