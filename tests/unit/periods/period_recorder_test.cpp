// The parts of several agents come together by period, and nothing that an agent sends makes a damaged one.
#include "periods/period_recorder.h"

#include <gmock/gmock.h>

#include <random>

#include "channel/socket_pair.h"

namespace clrscope::periods {
namespace {

using namespace std::chrono_literals;
using namespace recording;
using Pids = std::vector<std::vector<uint32_t>>;

class Gathering : public testing::Test {
protected:
    static std::string frame_of(uint32_t type, const auto&... content) {
        Encoder encoder;
        (encoder.write(content), ...);
        return channel_frame(type, text_of(encoder.bytes()));
    }

    Expected<> receive_all(const std::string& bytes) {
        SocketPair sockets;
        sockets.send_from_far(bytes);
        sockets.end_from_far();
        PeriodRecorder recorder(channel::Channel(std::move(sockets.near)), std::make_shared<symbols::SymbolFiles>(),
                                gatherer);
        Expected<> received;
        while (recorder.is_open()) received = recorder.receive();
        return received;
    }

    const std::string opening =
        frame_of(2, ProcessRecord{12}, ThreadRecord{1, 12}, FrameRecord{}, StacksRecord{0, {1, 1}});
    const std::string sample = frame_of(2, SampleRecord{Time{5}, 1, 1, {{ValueKind::live_bytes, 8}}});
    const Deadline start = std::chrono::steady_clock::now();
    Pids pids;
    Gatherer gatherer{start, 1h, [this](const Period& period) {
                          pids.emplace_back();
                          for (const Part& part : period) {
                              pids.back().push_back(part.pid);
                              EXPECT_TRUE(RecordDecoder().decode(part.records, [](const Record&) {}));
                          }
                      }};
};

TEST_F(Gathering, APeriodWaitsForEveryRunningProcessButNotForEver) {
    gatherer.enter(0);
    gatherer.enter(1);
    gatherer.add(0, {.pid = 1, .start_unix_ns = 20});
    gatherer.add(0, {.pid = 2, .start_unix_ns = 10});
    gatherer.hand_on_due(start + 1h + 1s);
    EXPECT_EQ(pids, Pids{});
    gatherer.hand_on_due(start + 1h + 4s);
    EXPECT_EQ(pids, (Pids{{2, 1}}));
    gatherer.add(0, {.pid = 3});
    gatherer.leave(0);
    gatherer.hand_on_complete();
    EXPECT_EQ(pids, (Pids{{2, 1}, {3}}));
}

TEST_F(Gathering, WithNoProcessRunningAPeriodEndsByTheClock) {
    gatherer.add(0, {.pid = 1});
    gatherer.hand_on_due(start + 59min);
    gatherer.add(0, {.pid = 2, .start_unix_ns = 1});
    gatherer.hand_on_due(start + 1h);
    EXPECT_EQ(pids, (Pids{{1, 2}}));
}

TEST_F(Gathering, AHugePeriodIsNotHeldBack) {
    int handed_on = 0;
    Gatherer counting(start, 1h, [&](const Period&) { ++handed_on; });
    for (const int expected : {0, 1, 1}) {
        counting.add(0, {std::vector<uint8_t>(largest_period / 2)});
        EXPECT_EQ(handed_on, expected);
    }
}

TEST_F(Gathering, AnAgentCannotMakeMorePeriodsThanTheClockAllows) {
    std::string bytes = opening;
    for (uint64_t number = 1; number < 100; ++number) bytes += sample + frame_of(1, channel::NextPeriod{number});
    EXPECT_TRUE(receive_all(bytes));
    gatherer.hand_on_all();
    EXPECT_EQ(pids.size(), 2U);
}

TEST_F(Gathering, ARenewalCanKeepOnlyWhatExistsAndEndsAllElse) {
    EXPECT_TRUE(receive_all(opening + frame_of(1, channel::Renew{true, {2}, {1}}) + sample));
    EXPECT_FALSE(receive_all(opening + frame_of(1, channel::Renew{false, {3}, {1}})));
    EXPECT_FALSE(receive_all(opening + frame_of(1, channel::Renew{false, {2}, {2}})));
    EXPECT_FALSE(receive_all(opening + frame_of(1, channel::Renew{false, {}, {1}}) + sample));
    EXPECT_FALSE(
        receive_all(opening + frame_of(1, channel::Renew{true, {2}, {1}}) + frame_of(2, StacksRecord{1, {1}})));
}

TEST_F(Gathering, TheLimitOnMemoryCountsOnlyWhatHasNotBeenForgotten) {
    // Each counts for over a quarter of the limit.
    Encoder encoder;
    for (int each = 0; each < 1700; ++each) encoder.write(ModuleRecord{.name = std::string(20'000, 'm')});
    const auto receive_four = [&](bool forgets_code) {
        std::string bytes = opening;
        for (int each = 0; each < 4; ++each)
            bytes += frame_of(1, channel::Renew{forgets_code}) + channel_frame(2, text_of(encoder.bytes()));
        return receive_all(bytes);
    };
    EXPECT_TRUE(receive_four(true));
    const auto refused = receive_four(false);
    ASSERT_FALSE(refused);
    EXPECT_THAT(refused.error().cause, testing::HasSubstr("the limit of 512 MB"));
}

TEST_F(Gathering, DamagedStreamsNeverMakeADamagedPart) {
    const std::string whole = opening + sample + frame_of(1, channel::Renew{true, {2, 1}, {1}}) + sample +
                              frame_of(1, channel::NextPeriod{1, 9, 9}) + sample;
    std::mt19937 random(1);
    for (int round = 0; round < 2000; ++round) {
        std::string bytes = whole;
        bytes[random() % bytes.size()] = static_cast<char>(random() % (round % 2 == 0 ? 256 : 22));
        static_cast<void>(receive_all(bytes));
        gatherer.hand_on_all();
    }
    EXPECT_GT(pids.size(), 1000U);
}

}  // namespace
}  // namespace clrscope::periods
