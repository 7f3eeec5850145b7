// Keeps count of the memory that definitions take, for as long as each of them lives.
#pragma once

#include <cstddef>
#include <string>
#include <tuple>
#include <type_traits>

#include "recording/fields.h"

namespace clrscope::periods {

// A share of a total, which must outlive it.
class Weight {
public:
    Weight(size_t& total, size_t bytes) : total_(total) { add(bytes); }
    Weight(const Weight&) = delete;
    ~Weight() { total_ -= bytes_; }

    void add(size_t bytes) { set(bytes_ + bytes); }
    void set(size_t bytes) {
        total_ = total_ - bytes_ + bytes;
        bytes_ = bytes;
    }

private:
    size_t& total_;
    size_t bytes_ = 0;
};

// Of a record or a field, with the text and lists that it owns.
template <class Value>
size_t bytes_of_value(const Value& value) {
    if constexpr (recording::HasFields<Value>) {
        return std::apply([](const auto&... field) { return (bytes_of_value(field) + ...); },
                          recording::fields_of(const_cast<Value&>(value)));
    } else if constexpr (std::is_same_v<Value, std::string>) {
        return sizeof value + value.size();
    } else if constexpr (requires { value.has_value(); }) {
        return value ? bytes_of_value(*value) : sizeof value;
    } else if constexpr (requires { value.begin(); }) {
        size_t bytes = sizeof value;
        for (const auto& item : value) bytes += bytes_of_value(item);
        return bytes;
    } else {
        return sizeof value;
    }
}

}  // namespace clrscope::periods
