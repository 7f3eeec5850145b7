// The native half of the scenarios. It is built without frame pointers or sibling calls.
#define _GNU_SOURCE
#include <errno.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdlib.h>
#include <time.h>

#include "call_chains.h"

enum { millisecond = 1000000, late_ns = 1000 * millisecond };

static int64_t read_clock(clockid_t clock) {
    struct timespec now;
    clock_gettime(clock, &now);
    return now.tv_sec * 1000 * millisecond + now.tv_nsec;
}

static void run_on_new_thread(void* (*body)(void*), void* argument) {
    pthread_t thread;
    if (pthread_create(&thread, NULL, body, argument) != 0) abort();
    pthread_join(thread, NULL);
}

OWN_FRAME static void* burn(void* cpu_ns) {
    pthread_setname_np(pthread_self(), "native-worker");
    while (read_clock(CLOCK_THREAD_CPUTIME_ID) < *(int64_t*)cpu_ns) spin_leaf(200000);
    *(int64_t*)cpu_ns = read_clock(CLOCK_THREAD_CPUTIME_ID);
    return NULL;
}

// Returns the CPU time that the thread used.
int64_t scenarios_burn_on_new_thread(int milliseconds) {
    int64_t cpu_ns = (int64_t)milliseconds * millisecond;
    run_on_new_thread(burn, &cpu_ns);
    return cpu_ns;
}

// Works with only `room` bytes of the thread's stack left.
OWN_FRAME uint64_t scenarios_spin_at_stack_end(int room, int steps) {
    pthread_attr_t attributes;
    void* end = NULL;
    size_t size = 0;
    pthread_getattr_np(pthread_self(), &attributes);
    pthread_attr_getstack(&attributes, &end, &size);
    pthread_attr_destroy(&attributes);
    volatile char filler[(char*)&size - (char*)end - room];
    filler[0] = 1;
    return spin_leaf(steps) + filler[0];
}

struct WaitCounts {
    int64_t calls, interrupted, early, late;
};

static void* wait_repeatedly(void* argument) {
    struct WaitCounts* counts = argument;
    pthread_setname_np(pthread_self(), "native-waiter");
    for (int call = 0; call < counts->calls; call++) {
        // Work of varying length makes a sampler's clock run out at every distance from the system call.
        spin_leaf(20000 + call * 7919 % 200000);
        const struct timespec pause = {.tv_nsec = millisecond};
        const int64_t start = read_clock(CLOCK_MONOTONIC);
        const int result = call % 2 ? poll(NULL, 0, 1) : nanosleep(&pause, NULL);
        counts->interrupted += result < 0 && errno == EINTR;
        const int64_t waited = read_clock(CLOCK_MONOTONIC) - start;
        counts->early += waited < millisecond;
        counts->late += waited > late_ns;
    }
    return NULL;
}

struct WaitCounts scenarios_wait_on_new_thread(int calls) {
    struct WaitCounts counts = {.calls = calls};
    run_on_new_thread(wait_repeatedly, &counts);
    return counts;
}

static atomic_int signals_seen[NSIG];

static void count_signal(int number) { signals_seen[number]++; }

int scenarios_take_signal(int number) {
    const struct sigaction action = {.sa_handler = count_signal, .sa_flags = SA_RESTART};
    return sigaction(number, &action, NULL);
}

int scenarios_signals_seen(int number) { return signals_seen[number]; }
