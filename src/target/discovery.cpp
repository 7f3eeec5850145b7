// Finds the .NET processes of this machine.
#include "target/discovery.h"

#include <algorithm>
#include <filesystem>

#include "base/path.h"
#include "channel/rendezvous.h"
#include "target/agent_files.h"
#include "target/inspection.h"
#include "target/runtime_sockets.h"
#include "target/system_words.h"
#include "target/target_platform.h"

namespace clrscope::target {
namespace {

constexpr std::chrono::milliseconds longest_wait_for_identity{500};

Failure explain_absent_module(Pid pid, const Invocation& invocation) {
    const std::string folder = path_text(path_of(mono_module_path(mono_agent).value_or("")).parent_path());
    return cannot_attach(pid, "it runs on Mono without clrscope's module, which Mono cannot load later",
                         "Restart it with the module dormant: LD_LIBRARY_PATH='" + folder +
                             "' mono --profile=clrscope:dormant app.exe. Or launch it here: " + invocation +
                             " -- mono app.exe");
}

bool has_another_way_in(Pid pid) {
    if (explain_out_of_reach(pid, record_invocation)) return false;
    if (channel::connect_to_resident(pid)) return true;
    return !explain_switched_off(pid, record_invocation) &&
           std::ranges::any_of(diagnostic_ports_in(environment_of(pid)),
                               [&](const DiagnosticPort& port) { return is_port_free(pid, port); });
}

DotnetProcess describe_process(Pid pid, RuntimeKind runtime) {
    DotnetProcess process{.pid = pid,
                          .own_pid = own_id_of(pid),
                          .runtime = runtime,
                          .user = user_of(pid),
                          .command_line = command_line_of(pid)};
    process.name = program_name(process.command_line);
    if (is_32_bit_on_windows(pid)) process.obstacle = cannot_attach(pid, is_32_bit().cause, is_32_bit().cure);
    if (runtime == RuntimeKind::framework) process.version = framework_version_of(pid);
    if (runtime == RuntimeKind::framework) return process;
    const Descriptor diagnostics = connect_to_diagnostics(pid);
    if (!diagnostics) {
        if (!has_another_way_in(pid)) process.obstacle = explain_unreachable(pid, record_invocation);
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

std::vector<DotnetProcess> dotnet_processes() {
    std::vector<DotnetProcess> processes;
    for (const Pid pid : process_ids()) {
        if (const auto runtime = runtime_of(pid)) processes.push_back(describe_process(pid, *runtime));
    }
    return processes;
}

std::vector<Pid> processes_called(const std::string& name) {
    std::vector<DotnetProcess> matches = dotnet_processes();
    std::erase_if(matches, [&](const DotnetProcess& process) { return !is_called(process, name); });
    const auto is_blocked = [](const DotnetProcess& process) { return process.obstacle.has_value(); };
    if (!std::ranges::all_of(matches, is_blocked)) std::erase_if(matches, is_blocked);
    std::vector<Pid> found(matches.size());
    std::ranges::transform(matches, found.begin(), &DotnetProcess::pid);
    return found;
}

Expected<Pid> only_process(const std::vector<Pid>& found, const std::string& name) {
    if (found.size() == 1) return found[0];
    if (found.empty()) {
        return fail("no such process: no running .NET program is called '" + name + "'", "List them with: clrscope ps");
    }
    std::string ids;
    for (const Pid pid : found) ids += (ids.empty() ? "" : ", ") + std::to_string(pid);
    return fail("several .NET processes are called '" + name + "': " + ids,
                "Choose one with -p. `clrscope ps` shows their command lines.");
}

Failure explain_unreachable(Pid pid, const Invocation& invocation) {
    const std::string list_them = "List the running .NET programs with: clrscope ps";
    if (!is_running(pid)) return cannot_attach(pid, "no such process", list_them);
    if (auto out_of_reach = explain_out_of_reach(pid, invocation)) return *out_of_reach;
    const auto runtime = runtime_of(pid);
    if (runtime == RuntimeKind::mono) return explain_absent_module(pid, invocation);
    if (!runtime) {
        const std::string name = thread_name_of(pid, pid);
        return cannot_attach(
            pid, "it is not a .NET process (it is " + (name.empty() ? program_name(command_line_of(pid)) : name) + ")",
            list_them);
    }
    if (auto switched_off = explain_switched_off(pid, invocation)) return *switched_off;
    if (const auto ports = diagnostic_ports_in(environment_of(pid)); !ports.empty()) {
        return cannot_attach(
            pid, "it has no diagnostics socket, and cannot be met at its port " + ports[0].address,
            "Another tool has that port or has left its socket there, or the folder cannot be written. "
            "Restart it with a second port, or with a temporary folder that it can write.");
    }
    return cannot_attach(
        pid, "it has no diagnostics socket",
        std::string(system_words.why_no_diagnostics) +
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
