// Decides how much of a thread's CPU time each signal stands for.
//
// Runs in signal handlers: it takes no lock, allocates nothing and calls nothing that might.
#include "agent/sampling/thread_account.h"

#include <algorithm>
#include <utility>

namespace clrscope::agent {
namespace {

constexpr uint64_t longest_signal_delivery_ns = 50'000;
// A quarter of a megabyte each millisecond: about 2% of the thread's time.
constexpr double copied_bytes_per_ns = 0.25;

uint64_t grown(uint64_t before, uint64_t now) { return now > before ? now - before : 0; }

// Below the tick rate the timer still fires on every tick, for only then does a tick's kernel time belong to the stack
// that it finds. Ticks are saved up until they make a period.
uint64_t pay_if_due(uint64_t& owed_ns, const Pace& pace) {
    return owed_ns + pace.tick_ns / 2 >= pace.period_ns ? std::exchange(owed_ns, 0) : 0;
}

}  // namespace

Weight ThreadAccount::on_perf_event(const Pace& pace, uint64_t exact_ns, Interruption where) {
    last_perf_event_ = where;
    last_signal_ns_ = exact_ns;
    was_in_kernel_ = false;
    if (std::exchange(has_perf_events_, true)) return {pace.period_ns};
    // Take over from the ticks, leaving no gap and no overlap.
    return {std::exchange(owed_.user_ns, 0) + grown(std::exchange(last_tick_.exact_ns, exact_ns), exact_ns)};
}

Weight ThreadAccount::on_tick(const Pace& pace, const ClockReadings& now, Interruption where) {
    const uint64_t ticked = grown(last_tick_.ticked_ns, now.ticked_ns);
    if (ticked == 0) return {};
    const uint64_t ticked_kernel = grown(grown(last_tick_.ticked_user_ns, now.ticked_user_ns), ticked);
    const uint64_t exact = grown(last_tick_.exact_ns, now.exact_ns);
    // The tick fell in the delivery of our own perf signal, whose time that sample has already counted.
    const bool is_our_own = where == last_perf_event_ && unsignalled_ns(now.exact_ns) < longest_signal_delivery_ns;
    last_tick_ = now;
    last_signal_ns_ = now.exact_ns;
    was_in_kernel_ = ticked_kernel != 0 && !is_our_own;

    const double kernel_share = was_in_kernel_ ? static_cast<double>(ticked_kernel) / static_cast<double>(ticked) : 0;
    const auto kernel = std::min(exact, static_cast<uint64_t>(static_cast<double>(exact) * kernel_share));
    const uint64_t user = has_perf_events_ ? 0 : exact - kernel;
    owed_.user_ns += user;
    owed_.kernel_ns += kernel;
    return {user != 0 ? pay_if_due(owed_.user_ns, pace) : 0, kernel != 0 ? pay_if_due(owed_.kernel_ns, pace) : 0};
}

Weight ThreadAccount::on_exit(uint64_t exact_ns) {
    Weight rest = std::exchange(owed_, {});
    (was_in_kernel_ ? rest.kernel_ns : rest.user_ns) += unsignalled_ns(exact_ns);
    last_signal_ns_ = exact_ns;
    return rest;
}

Weight ThreadAccount::thin(const Pace& pace, Weight weight, size_t stack_size) {
    const double allowed = copied_bytes_per_ns * static_cast<double>(std::max(pace.period_ns, weight.total()));
    if (static_cast<double>(stack_size) <= allowed) return weight;

    const double share_kept = allowed / static_cast<double>(stack_size);
    huge_stack_credit_ += share_kept;
    if (huge_stack_credit_ < 1) return {};
    huge_stack_credit_ -= 1;
    const auto scaled = [&](uint64_t ns) { return static_cast<uint64_t>(static_cast<double>(ns) / share_kept); };
    return {scaled(weight.user_ns), scaled(weight.kernel_ns)};
}

}  // namespace clrscope::agent
