// What libstdc++ wants for threads from glibc 2.30 and 2.32: waits by a steady clock, and a flag.
#include <pthread.h>

#include <cstdint>
#include <ctime>

#include "old_glibc/newer_function.h"

namespace clrscope {

// No runtime has only one thread.
char is_single_threaded __asm__("__libc_single_threaded") = 0;

int wait_by_clock(pthread_cond_t* condition, pthread_mutex_t* mutex, clockid_t clock,
                  const timespec* deadline) __asm__("pthread_cond_clockwait");
int lock_by_clock(pthread_mutex_t* mutex, clockid_t clock, const timespec* deadline) __asm__("pthread_mutex_clocklock");

namespace {

auto* const glibc_wait_by_clock = newer_function<decltype(wait_by_clock)>("pthread_cond_clockwait");
auto* const glibc_lock_by_clock = newer_function<decltype(lock_by_clock)>("pthread_mutex_clocklock");

// The older functions know only the time of day, so setting that during a wait changes its length.
timespec as_time_of_day(clockid_t clock, const timespec& deadline) {
    constexpr int64_t second_ns = 1'000'000'000;
    timespec now{};
    timespec today{};
    clock_gettime(clock, &now);
    clock_gettime(CLOCK_REALTIME, &today);
    // A second is borrowed, so that this is not negative.
    const int64_t part_ns = second_ns + today.tv_nsec + deadline.tv_nsec - now.tv_nsec;
    return {today.tv_sec + (deadline.tv_sec - now.tv_sec) - 1 + part_ns / second_ns, part_ns % second_ns};
}

}  // namespace

int wait_by_clock(pthread_cond_t* condition, pthread_mutex_t* mutex, clockid_t clock, const timespec* deadline) {
    if (glibc_wait_by_clock) return glibc_wait_by_clock(condition, mutex, clock, deadline);
    const timespec time_of_day = as_time_of_day(clock, *deadline);
    return pthread_cond_timedwait(condition, mutex, &time_of_day);
}

int lock_by_clock(pthread_mutex_t* mutex, clockid_t clock, const timespec* deadline) {
    if (glibc_lock_by_clock) return glibc_lock_by_clock(mutex, clock, deadline);
    const timespec time_of_day = as_time_of_day(clock, *deadline);
    return pthread_mutex_timedlock(mutex, &time_of_day);
}

}  // namespace clrscope
