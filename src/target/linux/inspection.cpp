// What Linux shows of another process's runtime, and how to reach that runtime.
#include "target/inspection.h"

#include <fcntl.h>
#include <pwd.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>

#include "base/linux/proc.h"

namespace clrscope::target {
namespace {

bool has_thread(Pid pid, std::string_view start_of_name) {
    return std::ranges::any_of(thread_ids_of(pid),
                               [&](Pid thread) { return thread_name_of(pid, thread).starts_with(start_of_name); });
}

std::optional<uid_t> owner_of(Pid pid) {
    const auto ids = status_of(pid, "Uid");
    if (ids.size() < 2) return std::nullopt;
    return std::strtoul(ids[1].c_str(), nullptr, 10);
}

std::string user_name(uid_t user) {
    const passwd* entry = getpwuid(user);
    return entry ? entry->pw_name : std::to_string(user);
}

std::string temporary_folder_of(Pid pid) {
    constexpr std::string_view prefix = "TMPDIR=";
    for (const std::string& variable : environment_of(pid)) {
        if (variable.starts_with(prefix) && variable != prefix) return variable.substr(prefix.size());
    }
    return "/tmp";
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

std::string user_of(Pid pid) { return user_name(owner_of(pid).value_or(0)); }
std::string framework_version_of(Pid /*pid*/) { return {}; }

Descriptor connect_to_diagnostics(Pid pid) {
    const std::string folder = temporary_folder_of(pid);
    const std::string path = proc_path(pid, folder.starts_with('/') ? "root" + folder : "cwd/" + folder);
    // Through a descriptor, because a socket's path can be only about a hundred bytes long.
    const Descriptor opened(open(path.c_str(), O_PATH | O_DIRECTORY | O_CLOEXEC));
    if (!opened) return {};
    Descriptor socket =
        connect_to(proc_path(0, "fd/" + std::to_string(opened.get())) + "/dotnet-diagnostic-" +
                   std::to_string(own_id_of(pid)) + "-" + std::to_string(start_ticks_of(pid)) + "-socket");
    // Anyone can make a socket of that name in a shared folder.
    return socket && peer_of(socket).pid == pid ? std::move(socket) : Descriptor();
}

Expected<HResult> attach_to_framework(Pid /*pid*/, const AttachRequest& /*profiler*/) {
    return HResult::not_implemented;
}

std::optional<Failure> explain_out_of_reach(Pid pid, const Invocation& invocation) {
    const auto owner = owner_of(pid);
    if (const auto group = status_of(pid, "Tgid"); !group.empty() && group[0] != std::to_string(pid)) {
        return cannot_attach(pid, "it is a thread of process " + group[0],
                             "Give the process: " + invocation + " -p " + group[0]);
    }
    if (owner && geteuid() != 0 && geteuid() != *owner) {
        return cannot_attach(pid, "it belongs to another user, " + user_name(*owner),
                             "Run clrscope as that user: sudo -u " + user_name(*owner) + " " + invocation + " -p " +
                                 std::to_string(pid));
    }
    return std::nullopt;
}

Failure explain_hidden_agent(Pid pid, const Invocation& invocation) {
    return cannot_attach(pid, "the agent is loaded, but the process is in another network namespace",
                         "Run clrscope there: nsenter --net -t " + std::to_string(pid) + " " + invocation + " -p " +
                             std::to_string(pid));
}

std::string root_of(Pid pid) {
    std::error_code unknown;
    const bool sees_our_files =
        std::filesystem::equivalent(proc_path(pid, "ns/mnt"), proc_path(0, "ns/mnt"), unknown) || unknown;
    return sees_our_files ? "" : proc_path(pid, "root");
}

}  // namespace clrscope::target
