// Starts a command so that every .NET process under it loads a profiler and connects back.
#include "target/launch.h"

#include <algorithm>
#include <array>
#include <cerrno>
#include <random>

#include "channel/rendezvous.h"
#include "target/diagnostics.h"
#include "target/mono_launch.h"
#include "target/system_words.h"
#include "target/target_platform.h"

namespace clrscope::target {
namespace {

Expected<> check_environment(const LaunchPlan& plan) {
    if (!plan.class_id) return {};
    if (const auto variable = diagnostics_switch_in(environment_of(0), false)) {
        return fail(*variable + "=0 is set, so the runtime would load no profiler",
                    "Run clrscope without it: " + command_without_variable(*variable, plan.invocation + " ..."));
    }
    for (const std::string& prefix : profiler_variable_prefixes()) {
        const std::string enable = prefix + "ENABLE_PROFILING";
        const bool replaces_it = std::ranges::count(plan.variables, enable, &Variables::value_type::first) != 0;
        if (!replaces_it || !loads_another_profiler(prefix, *plan.class_id)) continue;
        return fail("the environment loads another profiler, and the program may depend on it",
                    "To replace it for this run: " + command_without_variable(enable, plan.invocation + " ..."));
    }
    return {};
}

bool descends_from(Pid pid, Pid ancestor) {
    // On Windows a parent's id outlives it, so the line can be a ring.
    for (int steps = 0; pid > 1 && pid != ancestor && steps < 1000; ++steps) pid = parent_of(pid);
    return pid == ancestor;
}

}  // namespace

Expected<LaunchPlan> recording_plan(const Invocation& invocation, const channel::Settings& settings,
                                    const std::vector<std::string>& command) {
    // A program that runs on precompiled code alone cannot do without it.
    const bool may_jit = std::ranges::none_of(command, [](auto& word) { return word.starts_with("--full-aot"); });
    const bool is_guest = !settings.needs_probes() && loads_another_profiler("CORECLR_", Guid(CLRSCOPE_AGENT_CLASS_ID));
    const auto for_coreclr = agent_variables(platform_of(command), !settings.needs_probes(), is_guest);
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
        "@clrscope-tool-" + std::to_string(current_process_id()) + "-" + std::to_string(std::random_device()());
    launch.listener_ = listen_at(name);
    if (!launch.listener_) return fail("cannot open a local socket: " + system_reason(errno), "Check `ulimit -n`.");
    set_environment_variable(plan.channel_variable, name);
    for (const auto& [variable, value] : plan.variables) set_environment_variable(variable, value);

    auto child = Child::start(command, plan.invocation, signals);
    if (!child) return fail(child.error());
    launch.child_ = std::move(*child);
    return launch;
}

Descriptor Launch::accept_process() const {
    while (Descriptor connection = accept_from(listener_)) {
        // The command may change user, as under runuser.
        const Peer peer = peer_of(connection);
        if (peer.is_trusted || descends_from(peer.pid, pid())) return connection;
    }
    return {};
}

int Launch::wait_for_exit(Signals& signals) {
    while (!exit_code()) {
        wait_for_any(std::array{signals.descriptor().get(), child_.ended().get()}, Deadline::max());
        while (const auto interrupt = signals.take_interrupt()) pass_on(*interrupt);
    }
    return *exit_code();
}

}  // namespace clrscope::target
