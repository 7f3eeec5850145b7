// What Linux tells about a process and its threads.
#include "base/process.h"

#include <dirent.h>
#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <climits>
#include <cstdlib>
#include <map>
#include <memory>
#include <mutex>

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

// After `unshare --pid` without a /proc of its own, a process finds its threads there under other ids than it knows.
class ListedThreads {
public:
    static ListedThreads* if_ids_differ() {
        static ListedThreads* const only = has_own_ids(0) ? new ListedThreads : nullptr;  // threads outlive statics
        return only;
    }

    std::vector<Pid> own_ids() {
        const std::lock_guard lock(mutex_);
        look();
        std::vector<Pid> ids;
        ids.reserve(listed_by_own_.size());
        for (const auto& [own, listed] : listed_by_own_) ids.push_back(own);
        return ids;
    }

    Pid listed_id_of(Pid own) {
        const std::lock_guard lock(mutex_);
        if (!listed_by_own_.contains(own)) look();
        return listed_by_own_[own];
    }

private:
    void look() {
        listed_by_own_.clear();
        for (const Pid listed : numbered_entries(proc_path(0, "task"))) listed_by_own_[own_id_of(listed)] = listed;
    }

    std::mutex mutex_;
    std::map<Pid, Pid> listed_by_own_;
};

}  // namespace

std::string proc_path(Pid pid, std::string_view name) {
    return "/proc/" + (pid == 0 ? "self" : std::to_string(pid)) + "/" + std::string(name);
}

std::vector<Pid> process_ids() { return numbered_entries("/proc"); }

std::vector<Pid> thread_ids_of(Pid pid) {
    ListedThreads* const listed = pid == 0 ? ListedThreads::if_ids_differ() : nullptr;
    return listed ? listed->own_ids() : numbered_entries(proc_path(pid, "task"));
}

std::string thread_path(Pid pid, Pid thread, std::string_view name) {
    ListedThreads* const listed = pid == 0 ? ListedThreads::if_ids_differ() : nullptr;
    return proc_path(pid, "task/" + std::to_string(listed ? listed->listed_id_of(thread) : thread) + "/").append(name);
}

std::vector<std::string> command_line_of(Pid pid) { return split(proc_file(pid, "cmdline"), '\0'); }
std::vector<std::string> environment_of(Pid pid) { return split(proc_file(pid, "environ"), '\0'); }

std::vector<std::string> status_of(Pid pid, std::string_view key) {
    for (const std::string& line : split(proc_file(pid, "status"), '\n')) {
        if (line.starts_with(std::string(key) + ":\t")) return split(line.substr(key.size() + 2), '\t');
    }
    return {};
}

bool has_own_ids(Pid pid) { return status_of(pid, "NSpid").size() > 1; }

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
    const std::string line = read_file(thread_path(pid, thread, "comm")).value_or("");
    return line.substr(0, line.rfind('\n'));
}

Pid current_process_id() { return getpid(); }

std::string link_of(Pid pid, std::string_view name) {
    std::string path(PATH_MAX, '\0');
    path.resize(std::max<ssize_t>(readlink(proc_path(pid, name).c_str(), path.data(), path.size()), 0));
    return path;
}

std::string executable_of(Pid pid) { return link_of(pid, "exe"); }
std::vector<int> descriptors_of(Pid pid) { return numbered_entries(proc_path(pid, "fd")); }

bool shares_namespace(Pid pid, const std::string& kind) {
    return link_of(pid, "ns/" + kind) == link_of(0, "ns/" + kind);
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
