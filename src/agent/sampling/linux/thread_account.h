// Decides how much of a thread's CPU time each signal stands for.
//
// Runs in signal handlers: it takes no lock, allocates nothing and calls nothing that might.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "agent/unwind/snapshot.h"

namespace clrscope::agent {

struct Weight {
    uint64_t user_ns = 0;
    uint64_t kernel_ns = 0;

    uint64_t total() const { return user_ns + kernel_ns; }
};

struct ClockReadings {
    uint64_t exact_ns = 0;
    uint64_t ticked_ns = 0;
    uint64_t ticked_user_ns = 0;
};

struct Interruption {
    Address instruction = 0;
    Address stack_pointer = 0;

    bool operator==(const Interruption&) const = default;
};

struct Pace {
    uint64_t period_ns = 0;  // between samples, on average
    uint64_t tick_ns = 0;

    // A perf event costs an interrupt of its own and a tick costs none, so ticks take up to a quarter of the user
    // samples.
    uint64_t tick_sample_period_ns() const { return std::max(tick_ns, 4 * period_ns); }
    // How often the agent's threads look for work. Each look costs as much as several samples, so a low rate has fewer.
    uint64_t look_interval_ns() const { return std::clamp<uint64_t>(25 * period_ns, 25'000'000, 100'000'000); }
    uint64_t perf_period_ns() const {
        return period_ns * tick_sample_period_ns() / (tick_sample_period_ns() - period_ns);
    }
};

// A plain user's perf events come at any rate but are blind to the kernel. A CPU timer sees the kernel but fires only
// on its tick. So a period that ends in a perf event is user time, there. One that ends in none was kernel time, and
// goes to the next tick that finds the thread in the kernel. Weights come from the thread's exact clock, and add up to
// it. Before its first perf event, or with none, a thread's ticks say which kind of time it was.
class ThreadAccount {
public:
    ThreadAccount() = default;
    explicit ThreadAccount(const ClockReadings& start)
        : last_tick_(start), last_signal_ns_(start.exact_ns), weighed_to_ns_(start.exact_ns) {}

    Weight on_perf_event(const Pace& pace, uint64_t exact_ns, Interruption where);
    Weight on_tick(const Pace& pace, const ClockReadings& now, Interruption where);
    // Until the next one.
    void do_without_perf_events() { has_perf_events_ = false; }
    bool has_perf_events() const { return has_perf_events_; }
    // What no sample has stood for yet. Without it, short threads would read low by half a period each.
    Weight on_exit(uint64_t exact_ns);

    // Copying a huge stack every time would slow the thread, so only some are kept, and weigh more. Zero: skip it.
    Weight thin(const Pace& pace, Weight weight, size_t stack_size);

    // A thread that runs and takes signals keeps this under one tick.
    uint64_t unsignalled_ns(uint64_t exact_ns) const {
        return exact_ns > last_signal_ns_ ? exact_ns - last_signal_ns_ : 0;
    }

private:
    void owe_silent_periods(const Pace& pace, uint64_t exact_ns);
    uint64_t take_unweighed(uint64_t exact_ns);

    ClockReadings last_tick_;
    uint64_t last_signal_ns_ = 0;
    uint64_t weighed_to_ns_ = 0;
    Interruption last_perf_event_;
    bool has_perf_events_ = false;
    bool was_in_kernel_ = false;
    Weight owed_;
    Weight due_;  // how near each kind of time is to its next sample
    double huge_stack_credit_ = 0.5;
};

}  // namespace clrscope::agent
