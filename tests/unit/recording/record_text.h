// Writes out every field of a record, so that tests can compare records and show how they differ.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "recording/fields.h"
#include "recording/records.h"

namespace clrscope::recording {

template <class T>
std::string field_text(T& field) {
    std::string text;
    if constexpr (std::is_same_v<T, std::string>) {
        text = field;
    } else if constexpr (HasFields<T>) {
        std::apply([&](auto&... each) { ((text += field_text(each)), ...); }, fields_of(field));
    } else if constexpr (requires { field.begin(); }) {
        for (auto& item : field) text += field_text(item);
    } else if constexpr (requires { field.has_value(); }) {
        if (field) text = field_text(*field);
    } else {
        text = std::to_string(static_cast<uint64_t>(field));
    }
    return '(' + text + ')';
}

inline std::string record_text(Record record) {
    return std::visit([](auto& each) { return std::to_string(each.kind) + field_text(each); }, record);
}

using Texts = std::vector<std::string>;

inline Texts texts_of(const std::vector<Record>& records) {
    Texts texts;
    for (const Record& record : records) texts.push_back(record_text(record));
    return texts;
}

}  // namespace clrscope::recording
