// What Linux shows of another process's runtime, and whether this user can reach it.
#include "target/inspection.h"

#include <fcntl.h>
#include <pwd.h>
#include <sys/file.h>
#include <unistd.h>

#include <algorithm>
#include <thread>

#include "base/linux/proc.h"
#include "base/linux/process_root.h"

namespace clrscope::target {
namespace {

bool has_thread(Pid pid, std::string_view start_of_name) {
    return std::ranges::any_of(thread_ids_of(pid),
                               [&](Pid thread) { return thread_name_of(pid, thread).starts_with(start_of_name); });
}

std::string user_name(uid_t user) {
    const passwd* entry = getpwuid(user);
    return entry ? entry->pw_name : std::to_string(user);
}

// Java has a finalizer thread too, and a collector need not have workers.
bool runs_mono(Pid pid) {
    return has_thread(pid, "Finalizer") &&
           (has_thread(pid, "SGen worker") ||
            read_file(proc_path(pid, "maps")).value_or("").find("/mscorlib.dll") != std::string::npos);
}

}  // namespace

// Anyone may read thread names, and they also give away a single-file app, which has no libcoreclr.so.
std::optional<RuntimeKind> runtime_of(Pid pid) {
    if (has_thread(pid, ".NET ")) return RuntimeKind::coreclr;
    return runs_mono(pid) ? std::optional(RuntimeKind::mono) : std::nullopt;
}

std::string user_of(Pid pid) { return user_name(Account::of(pid).value_or(Account()).user); }
std::string framework_version_of(Pid /*pid*/) { return {}; }

Expected<HResult> attach_to_framework(Pid /*pid*/, const AttachRequest& /*profiler*/) {
    return HResult::not_implemented;
}

std::optional<Failure> explain_out_of_reach(Pid pid, const Invocation& invocation) {
    const auto owner = Account::of(pid);
    if (const auto group = status_of(pid, "Tgid"); !group.empty() && group[0] != std::to_string(pid)) {
        return cannot_attach(pid, "it is a thread of process " + group[0],
                             "Give the process: " + invocation + " -p " + group[0]);
    }
    if (!owner) return std::nullopt;
    const std::string name = user_name(owner->user);
    if (geteuid() != 0 && geteuid() != owner->user) {
        const std::string for_sudo = getpwuid(owner->user) ? name : "'#" + name + "'";
        return cannot_attach(
            pid, "it belongs to another user, " + name,
            "Run clrscope as that user: sudo -u " + for_sudo + " " + invocation + " -p " + std::to_string(pid));
    }
    const std::string ids = std::to_string(owner->user) + ":" + std::to_string(owner->group);
    if (ProcessRoot(pid) && ActingAs(*owner)) return std::nullopt;
    return cannot_attach(pid, "its files are closed to this process",
                         "Run clrscope with its user and group, " + ids +
                             ", and all of its capabilities. Or run it as root with SYS_PTRACE, SETUID, SETGID and "
                             "DAC_OVERRIDE.");
}

Failure explain_hidden_agent(Pid pid, const Invocation& invocation) {
    if (auto out_of_reach = explain_out_of_reach(pid, invocation)) return *out_of_reach;
    if (shares_namespace(pid, "net")) {
        return cannot_attach(pid, "the agent is loaded, but its sockets cannot be reached",
                             "Run clrscope as root. If the program has closed them, restart it.");
    }
    return cannot_attach(pid, "the agent is loaded, but the process is in another network namespace",
                         "Run clrscope as root with SYS_ADMIN, or restart the program with a temporary folder that it "
                         "can write.");
}

bool holds_agent(Pid pid) { return has_thread(pid, "clrscope-ctl"); }

Descriptor take_turn_at(Pid pid) {
    using namespace std::chrono_literals;
    Descriptor folder(open(proc_path(pid, "").c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
    // Anyone can hold that lock.
    for (const Deadline end = after(5s); folder && flock(folder.get(), LOCK_EX | LOCK_NB) != 0 && after(0s) < end;)
        std::this_thread::sleep_for(5ms);
    return folder;
}

Pid outer_id_of(Pid pid, Pid own_id) {
    if (!has_own_ids(pid)) return own_id;
    const std::string space = link_of(pid, "ns/pid");
    const auto all = process_ids();
    const auto found = std::ranges::find_if(
        all, [&](Pid each) { return link_of(each, "ns/pid") == space && own_id_of(each) == own_id; });
    return found == all.end() ? 0 : *found;
}

}  // namespace clrscope::target
