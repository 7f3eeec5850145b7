// Turns one process's records into bytes.
#pragma once

#include <optional>
#include <string>
#include <type_traits>
#include <unordered_map>
#include <vector>

#include "base/file.h"
#include "recording/fields.h"
#include "recording/records.h"

namespace clrscope::recording {

class Encoder {
public:
    template <class AnyRecord>
    void write(const AnyRecord& record) {
        body_.clear();
        put_fields(record);
        append(AnyRecord::kind, body_);
    }

    void write(const Record& record) {
        std::visit([this](const auto& each) { write(each); }, record);
    }

    // Whole records, written since the last `clear`.
    Bytes bytes() const { return bytes_; }
    void clear() { bytes_.clear(); }

private:
    template <HasFields Structure>
    void put_fields(const Structure& structure) {
        // One field list serves reading and writing, so it cannot be const. Nothing is changed through it.
        std::apply([this](const auto&... field) { (this->put(field), ...); },
                   fields_of(const_cast<Structure&>(structure)));
    }

    template <HasFields Structure>
    void put(const Structure& structure) {
        const size_t start = body_.size();
        put_fields(structure);
        prefix_with_length(start);
    }

    template <class T>
    void put(const std::vector<T>& items) {
        put_number(items.size());
        for (const T& item : items) put(item);
    }

    template <class T>
    void put(const std::optional<T>& item) {
        put_number(item ? 1 : 0);
        if (item) put(*item);
    }

    template <class Number>
        requires std::is_unsigned_v<Number> || std::is_enum_v<Number>
    void put(Number number) {
        put_number(static_cast<uint64_t>(number));
    }

    void put(Time time);
    void put(const std::string& text);
    void put_number(uint64_t number);
    void prefix_with_length(size_t start);
    void append(uint32_t kind, Bytes body);

    std::vector<uint8_t> bytes_;
    std::vector<uint8_t> body_;
    std::unordered_map<std::string, Id> strings_;
    size_t remembered_string_bytes_ = 0;
    Id last_string_ = 0;
    Time last_time_{};
};

}  // namespace clrscope::recording
