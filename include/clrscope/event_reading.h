// Reads a delivered event: its payload piece by piece, or all its values by the fields that its metadata declares.
#pragma once

#include <cstddef>
#include <cstring>
#include <string>
#include <string_view>
#include <type_traits>
#include <variant>
#include <vector>

#include "clrscope/callback_arguments.h"
#include "clrscope/runtime.h"

namespace clrscope {

inline constexpr char runtime_provider[] = "Microsoft-Windows-DotNETRuntime";

// For an event whose layout is known only from its documentation. A read past the end fails with
// HResult::data_incomplete and consumes nothing.
class PayloadReader {
public:
    explicit PayloadReader(Blob payload) : rest_(payload) {}

    // A number, an enum such as an id, or a Guid. A bool takes four bytes.
    template <class T>
        requires(std::is_arithmetic_v<T> || std::is_enum_v<T> || std::is_same_v<T, Guid>)
    Result<T> read() {
        if constexpr (std::is_same_v<T, bool>) {
            return read<Bool>().transform(is_true);
        } else {
            return read_bytes(sizeof(T)).transform([](Blob bytes) {
                T value{};
                std::memcpy(&value, bytes.data(), sizeof value);
                return value;
            });
        }
    }
    // UTF-16 that ends in a zero.
    Result<std::string> read_string();
    Result<Blob> read_bytes(std::size_t count);

    Blob rest() const { return rest_; }

private:
    Blob rest_;
};

struct EventField {
    std::string name;
    EventParameterType type{};
    std::vector<EventField> fields;  // an object's fields, or an array's one element
};

struct EventMetadata {
    std::uint32_t id = 0;
    std::string name;
    std::uint64_t keywords = 0;
    std::uint32_t version = 0;
    EventLevel level{};
    std::uint8_t opcode = 0;
    std::vector<EventField> fields;
};

// Fails with HResult::bad_metadata, also for fields nested over 32 deep.
Result<EventMetadata> parse_event_metadata(Blob metadata);

struct EventValue {
    std::string name;  // empty for an array's element
    // Numbers are widened. A character is a string, a date its FILETIME as an int64_t, an object or an array a list.
    std::variant<bool, std::int64_t, std::uint64_t, double, std::string, Guid, std::vector<EventValue>> value;
};

// Fails with HResult::data_incomplete unless the fields account for the whole payload, with HResult::not_implemented
// for a decimal, and with HResult::too_big where the values would take over 64 MB.
Result<std::vector<EventValue>> read_event_values(const EventMetadata& metadata, Blob payload);

struct DecodedEvent {
    std::string provider;
    EventMetadata metadata;
    std::vector<EventValue> values;  // none if the fields are not known

    // Null if there is no such value, or it is not a T.
    template <class T>
    const T* find(std::string_view name) const {
        for (const EventValue& named : values)
            if (named.name == name) return std::get_if<T>(&named.value);
        return nullptr;
    }
};

// The runtime's own events declare neither a name nor fields. This fills them in for the most used ones.
Result<DecodedEvent> decode_event(const Runtime& runtime, const DeliveredEvent& event);

}  // namespace clrscope
