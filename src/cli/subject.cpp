// The steps by which `record`, `trace`, `watch` and `top` reach a program: attach to it, or launch it and see it out.
#include "cli/subject.h"

#include "cli/terminal.h"
#include "target/attach.h"

namespace clrscope::cli {
namespace {

Expected<> prepare_job(const Job& job, const std::string& program, Pid pid) {
    return job.prepare ? job.prepare(program, pid) : Expected<>();
}

Expected<int> work_on_command(const Arguments& command, const Job& job) {
    std::optional<target::Signals> own_signals;
    target::Signals& signals = job.signals ? *job.signals : own_signals.emplace();
    const std::string program = program_name(command);
    auto launch = prepare_job(job, program, 0)
                      .and_then([&] { return target::recording_plan(job.invocation, job.settings, command); })
                      .and_then([&](const auto& plan) { return target::Launch::start(command, plan, signals); });
    if (!launch) return fail(launch.error());

    Subject subject{program, launch->pid(), shell_command(command), signals, &*launch};
    const auto worked = job.work(subject);
    launch->stop_listening();
    if (!worked) print_failure(worked.error());
    if (job.tells_that_it_runs_on && !launch->exit_code()) write_message("The program runs on. Ctrl-C reaches it.\n");
    const int code = launch->wait_for_exit(signals);
    return code == 0 && !worked ? 1 : code;
}

}  // namespace

target::Session Subject::start_session(target::Session::MakeReceiver make_receiver, const channel::Settings& settings) {
    target::Session session(std::move(make_receiver), settings, signals);
    if (auto channel = std::exchange(agent, std::nullopt)) session.add_agent(std::move(*channel));
    return session;
}

Expected<> work_on_process(Pid pid, const Job& job) {
    const std::string program = program_name(command_line_of(pid));
    auto channel = prepare_job(job, program, pid).and_then([&] { return target::attach_to(pid, job.invocation); });
    if (!channel) return fail(channel.error());
    // Only now, so that Ctrl-C ends an attach that gets no answer.
    std::optional<target::Signals> own_signals;
    Subject subject{program,
                    pid,
                    program + " (" + std::to_string(pid) + ")",
                    job.signals ? *job.signals : own_signals.emplace(),
                    nullptr,
                    std::move(*channel)};
    return job.work(subject);
}

Expected<int> work_on_target(const TargetOptions& target, const Arguments& command, const Job& job) {
    if (!command.empty()) return work_on_command(command, job);
    return target.running_process().and_then([&](Pid pid) { return work_on_process(pid, job); }).map([] { return 0; });
}

}  // namespace clrscope::cli
