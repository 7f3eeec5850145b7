// Recording files: whole, cut short, damaged, too new, and on a full disk.
#include <gmock/gmock.h>
#include <pthread.h>
#include <unistd.h>

#include <array>

#include "record_text.h"
#include "recording/chunk.h"
#include "recording/encoder.h"
#include "recording/reader.h"
#include "recording/record_decoder.h"
#include "recording/writer.h"

namespace clrscope::recording {
namespace {

using testing::HasSubstr;

class RecordingFile : public testing::Test {
protected:
    // Two processes take turns, so each chunk leans on the strings and times of its own process's chunks only.
    void SetUp() override {
        Writer writer = Writer::open(path).value();
        std::array<Encoder, 2> encoders;
        for (uint32_t chunk = 0; chunk < 4; ++chunk) {
            const uint32_t process = chunk % 2;
            const std::vector<Record> records{ProcessRecord{process, 1, process == 0 ? "first" : "second"},
                                              ThreadRecord{chunk, 9, "worker"},
                                              UsageRecord{Time{chunk * 1000L}, chunk}};
            for (const Record& record : records) {
                encoders[process].write(record);
                written.push_back(std::to_string(process) + ": " + record_text(record));
            }
            ASSERT_TRUE(writer.write(process, encoders[process].bytes()));
            encoders[process].clear();
            chunk_ends.push_back(writer.size());
        }
        whole = read_file(path).value();
    }

    void TearDown() override { unlink(path.c_str()); }

    Expected<ReadOutcome> read(std::string_view content) {
        unlink(path.c_str());
        EXPECT_TRUE(write_file(path, content));
        delivered.clear();
        return read_recording(path, [&](uint32_t process, const Record& record) {
            delivered.push_back(std::to_string(process) + ": " + record_text(record));
        });
    }

    Texts written_before(size_t offset) const {
        const auto chunks = std::ranges::upper_bound(chunk_ends, offset) - chunk_ends.begin();
        return {written.begin(), written.begin() + chunks * 3};
    }

    std::string damage_from(ChunkHeader header) {
        header.checksum = header.expected_checksum();
        const auto damage = read(whole + std::string(text_of(memory_of(header)))).value().damage;
        EXPECT_EQ(delivered, written);
        return damage.value_or(Failure{}).cause;
    }

    std::string path = testing::TempDir() + "recording_test_" + std::to_string(getpid()) + ".clrscope";
    std::string whole;
    std::vector<size_t> chunk_ends;
    Texts written;
    Texts delivered;
};

TEST_F(RecordingFile, GivesBackWhatEachProcessWrote) {
    const ReadOutcome outcome = read(whole).value();
    EXPECT_EQ(delivered, written);
    EXPECT_EQ(whole.substr(0, 12), std::string("CLRSCOPE\1\0\0\0", 12));
    EXPECT_EQ(outcome.version, 1U);
    EXPECT_EQ(outcome.bytes_read, whole.size());
    EXPECT_FALSE(outcome.cut_short || outcome.damage);
}

TEST_F(RecordingFile, ALargeChunkIsReadWhereNoThreadCanStart) {
    Encoder encoder;
    encoder.write(ProcessRecord{1, 1, std::string(100'000, 'x')});
    ASSERT_TRUE(Writer::open(path).value().write(0, encoder.bytes()));

    pthread_attr_t usual, impossible;
    pthread_getattr_default_np(&usual);
    pthread_attr_init(&impossible);
    pthread_attr_setstacksize(&impossible, size_t{1} << 60);
    pthread_setattr_default_np(&impossible);
    const auto outcome = read(read_file(path).value());
    pthread_setattr_default_np(&usual);
    EXPECT_FALSE(outcome.value().damage);
    EXPECT_EQ(delivered.size(), 1U);
}

TEST_F(RecordingFile, EveryPrefixIsValidAndGivesItsWholeChunks) {
    for (size_t size = 1; size < whole.size(); ++size) {
        const auto outcome = read(whole.substr(0, size));
        ASSERT_TRUE(outcome && !outcome->damage) << size;
        ASSERT_EQ(delivered, written_before(size)) << size;
        ASSERT_EQ(outcome->cut_short, size != sizeof(FileHeader) && std::ranges::count(chunk_ends, size) == 0) << size;
    }
}

TEST_F(RecordingFile, EveryFlippedByteIsReportedAndWhatPrecedesItIsKept) {
    for (size_t offset = 0; offset < whole.size(); ++offset) {
        std::string content = whole;
        content[offset] = static_cast<char>(~content[offset]);
        const auto outcome = read(content);
        ASSERT_EQ(outcome.has_value(), offset >= sizeof(FileHeader)) << offset;
        ASSERT_TRUE(!outcome || outcome->damage) << offset;
        ASSERT_EQ(delivered, written_before(offset)) << offset;
    }
}

TEST_F(RecordingFile, NoFlippedBitChangesARecord) {
    for (size_t bit = 0; bit < whole.size() * 8; ++bit) {
        std::string content = whole;
        content[bit / 8] = static_cast<char>(content[bit / 8] ^ 1 << bit % 8);
        const auto outcome = read(content);
        // Deflate ignores the bits that pad its last byte.
        ASSERT_EQ(delivered, outcome && !outcome->damage ? written : written_before(bit / 8)) << bit;
    }
}

TEST_F(RecordingFile, DamageIsReportedWithItsPlace) {
    whole[chunk_ends[1]] ^= 1;
    EXPECT_THAT(read(whole).value().damage.value().cause,
                HasSubstr(path + " is damaged at byte " + std::to_string(chunk_ends[1])));
}

TEST_F(RecordingFile, ANewerVersionIsRefused) {
    whole[8] = format_version + 1;
    const auto outcome = read(whole);
    ASSERT_FALSE(outcome);
    EXPECT_THAT(outcome.error().cause, HasSubstr("newer"));
    EXPECT_THAT(outcome.error().cure, HasSubstr("Upgrade"));
    EXPECT_EQ(delivered, Texts{});
}

TEST_F(RecordingFile, OtherFilesAreRefused) {
    EXPECT_THAT(read("").error().cause, HasSubstr("is empty"));
    EXPECT_THAT(read("main;work 12\n").error().cause, HasSubstr("not a clrscope recording"));
    EXPECT_THAT(read_recording(path + ".absent", {}).error().cause, HasSubstr("no such file"));
}

TEST_F(RecordingFile, ChunksPastTheLimitsAreRefusedFromTheirHeader) {
    EXPECT_THAT(damage_from({0, 10, largest_chunk + 1}), HasSubstr("limit of 64 MB"));
    EXPECT_THAT(damage_from({0, 0xffffffff, 10}), HasSubstr("limit of 64 MB"));
    EXPECT_THAT(damage_from({most_processes, 10, 10}), HasSubstr("limit of 65,536 processes"));
}

TEST_F(RecordingFile, TextIsLimitedOverAllOfItsProcesses) {
    std::string strings;
    for (int count = 0; count < 64; ++count) strings += "\x01\x80\x80\x08" + std::string(longest_string, 'x');
    ASSERT_TRUE(Writer::open(path).value().write(0, bytes_of(strings)));
    const std::string stored = read_file(path).value().substr(sizeof(FileHeader) + sizeof(ChunkHeader));

    // Each process has 8 MB, so with their overhead the 128th passes 1 GB.
    size_t last_chunk = 0;
    for (uint32_t process = 2; process < 2 + 128; ++process) {
        ChunkHeader header{process, static_cast<uint32_t>(stored.size()), static_cast<uint32_t>(strings.size())};
        header.checksum = header.expected_checksum();
        last_chunk = whole.size();
        whole += std::string(text_of(memory_of(header))) + stored;
    }
    const ReadOutcome outcome = read(whole).value();
    EXPECT_THAT(outcome.damage.value().cause, HasSubstr("limit of 1 GB of text"));
    EXPECT_EQ(outcome.bytes_read, last_chunk);
    EXPECT_EQ(delivered, written);
}

TEST(StringRoom, EmptyStringsCountToo) {
    const std::string ten_empty_strings("\1\0\1\0\1\0\1\0\1\0\1\0\1\0\1\0\1\0\1\0", 20);
    const auto fits_in = [&](size_t room) {
        return RecordDecoder(std::make_shared<size_t>(room)).decode(bytes_of(ten_empty_strings), {}).has_value();
    };
    EXPECT_TRUE(fits_in(640));
    EXPECT_FALSE(fits_in(639));
}

TEST_F(RecordingFile, TheWriterRefusesWhatTheReaderWouldAndKeepsTheOldFile) {
    Writer writer = Writer::open(path).value();
    EXPECT_FALSE(writer.write(0, std::vector<uint8_t>(largest_chunk + 1)));
    EXPECT_FALSE(writer.write(most_processes, bytes_of("records")));
    writer.discard_if_unused();
    EXPECT_EQ(read_file(path).value_or(""), whole);
}

TEST_F(RecordingFile, AFileThatWasNeverWrittenToIsRemoved) {
    Writer::open(path + ".unused").value().discard_if_unused();
    EXPECT_FALSE(read_file(path + ".unused"));
}

TEST(Writer, AFullDiskGivesTheCauseAndTheCure) {
    Writer writer = Writer::open("/dev/full").value();
    const auto outcome = writer.write(0, bytes_of("records"));
    ASSERT_FALSE(outcome);
    EXPECT_THAT(outcome.error().cause, HasSubstr("the disk is full"));
    EXPECT_THAT(outcome.error().cure, HasSubstr("Free some space"));
    EXPECT_EQ(writer.size(), 0U);
}

}  // namespace
}  // namespace clrscope::recording
