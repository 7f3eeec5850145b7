// Removes what the tool has put among another process's files, even if the tool is killed.
#include "target/linux/janitor.h"

#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>

namespace clrscope::target {

Janitor::Janitor(std::function<void()> sweep) : sweep_(std::move(sweep)) {
    std::array<int, 2> ends{};
    if (pipe2(ends.data(), O_CLOEXEC) != 0) return;
    const Descriptor watched(ends[0]);
    lifeline_ = Descriptor(ends[1]);
    child_ = fork();
    if (child_ != 0) return;

    sigset_t all;
    sigfillset(&all);
    sigprocmask(SIG_SETMASK, &all, nullptr);
    setpgid(0, 0);
    lifeline_ = {};
    char nothing = 0;
    try {
        if (read(watched.get(), &nothing, 1) == 0) sweep_();
    } catch (...) {
        _exit(1);  // it must not go on as a second tool
    }
    _exit(0);
}

Janitor::~Janitor() {
    lifeline_ = {};
    if (child_ < 0) sweep_();
    while (child_ > 0 && waitpid(child_, nullptr, 0) < 0 && errno == EINTR) continue;
}

}  // namespace clrscope::target
