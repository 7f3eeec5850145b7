// Turns untrusted bytes back into records.
#pragma once

#include <algorithm>
#include <limits>
#include <memory>
#include <optional>
#include <string>
#include <type_traits>
#include <variant>
#include <vector>

#include "base/compiler.h"
#include "base/failure.h"
#include "base/file.h"
#include "recording/fields.h"
#include "recording/limits.h"
#include "recording/records.h"

namespace clrscope::recording {

// The bytes left for strings. The decoders of one file share it, or each of its processes could take as much again.
using StringRoom = std::shared_ptr<size_t>;
inline StringRoom new_string_room() { return std::make_shared<size_t>(most_string_bytes); }

// The encoding alone, for any variant of records. RecordDecoder adds the checks that a recording needs.
class Decoder {
public:
    explicit Decoder(StringRoom string_room = new_string_room()) : string_room_(std::move(string_room)) {}

    // Takes records from the front of `input` up to and including the next of a known kind, which goes in `record`.
    // Returns false at the end of the input.
    template <class... Kinds>
    Expected<bool> next(Bytes& input, std::variant<Kinds...>& record) {
        while (!input.empty()) {
            malformed_ = false;
            room_ = largest_decoded_record;
            const uint64_t kind = take_number(input);
            Bytes body = take_sized(input);
            if (kind == string_kind && !add_string(body)) return fail("it holds more than the limit of 1 GB of text");
            const bool known = ((kind == Kinds::kind && (take_record<Kinds>(body, record), true)) || ...);
            if (malformed_) return fail("a record of kind " + std::to_string(kind) + " is malformed");
            if (known) return true;
        }
        return false;
    }

private:
    template <class Kind, class Variant>
    void take_record(Bytes body, Variant& record) {
        // Samples come in long runs: reusing the last one's vectors spares an allocation for each.
        take_fields(body,
                    std::holds_alternative<Kind>(record) ? std::get<Kind>(record) : record.template emplace<Kind>());
    }

    // Fields that an older writer lacked are empty, and those that a newer one added are ignored.
    template <HasFields Structure>
    void take_fields(Bytes body, Structure& structure) {
        std::apply([&](auto&... field) { ((body.empty() ? reset(field) : take(body, field)), ...); },
                   fields_of(structure));
    }

    template <class T>
    static void reset(T& field) {
        field = T{};
    }

    template <HasFields Structure>
    void take(Bytes& input, Structure& structure) {
        take_fields(take_sized(input), structure);
    }

    template <class T>
    void take(Bytes& input, std::vector<T>& items) {
        const uint64_t count = take_number(input);
        if (count > input.size() || !spend(count * sizeof(T))) malformed_ = true;
        items.resize(malformed_ ? 0 : count);
        for (T& item : items) take(input, item);
    }

    template <class T>
    void take(Bytes& input, std::optional<T>& item) {
        item.reset();
        if (take_number(input) != 0) take(input, item.emplace());
    }

    template <class Number>
        requires std::is_unsigned_v<Number> || std::is_enum_v<Number>
    void take(Bytes& input, Number& number) {
        const uint64_t wide = take_number(input);
        number = static_cast<Number>(wide);
        if (static_cast<uint64_t>(number) != wide) malformed_ = true;
    }

    void take(Bytes& input, Time& time);
    void take(Bytes& input, std::string& text);
    // These two are inline, as a large recording has a hundred million.
    CLRSCOPE_ALWAYS_INLINE uint64_t take_number(Bytes& input) {
        uint64_t number = 0;
        for (size_t index = 0, most = std::min<size_t>(input.size(), 10); index < most; ++index) {
            const uint8_t byte = input[index];
            if (index == 9 && byte > 1) break;
            number |= uint64_t{byte & 0x7fU} << 7 * index;
            if (byte >= 0x80) continue;
            input = input.subspan(index + 1);
            return number;
        }
        input = {};
        malformed_ = true;
        return 0;
    }

    CLRSCOPE_ALWAYS_INLINE Bytes take_sized(Bytes& input) {
        const uint64_t size = take_number(input);
        if (size > input.size()) {
            malformed_ = true;
            return {};
        }
        const Bytes body = input.first(size);
        input = input.subspan(size);
        return body;
    }

    // False if there is no room.
    bool add_string(Bytes text);
    bool spend(size_t bytes) {
        if (bytes > room_) return false;
        room_ -= bytes;
        return true;
    }

    StringRoom string_room_;
    std::vector<std::string> strings_{""};
    Time last_time_{};
    size_t room_ = 0;
    bool malformed_ = false;
};

}  // namespace clrscope::recording
