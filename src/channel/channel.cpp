// One connection between the tool and an agent: messages and records, framed. Only the calls with a deadline wait.
#include "channel/channel.h"

#include <array>
#include <cstring>

#include "recording/decoder.h"
#include "recording/encoder.h"

namespace clrscope::channel {
namespace {

struct FrameHeader {
    uint32_t type;
    uint32_t size;
};

constexpr uint32_t message_frame = 1;
constexpr uint32_t records_frame = 2;
constexpr size_t largest_frame = size_t{16} << 20;

Expected<Received> decode_message(Bytes payload) {
    Message message;
    const auto known = recording::Decoder().next(payload, message);
    if (!known) return fail(known.error());
    if (!*known) return fail("a message is of an unknown kind");
    return std::visit([](auto& each) { return Received(std::move(each)); }, message);
}

}  // namespace

void Channel::send(const Message& message) {
    recording::Encoder encoder;
    std::visit([&](const auto& each) { encoder.write(each); }, message);
    send_frame(message_frame, encoder.bytes());
}

void Channel::send_records(Bytes records) { send_frame(records_frame, records); }

void Channel::send_frame(uint32_t type, Bytes payload) {
    const FrameHeader header{type, static_cast<uint32_t>(payload.size())};
    const size_t start = outgoing_.size();
    outgoing_.resize(start + sizeof header);
    std::memcpy(&outgoing_[start], &header, sizeof header);
    outgoing_.insert(outgoing_.end(), payload.begin(), payload.end());
    flush();
}

void Channel::flush(Deadline deadline) {
    while (!outgoing_.empty()) {
        // When the other end has gone, `receive` is the one to say so.
        const size_t sent = send_some(socket_, outgoing_).value_or(outgoing_.size());
        outgoing_.erase(outgoing_.begin(), outgoing_.begin() + static_cast<ptrdiff_t>(sent));
        if (sent == 0 && !wait_to_send(socket_, deadline)) return;
    }
}

Expected<Received> Channel::receive(Deadline deadline) {
    for (;;) {
        auto frame = take_frame();
        if (!frame || !std::holds_alternative<NothingYet>(*frame)) return frame;

        incoming_.erase(incoming_.begin(), incoming_.begin() + static_cast<ptrdiff_t>(std::exchange(taken_, 0)));
        if (!wait_to_receive(socket_, deadline)) return NothingYet{};
        std::array<uint8_t, 16384> block;
        const auto count = receive_some(socket_, block);
        if (!count) return Closed{};
        incoming_.insert(incoming_.end(), block.begin(), block.begin() + *count);
    }
}

Expected<Received> Channel::take_frame() {
    const Bytes pending = Bytes(incoming_).subspan(taken_);
    FrameHeader header{};
    if (pending.size() < sizeof header) return NothingYet{};
    std::memcpy(&header, pending.data(), sizeof header);
    if ((header.type != message_frame && header.type != records_frame) || header.size > largest_frame) {
        return fail("what it sent is not clrscope's protocol");
    }
    if (pending.size() - sizeof header < header.size) return NothingYet{};

    taken_ += sizeof header + header.size;
    const Bytes payload = pending.subspan(sizeof header, header.size);
    return header.type == records_frame ? Records{payload} : decode_message(payload);
}

}  // namespace clrscope::channel
