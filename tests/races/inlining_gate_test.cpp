// The gate that keeps .NET 8 from deadlocking. The deadlock itself is too rare for a real runtime to prove that it
// works.
#include "agent/coreclr/inlining_gate.h"

#include <gtest/gtest.h>

#include <future>

namespace clrscope::agent {
namespace {

using namespace std::chrono_literals;

bool lets_another_thread_inline(InliningGate& gate) {
    const auto compile = [&] {
        const bool is_allowed = gate.allows_inlining();
        gate.compilation_finished();
        return is_allowed;
    };
    return std::async(std::launch::async, compile).get();
}

// Like a long compilation, this thread asks again and again. Starved of all the gate's 100 ms, it goes unseen.
bool waits_for_a_long_compilation(InliningGate& gate) {
    gate.open();
    auto closing = std::async(std::launch::async, [&] { return gate.close(120s); });
    while (lets_another_thread_inline(gate)) gate.allows_inlining();
    const bool waits = gate.allows_inlining() && closing.wait_for(50ms) == std::future_status::timeout;
    gate.compilation_finished();
    EXPECT_TRUE(closing.get());
    return waits;
}

TEST(InliningGate, ClosesOnlyOnceACompilationThatInlinesHasFinished) {
    InliningGate gate;
    for (int tries = 1; !waits_for_a_long_compilation(gate); ++tries) ASSERT_LT(tries, 100);
    EXPECT_FALSE(gate.allows_inlining());
    gate.open();
    EXPECT_TRUE(lets_another_thread_inline(gate));
}

}  // namespace
}  // namespace clrscope::agent
