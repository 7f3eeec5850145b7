// Turns one process's records into bytes.
#include "recording/encoder.h"

#include <algorithm>

#include "recording/limits.h"

namespace clrscope::recording {
namespace {

// The agent's memory is bounded: past this, strings are forgotten and written again when next used.
constexpr size_t most_remembered_string_bytes = size_t{2} << 20;
constexpr size_t cost_of_remembering_a_string = 80;

template <class Output>
void write_varint(uint64_t number, Output out) {
    for (; number >= 0x80; number >>= 7) *out++ = static_cast<uint8_t>(number | 0x80);
    *out++ = static_cast<uint8_t>(number);
}

}  // namespace

void Encoder::put_number(uint64_t number) { write_varint(number, std::back_inserter(body_)); }

void Encoder::put(Time time) {
    const uint64_t step = static_cast<uint64_t>(time) - static_cast<uint64_t>(last_time_);
    last_time_ = time;
    put_number(step << 1 ^ (0 - (step >> 63)));
}

void Encoder::put(const std::string& text) {
    if (text.empty()) return put_number(0);
    if (remembered_string_bytes_ > most_remembered_string_bytes) {
        strings_.clear();
        remembered_string_bytes_ = 0;
    }
    const auto [entry, is_new] = strings_.try_emplace(text, last_string_ + 1);
    if (is_new) {
        ++last_string_;
        remembered_string_bytes_ += text.size() + cost_of_remembering_a_string;
        append(string_kind, bytes_of(text).first(std::min(text.size(), longest_string)));
    }
    put_number(entry->second);
}

void Encoder::prefix_with_length(size_t start) {
    write_varint(body_.size() - start, std::inserter(body_, body_.begin() + static_cast<ptrdiff_t>(start)));
}

void Encoder::append(uint32_t kind, Bytes body) {
    write_varint(kind, std::back_inserter(bytes_));
    write_varint(body.size(), std::back_inserter(bytes_));
    bytes_.insert(bytes_.end(), body.begin(), body.end());
}

}  // namespace clrscope::recording
