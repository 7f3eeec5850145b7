// Launches a command with anybody's profiler, and learns from the loader how each .NET process under it fared.
#include "target/profiler_launch.h"

#include <algorithm>
#include <list>

#include "target/load_failures.h"
#include "target/mono_launch.h"
#include "target/target_platform.h"

namespace clrscope::target {
namespace {

LoadOutcome outcome_at(const Descriptor& connection, const ProfilerFile& profiler) {
    using Kind = LoadOutcome::Kind;
    const auto report = loader::receive_message<loader::Report>(connection, {});
    const std::string process = process_label(report ? report->program.get() : "", peer_of(connection).pid);
    if (!report) {
        return {Kind::failed,
                process,
                {"the process ended while the profiler was starting",
                 "Unless something killed it, the profiler crashed it or called an undefined function. See its "
                 "standard error, or run it under a debugger."}};
    }
    if (!failed(report->code)) return {report->step == loader::Step::watch ? Kind::unwatched : Kind::loaded, process};
    const bool declined = report->code == HResult::profiler_cancel_activation;
    return {declined ? Kind::declined : Kind::failed, process, explain_report(profiler, *report)};
}

}  // namespace

Expected<LaunchPlan> profiler_plan(const ProfilerFile& profiler, const std::vector<std::string>& command,
                                   const Invocation& invocation) {
    return loader_path(platform_of(command)).map([&](const std::string& loader) {
        return LaunchPlan{profiler.class_id, profiler_variables(to_string(profiler.class_id), profiler.path, loader),
                          loader::channel_variable, invocation};
    });
}

Expected<LaunchPlan> mono_module_plan(const ProfilerFile& module, const std::string& options,
                                      const std::vector<std::string>& command, const Invocation& invocation) {
    return mono_variables(mono_loader, false).map([&](Variables variables) {
        std::ranges::move(mono_host_variables(mono_loader, command), std::back_inserter(variables));
        variables.emplace_back(loader::mono_path_variable, module.path);
        variables.emplace_back(loader::mono_description_variable,
                               module.mono_name + (options.empty() ? "" : ":" + options));
        return LaunchPlan{std::nullopt, variables, loader::channel_variable, invocation};
    });
}

int follow_loading(Launch& launch, Signals& signals, const ProfilerFile& profiler,
                   const std::function<void(const LoadOutcome&)>& on_outcome) {
    for (std::list<Descriptor> loading;;) {
        while (const auto interrupt = signals.take_interrupt()) launch.pass_on(*interrupt);
        // Asked first, so that all that was sent before the exit is still read.
        const auto code = launch.exit_code();
        while (Descriptor connection = launch.accept_process()) loading.push_back(std::move(connection));
        loading.remove_if([&](const Descriptor& connection) {
            const bool is_done = wait_to_receive(connection, {});
            if (is_done) on_outcome(outcome_at(connection, profiler));
            return is_done;
        });
        if (code) return *code;

        std::vector<int> watched = launch.descriptors();
        watched.push_back(signals.descriptor().get());
        for (const Descriptor& connection : loading) watched.push_back(connection.get());
        wait_for_any(watched, Deadline::max());
    }
}

}  // namespace clrscope::target
