// Whole runs of the agent, against a program whose threads never pause for them. ThreadSanitizer is the judge.
#include <gtest/gtest.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/prctl.h>

#include <algorithm>
#include <array>
#include <cstdlib>

#include "mock_runtime.h"
#include "mock_tool.h"

namespace clrscope::agent {
namespace {

using namespace std::chrono_literals;
using enum recording::ValueKind;
using recording::Events;

channel::Settings sampling(Events events, channel::ClockChoice clock = channel::ClockChoice::perf) {
    return {.rate_hz = 2000, .clock = clock, .events = events};
}

channel::Settings tracing(uint32_t most_paths) { return {.trace = channel::TraceSettings{.most_paths = most_paths}}; }

channel::Settings watching() {
    return {.watch = channel::WatchSettings{.glob = "Mock.*", .calls_a_second = channel::highest_call_rate}};
}

constexpr Events every_event =
    Events::cpu | Events::wall | Events::alloc | Events::heap | Events::exception | Events::lock;

channel::Settings any_settings(size_t number) {
    return std::array{sampling(every_event), tracing(1000), watching()}.at(number % 3);
}

class Engines : public testing::Test {
protected:
    void SetUp() override { runtime.start_program(); }

    void TearDown() override {
        EXPECT_TRUE(runtime.resident().run()->has_ended_within(120s));
        runtime.stop_program();
        EXPECT_EQ(runtime.handles(), 0);
    }

    static void expect_values(const channel::Settings& settings, const std::vector<recording::ValueKind>& kinds) {
        MockTool tool(settings);
        const auto has_value = [&](recording::ValueKind kind) { return tool.sums[kind] != 0; };
        EXPECT_TRUE(tool.read_until([&] { return std::ranges::all_of(kinds, has_value); }));
        tool.stop();
    }

    MockRuntime& runtime = MockRuntime::only();
};

TEST(RacesDeathTest, AreFound) {
    const auto race = [] {
        static int shared = 0;
        static std::atomic<bool> is_written = false;
        const std::jthread other([] {
            shared = 1;
            is_written.store(true, std::memory_order_relaxed);
        });
        while (!is_written.load(std::memory_order_relaxed)) std::this_thread::yield();
        std::this_thread::sleep_for(std::chrono::milliseconds(shared));
    };
    EXPECT_DEATH(race(), "data race");
}

TEST_F(Engines, SampleAndUnwindThreadsThatComeAndGo) {
    for (const auto clock : {channel::ClockChoice::perf, channel::ClockChoice::timer})
        expect_values(sampling(Events::cpu, clock), {user_ns});
}

TEST_F(Engines, FollowWaitsAndEvents) {
    expect_values(sampling(every_event), {user_ns, blocked_ns, allocated_bytes, live_bytes, exceptions, lock_ns});
}

TEST_F(Engines, EndPeriodsAndStartTheNumberingAgain) {
    channel::Settings settings = sampling(every_event);
    settings.rate_hz = 100;  // so that the agent wakes only to end a period
    settings.periods = {.length_ns = channel::shortest_period_ns, .most_definitions = 1};
    MockTool tool(settings);
    EXPECT_TRUE(tool.read_until([&] { return tool.periods >= 5 && tool.renewals >= 5; }));
    tool.stop();
}

TEST_F(Engines, TraceWithRoomAndWithout) {
    for (const uint32_t most_paths : {100'000, 50}) expect_values(tracing(most_paths), {calls, self_ns});
}

TEST_F(Engines, WatchWhileTypesAreLearntAndForgotten) {
    MockTool tool(watching());
    EXPECT_TRUE(tool.read_until([&] { return tool.watched_calls > 1500; }));
    tool.stop();
}

TEST_F(Engines, ServeToolsThatComeAtOnceAndVanish) {
    std::atomic<size_t> served = 0;
    const auto keep_coming = [&] {
        while (served < 18) {
            MockTool tool(any_settings(served));
            if (tool.was_refused()) continue;
            std::this_thread::sleep_for(served++ % 4 * 10ms);
            if (served % 2 == 0) tool.stop();
        }
    };
    {
        const std::jthread one(keep_coming), other(keep_coming);
    }
    // The run of the last to vanish may not even have begun. One that is served after it has seen it end.
    std::optional<MockTool> last;
    while (last.emplace(watching()).was_refused()) continue;
    last->stop();
}

// The last, as no run can follow.
TEST_F(Engines, EndWithTheProgram) {
    MockTool tool(sampling(every_event));
    EXPECT_TRUE(tool.read_until([&] { return tool.sums[allocated_bytes] != 0; }));
    const std::jthread exiting([this] { runtime.resident().shut_down(); });
    tool.read_until([] { return false; });
}

// ThreadSanitizer takes a descriptor's number to mean the same on all threads, as it does before Linux 5.9.
bool refuse_private_descriptors() {
    constexpr uint32_t close_range_number = 436;
    std::array<sock_filter, 4> steps{{BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(seccomp_data, nr)),
                                      BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, close_range_number, 0, 1),
                                      BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | ENOSYS),
                                      BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW)}};
    const sock_fprog filter{steps.size(), steps.data()};
    return prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 && prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter) == 0;
}

}  // namespace
}  // namespace clrscope::agent

// Otherwise every file and socket would count as a lock, and hide races.
// NOLINTNEXTLINE(bugprone-reserved-identifier, readability-identifier-naming)
extern "C" [[gnu::visibility("default")]] const char* __tsan_default_options() { return "io_sync=0:halt_on_error=1"; }

int main(int count, char** arguments) {
    testing::InitGoogleTest(&count, arguments);
    return clrscope::agent::refuse_private_descriptors() ? RUN_ALL_TESTS() : EXIT_FAILURE;
}
