// The weights of samples, against a simulated thread whose time is known exactly.
#include "agent/sampling/linux/thread_account.h"

#include <gtest/gtest.h>

#include <array>
#include <random>

namespace clrscope::agent {
namespace {

constexpr uint64_t millisecond_ns = 1'000'000;

// Plays the kernel's part. A signal raised during a system call is delivered when that call returns.
struct Simulation {
    enum Phase : uint8_t { shallow, deep, system_call };

    Simulation(uint32_t rate_hz, bool with_perf) : pace{997'300'000 / rate_hz, 4 * millisecond_ns}, perf(with_perf) {}

    void run_thread(uint64_t length_ns) {
        ThreadAccount account(ClockReadings{});
        ClockReadings now;
        uint64_t next_tick = random() % pace.tick_ns + 1;
        uint64_t next_perf = perf ? pace.perf_period_ns() : UINT64_MAX;
        Phase phase = shallow;
        const auto take = [&](Weight weight) {
            if (weight.total() == 0) return;
            const size_t stack_size = phase == deep ? deep_stack_size : 4096;
            weight = account.thin(pace, weight, stack_size);
            samples += weight.total() == 0 ? 0 : 1;
            copied += weight.total() == 0 ? 0 : static_cast<double>(stack_size);
            add(phase, weight);
        };
        while (now.exact_ns < length_ns) {
            phase = static_cast<Phase>(random() % 3);
            const uint64_t end = std::min(length_ns, now.exact_ns + random() % longest_phase_ns[phase] + 1);
            truth[phase] += static_cast<double>(end - now.exact_ns);
            bool tick_is_pending = false;
            while (std::min(next_tick, next_perf) <= end) {
                now.exact_ns = std::min(next_tick, next_perf);
                if (now.exact_ns == next_perf) {
                    next_perf += pace.perf_period_ns();
                    const bool is_spared = spared_every_ns != 0 && now.exact_ns / spared_every_ns % 2 != 0;
                    if (is_spared) account.do_without_perf_events();
                    if (phase != system_call && !is_spared)
                        take(account.on_perf_event(pace, now.exact_ns, {random(), 0}));
                    continue;
                }
                next_tick += pace.tick_ns;
                now.ticked_ns += pace.tick_ns;
                tick_is_pending = phase == system_call;
                if (tick_is_pending) continue;
                now.ticked_user_ns += pace.tick_ns;
                take(account.on_tick(pace, now, {random(), 0}));
            }
            now.exact_ns = end;
            if (tick_is_pending) take(account.on_tick(pace, now, {random(), 0}));
        }
        add(phase, account.on_exit(now.exact_ns));
    }

    void add(Phase phase, Weight weight) {
        sampled[phase == deep ? deep : shallow] += static_cast<double>(weight.user_ns);
        sampled[system_call] += static_cast<double>(weight.kernel_ns);
    }

    double total() const { return truth[shallow] + truth[deep] + truth[system_call]; }
    double coverage() const { return (sampled[shallow] + sampled[deep] + sampled[system_call]) / total(); }

    void expect_unbiased() const {
        EXPECT_NEAR(coverage(), 1, 0.01);
        for (const Phase phase : {shallow, deep, system_call}) {
            EXPECT_NEAR(sampled[phase] / total(), truth[phase] / total(), 0.015) << "phase " << int{phase};
        }
    }

    Pace pace;
    bool perf;
    std::array<uint64_t, 3> longest_phase_ns{3 * millisecond_ns, millisecond_ns, 2 * millisecond_ns};
    size_t deep_stack_size = 8192;
    uint64_t spared_every_ns = 0;
    std::mt19937_64 random{1};
    std::array<double, 3> truth{};
    std::array<double, 3> sampled{};
    double samples = 0;
    double copied = 0;
};

class SimulatedThread : public testing::TestWithParam<std::tuple<uint32_t, bool>> {
protected:
    Simulation simulation{std::get<0>(GetParam()), std::get<1>(GetParam())};
};

TEST_P(SimulatedThread, TotalsAndSharesAreUnbiased) {
    simulation.run_thread(200'000 * millisecond_ns);
    simulation.expect_unbiased();
}

TEST_P(SimulatedThread, SystemCallsThatSpanManyTicksAreUnbiased) {
    simulation.longest_phase_ns = {60 * millisecond_ns, 20 * millisecond_ns, 40 * millisecond_ns};
    simulation.run_thread(200'000 * millisecond_ns);
    simulation.expect_unbiased();
}

TEST_P(SimulatedThread, PerfEventsMayStopAndStartAgain) {
    simulation.spared_every_ns = 97 * millisecond_ns;
    simulation.run_thread(200'000 * millisecond_ns);
    simulation.expect_unbiased();
}

TEST_P(SimulatedThread, HugeStacksAreCopiedLessOftenButWeighTheSame) {
    simulation.deep_stack_size = size_t{4} << 20;
    simulation.run_thread(200'000 * millisecond_ns);
    simulation.expect_unbiased();
    EXPECT_LT(simulation.copied / simulation.truth[Simulation::deep], 0.35) << "bytes copied for each nanosecond";
}

TEST_P(SimulatedThread, ShortThreadsAddUp) {
    for (int thread = 0; thread < 10'000; ++thread) simulation.run_thread(simulation.random() % (30 * millisecond_ns));
    EXPECT_NEAR(simulation.coverage(), 1, 0.02);
}

INSTANTIATE_TEST_SUITE_P(RateAndPerf, SimulatedThread,
                         testing::Combine(testing::Values(100U, 1000U, 4000U), testing::Bool()));

TEST(ThreadAccount, BelowTheTickRateTheTimerKeepsNearTheRateAskedFor) {
    for (const uint32_t rate_hz : {50U, 100U, 200U}) {
        Simulation simulation(rate_hz, false);
        simulation.run_thread(100'000 * millisecond_ns);
        EXPECT_NEAR(simulation.samples / 100, rate_hz, rate_hz * 0.02);
    }
}

TEST(ThreadAccount, PerfEventsAndTicksTogetherMakeTheRateAskedFor) {
    for (const uint32_t rate_hz : {300U, 1000U, 4000U}) {
        Simulation simulation(rate_hz, true);
        simulation.longest_phase_ns = {3 * millisecond_ns, millisecond_ns, 1};
        simulation.run_thread(100'000 * millisecond_ns);
        EXPECT_NEAR(simulation.samples / 100, rate_hz, rate_hz * 0.02);
    }
}

TEST(ThreadAccount, ATickInTheDeliveryOfAPerfSignalGetsNoKernelTime) {
    const Pace pace{millisecond_ns, 4 * millisecond_ns};
    const auto kernel_ns_at = [&](Interruption where) {
        ThreadAccount account(ClockReadings{});
        account.on_perf_event(pace, pace.perf_period_ns(), {1, 2});
        // A period passes with no event, so kernel time is waiting for a tick.
        account.on_perf_event(pace, pace.tick_ns - 5000, {1, 2});
        return account.on_tick(pace, {pace.tick_ns, pace.tick_ns, 0}, where).kernel_ns;
    };
    EXPECT_EQ(kernel_ns_at({1, 2}), 0U);
    EXPECT_GT(kernel_ns_at({3, 2}), 0U);
}

}  // namespace
}  // namespace clrscope::agent
