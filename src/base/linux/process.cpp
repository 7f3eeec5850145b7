// What Linux tells about a process and its threads.
#include "base/process.h"

#include <dirent.h>
#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <climits>
#include <cstdlib>
#include <memory>

#include "base/file.h"
#include "base/linux/proc.h"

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

uint64_t nanoseconds_on_clock(clockid_t clock) {
    timespec time{};
    clock_gettime(clock, &time);
    return time.tv_sec * uint64_t{1'000'000'000} + time.tv_nsec;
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
    const auto uptime_ms = static_cast<int64_t>(nanoseconds_on_clock(CLOCK_BOOTTIME) / 1'000'000);
    return std::chrono::milliseconds(uptime_ms -
                                     static_cast<int64_t>(start_ticks_of(pid)) * 1000 / sysconf(_SC_CLK_TCK));
}

bool is_running(Pid pid) {
    const auto state = status_of(pid, "State");
    return !state.empty() && !state[0].starts_with('Z') && !state[0].starts_with('X');
}

std::string thread_name_of(Pid pid, Pid thread) {
    const std::string line = proc_file(pid, "task/" + std::to_string(thread) + "/comm");
    return line.substr(0, line.rfind('\n'));
}

Pid current_process_id() { return getpid(); }

std::string executable_of(Pid pid) {
    std::string path(PATH_MAX, '\0');
    path.resize(std::max<ssize_t>(readlink(proc_path(pid, "exe").c_str(), path.data(), path.size()), 0));
    return path;
}

Pid parent_of(Pid pid) {
    if (pid == 0) return getppid();
    const auto parent = status_of(pid, "PPid");
    return parent.empty() ? 0 : std::atoi(parent[0].c_str());
}

uint32_t usable_processors() {
    cpu_set_t usable;
    return sched_getaffinity(getpid(), sizeof usable, &usable) == 0 ? CPU_COUNT(&usable) : 0;
}

uint64_t process_cpu_ns() { return nanoseconds_on_clock(CLOCK_PROCESS_CPUTIME_ID); }
uint64_t thread_cpu_ns() { return nanoseconds_on_clock(CLOCK_THREAD_CPUTIME_ID); }

std::string environment_variable(const char* name) {
    const char* value = std::getenv(name);
    return value ? value : "";
}

void set_environment_variable(const std::string& name, const std::string& value) {
    setenv(name.c_str(), value.c_str(), 1);
}

int last_error() { return errno; }
void set_last_error(int error) { errno = error; }

std::tm local_time(std::time_t time) {
    std::tm parts{};
    localtime_r(&time, &parts);
    return parts;
}

}  // namespace clrscope
