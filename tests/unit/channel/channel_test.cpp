// Framing between the tool and an agent, however the bytes arrive.
#include "channel/channel.h"

#include <gmock/gmock.h>

#include <random>

#include "channel/socket_pair.h"

namespace clrscope::channel {
namespace {

using namespace std::string_literals;
using Lines = std::vector<std::string>;

struct Describe {
    std::string operator()(NothingYet) const { return ""; }
    std::string operator()(Closed) const { return "closed"; }
    std::string operator()(Records records) const { return "records " + std::string(text_of(records.bytes)); }
    std::string operator()(const Hello& hello) const { return "hello " + hello.agent_version; }
    std::string operator()(const Start& start) const { return "start " + std::to_string(start.settings.duration_ns); }
    std::string operator()(Stop) const { return "stop"; }
    std::string operator()(const NextPeriod& next) const { return "period " + std::to_string(next.number); }
    std::string operator()(const Renew&) const { return "renew"; }
    std::string operator()(const Failed& failed) const { return failed.cause + ", " + failed.cure; }
};

struct Connection : SocketPair {
    // Adds to `seen` all that has arrived.
    const Lines& take() {
        for (;;) {
            const auto received = channel.receive();
            if (received && std::holds_alternative<NothingYet>(*received)) return seen;
            seen.push_back(received ? std::visit(Describe{}, *received) : "error: " + received.error().cause);
            if (!received || std::holds_alternative<Closed>(*received)) return seen;
        }
    }

    Channel channel{std::move(near)};
    Lines seen;
};

Lines outcome_of(const std::string& bytes) {
    Connection connection;
    connection.send_from_far(bytes);
    return connection.take();
}

TEST(Channel, AConversationSurvivesBeingSplitAtEveryByte) {
    Connection sender;
    sender.channel.send(Hello{.agent_version = "9.9"});
    sender.channel.send(Start{{.duration_ns = 1'000'000'000'000}});
    sender.channel.send_records(bytes_of("abc"));
    sender.channel.send_records({});
    sender.channel.send(Failed{"cause", "cure"});
    sender.channel.send(Stop{});
    const std::string bytes = sender.received_at_far();

    for (size_t cut = 0; cut <= bytes.size(); ++cut) {
        Connection receiver;
        receiver.send_from_far(bytes.substr(0, cut));
        receiver.take();
        receiver.send_from_far(bytes.substr(cut));
        receiver.end_from_far();
        ASSERT_EQ(receiver.take(), (Lines{"hello 9.9", "start 1000000000000", "records abc", "records ", "cause, cure",
                                          "stop", "closed"}))
            << cut;
    }
}

TEST(Channel, HelloNeverChangesAsOldAgentsStayLoaded) {
    Connection connection;
    connection.channel.send(Hello{1, "0.1.0", true, 300});
    EXPECT_EQ(hex_of(bytes_of(connection.received_at_far())), "010000000e0000000105302e312e300205010101ac02");
}

TEST(Channel, WhatTheSocketWillNotTakeIsKeptInOrder) {
    Connection receiver;
    Channel sender(std::move(receiver.far));
    std::mt19937 random(1);
    std::string large(size_t{2} << 20, 0);
    for (char& byte : large) byte = static_cast<char>(random());
    sender.send_records(bytes_of(large));
    sender.send(Stop{});
    EXPECT_GT(sender.unsent_bytes(), 0U);
    for (; sender.unsent_bytes() != 0; sender.flush()) receiver.take();
    EXPECT_TRUE(receiver.take() == (Lines{"records " + large, "stop"}));
}

TEST(Channel, SendingToAnEndThatHasGoneRaisesNoSignalAndKeepsNothing) {
    Connection connection;
    connection.far = {};
    connection.channel.send_records(bytes_of("abc"));
    EXPECT_EQ(connection.channel.unsent_bytes(), 0U);
    EXPECT_EQ(connection.take(), Lines{"closed"});
}

TEST(Channel, OtherProtocolsAndHugeFramesAreRefusedFromTheirHeader) {
    const Lines refused{"error: what it sent is not clrscope's protocol"};
    EXPECT_EQ(outcome_of("GET / HTTP/1.1\r\n"), refused);
    EXPECT_EQ(outcome_of(little_endian(2) + little_endian((16 << 20) + 1)), refused);
    EXPECT_EQ(outcome_of(little_endian(2) + little_endian(16 << 20)), Lines{});
}

TEST(Channel, AMessageMayHaveNewFieldsButNotBeUnknownOrMalformed) {
    EXPECT_EQ(outcome_of(channel_frame(1, "\4\2xy")), Lines{"stop"});
    EXPECT_EQ(outcome_of(channel_frame(1, "\77\0"s)), Lines{"error: a message is of an unknown kind"});
    EXPECT_EQ(outcome_of(channel_frame(1, "\5\1\7")), Lines{"error: a record of kind 5 is malformed"});
}

TEST(Channel, EachFrameOfGarbageGivesOneMessageOrOneError) {
    std::mt19937 random(1);
    for (int round = 0; round < 3000; ++round) {
        std::string payload(random() % 12, 0);
        for (char& byte : payload) byte = static_cast<char>(random() % 8 == 0 ? random() : random() % 6);
        ASSERT_EQ(outcome_of(channel_frame(1, payload)).size(), 1U) << round;
    }
}

}  // namespace
}  // namespace clrscope::channel
