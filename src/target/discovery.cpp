// Finds the .NET processes of this machine.
#include "target/discovery.h"

#include <pwd.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>

#include "channel/rendezvous.h"
#include "target/agent_files.h"
#include "target/diagnostics.h"
#include "base/linux/proc.h"

namespace clrscope::target {
namespace {

constexpr std::chrono::milliseconds longest_wait_for_identity{500};

bool has_thread(Pid pid, std::string_view start_of_name) {
    return std::ranges::any_of(thread_ids_of(pid),
                               [&](Pid thread) { return thread_name_of(pid, thread).starts_with(start_of_name); });
}

Failure explain_absent_module(Pid pid, const Invocation& invocation) {
    const std::string folder = std::filesystem::path(mono_module_path(mono_agent).value_or("")).parent_path();
    return cannot_attach(pid, "it runs on Mono without clrscope's module, which Mono cannot load later",
                         "Restart it with the module dormant: LD_LIBRARY_PATH='" + folder +
                             "' mono --profile=clrscope:dormant app.exe. Or launch it here: " + invocation +
                             " -- mono app.exe");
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

DotnetProcess describe_process(Pid pid) {
    DotnetProcess process{
        .pid = pid, .user = user_name(owner_of(pid).value_or(0)), .command_line = command_line_of(pid)};
    process.name = program_name(process.command_line);
    process.is_mono = !runs_coreclr(pid);
    if (process.is_mono && connect_to_resident(pid)) return process;
    const Descriptor diagnostics = connect_to_diagnostics(pid);
    if (!diagnostics) {
        process.obstacle = explain_unreachable(pid, record_invocation);
    } else if (const auto identity = ask_identity(diagnostics, after(longest_wait_for_identity))) {
        process.version = identity->version;
        if (!identity->entry_assembly.empty()) process.name = identity->entry_assembly;
    }
    return process;
}

bool is_called(const DotnetProcess& process, const std::string& name) {
    const std::string started_as = program_name(process.command_line);
    const std::string executable(process.command_line.empty() ? "" : file_name_of(process.command_line[0]));
    return name == process.name || name == process.name + ".dll" || name == process.name + ".exe" ||
           name == started_as || name == executable;
}

}  // namespace

// Anyone may read thread names, and they also give away a single-file app, which has no libcoreclr.so.
bool runs_coreclr(Pid pid) { return has_thread(pid, ".NET "); }

// Java has a finalizer thread too, and a collector need not have workers.
bool runs_mono(Pid pid) {
    return has_thread(pid, "Finalizer") &&
           (has_thread(pid, "SGen worker") ||
            read_file(proc_path(pid, "maps")).value_or("").find("/mscorlib.dll") != std::string::npos);
}

Descriptor connect_to_resident(Pid pid) {
    Descriptor socket = connect_to(channel::resident_socket_name(pid));
    return socket && peer_of(socket).pid == pid ? std::move(socket) : Descriptor();
}

std::vector<DotnetProcess> dotnet_processes() {
    std::vector<DotnetProcess> processes;
    for (const Pid pid : process_ids()) {
        if (runs_coreclr(pid) || runs_mono(pid)) processes.push_back(describe_process(pid));
    }
    return processes;
}

Expected<Pid> find_process(const std::string& name) {
    std::vector<DotnetProcess> matches = dotnet_processes();
    std::erase_if(matches, [&](const DotnetProcess& process) { return !is_called(process, name); });
    const auto is_blocked = [](const DotnetProcess& process) { return process.obstacle.has_value(); };
    if (!std::ranges::all_of(matches, is_blocked)) std::erase_if(matches, is_blocked);

    if (matches.size() == 1) return matches[0].pid;
    if (matches.empty()) {
        return fail("no such process: no running .NET program is called '" + name + "'", "List them with: clrscope ps");
    }
    std::string ids;
    for (const DotnetProcess& match : matches) ids += (ids.empty() ? "" : ", ") + std::to_string(match.pid);
    return fail("several .NET processes are called '" + name + "': " + ids,
                "Choose one with -p. `clrscope ps` shows their command lines.");
}

Failure explain_unreachable(Pid pid, const Invocation& invocation) {
    const std::string list_them = "List the running .NET programs with: clrscope ps";
    const auto owner = owner_of(pid);
    if (!owner || !is_running(pid)) return cannot_attach(pid, "no such process", list_them);
    if (const auto group = status_of(pid, "Tgid"); !group.empty() && group[0] != std::to_string(pid)) {
        return cannot_attach(pid, "it is a thread of process " + group[0],
                             "Give the process: " + invocation + " -p " + group[0]);
    }
    if (geteuid() != 0 && geteuid() != *owner) {
        return cannot_attach(pid, "it belongs to another user, " + user_name(*owner),
                             "Run clrscope as that user: sudo -u " + user_name(*owner) + " " + invocation + " -p " +
                                 std::to_string(pid));
    }
    if (!runs_coreclr(pid)) {
        if (runs_mono(pid)) return explain_absent_module(pid, invocation);
        return cannot_attach(pid, "it is not a .NET process (it is " + thread_name_of(pid, pid) + ")", list_them);
    }
    if (auto switched_off = explain_switched_off(pid, invocation)) return *switched_off;
    return cannot_attach(pid, "it has no diagnostics socket",
                         "Something deleted the socket from its temporary folder, or that folder is read-only, or its "
                         "runtimeconfig.json switches diagnostics off, or it is a NativeAOT program. Restart it, or "
                         "launch it here: " +
                             invocation + " -- dotnet app.dll");
}

std::optional<Failure> explain_switched_off(Pid pid, const Invocation& invocation) {
    const auto variable = diagnostics_switch_in(environment_of(pid), true);
    if (!variable) return std::nullopt;
    return cannot_attach(
        pid, "it was started with " + *variable + "=0",
        "Restart it without that variable, or unset it and launch it here: " + invocation + " -- dotnet app.dll");
}

Failure cannot_attach(Pid pid, const std::string& cause, std::string cure) {
    return {"cannot attach to " + std::to_string(pid) + ": " + cause, std::move(cure)};
}

}  // namespace clrscope::target
