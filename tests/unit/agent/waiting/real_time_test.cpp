// Splitting a thread's real time, and sharing it out among its stacks.
#include <gtest/gtest.h>

#include <vector>

#include "agent/waiting/linux/task_files.h"
#include "agent/waiting/wall_account.h"

namespace clrscope::agent {
namespace {

constexpr int64_t one_ms = 1'000'000;

ThreadFacts facts_at(uint64_t time_ms, Activity activity, SchedulerCounts in_ms) {
    in_ms.cpu_ns *= one_ms;
    in_ms.queued_ns *= one_ms;
    return {time_ms * one_ms, activity, in_ms};
}

RealTime real_ms(int64_t blocked, int64_t waking, int64_t running) {
    return {blocked * one_ms, waking * one_ms, running * one_ms};
}

TEST(WaitLedger, CountsWaitsThatNoLookMet) {
    WaitLedger ledger(0, SchedulerCounts{});
    EXPECT_EQ(ledger.advance(facts_at(10, Activity::running, {5, 1, 4, 0})), real_ms(4, 1, 5));
}

TEST(WaitLedger, AThreadThatNeverWaitedIsNeverBlockedWhateverWasStolenFromIt) {
    WaitLedger ledger(0, SchedulerCounts{});
    EXPECT_EQ(ledger.advance(facts_at(10, Activity::running, {5, 3, 0, 1})), real_ms(0, 0, 10));
}

TEST(WaitLedger, TakesBackBlockedTimeThatTurnsOutToBeQueueing) {
    WaitLedger ledger(0, SchedulerCounts{});
    EXPECT_EQ(ledger.advance(facts_at(10, Activity::blocked, {1, 0, 1, 0})), real_ms(9, 0, 1));
    EXPECT_EQ(ledger.extend_to(30 * one_ms), real_ms(20, 0, 0));
    EXPECT_EQ(ledger.advance(facts_at(32, Activity::running, {2, 6, 1, 0})), real_ms(-5, 6, 1));
}

TEST(WaitLedger, QueueingThatSpansALookIsNotTakenFromTheNextWait) {
    WaitLedger ledger(0, SchedulerCounts{});
    EXPECT_EQ(ledger.advance(facts_at(10, Activity::queued, {6, 0, 0, 1})), real_ms(0, 0, 10));
    EXPECT_EQ(ledger.advance(facts_at(20, Activity::blocked, {8, 5, 1, 1})), real_ms(7, 0, 3));
}

TEST(WaitLedger, LearnsWhichKindOfSwitchTheQueueingFollows) {
    WaitLedger ledger(0, SchedulerCounts{});
    for (uint64_t i = 1; i <= 20; ++i) ledger.advance(facts_at(10 * i, Activity::running, {i, 4 * i, i, 0}));
    const RealTime mixed = ledger.advance(facts_at(210, Activity::running, {21, 84, 21, 1}));
    EXPECT_GT(mixed.waking_ns, 3.8 * one_ms);
    EXPECT_EQ(mixed.blocked_ns, 5 * one_ms);
}

TEST(WaitLedger, WithoutCountsALookStandsForTheTimeNearestToIt) {
    WaitLedger ledger(0, std::nullopt);
    EXPECT_EQ(ledger.advance({3 * one_ms, Activity::blocked}), real_ms(3, 0, 0));
    EXPECT_EQ(ledger.advance({9 * one_ms, Activity::running}), real_ms(3, 0, 3));
}

class WallAccountTest : public testing::Test {
protected:
    using Shares = std::vector<WallShare>;

    Shares settled(uint64_t time_ns) {
        Shares shares;
        account.settle(time_ns, [&](const WallShare& share) { shares.push_back(share); });
        return shares;
    }

    Shares closed(uint64_t time_ns) {
        Shares shares;
        account.close(time_ns, [&](const WallShare& share) { shares.push_back(share); });
        return shares;
    }

    WallAccount account;
};

TEST_F(WallAccountTest, SamplesGiveTheProportionsAndTheLedgerTheAmounts) {
    account.add_time(real_ms(60, 4, 36));
    account.found_running(1, 7, 1);
    account.found_running(2, 8, 1);
    account.found_waiting(3, 5, 10);
    account.found_waiting(4, 5, 20);
    account.found_waiting(5, 6, 10);
    EXPECT_EQ(settled(9), (Shares{{1, 7, 18 * one_ms, 0},
                                  {2, 8, 18 * one_ms, 0},
                                  {4, 5, 3 * one_ms, 45 * one_ms},
                                  {5, 6, 1 * one_ms, 15 * one_ms}}));
    EXPECT_EQ(closed(9), Shares{});
}

TEST_F(WallAccountTest, TimeWaitsForASampleAndASampleForItsTime) {
    account.add_time(real_ms(0, 0, 2));
    account.found_running(20, 7, 1);
    EXPECT_EQ(settled(10), Shares{});
    account.add_time(real_ms(0, 0, 3));
    EXPECT_EQ(settled(30), (Shares{{20, 7, 5 * one_ms, 0}}));
}

TEST_F(WallAccountTest, WhatWasPaidTooMuchIsKeptBackFromTheNextWait) {
    account.add_time(real_ms(-5, 0, 0));
    account.found_waiting(1, 5, 1);
    EXPECT_EQ(settled(1), Shares{});
    account.add_time(real_ms(20, 0, 0));
    account.found_waiting(2, 5, 1);
    EXPECT_EQ(settled(2), (Shares{{2, 5, 0, 15 * one_ms}}));
}

TEST_F(WallAccountTest, LongQueueingAfterAWaitIsNotChargedToThatWait) {
    account.add_time(real_ms(10, 0, 300));
    account.found_waiting(1, 5, 1);
    EXPECT_EQ(settled(9), (Shares{{9, 0, 300 * one_ms, 0}, {1, 5, 0, 10 * one_ms}}));
}

TEST_F(WallAccountTest, NoTimeIsLostForWantOfAStack) {
    account.add_time(real_ms(3, 0, 2));
    EXPECT_EQ(closed(9), (Shares{{9, 0, 2 * one_ms, 0}, {9, 0, 0, 3 * one_ms}}));
}

TEST(TaskFiles, GiveAThreadsNameStateAndCounts) {
    const std::string_view status =
        "Name:\ta\\nState:\tR\\\\\nUmask:\t0022\nState:\tS (sleeping)\nvoluntary_ctxt_switches:\t12\n"
        "nonvoluntary_ctxt_switches:\t3\n";
    const ThreadFacts facts = parse_task_facts(status, "500 70 15\n").value();
    EXPECT_STREQ(facts.name.data(), "a\nState:\tR\\");
    EXPECT_EQ(facts.activity, Activity::blocked);
    const auto [cpu_ns, queued_ns, waits, preemptions] = facts.counts.value();
    EXPECT_EQ((std::vector{cpu_ns, queued_ns, waits, preemptions}), (std::vector<uint64_t>{500, 70, 12, 3}));

    EXPECT_FALSE(parse_task_facts(status, "0 0 0\n").value().counts);
    EXPECT_FALSE(parse_task_facts(status, "").value().counts);
    EXPECT_EQ(parse_task_facts("Name:\tx\nState:\tZ (zombie)\n", "").value().activity, Activity::ended);
    EXPECT_FALSE(parse_task_facts("", ""));
}

TEST(TaskFiles, GiveWhereAThreadIsBlocked) {
    EXPECT_EQ(parse_task_syscall("0 0x3 0x7f 0x2 0x22 0xff 0x0 0x7ffc10 0x7ff7cd\n"), (BlockedAt{0x7ffc10, 0x7ff7cd}));
    EXPECT_EQ(parse_task_syscall("-1 0x10 0x20\n"), (BlockedAt{0x10, 0x20}));
    for (const char* text : {"running\n", "-1 0x0 0x0\n", "-1 0x10\n", ""})
        EXPECT_FALSE(parse_task_syscall(text)) << text;
}

}  // namespace
}  // namespace clrscope::agent
