// The signals that end a recording or tell of a child's exit, as events that can be polled.
#include "target/signals.h"

#include <sys/signalfd.h>
#include <unistd.h>

#include <csignal>

namespace clrscope::target {

struct Signals::Original {
    sigset_t mask{};
};

Signals::Signals() : original_(std::make_unique<Original>()) {
    sigset_t handled;
    sigemptyset(&handled);
    for (const int signal : {SIGINT, SIGTERM, SIGCHLD}) sigaddset(&handled, signal);
    // Under nohup, a closed terminal ends nothing.
    for (const int signal : {SIGHUP, SIGQUIT}) {
        struct sigaction action{};
        sigaction(signal, nullptr, &action);
        if (action.sa_handler != SIG_IGN) sigaddset(&handled, signal);
    }
    // If it were ignored, the kernel would throw a child's exit code away.
    std::signal(SIGCHLD, SIG_DFL);
    sigprocmask(SIG_BLOCK, &handled, &original_->mask);
    descriptor_ = Descriptor(signalfd(-1, &handled, SFD_CLOEXEC | SFD_NONBLOCK));
}

Signals::~Signals() {
    while (take_interrupt()) continue;
    undo_in_child();
}

void Signals::undo_in_child() const { sigprocmask(SIG_SETMASK, &original_->mask, nullptr); }

std::optional<Interrupt> Signals::take_interrupt() {
    signalfd_siginfo info{};
    while (read(descriptor_.get(), &info, sizeof info) == sizeof info) {
        if (info.ssi_signo != SIGCHLD) return Interrupt{static_cast<int>(info.ssi_signo), info.ssi_code == SI_KERNEL};
    }
    return std::nullopt;
}

}  // namespace clrscope::target
