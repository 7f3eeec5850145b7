// The steps by which `record`, `trace`, `watch` and `top` reach a program: attach to it, or launch it and see it out.
#pragma once

#include <functional>
#include <optional>
#include <string>

#include "cli/target_options.h"
#include "target/session.h"

namespace clrscope::cli {

// A program that has been reached.
struct Subject {
    std::string program;
    Pid pid = 0;
    std::string title;  // "app (4312)", or the command
    target::Signals& signals;
    target::Launch* launch = nullptr;
    std::optional<channel::Channel> agent;  // after an attach, until the session has it

    target::Session start_session(target::Session::MakeReceiver make_receiver, const channel::Settings& settings);
};

struct Job {
    target::Invocation invocation;
    const channel::Settings& settings;
    // Comes before the program is touched. A command that has yet to be launched has the id 0.
    std::function<Expected<>(const std::string& program, Pid pid)> prepare;
    std::function<Expected<>(Subject&)> work;
    target::Signals* signals = nullptr;  // if the caller already has them
    bool tells_that_it_runs_on = false;
};

Expected<> work_on_process(Pid pid, const Job& job);
// Returns the exit code. A launched program is waited for, and the code is its own unless only the work failed.
Expected<int> work_on_target(const TargetOptions& target, const Arguments& command, const Job& job);

}  // namespace clrscope::cli
