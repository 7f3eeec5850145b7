// The two kernel objects that signal a thread as it uses CPU time.
#include "agent/sampling/linux/thread_clocks.h"

#include <fcntl.h>
#include <linux/perf_event.h>
#include <sys/ioctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <array>
#include <csignal>

#include "agent/sampling/linux/cpu_clock.h"

namespace clrscope::agent {

// System calls, because old C libraries keep timers in librt, which the agent does not link.
TickTimer::TickTimer(Pid thread, int signal, int value) {
    // The kernel's sigevent. The C libraries do not agree on a name for its thread.
    const struct {
        sigval value;
        int signal;
        int notification;
        Pid thread;
        std::array<int, 11> unused;
    } event{{value}, signal, SIGEV_THREAD_ID, thread};
    static_assert(sizeof event == sizeof(sigevent));
    int id = -1;
    if (syscall(SYS_timer_create, clock_id(CpuClock::exact, thread), &event, &id) != 0) return;
    id_ = id;
    // The kernel checks CPU timers on its tick, so any short interval means "every tick".
    constexpr itimerspec every_tick{.it_interval = {0, 10'000}, .it_value = {0, 10'000}};
    syscall(SYS_timer_settime, id_, 0, &every_tick, nullptr);
}

TickTimer::~TickTimer() {
    if (id_ >= 0) syscall(SYS_timer_delete, id_);
}

PerfClock::PerfClock(Pid thread, int signal, uint64_t period_ns) {
    perf_event_attr attributes{};
    attributes.type = PERF_TYPE_SOFTWARE;
    attributes.size = sizeof attributes;
    attributes.config = PERF_COUNT_SW_CPU_CLOCK;
    attributes.sample_period = period_ns;
    attributes.disabled = 1;
    // Even for root: a signal raised inside the kernel makes poll fail with EINTR.
    attributes.exclude_kernel = 1;
    attributes.exclude_hv = 1;
    Descriptor event(static_cast<int>(syscall(SYS_perf_event_open, &attributes, thread, -1, -1, PERF_FLAG_FD_CLOEXEC)));
    const f_owner_ex owner{F_OWNER_TID, thread};
    if (event && fcntl(event.get(), F_SETOWN_EX, &owner) == 0 && fcntl(event.get(), F_SETSIG, signal) == 0 &&
        fcntl(event.get(), F_SETFL, O_ASYNC) == 0) {
        event_ = std::move(event);
    }
}

// Closing alone is not enough while a forked child holds a copy of the descriptor.
PerfClock::~PerfClock() {
    if (event_) ioctl(event_.get(), PERF_EVENT_IOC_DISABLE, 0);
}

void PerfClock::switch_to(bool is_on) {
    if (event_ && std::exchange(is_on_, is_on) != is_on)
        ioctl(event_.get(), is_on ? PERF_EVENT_IOC_ENABLE : PERF_EVENT_IOC_DISABLE, 0);
}

bool use_private_descriptors() {
    constexpr long close_range_call = 436;
    constexpr unsigned unshare_first = 1U << 1;
    return syscall(close_range_call, 0U, ~0U, unshare_first) == 0;
}

}  // namespace clrscope::agent
