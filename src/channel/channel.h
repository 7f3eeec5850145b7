// One connection between the tool and an agent: messages and records, framed. Only the calls with a deadline wait.
#pragma once

#include <optional>
#include <variant>
#include <vector>

#include "base/local_socket.h"
#include "channel/messages.h"

namespace clrscope::channel {

struct NothingYet {};
struct Closed {};
// Valid until the next `receive`.
struct Records {
    Bytes bytes;
};
using Received = std::variant<NothingYet, Closed, Records, Hello, Start, Stop, Failed, NextPeriod, Renew>;

class Channel {
public:
    explicit Channel(Descriptor socket) : socket_(std::move(socket)) {}

    const Descriptor& socket() const { return socket_; }

    // What the socket will not take at once is kept for later.
    void send(const Message& message);
    void send_records(Bytes records);
    void flush(Deadline deadline = {});
    size_t unsent_bytes() const { return outgoing_.size(); }

    // Fails if the other end breaks the protocol.
    Expected<Received> receive(Deadline deadline = {});

private:
    void send_frame(uint32_t type, Bytes payload);
    Expected<Received> take_frame();

    Descriptor socket_;
    std::vector<uint8_t> outgoing_;
    std::vector<uint8_t> incoming_;
    size_t taken_ = 0;
};

}  // namespace clrscope::channel
