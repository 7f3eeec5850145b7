// Starts a command on Linux.
#include "target/child.h"

#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>

namespace clrscope::target {

Expected<Child> Child::start(std::vector<std::string> command, const Invocation& invocation, const Signals& signals) {
    std::vector<char*> arguments;
    arguments.reserve(command.size() + 1);
    for (std::string& word : command) arguments.push_back(word.data());
    arguments.push_back(nullptr);

    // Not posix_spawn, which leaves two signals ignored and will not run a script without a #! line.
    std::array<int, 2> ends{-1, -1};
    const Pid pid = pipe2(ends.data(), O_CLOEXEC) == 0 ? fork() : -1;
    int error = errno;
    if (pid == 0) {
        signals.undo_in_child();
        execvp(arguments[0], arguments.data());
        error = errno;
        _exit(write(ends[1], &error, sizeof error) > 0 ? 127 : 126);
    }
    const Descriptor report(ends[0]);
    close(ends[1]);
    Child child;
    child.pid_ = pid;
    if (pid > 0 && read(report.get(), &error, sizeof error) != sizeof error) return child;
    if (pid > 0) waitpid(pid, nullptr, 0);
    const std::string runtime = command[0].ends_with(".dll") ? "dotnet" : command[0].ends_with(".exe") ? "mono" : "";
    return fail("cannot start " + command[0] + ": " + system_reason(error),
                runtime.empty()
                    ? "After -- give the command as you would type it in a shell."
                    : "Start an assembly with " + runtime + ": " + invocation + " -- " + runtime + " " + command[0]);
}

void Child::pass_on(Interrupt interrupt) const {
    if (!interrupt.from_terminal && !exit_code_) kill(pid_, interrupt.signal);
}

std::optional<int> Child::exit_code() {
    int status = 0;
    if (!exit_code_ && waitpid(pid_, &status, WNOHANG) == pid_) {
        exit_code_ = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
    }
    return exit_code_;
}

}  // namespace clrscope::target
