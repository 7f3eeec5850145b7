// Records to bytes and back.
#include <gtest/gtest.h>

#include <random>

#include "record_text.h"
#include "recording/encoder.h"
#include "recording/record_decoder.h"

namespace clrscope::recording {
namespace {

using Blob = std::vector<uint8_t>;

template <class T>
void randomise(T& field, std::mt19937_64& random) {
    if constexpr (std::is_same_v<T, std::string>) {
        // Short strings repeat, which the string table must get right.
        field.resize(random() % 8 == 0 ? random() % 300 : random() % 2);
        for (char& letter : field) letter = static_cast<char>(random());
    } else if constexpr (HasFields<T>) {
        std::apply([&](auto&... each) { (randomise(each, random), ...); }, fields_of(field));
    } else if constexpr (requires { field.begin(); }) {
        field.resize(random() % 16 == 0 ? 140 : random() % 3);
        for (auto& item : field) randomise(item, random);
    } else if constexpr (requires { field.has_value(); }) {
        if (random() % 2 == 0) randomise(field.emplace(), random);
    } else {
        const uint64_t bits = random();
        field = static_cast<T>(bits >> random() % 64);
    }
}

template <class... Kinds>
void randomise_kind(std::variant<Kinds...>& record, std::mt19937_64& random) {
    const std::vector<std::variant<Kinds...>> kinds{Kinds{}...};
    record = kinds[random() % kinds.size()];
    std::visit([&](auto& each) { randomise(each, random); }, record);
}

std::vector<Record> random_records(size_t count, std::mt19937_64& random) {
    std::vector<Record> records(count);
    for (Record& record : records) randomise_kind(record, random);
    return records;
}

Blob encoded(const std::vector<Record>& records) {
    Encoder encoder;
    for (const Record& record : records) encoder.write(record);
    return {encoder.bytes().begin(), encoder.bytes().end()};
}

// Ends with the failure's cause, if there is one.
Texts decoded(Bytes bytes) {
    Decoder decoder;
    Texts texts;
    for (Record record;;) {
        const auto found = decoder.next(bytes, record);
        if (!found) texts.push_back(found.error().cause);
        if (!found || !*found) return texts;
        texts.push_back(record_text(record));
    }
}

Texts malformed(int kind) { return {"a record of kind " + std::to_string(kind) + " is malformed"}; }

TEST(Encoding, AnyRecordsComeBackTheSame) {
    for (uint64_t seed = 0; seed < 20; ++seed) {
        std::mt19937_64 random(seed);
        const auto records = random_records(100, random);
        ASSERT_EQ(decoded(encoded(records)), texts_of(records)) << "seed " << seed;
    }
}

TEST(Encoding, TheBytesOfVersionOneNeverChange) {
    const std::vector<Record> records{ThreadRecord{1, 300, "io"},
                                      SampleRecord{Time{5}, 1, 2, {{ValueKind::kernel_ns, 128}}}, NoticeRecord{"io"},
                                      EndRecord{Time{3}}};
    const Blob bytes{1,  2, 'i', 'o',                           // the first string
                     4,  4, 1,   0xac, 2, 1,                    // the thread
                     9,  9, 10,  1,    2, 1, 3, 2, 0x80, 1, 0,  // the sample, 5 later
                     11, 1, 1,                                  // the notice
                     14, 1, 3};                                 // the end, 2 earlier
    EXPECT_EQ(encoded(records), bytes);
    EXPECT_EQ(decoded(bytes), texts_of(records));
}

TEST(Encoding, UnknownKindsAndExtraFieldsAreSkipped) {
    const Blob bytes{0xe8, 7,  2,  0xff, 0xff,  // kind 1000
                     9,    11, 0,  1,    2,    1,  3,
                     1,    7,  99, 0,    99,   99,  // a sample and its value, each with more fields
                     14,   1,  8};
    EXPECT_EQ(decoded(bytes), texts_of({SampleRecord{Time{0}, 1, 2, {{ValueKind::user_ns, 7}}}, EndRecord{Time{4}}}));
}

TEST(Encoding, MissingFieldsAreEmptyAndNotThoseOfTheRecordBefore) {
    EXPECT_EQ(decoded(Blob{1, 1, 'a', 4, 3, 1, 9, 1, 4, 1, 2}), texts_of({ThreadRecord{1, 9, "a"}, ThreadRecord{2}}));
}

TEST(Encoding, StringsThatTheEncoderForgotAreWrittenAgain) {
    std::vector<Record> records(100);
    for (size_t index = 0; index < records.size(); ++index) {
        records[index] = NoticeRecord{std::to_string(index % 50) + std::string(100000, 'x')};
    }
    const Blob bytes = encoded(records);
    EXPECT_GT(bytes.size(), 100U * 100000);
    EXPECT_TRUE(decoded(bytes) == texts_of(records));
}

TEST(Encoding, AStringPastTheLimitIsCutByTheEncoderAndRefusedByTheDecoder) {
    EXPECT_TRUE(decoded(encoded({NoticeRecord{std::string(longest_string + 1, 'x')}})) ==
                texts_of({NoticeRecord{std::string(longest_string, 'x')}}));
    Blob too_long{1, 0x81, 0x80, 0x08};
    too_long.resize(too_long.size() + longest_string + 1);
    EXPECT_EQ(decoded(too_long), malformed(1));
}

TEST(Encoding, ASmallRecordCannotStandForAHugeOne) {
    const ProcessRecord process{.command_line = std::vector(129, std::string(longest_string, 'x'))};
    EXPECT_TRUE(decoded(encoded({process})) == malformed(2));
}

TEST(Encoding, MalformedRecordsAreRefused) {
    EXPECT_EQ(decoded(Blob{4, 5, 1}), malformed(4)) << "a body that is cut short";
    EXPECT_EQ(decoded(Blob{11, 1, 1}), malformed(11)) << "an undefined string";
    EXPECT_EQ(decoded(Blob{4, 5, 0x80, 0x80, 0x80, 0x80, 0x10}), malformed(4)) << "33 bits in 32";
    EXPECT_EQ(decoded(Blob{14, 10, 0x80, 0x80, 0x80, 0x80, 0x80, 0x80, 0x80, 0x80, 0x80, 2}), malformed(14))
        << "65 bits";
    EXPECT_EQ(decoded(Blob{5, 1, 2}), malformed(5)) << "neither true nor false";
    EXPECT_EQ(decoded(Blob{8, 6, 0, 0xff, 0xff, 0xff, 0xff, 0x0f}), malformed(8)) << "more items than bytes";
}

TEST(Encoding, ScrambledBytesNeverChangeTheRecordsBeforeThem) {
    std::mt19937_64 random(1);
    int refused = 0;
    for (int round = 0; round < 300; ++round) {
        const auto records = random_records(6, random);
        const std::vector<Record> first(records.begin(), records.begin() + 2);
        const size_t start = encoded(first).size();
        Blob bytes = encoded(records);
        for (int count = 0; count < 4; ++count) bytes.at(start + random() % (bytes.size() - start)) ^= 1 << round % 8;
        Texts texts = decoded(bytes);
        if (texts.back().ends_with("malformed")) ++refused;
        texts.resize(2);
        ASSERT_EQ(texts, texts_of(first));
    }
    EXPECT_GT(refused, 30);
}

size_t count_admitted(const std::vector<Record>& records) {
    size_t count = 0;
    const auto outcome = RecordDecoder().decode(encoded(records), [&](const Record&) { ++count; });
    EXPECT_EQ(outcome.has_value(), count == records.size());
    return count;
}

TEST(RecordDecoder, AdmitsOnlyRecordsThatReferToWhatCameBefore) {
    const std::vector<Record> defined{ProcessRecord{},
                                      ThreadRecord{7},
                                      ModuleRecord{},
                                      MethodRecord{1},
                                      FrameRecord{FrameKind::managed, 1},
                                      StacksRecord{0, {1, 1}},
                                      StacksRecord{2, {1}},
                                      SampleRecord{Time{}, 7, 3},
                                      SymbolRecord{1}};
    EXPECT_EQ(count_admitted(defined), defined.size());
    EXPECT_EQ(count_admitted({ThreadRecord{7}, ProcessRecord{}}), 0U);

    const std::vector<Record> dangling{MethodRecord{2},
                                       FrameRecord{FrameKind::managed, 0},
                                       FrameRecord{FrameKind::managed, 2},
                                       FrameRecord{FrameKind::native},
                                       FrameRecord{.what = FrameKind::native, .module = 2},
                                       StacksRecord{4, {1}},
                                       StacksRecord{0, {0}},
                                       StacksRecord{0, {2}},
                                       SampleRecord{Time{}, 8, 1},
                                       SampleRecord{Time{}, 7, 0},
                                       SampleRecord{Time{}, 7, 4},
                                       SymbolRecord{0},
                                       SymbolRecord{2}};
    for (const Record& record : dangling) {
        auto records = defined;
        records.push_back(record);
        EXPECT_EQ(count_admitted(records), defined.size()) << record_text(record);
    }
}

}  // namespace
}  // namespace clrscope::recording
