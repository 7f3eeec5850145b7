// Reads the payload of an EventPipe event.
#include "clrscope/event_reading.h"

#include "clr/known_events.h"
#include "clrscope/text.h"

namespace clrscope {
namespace {

// Throws HResultError.
class EventValueReader {
public:
    EventValueReader(Blob payload, bool has_narrow_booleans)
        : reader_(payload), has_narrow_booleans_(has_narrow_booleans) {}

    std::vector<EventValue> read_all(const std::vector<EventField>& fields) {
        std::vector<EventValue> values = read_each(fields);
        if (!reader_.rest().empty()) throw HResultError(HResult::data_incomplete);
        return values;
    }

private:
    using Value = decltype(EventValue::value);

    std::vector<EventValue> read_each(const std::vector<EventField>& fields) {
        std::vector<EventValue> values;
        values.reserve(fields.size());
        for (const EventField& field : fields) values.push_back(read_named(field));
        return values;
    }

    // An object without fields takes no bytes, so the payload's size does not bound arrays of them.
    EventValue read_named(const EventField& field) {
        spent_ += sizeof(EventValue) + field.name.size();
        if (spent_ > std::size_t{64} << 20) throw HResultError(HResult::too_big);
        return {field.name, read_value(field)};
    }

    Value read_value(const EventField& field) {
        using enum EventParameterType;
        switch (field.type) {
            case boolean: return has_narrow_booleans_ ? *reader_.read<std::uint8_t>() != 0 : *reader_.read<bool>();
            case character: return to_utf8(std::u16string(1, *reader_.read<char16_t>()));
            case int8: return std::int64_t{*reader_.read<std::int8_t>()};
            case int16: return std::int64_t{*reader_.read<std::int16_t>()};
            case int32: return std::int64_t{*reader_.read<std::int32_t>()};
            case int64:
            case date_time: return *reader_.read<std::int64_t>();
            case uint8: return std::uint64_t{*reader_.read<std::uint8_t>()};
            case uint16: return std::uint64_t{*reader_.read<std::uint16_t>()};
            case uint32: return std::uint64_t{*reader_.read<std::uint32_t>()};
            case uint64: return *reader_.read<std::uint64_t>();
            case float32: return double{*reader_.read<float>()};
            case float64: return *reader_.read<double>();
            case guid: return *reader_.read<Guid>();
            case string: return *reader_.read_string();
            case object: return read_each(field.fields);
            case array: return read_elements(field);
            default: throw HResultError(HResult::not_implemented);
        }
    }

    std::vector<EventValue> read_elements(const EventField& array) {
        if (array.fields.size() != 1) throw HResultError(HResult::bad_metadata);
        std::vector<EventValue> elements;
        for (auto left = *reader_.read<std::uint16_t>(); left > 0; --left)
            elements.push_back(read_named(array.fields.front()));
        return elements;
    }

    PayloadReader reader_;
    bool has_narrow_booleans_;
    std::size_t spent_ = 0;
};

Result<std::vector<EventValue>> try_to_read_values(const EventMetadata& metadata, Blob payload,
                                                   bool has_narrow_booleans) try {
    return EventValueReader(payload, has_narrow_booleans).read_all(metadata.fields);
} catch (const HResultError& error) {
    return error.code();
}

}  // namespace

Result<Blob> PayloadReader::read_bytes(std::size_t count) {
    if (count > rest_.size()) return HResult::data_incomplete;
    return std::exchange(rest_, rest_.subspan(count)).first(count);
}

Result<std::string> PayloadReader::read_string() {
    std::u16string units;
    PayloadReader ahead = *this;
    while (const Result<char16_t> unit = ahead.read<char16_t>()) {
        if (*unit == u'\0') {
            *this = ahead;
            return to_utf8(units);
        }
        units += *unit;
    }
    return HResult::data_incomplete;
}

// A self-describing event's boolean takes one byte and any other's four, and the metadata does not say which it is.
Result<std::vector<EventValue>> read_event_values(const EventMetadata& metadata, Blob payload) {
    Result<std::vector<EventValue>> values = try_to_read_values(metadata, payload, false);
    if (values.error() == HResult::data_incomplete) return try_to_read_values(metadata, payload, true);
    return values;
}

Result<DecodedEvent> decode_event(const Runtime& runtime, const DeliveredEvent& event) {
    Result<std::string> provider = runtime.event_pipe_get_provider_info(event.provider);
    if (!provider) return provider.error();
    Result<EventMetadata> metadata = event.metadata.empty() ? EventMetadata{.id = event.id, .version = event.version}
                                                            : parse_event_metadata(event.metadata);
    if (!metadata) return metadata.error();
    if (*provider == runtime_provider) clr::describe_runtime_event(*metadata);
    return read_event_values(*metadata, metadata->fields.empty() ? Blob() : event.data)
        .transform([&](std::vector<EventValue>&& values) {
            return DecodedEvent{std::move(*provider), std::move(*metadata), std::move(values)};
        });
}

}  // namespace clrscope
