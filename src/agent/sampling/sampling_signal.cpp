// Borrows a signal that the program does not use, and gives it back.
#include "agent/sampling/sampling_signal.h"

#include <pthread.h>

#include <atomic>
#include <thread>

#include "agent/sampling/signal_handler.h"
#include "base/duration.h"

namespace clrscope::agent {
namespace {

using SignalAction = struct sigaction;

SignalAction action_for(int signal) {
    SignalAction action{};
    sigaction(signal, nullptr, &action);
    return action;
}

std::atomic<int> held_back_signal = 0;
std::atomic<uint64_t> last_fault_ns = 0;

void set_blocked_during_faults(int signal, bool is_blocked) {
    SignalAction action = action_for(SIGSEGV);
    if ((action.sa_flags & SA_ONSTACK) == 0 || (sigismember(&action.sa_mask, signal) == 1) == is_blocked) return;
    (is_blocked ? sigaddset : sigdelset)(&action.sa_mask, signal);
    SignalAction replaced{};
    sigaction(SIGSEGV, &action, &replaced);
    // The program installed another between the two calls.
    if (replaced.sa_sigaction != action.sa_sigaction) sigaction(SIGSEGV, &replaced, nullptr);
}

}  // namespace

// SIGURG comes first because its default is to be ignored: a program that resets its signals, or calls exec, survives
// one that is on its way. Real-time signals will not do, as they queue without bound on a thread that blocks them.
std::unique_ptr<SamplingSignal> SamplingSignal::borrow() {
    for (const int candidate : {SIGURG, SIGPROF, SIGVTALRM}) {
        if (action_for(candidate).sa_handler == SIG_DFL)
            return std::unique_ptr<SamplingSignal>(new SamplingSignal(candidate));
    }
    return nullptr;
}

SamplingSignal::SamplingSignal(int number) : number_(number) {
    SignalAction ours{};
    ours.sa_sigaction = handle_sampling_signal;
    // Not SA_ONSTACK: the runtime leaves live data on the alternate stack while it throws for a null reference.
    ours.sa_flags = SA_SIGINFO | SA_RESTART;
    sigfillset(&ours.sa_mask);
    sigaction(number_, &ours, &previous_);
    held_back_signal = number_;
    hold_back_during_faults();
}

SamplingSignal::~SamplingSignal() {
    set_blocked_during_faults(number_, false);
    // A thread that is handling a fault right now has yet to let the signal through, or the next run would miss it.
    if (monotonic_ns() - last_fault_ns < 1'000'000'000) std::this_thread::sleep_for(std::chrono::milliseconds(100));
    if (!is_still_ours()) return;
    // Ignoring a signal discards those that are pending, which could otherwise end the program.
    SignalAction ignore{};
    ignore.sa_handler = SIG_IGN;
    sigaction(number_, &ignore, nullptr);
    sigaction(number_, &previous_, nullptr);
}

void SamplingSignal::hold_back_during_faults() const { set_blocked_during_faults(number_, true); }

void SamplingSignal::let_through_after_fault() {
    const int signal = held_back_signal;
    if (signal == 0) return;
    sigset_t ours;
    sigset_t blocked;
    sigemptyset(&ours);
    sigaddset(&ours, signal);
    pthread_sigmask(SIG_UNBLOCK, &ours, &blocked);
    if (sigismember(&blocked, signal) == 1) last_fault_ns = monotonic_ns();
}

bool SamplingSignal::is_still_ours() const { return action_for(number_).sa_sigaction == handle_sampling_signal; }

}  // namespace clrscope::agent
