// Looks at the threads of the process once a period, from a thread of its own.
#include <algorithm>
#include <array>
#include <random>
#include <thread>

#include "agent/own_threads.h"
#include "agent/sampling/sampler.h"
#include "agent/sampling/windows/thread_watch.h"
#include "base/duration.h"

namespace clrscope::agent {
namespace {

// CREATE_WAITABLE_TIMER_HIGH_RESOLUTION, since Windows 10 version 1803.
constexpr DWORD high_resolution = 2;
// Where time moves only a tick at a time, more looks than this would find nothing new.
constexpr uint64_t shortest_period_without_cycles_ns = 5'000'000;

uint64_t period_for(uint32_t rate_hz, const ThreadClock& clock) {
    const uint64_t asked_ns = uint64_t{1'000'000'000} / std::clamp(rate_hz, 1U, channel::highest_rate_hz);
    return clock.counts_cycles() ? asked_ns : std::max(asked_ns, shortest_period_without_cycles_ns);
}

// Its threads share no lock, as ExitProcess may end one of them anywhere.
class SuspendingSampler final : public Sampler {
public:
    SuspendingSampler(const channel::Settings& settings, SampleBuffer& buffer, Losses& losses)
        : rate_hz_(settings.rate_hz),
          period_ns_(period_for(rate_hz_, clock_)),
          threads_(clock_, period_ns_, buffer, losses) {}
    ~SuspendingSampler() override { end_looking(); }

    Expected<> start() override {
        timer_ = owning(CreateWaitableTimerExW(nullptr, nullptr, high_resolution, TIMER_ALL_ACCESS));
        if (!timer_) {
            timer_ = owning(CreateWaitableTimerExW(nullptr, nullptr, 0, TIMER_ALL_ACCESS));
            has_coarse_timer_ = true;
        }
        if (!timer_ || !stopping_)
            return fail("the agent cannot create a timer", "Check whether the program leaks handles.");
        if (!threads_.begin())
            return fail("the agent cannot list the program's threads",
                        "Have the security software, or the sandbox, allow NtGetNextThread.");
        looker_ = start_own_thread("clrscope-sampler", [this] {
            try {
                keep_looking();
            } catch (const std::exception&) {
                has_failed_ = true;
            }
            own_cpu_ns_ = thread_cpu_ns();
        });
        return {};
    }

    void stop() override { end_looking(); }

    // The next look finds it, which costs the thread nothing.
    void add_current_thread() override {}

    Expected<> report_to(recording::Encoder& encoder) override {
        const auto tick_hz = static_cast<uint32_t>(1'000'000'000 / clock_.tick_ns());
        if (std::exchange(reported_tick_hz_, tick_hz) != tick_hz) {
            const auto clock = clock_.counts_cycles() ? recording::Clock::cycles : recording::Clock::thread_times;
            encoder.write(recording::SamplingRecord{clock, rate_hz_, tick_hz});
        }
        if (std::exchange(has_coarse_timer_, false) && rate_hz_ > tick_hz) {
            encoder.write(recording::NoticeRecord{
                "This Windows has no high-resolution timer, so the rate may be as low as " + std::to_string(tick_hz) +
                " samples a second. Server 2019 and later have one."});
        }
        if (threads_.has_left_out_threads() && !std::exchange(has_told_of_threads_, true))
            encoder.write(recording::NoticeRecord{"Some threads were not sampled: the agent follows at most 8,192."});
        if (has_failed_) return fail("the sampler failed: it ran out of memory, or its timer stopped");
        return {};
    }

    std::chrono::nanoseconds look_interval() const override {
        return std::chrono::nanoseconds(std::clamp<uint64_t>(25 * period_ns_, 25'000'000, 100'000'000));
    }

    uint64_t own_cpu_ns() const override { return own_cpu_ns_; }

private:
    void keep_looking() {
        // A thread that it has suspended waits for as long as this one does.
        SetThreadPriority(GetCurrentThread(), THREAD_PRIORITY_TIME_CRITICAL);
        // Uneven, so that looks keep step with nothing that the program does.
        std::minstd_rand random(GetCurrentThreadId());
        std::uniform_int_distribution<uint64_t> periods(period_ns_ / 2, period_ns_ * 3 / 2);
        uint64_t measured_at_ns = 0;
        for (uint64_t rest_ns = periods(random); rest_for(rest_ns);) {
            const uint64_t began_ns = monotonic_ns();
            threads_.look();
            const uint64_t took_ns = monotonic_ns() - began_ns;
            const uint64_t period_ns = periods(random);
            // With too many busy threads for the rate, it falls: this thread takes at most half a processor.
            rest_ns = std::max(period_ns - std::min(period_ns, took_ns), took_ns);
            if (began_ns - measured_at_ns < static_cast<uint64_t>(look_interval().count())) continue;
            measured_at_ns = began_ns;
            own_cpu_ns_ = thread_cpu_ns();
        }
        threads_.end();
    }

    // Returns false when it is time to stop.
    bool rest_for(uint64_t ns) {
        LARGE_INTEGER from_now{};
        from_now.QuadPart = -static_cast<LONGLONG>(ns / 100 + 1);
        const std::array handles{handle_of(stopping_), handle_of(timer_)};
        const DWORD woken =
            SetWaitableTimer(handle_of(timer_), &from_now, 0, nullptr, nullptr, FALSE)
                ? WaitForMultipleObjects(static_cast<DWORD>(handles.size()), handles.data(), FALSE, INFINITE)
                : WAIT_FAILED;
        if (woken == WAIT_FAILED) has_failed_ = true;
        return woken == WAIT_OBJECT_0 + 1;
    }

    void end_looking() {
        SetEvent(handle_of(stopping_));
        if (looker_.joinable()) looker_.join();
    }

    const uint32_t rate_hz_;
    ThreadClock clock_;
    const uint64_t period_ns_;
    ThreadWatch threads_;
    const Descriptor stopping_ = owning(CreateEventW(nullptr, TRUE, FALSE, nullptr));
    Descriptor timer_;
    std::thread looker_;
    std::atomic<uint64_t> own_cpu_ns_ = 0;
    std::atomic<bool> has_failed_ = false;
    uint32_t reported_tick_hz_ = 0;
    bool has_coarse_timer_ = false;
    bool has_told_of_threads_ = false;
};

}  // namespace

std::unique_ptr<Sampler> make_cpu_sampler(const channel::Settings& settings, SampleBuffer& buffer, Losses& losses) {
    return std::make_unique<SuspendingSampler>(settings, buffer, losses);
}

}  // namespace clrscope::agent
