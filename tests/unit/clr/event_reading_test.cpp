// Damaged metadata and payloads. Real ones are decoded in tests/e2e/library/test_event_pipe.py.
#include "clrscope/event_reading.h"

#include <gtest/gtest.h>

#include <random>

namespace clrscope {
namespace {

using FieldType = EventParameterType;

struct EventBytes : std::vector<std::uint8_t> {
    template <class T>
    EventBytes& add(T value) {
        resize(size() + sizeof value);
        std::memcpy(data() + size() - sizeof value, &value, sizeof value);
        return *this;
    }
    EventBytes& add_text(std::u16string_view text) {
        for (const char16_t unit : text) add(unit);
        return add(u'\0');
    }
};

EventBytes event_header() { return EventBytes().add(7).add_text(u"Sold").add(std::uint64_t{4}).add(2).add(3); }

// { int count; { string name; } buyer; }
EventBytes sale_metadata() {
    EventBytes bytes = event_header().add(2).add(FieldType::int32).add_text(u"count");
    return bytes.add(FieldType::object).add(1).add(FieldType::string).add_text(u"name").add_text(u"buyer");
}

EventBytes sale_payload() { return EventBytes().add(-5).add_text(u"Ann"); }

TEST(EventReading, OnlyTheWholeOfMetadataOrAPayloadIsAccepted) {
    const EventBytes metadata = sale_metadata();
    for (std::size_t size = 0; size < metadata.size(); ++size)
        EXPECT_EQ(parse_event_metadata(Blob(metadata).first(size)).error(), HResult::bad_metadata);

    const EventMetadata sale = *parse_event_metadata(metadata);
    const EventBytes longer = sale_payload().add(0);
    for (std::size_t size = 0; size <= longer.size(); ++size) {
        EXPECT_EQ(read_event_values(sale, Blob(longer).first(size)).error(),
                  size == sale_payload().size() ? HResult::ok : HResult::data_incomplete);
    }
}

TEST(EventReading, DamageGivesValuesOrANamedError) {
    std::mt19937 random(1);
    int read = 0;
    for (int round = 0; round < 2000; ++round) {
        EventBytes metadata = sale_metadata();
        for (int changes = 0; changes < 2; ++changes) metadata[random() % metadata.size()] = random() % 20;
        const auto values = parse_event_metadata(metadata).and_then(
            [](const EventMetadata& event) { return read_event_values(event, sale_payload()); });
        read += values.has_value();
        EXPECT_TRUE(values || values.error() == HResult::bad_metadata || values.error() == HResult::data_incomplete ||
                    values.error() == HResult::not_implemented);
    }
    EXPECT_GT(read, 100);
    EXPECT_LT(read, 1900);
}

TEST(EventReading, EndlessNestingIsRefused) {
    EventBytes metadata = event_header().add(1);
    for (int depth = 0; depth < 100'000; ++depth) metadata.add(FieldType::array);
    EXPECT_EQ(parse_event_metadata(metadata.add(FieldType::int32).add_text(u"deep")).error(), HResult::bad_metadata);
}

TEST(EventReading, ASmallPayloadCannotAskForEndlessMemory) {
    const EventField takes_no_bytes{std::string(10'000, 'x'), FieldType::object};
    const EventMetadata event{.fields = {{"many", FieldType::array, {takes_no_bytes}}}};
    EXPECT_EQ(read_event_values(event, EventBytes().add(std::uint16_t{60'000})).error(), HResult::too_big);
}

TEST(EventReading, AFailedReadConsumesNothing) {
    const EventBytes bytes = EventBytes().add(u'a').add(u'b');
    PayloadReader reader(bytes);
    EXPECT_EQ(reader.read_string().error(), HResult::data_incomplete);
    EXPECT_EQ(reader.read<double>().error(), HResult::data_incomplete);
    EXPECT_EQ(*reader.read<std::uint32_t>(), 0x00620061U);
}

}  // namespace
}  // namespace clrscope
