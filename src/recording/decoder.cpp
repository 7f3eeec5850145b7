// Turns untrusted bytes back into records.
#include "recording/decoder.h"

namespace clrscope::recording {

void Decoder::take(Bytes& input, Time& time) {
    const uint64_t step = take_number(input);
    last_time_ = static_cast<Time>(static_cast<uint64_t>(last_time_) + (step >> 1 ^ (0 - (step & 1))));
    time = last_time_;
}

void Decoder::take(Bytes& input, std::string& text) {
    const uint64_t number = take_number(input);
    if (number >= strings_.size() || !spend(strings_[number].size())) malformed_ = true;
    text = strings_[malformed_ ? 0 : number];
}

bool Decoder::add_string(Bytes text) {
    if (text.size() > longest_string) malformed_ = true;
    if (malformed_) return true;
    const size_t cost = text.size() + string_overhead;
    if (cost > *string_room_) return false;
    *string_room_ -= cost;
    strings_.emplace_back(text_of(text));
    return true;
}

}  // namespace clrscope::recording
