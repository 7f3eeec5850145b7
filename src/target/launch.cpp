// Starts a command so that every .NET process under it loads a profiler and connects back.
#include "target/launch.h"

#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdlib>
#include <random>

#include "channel/rendezvous.h"
#include "target/diagnostics.h"
#include "target/mono_launch.h"
#include "target/target_platform.h"
#include "base/linux/proc.h"

namespace clrscope::target {
namespace {

Expected<> check_environment(const LaunchPlan& plan) {
    if (!plan.class_id) return {};
    if (const auto variable = diagnostics_switch_in(environment_of(0), false)) {
        return fail(*variable + "=0 is set, so the runtime would load no profiler",
                    "Run clrscope without it: env -u " + *variable + " " + plan.invocation + " ...");
    }
    const auto profiler = Guid::parse(environment_variable("CORECLR_PROFILER"));
    if (environment_variable("CORECLR_ENABLE_PROFILING") == "1" && profiler && *profiler != plan.class_id) {
        return fail("the environment loads another profiler, and the program may depend on it",
                    "To replace it for this run: env -u CORECLR_ENABLE_PROFILING " + plan.invocation + " ...");
    }
    return {};
}

Expected<Pid> spawn(std::vector<std::string> command, const Invocation& invocation, const Signals& signals) {
    std::vector<char*> arguments;
    arguments.reserve(command.size() + 1);
    for (std::string& word : command) arguments.push_back(word.data());
    arguments.push_back(nullptr);

    // Not posix_spawn, which leaves two signals ignored and will not run a script without a #! line.
    std::array<int, 2> ends{-1, -1};
    const Pid pid = pipe2(ends.data(), O_CLOEXEC) == 0 ? fork() : -1;
    int error = errno;
    if (pid == 0) {
        sigprocmask(SIG_SETMASK, &signals.original_mask(), nullptr);
        execvp(arguments[0], arguments.data());
        error = errno;
        _exit(write(ends[1], &error, sizeof error) > 0 ? 127 : 126);
    }
    const Descriptor report(ends[0]);
    close(ends[1]);
    if (pid > 0 && read(report.get(), &error, sizeof error) != sizeof error) return pid;
    if (pid > 0) waitpid(pid, nullptr, 0);
    const std::string runtime = command[0].ends_with(".dll") ? "dotnet" : command[0].ends_with(".exe") ? "mono" : "";
    return fail("cannot start " + command[0] + ": " + system_reason(error),
                runtime.empty()
                    ? "After -- give the command as you would type it in a shell."
                    : "Start an assembly with " + runtime + ": " + invocation + " -- " + runtime + " " + command[0]);
}

bool descends_from(Pid pid, Pid ancestor) {
    while (pid > 1 && pid != ancestor) {
        const auto parent = status_of(pid, "PPid");
        pid = parent.empty() ? 0 : std::atoi(parent[0].c_str());
    }
    return pid == ancestor;
}

}  // namespace

Expected<LaunchPlan> recording_plan(const Invocation& invocation, const channel::Settings& settings,
                                    const std::vector<std::string>& command) {
    // A program that runs on precompiled code alone cannot do without it.
    const bool may_jit = std::ranges::none_of(command, [](auto& word) { return word.starts_with("--full-aot"); });
    const auto for_coreclr = agent_variables(platform_of(command));
    const bool has_mono_module = is_mono_command(command) || mono_module_path(mono_agent);
    const auto for_mono =
        has_mono_module ? mono_variables(mono_agent, settings.needs_probes() && may_jit) : Variables();
    if (!for_coreclr || !for_mono) return fail(for_coreclr ? for_mono.error() : for_coreclr.error());

    LaunchPlan plan{std::nullopt, mono_host_variables(mono_agent, command), channel::variable::channel, invocation};
    if (!is_mono_command(command)) plan.class_id = Guid(CLRSCOPE_AGENT_CLASS_ID);
    plan.variables.insert(plan.variables.end(), for_coreclr->begin(), for_coreclr->end());
    plan.variables.insert(plan.variables.end(), for_mono->begin(), for_mono->end());
    return plan;
}

Expected<Launch> Launch::start(const std::vector<std::string>& command, const LaunchPlan& plan,
                               const Signals& signals) {
    if (const auto checked = check_environment(plan); !checked) return fail(checked.error());

    Launch launch;
    // Random, so that a build server left from this run cannot join a later one.
    const std::string name =
        "@clrscope-tool-" + std::to_string(getpid()) + "-" + std::to_string(std::random_device()());
    launch.listener_ = listen_at(name);
    if (!launch.listener_) return fail("cannot open a local socket: " + system_reason(errno), "Check `ulimit -n`.");
    setenv(plan.channel_variable, name.c_str(), 1);
    for (const auto& [variable, value] : plan.variables) setenv(variable.c_str(), value.c_str(), 1);

    const auto pid = spawn(command, plan.invocation, signals);
    if (!pid) return fail(pid.error());
    launch.pid_ = *pid;
    return launch;
}

Descriptor Launch::accept_process() const {
    while (Descriptor connection = accept_from(listener_)) {
        // The command may change user, as under runuser.
        const Peer peer = peer_of(connection);
        if (peer.user == geteuid() || descends_from(peer.pid, pid_)) return connection;
    }
    return {};
}

void Launch::pass_on(Interrupt interrupt) const {
    if (!interrupt.from_terminal && !exit_code_) kill(pid_, interrupt.signal);
}

std::optional<int> Launch::exit_code() {
    int status = 0;
    if (!exit_code_ && waitpid(pid_, &status, WNOHANG) == pid_) {
        exit_code_ = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
    }
    return exit_code_;
}

int Launch::wait_for_exit(Signals& signals) {
    while (!exit_code()) {
        wait_to_receive(signals.descriptor(), Deadline::max());
        while (const auto interrupt = signals.take_interrupt()) pass_on(*interrupt);
    }
    return *exit_code_;
}

}  // namespace clrscope::target
