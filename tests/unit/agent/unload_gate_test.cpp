// Code is unloaded only once its samples have been unwound or given up.
#include "agent/unload_gate.h"

#include <gtest/gtest.h>

#include <thread>

namespace clrscope::agent {
namespace {

class Unloading : public testing::Test {
protected:
    Unloading() { gate.close(); }

    bool unwinds(uint64_t time_ns) {
        bool called = false;
        const bool answer = gate.if_still_loaded(time_ns, [&] { called = true; });
        EXPECT_EQ(answer, called);
        return called;
    }

    Doorbell drain_now;
    UnloadGate gate{drain_now};
    const uint64_t sampled_at_ns = monotonic_ns();
};

TEST_F(Unloading, GivesUpNothingAfterADrain) {
    gate.note_collection();
    gate.note_drained_to(monotonic_ns());
    gate.wait_until_code_may_go();
    EXPECT_TRUE(unwinds(sampled_at_ns));
}

TEST_F(Unloading, KnowsACopyThatMissedTheDrain) {
    gate.note_collection();
    gate.note_drained_to(monotonic_ns());
    EXPECT_FALSE(gate.has_let_code_go_since(sampled_at_ns));
    gate.wait_until_code_may_go();
    EXPECT_TRUE(gate.has_let_code_go_since(sampled_at_ns));
    EXPECT_FALSE(gate.has_let_code_go_since(monotonic_ns() + 1));
}

TEST_F(Unloading, GoesOnWithoutAStuckAgentWhichThenSkipsOnlyOlderSamples) {
    gate.note_drained_to(sampled_at_ns - 1);
    gate.note_collection();
    const uint64_t later_ns = monotonic_ns() + 1;
    gate.wait_until_code_may_go();
    EXPECT_FALSE(unwinds(sampled_at_ns));
    EXPECT_TRUE(unwinds(later_ns));
}

TEST_F(Unloading, WakesTheAgentAndNeverOverlapsAnUnwinding) {
    std::atomic<bool> is_gone = false;
    std::thread agent([&] {
        drain_now.wait(std::chrono::hours(1));
        gate.if_still_loaded(sampled_at_ns, [&] {
            std::this_thread::sleep_for(std::chrono::milliseconds(5));
            EXPECT_FALSE(is_gone);
        });
        gate.note_drained_to(monotonic_ns());
    });
    gate.note_collection();
    gate.wait_until_code_may_go();
    is_gone = true;
    agent.join();
}

}  // namespace
}  // namespace clrscope::agent
