// Stream sockets between processes of one machine. None blocks, and none is inherited by a child program.
#pragma once

#include <chrono>
#include <optional>
#include <string>

#include "base/file.h"
#include "base/process.h"

namespace clrscope {

// On failure these three return no descriptor and leave the reason in errno. A name that starts with '@' is in Linux's
// abstract namespace, and leaves nothing behind when its process is killed.
Descriptor listen_at(const std::string& name);
Descriptor connect_to(const std::string& name);
Descriptor accept_from(const Descriptor& listener);

// As the kernel vouches for it.
struct Peer {
    Pid pid = 0;
    unsigned user = ~0U;
};
Peer peer_of(const Descriptor& socket);

// Each returns how many bytes it moved, perhaps none, or nothing once the connection has ended.
std::optional<size_t> send_some(const Descriptor& socket, Bytes bytes);
std::optional<size_t> receive_some(const Descriptor& socket, std::span<uint8_t> into);

using Deadline = std::chrono::steady_clock::time_point;
inline Deadline after(std::chrono::nanoseconds time) { return std::chrono::steady_clock::now() + time; }

// Both return false when the deadline comes first.
bool wait_to_receive(const Descriptor& socket, Deadline deadline);
bool wait_to_send(const Descriptor& socket, Deadline deadline);

}  // namespace clrscope
