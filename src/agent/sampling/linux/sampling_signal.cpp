// Borrows a signal that the program does not use, and gives it back.
#include "agent/sampling/linux/sampling_signal.h"

#include "agent/sampling/linux/fault_guard.h"
#include "agent/sampling/linux/signal_entry.h"

namespace clrscope::agent {
namespace {

using SignalAction = struct sigaction;

SignalAction action_for(int signal) {
    SignalAction action{};
    sigaction(signal, nullptr, &action);
    return action;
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
    ours.sa_sigaction = clrscope_enter_sampling_signal;
    // Not SA_ONSTACK: the runtime leaves live data on the alternate stack while it throws for a null reference.
    ours.sa_flags = SA_SIGINFO | SA_RESTART;
    sigfillset(&ours.sa_mask);
    sigaction(number_, &ours, &previous_);
    guard_faults_from(number_);
}

SamplingSignal::~SamplingSignal() {
    stop_guarding_faults(number_);
    if (!is_still_ours()) return;
    // Ignoring a signal discards those that are pending, which could otherwise end the program. SIGURG's default does
    // that too, and a child that started just then would go on ignoring it.
    SignalAction ignore{};
    ignore.sa_handler = SIG_IGN;
    if (number_ != SIGURG) sigaction(number_, &ignore, nullptr);
    sigaction(number_, &previous_, nullptr);
}

bool SamplingSignal::is_still_ours() const {
    return action_for(number_).sa_sigaction == clrscope_enter_sampling_signal;
}

}  // namespace clrscope::agent
