// Keeps a clock on every thread of the process, from a thread of its own.
#include "agent/sampling/linux/cpu_sampler.h"

#include <pthread.h>

#include <algorithm>
#include <cerrno>
#include <cstdlib>

#include "agent/own_threads.h"
#include "agent/sampling/linux/cpu_clock.h"
#include "agent/sampling/linux/fault_guard.h"
#include "agent/sampling/linux/thread_census.h"
#include "base/duration.h"
#include "base/linux/proc.h"

namespace clrscope::agent {
namespace {

using Born = SampledThreads::Born;
using channel::ClockChoice;

// Listing threads costs in proportion to their number. It waits this many times as long as it last took,
// or far less if threads have come or gone.
constexpr uint64_t scan_rest_factor = 10'000;
constexpr uint64_t urgent_scan_rest_factor = 20;

// The kernel silences events that come faster than its limit, and their time would be taken for the kernel's.
uint32_t highest_perf_rate() {
    const auto limit = read_file("/proc/sys/kernel/perf_event_max_sample_rate");
    const uint64_t allowed = limit ? std::strtoull(limit->c_str(), nullptr, 10) * 3 / 4 : channel::highest_rate_hz;
    return static_cast<uint32_t>(std::clamp<uint64_t>(allowed, 1, channel::highest_rate_hz));
}

// Slightly fast, so that samples keep step neither with the kernel's tick nor with the program's own timers.
Pace pace_for(uint32_t rate_hz) {
    return {uint64_t{997'300'000} / std::clamp(rate_hz, 1U, highest_perf_rate()), kernel_tick_ns()};
}

uint32_t tick_rate_of(const Pace& pace) {
    return static_cast<uint32_t>(1'000'000'000 / std::max(pace.tick_ns, uint64_t{1}));
}

void call_at_thread_exit(size_t slot) {
    static const std::optional<pthread_key_t> key = [] {
        pthread_key_t made{};
        const auto on_exit = [](void* value) { account_for_exit(reinterpret_cast<size_t>(value) - 1); };
        return pthread_key_create(&made, on_exit) == 0 ? std::optional(made) : std::nullopt;
    }();
    if (key) pthread_setspecific(*key, reinterpret_cast<void*>(slot + 1));
}

}  // namespace

std::unique_ptr<Sampler> make_cpu_sampler(const channel::Settings& settings, SampleBuffer& buffer, Losses& losses) {
    return std::make_unique<CpuSampler>(settings, buffer, losses);
}

CpuSampler::CpuSampler(const channel::Settings& settings, SampleBuffer& buffer, Losses& losses)
    : settings_(settings),
      pace_(pace_for(settings.rate_hz)),
      threads_(std::in_place, pace_, buffer, losses, settings.clock == ClockChoice::automatic) {}

Expected<> CpuSampler::start() {
    const std::lock_guard lock(mutex_);
    if (auto borrowed = borrow_signal(); !borrowed) return borrowed;
    // Timers first: the machine's first perf event takes the kernel tens of milliseconds to open.
    add_all(thread_ids_of(0), Born::before_recording);
    if (threads_->size() == 0) {
        return fail("the agent cannot list the program's threads", "Mount /proc where the program runs.");
    }
    uses_perf_ = may_try_perf();
    if (const uint32_t highest = highest_perf_rate(); settings_.rate_hz > highest) {
        notify("The rate is " + std::to_string(highest) +
               " samples a second, to stay under kernel.perf_event_max_sample_rate.");
    }
    announce(uses_perf_ ? recording::Clock::perf_and_timer : recording::Clock::timer);
    keeper_ = start_own_thread("clrscope-clocks", [this] {
        std::optional<Failure> failure;
        try {
            keep_clocks();
        } catch (const std::exception& error) {
            failure = Failure{std::string("the sampler failed: ") + error.what()};
        }
        // Here, because only this thread can close its descriptors.
        const std::lock_guard ending(mutex_);
        threads_.reset();
        if (failure) failure_ = std::move(failure);
    });
    return {};
}

void CpuSampler::stop() {
    stopping_ = true;
    wake_keeper_.ring();
    if (keeper_.joinable()) keeper_.join();
    const std::lock_guard lock(mutex_);
    threads_.reset();
}

void CpuSampler::add_current_thread() {
    std::unique_lock lock(mutex_);
    if (!threads_ || !signal_) return;
    const auto slot = threads_->add(current_thread_id(), Born::during_recording, signal_->number());
    if (slot) threads_->note_claimed(*slot);
    lock.unlock();
    if (slot) call_at_thread_exit(*slot);
    if (uses_perf_) wake_keeper_.ring();
}

Expected<> CpuSampler::report_to(recording::Encoder& encoder) {
    const std::lock_guard lock(mutex_);
    for (const recording::Record& record : std::exchange(unreported_, {})) encoder.write(record);
    if (failure_) return fail(*failure_);
    return {};
}

bool CpuSampler::may_try_perf() {
    if (settings_.clock != ClockChoice::automatic) return settings_.clock == ClockChoice::perf;
    if (settings_.rate_hz <= tick_rate_of(pace_)) return false;
    // A filter may answer a call by killing the process, as systemd's do, and there is no safe way to ask.
    const auto seccomp = status_of(0, "Seccomp");
    if (seccomp.empty() || seccomp[0] == "0") return true;
    notify(
        "The program runs under a seccomp filter, so perf events were not tried. Shares are still accurate, but at " +
        std::to_string(tick_rate_of(pace_)) +
        " samples a second. If the filter allows perf_event_open, use --clock perf.");
    return false;
}

void CpuSampler::keep_clocks() {
    if (uses_perf_) use_private_descriptors();
    ThreadCensus census;
    bool have_threads_changed = false;
    uint64_t scanned_at_ns = 0;
    uint64_t scan_cost_ns = 0;
    while (!stopping_) {
        have_threads_changed = census.has_changed() || have_threads_changed;
        const uint64_t rest_factor = have_threads_changed ? urgent_scan_rest_factor : scan_rest_factor;
        std::unique_lock lock(mutex_);
        const bool lost_signal = !signal_->is_still_ours();
        if (lost_signal) {
            threads_->stop_clocks();
            if (const auto borrowed = borrow_signal(); !borrowed) failure_ = borrowed.error();
            if (failure_) return;
            notify(
                "The program replaced the handler of the sampling signal, so the agent installed it again on a free "
                "one.");
        }
        guard_faults_from(signal_->number());
        if (threads_->spare_restless_threads()) {
            notify("Threads that switch very often got " + std::to_string(tick_rate_of(pace_)) +
                   " samples a second, as perf events would slow them. Shares are still accurate. For the full "
                   "rate, use --clock perf.");
        }
        lock.unlock();

        if (lost_signal || monotonic_ns() - scanned_at_ns >= scan_cost_ns * rest_factor) {
            const uint64_t before_ns = read_clock(clock_id(CpuClock::exact));
            scan_threads();
            have_threads_changed = false;
            scanned_at_ns = monotonic_ns();
            scan_cost_ns = read_clock(clock_id(CpuClock::exact)) - before_ns;
        }
        open_perf_clocks();
        own_cpu_ns_ = read_clock(clock_id(CpuClock::exact));
        wake_keeper_.wait(look_interval());
    }
}

void CpuSampler::scan_threads() {
    std::vector<Pid> alive = thread_ids_of(0);
    std::ranges::sort(alive);
    const std::lock_guard lock(mutex_);
    threads_->remove_ended(alive);
    add_all(alive, Born::during_recording);
}

void CpuSampler::add_all(const std::vector<Pid>& threads, Born born) {
    for (const Pid thread : threads) {
        if (is_own_thread(thread)) {
            threads_->leave_out(thread);  // a scan can meet one before it has said what it is
            continue;
        }
        // EINVAL: the thread has just ended.
        if (threads_->add(thread, born, signal_->number()) || errno == EINVAL) continue;
        notify(errno == EAGAIN
                   ? "Some threads were not sampled: the agent keeps a timer for at most 8,192, and for at "
                     "most half as many as `ulimit -i` allows."
                   : "Some threads were not sampled: a CPU timer failed with: " + system_reason(errno) + ".");
    }
}

void CpuSampler::open_perf_clocks() {
    std::unique_lock lock(mutex_);
    const int signal = signal_->number();
    for (const SampledThreads::Added thread : threads_->take_added()) {
        if (!uses_perf_ || stopping_) return;
        lock.unlock();  // a thread that is starting must not wait for the kernel
        PerfClock clock(thread.os_id, signal, pace_.perf_period_ns());
        const int error = errno;
        lock.lock();
        if (clock) {
            threads_->give_perf_clock(thread, std::move(clock));
        } else if (error != ESRCH && !(error == ENOENT && read_clock(clock_id(CpuClock::exact, thread.os_id)) == 0)) {
            uses_perf_ = false;
            announce(recording::Clock::timer);
            notify("The program may not use perf events (" + system_reason(error) +
                   "). Shares are still accurate, but at " + std::to_string(tick_rate_of(pace_)) +
                   " samples a second. For the full rate, set kernel.perf_event_paranoid to 2 or less.");
        }
    }
}

Expected<> CpuSampler::borrow_signal() {
    signal_.reset();
    signal_ = SamplingSignal::borrow();
    if (signal_) return {};
    return fail("the program handles or ignores SIGURG, SIGPROF and SIGVTALRM, and sampling needs one of them",
                "Stop the other profiler in it, or leave one of those signals at its default.");
}

void CpuSampler::announce(recording::Clock clock) {
    unreported_.emplace_back(recording::SamplingRecord{clock, settings_.rate_hz, tick_rate_of(pace_)});
}

void CpuSampler::notify(const std::string& text) {
    if (notices_.insert(text).second) unreported_.emplace_back(recording::NoticeRecord{text});
}

}  // namespace clrscope::agent
