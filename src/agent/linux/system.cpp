// What the agent needs from Linux for threads.
#include "agent/system.h"

#include <pthread.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <csignal>
#include <cstdlib>

namespace clrscope::agent {
namespace {

// From linux/futex.h, which musl lacks.
constexpr int futex_wait_private = 128, futex_wake_private = 129;

// A new thread inherits its creator's mask, so there is no moment at which it could take a signal.
class AllSignalsBlocked {
public:
    AllSignalsBlocked() {
        sigset_t all;
        sigfillset(&all);
        pthread_sigmask(SIG_SETMASK, &all, &previous_);
    }
    ~AllSignalsBlocked() { pthread_sigmask(SIG_SETMASK, &previous_, nullptr); }

private:
    sigset_t previous_{};
};

// The first caller is the thread on which the runtime loaded the agent.
const sigset_t& mask_of_runtime_threads() {
    static const sigset_t mask = [] {
        sigset_t own{};
        pthread_sigmask(SIG_BLOCK, nullptr, &own);
        return own;
    }();
    return mask;
}

}  // namespace

Pid current_thread_id() { return static_cast<Pid>(syscall(SYS_gettid)); }
void read_own_thread_name(std::array<char, 16>& name) { prctl(PR_GET_NAME, name.data()); }
void wake_sleeper_on(std::atomic<int>& word) { syscall(SYS_futex, &word, futex_wake_private, 1); }

void sleep_on(std::atomic<int>& word, std::chrono::nanoseconds longest) {
    const timespec timeout{longest.count() / 1'000'000'000, longest.count() % 1'000'000'000};
    syscall(SYS_futex, &word, futex_wait_private, 0, &timeout);
}

std::string uncut_thread_name(Pid /*thread*/, std::string_view start) { return std::string(start); }

std::thread start_quiet_thread(const char* name, std::function<void()> body) {
    mask_of_runtime_threads();
    const AllSignalsBlocked blocked;
    return std::thread([name, body = std::move(body)] {
        pthread_setname_np(pthread_self(), name);
        body();
    });
}

// Any more that it blocked would stay blocked in the threads that it starts, and in their child processes.
void allow_signals_of_managed_code() { pthread_sigmask(SIG_SETMASK, &mask_of_runtime_threads(), nullptr); }

void call_at_exit(void (*last)()) { std::atexit(last); }

AtThreadExit::AtThreadExit(void (*last)(void*)) { pthread_key_create(&key_, last); }
void AtThreadExit::set(void* value) const { pthread_setspecific(key_, value); }

}  // namespace clrscope::agent
