// Two connected sockets: one for the code under test, and one with which a test plays the other end.
#pragma once

#include <gtest/gtest.h>
#include <sys/socket.h>

#include <array>
#include <string>

#include "base/local_socket.h"

namespace clrscope {

struct SocketPair {
    SocketPair() {
        std::array<int, 2> ends{};
        EXPECT_EQ(socketpair(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK, 0, ends.data()), 0);
        near = Descriptor(ends[0]);
        far = Descriptor(ends[1]);
    }

    void send_from_far(std::string_view bytes) const {
        EXPECT_EQ(send_some(far, bytes_of(bytes)).value_or(0), bytes.size());
    }

    void end_from_far() const { shutdown(far.get(), SHUT_WR); }

    std::string received_at_far() const {
        std::array<uint8_t, 4096> block{};
        return std::string(text_of(Bytes(block).first(receive_some(far, block).value_or(0))));
    }

    Descriptor near;
    Descriptor far;
};

template <class Number>
std::string little_endian(Number number) {
    return {reinterpret_cast<const char*>(&number), sizeof number};
}

inline std::string channel_frame(uint32_t type, std::string_view payload) {
    return little_endian(type) + little_endian<uint32_t>(payload.size()) + std::string(payload);
}

}  // namespace clrscope
