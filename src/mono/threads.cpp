// What a profiler's threads, and its callbacks that wait, owe to Mono's collector.
#include "clrscope/mono/threads.h"

#include <pthread.h>

#include <csignal>

#include "mono/api.h"

namespace clrscope::mono {
namespace {

// Each remembers where the stack was, so the two ends of a region must be in one frame.
template <void* (*Api::*enter)(void**), void (*Api::*exit)(void*, void**)>
class Region {
public:
    Region() = default;
    Region(const Region&) = delete;
    ~Region() { (api.*exit)(cookie_, &stack_mark_); }

private:
    void* stack_mark_ = nullptr;
    void* cookie_ = (api.*enter)(&stack_mark_);
};

}  // namespace

ToolThread::ToolThread() : was_known_(api.thread_info_current_unchecked() != nullptr) {
    if (was_known_) return;
    // Until it has its flags, a collection may stop it with a signal, and waits until that has worked. A signal of the
    // program's must not come here.
    sigset_t stopping, former_mask;
    sigemptyset(&stopping);
    for (int signal = 1; signal <= SIGRTMAX; ++signal) {
        const bool may_stop = signal >= SIGRTMIN || signal == SIGPWR || signal == SIGXCPU;
        if (may_stop && is_handled_by_mono(signal)) sigaddset(&stopping, signal);
    }
    pthread_sigmask(SIG_UNBLOCK, &stopping, &former_mask);

    constexpr int no_gc = 1, no_sample = 2;
    api.thread_info_attach();
    api.thread_info_set_flags(no_gc | no_sample);
    pthread_sigmask(SIG_SETMASK, &former_mask, nullptr);
}

ToolThread::~ToolThread() {
    if (!was_known_) api.thread_info_detach();
}

void while_collections_may_run(FunctionRef<void()> wait) {
    if (!api.thread_info_current_unchecked()) return wait();
    // Mono aborts if a thread enters a safe region twice, and has no call that tells whether it is in one.
    const Region<&Api::threads_enter_gc_unsafe_region, &Api::threads_exit_gc_unsafe_region> unsafe;
    const Region<&Api::threads_enter_gc_safe_region, &Api::threads_exit_gc_safe_region> safe;
    wait();
}

}  // namespace clrscope::mono
