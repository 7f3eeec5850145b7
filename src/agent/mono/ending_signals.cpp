// Finishes a recording before SIGTERM or SIGINT ends the program.
//
// `on_ending_signal` is a signal handler: it takes no lock, allocates nothing and calls nothing that might.
#include "agent/mono/ending_signals.h"

#include <csignal>

#include "agent/doorbell.h"
#include "agent/own_threads.h"
#include "base/duration.h"

namespace clrscope::agent {
namespace {

// The interrupted thread may hold a lock that finishing needs.
constexpr uint64_t longest_finish_ns = 1'000'000'000;

constinit Doorbell finish_now;
constinit std::atomic<bool> is_ending = false;
constinit std::atomic<bool> has_finished = false;
constinit Pid recorded_process = 0;

void on_ending_signal(int signal) {
    struct sigaction current{};
    sigaction(signal, nullptr, &current);
    // A handler of the program's has passed it on, and may mean the program to live.
    if (current.sa_handler != on_ending_signal) return;

    // A forked child has none of the agent's threads.
    if (getpid() == recorded_process) {
        is_ending = true;
        finish_now.ring();
        const timespec pause{0, 1'000'000};
        for (const uint64_t end = monotonic_ns() + longest_finish_ns; !has_finished && monotonic_ns() < end;) {
            nanosleep(&pause, nullptr);
        }
    }
    std::signal(signal, SIG_DFL);
    std::raise(signal);
}

}  // namespace

void before_ending_signals(std::function<void()> finish) {
    recorded_process = getpid();
    // The kernel spares the first process of a container the signals that it does not handle.
    if (recorded_process == 1) return;
    start_own_thread("clrscope-exit", [finish = std::move(finish)] {
        while (!is_ending) finish_now.wait(std::chrono::hours(24));
        finish();
        has_finished = true;
    }).detach();

    for (const int signal : {SIGTERM, SIGINT}) {
        struct sigaction action{};
        sigaction(signal, nullptr, &action);
        if (action.sa_handler != SIG_DFL) continue;
        action.sa_handler = on_ending_signal;
        action.sa_flags = SA_RESTART;
        sigaction(signal, &action, nullptr);
    }
}

}  // namespace clrscope::agent
