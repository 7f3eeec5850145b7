// Whatever an agent sends, the recorder writes a file that reads back whole.
#include "target/recorder.h"

#include <gmock/gmock.h>
#include <unistd.h>

#include <random>

#include "channel/socket_pair.h"
#include "recording/reader.h"
#include "recording/record_text.h"

namespace clrscope::target {
namespace {

using namespace recording;
using testing::HasSubstr;

class RecorderInput : public testing::Test {
protected:
    RecorderInput() {
        Encoder encoder;
        for (const Record& record : records) encoder.write(record);
        encoded = text_of(encoder.bytes());
    }

    // Returns the failure, if any, and leaves the file's records in `kept`.
    Failure record(const std::string& bytes) {
        SocketPair sockets;
        sockets.send_from_far(bytes);
        sockets.end_from_far();
        Writer writer = Writer::open(path).value();
        Recorder recorder(channel::Channel(std::move(sockets.near)), writer, 3, symbols);
        auto received = recorder.receive();
        while (recorder.is_open() && recorder.is_behind()) received = recorder.receive();
        EXPECT_FALSE(recorder.is_open());
        samples = recorder.samples();

        EXPECT_TRUE(recorder.write());
        kept.clear();
        const auto outcome = read_recording(path, [&](uint32_t process, const Record& each) {
            EXPECT_EQ(process, 3U);
            kept.push_back(record_text(each));
        });
        EXPECT_TRUE(writer.size() == 0 || (outcome && !outcome->damage && !outcome->cut_short));
        unlink(path.c_str());
        return received ? Failure{} : received.error();
    }

    static std::string message(const auto& content) {
        Encoder encoder;
        encoder.write(content);
        return channel_frame(1, text_of(encoder.bytes()));
    }

    const std::vector<Record> records{ProcessRecord{static_cast<uint32_t>(getpid()), 1, "app"},
                                      ThreadRecord{1, 12, "main"},
                                      ModuleRecord{false, "absent.so"},
                                      FrameRecord{FrameKind::native, 0, Tier::none, 1, 0x1000},
                                      StacksRecord{0, {1, 1}},
                                      SampleRecord{Time{5}, 1, 2, {{ValueKind::user_ns, 1000}}}};
    const std::string path = testing::TempDir() + "target_test_" + std::to_string(getpid()) + ".clrscope";
    const std::shared_ptr<symbols::SymbolFiles> symbols = std::make_shared<symbols::SymbolFiles>();
    std::string encoded;
    Texts kept;
    uint64_t samples = 0;
};

TEST_F(RecorderInput, GoodRecordsAreKeptEvenIfTheAgentDiesInTheNextFrame) {
    const std::string frame = channel_frame(2, encoded);
    EXPECT_EQ(record(message(channel::Hello{}) + frame + frame.substr(0, 20)).cause, "");
    EXPECT_EQ(kept, texts_of(records));
    EXPECT_EQ(samples, 1U);
}

TEST_F(RecorderInput, AnAgentsFailureIsPassedOnWithItsCure) {
    const Failure failure = record(channel_frame(2, encoded) + message(channel::Failed{"no pipe", "Raise it."}));
    EXPECT_EQ(failure.cause, "the recording of process " + std::to_string(getpid()) + " stopped: no pipe");
    EXPECT_EQ(failure.cure, "Raise it.");
    EXPECT_EQ(kept, texts_of(records));
}

TEST_F(RecorderInput, AnAgentOfAnotherProtocolIsRefused) {
    EXPECT_THAT(record(message(channel::Hello{99, "7.0"}) + channel_frame(2, encoded)).cause,
                HasSubstr("clrscope 7.0"));
    EXPECT_EQ(kept, Texts{});
}

TEST_F(RecorderInput, WhatCameBeforeGarbageIsKept) {
    Encoder dangling;
    dangling.write(FrameRecord{FrameKind::native, 0, Tier::none, 2});
    for (const std::string& garbage :
         {std::string("not a frame"), channel_frame(2, "\xff\xff"), channel_frame(2, text_of(dangling.bytes()))}) {
        EXPECT_THAT(record(channel_frame(2, encoded) + garbage + channel_frame(2, encoded)).cause,
                    HasSubstr("stopped"));
        EXPECT_EQ(kept, texts_of(records));
    }
}

TEST_F(RecorderInput, DamagedRecordsNeverMakeADamagedFile) {
    std::mt19937 random(1);
    int refused = 0;
    for (int round = 0; round < 1000; ++round) {
        std::string bytes = encoded;
        bytes[random() % bytes.size()] = static_cast<char>(round % 2 == 0 ? random() : random() % 16);
        refused += record(channel_frame(2, bytes)).cause.empty() ? 0 : 1;
    }
    EXPECT_GT(refused, 100);
}

}  // namespace
}  // namespace clrscope::target
