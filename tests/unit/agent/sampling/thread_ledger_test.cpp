// The Windows sampler's accounts, on threads that are simulated with the clocks of real Windows, which Wine lacks.
#include "agent/sampling/windows/thread_ledger.h"

#include <gtest/gtest.h>

#include <array>
#include <functional>
#include <random>

namespace clrscope::agent {
namespace {

struct Moment {
    size_t place = 0;  // 0 is the wait
    bool is_kernel_time = false;
    Found found = Found::waiting;
};

struct Simulated {
    std::array<CpuTimes, 3> used;
    std::array<CpuTimes, 3> sampled;
};

// A minute, in steps of 25 microseconds. Cycles are exact, and each tick goes whole to whatever it finds running.
Simulated simulate_thread(const std::function<Moment(uint64_t ns)>& program) {
    constexpr uint64_t step_ns = 25'000;
    constexpr uint64_t windows_tick_ns = 15'625'000;
    std::minstd_rand random(1);
    ThreadLedger ledger;
    Simulated result;
    for (uint64_t ns = 0; ns < 60'000'000'000; ns += step_ns) {
        const Moment moment = program(ns);
        const auto as_its_kind = [&](uint64_t amount) {
            return moment.is_kernel_time ? CpuTimes{0, amount} : CpuTimes{amount, 0};
        };
        const auto add = [](CpuTimes& sum, CpuTimes more) {
            sum = {sum.user_ns + more.user_ns, sum.kernel_ns + more.kernel_ns};
        };
        if (moment.place != 0) {
            add(result.used[moment.place], as_its_kind(step_ns));
            ledger.add(step_ns, as_its_kind(ns % windows_tick_ns == 0 ? windows_tick_ns : 0));
        }
        if (random() % 40 == 0) add(result.sampled[moment.place], ledger.pay(moment.found, 3 * windows_tick_ns));
    }
    return result;
}

double ratio_of(uint64_t part, uint64_t whole) { return static_cast<double>(part) / static_cast<double>(whole); }

TEST(ThreadLedger, SystemCallsGetTheKernelTimeAndTheCodeBetweenThemTheRest) {
    const auto [used, sampled] = simulate_thread([](uint64_t ns) {
        return ns % 3'700'000 < 1'000'000 ? Moment{1, true, Found::working_in_kernel}
                                          : Moment{2, false, Found::in_user_code};
    });
    EXPECT_NEAR(ratio_of(sampled[1].kernel_ns, used[1].kernel_ns), 1, 0.1);
    EXPECT_NEAR(ratio_of(sampled[2].user_ns, used[2].user_ns), 1, 0.04);
    EXPECT_LT(ratio_of(sampled[2].kernel_ns, sampled[2].total()), 0.01);
}

TEST(ThreadLedger, PageFaultsAreKernelTimeOfTheCodeThatTakesThem) {
    const auto [used, sampled] = simulate_thread([](uint64_t ns) {
        const bool is_faulting = ns / 5'000'000'000 % 2 == 0;
        return Moment{is_faulting ? 1U : 2U, is_faulting && ns % 700'000 < 350'000, Found::in_user_code};
    });
    EXPECT_NEAR(ratio_of(sampled[1].kernel_ns, used[1].kernel_ns), 1, 0.03);
    EXPECT_LT(ratio_of(sampled[2].kernel_ns, sampled[2].total()), 0.001);
}

TEST(ThreadLedger, TimeBeforeAWaitIsKeptForTheNextSampleOfWork) {
    for (const Found blocked : {Found::waiting, Found::maybe_blocked}) {
        const auto [used, sampled] = simulate_thread([&](uint64_t ns) {
            return ns % 4'100'000 < 300'000 ? Moment{1, false, Found::in_user_code} : Moment{0, false, blocked};
        });
        EXPECT_EQ(sampled[0].total(), 0);
        EXPECT_NEAR(ratio_of(sampled[1].user_ns, used[1].user_ns), 1, 0.01);
    }
}

TEST(ThreadLedger, AThreadThatStaysInSystemCallsAndUsesKernelTimeIsWorkingInThem) {
    const auto [used, sampled] = simulate_thread([](uint64_t ns) {
        if (ns / 1'000'000'000 % 2 == 0) return Moment{2, false, Found::in_user_code};
        return Moment{1, ns % 700'000 < 450'000, Found::maybe_blocked};
    });
    EXPECT_NEAR(ratio_of(sampled[1].total(), used[1].total()), 1, 0.01);
}

TEST(ThreadLedger, OneTickOfKernelTimeDoesNotGiveABlockedCallTheWorkBeforeIt) {
    constexpr uint64_t tick = 10'000'000;
    ThreadLedger ledger;
    ledger.add(4 * tick, {3 * tick, tick});
    EXPECT_EQ(ledger.pay(Found::maybe_blocked, 3 * tick).total(), tick);
    EXPECT_EQ(ledger.pay(Found::in_user_code, 3 * tick).user_ns, 3 * tick);
}

TEST(ThreadLedger, AThreadThatEveryTickMissesKeepsItsTimeAndItsSplit) {
    const auto [used, sampled] = simulate_thread([](uint64_t ns) {
        const uint64_t since_tick_ns = ns % 15'625'000;
        if (since_tick_ns < 1'000'000 || since_tick_ns >= 13'000'000) return Moment{};
        return since_tick_ns % 2'000'000 < 1'000'000 ? Moment{1, true, Found::working_in_kernel}
                                                     : Moment{2, false, Found::in_user_code};
    });
    EXPECT_NEAR(ratio_of(sampled[1].kernel_ns, used[1].kernel_ns), 1, 0.05);
    EXPECT_NEAR(ratio_of(sampled[2].user_ns, used[2].user_ns), 1, 0.05);
}

}  // namespace
}  // namespace clrscope::agent
