// Stream sockets between processes of one machine. None blocks, and none is inherited by a child program.
#pragma once

#include <chrono>
#include <memory>
#include <optional>
#include <string>

#include "base/file.h"
#include "base/process.h"

namespace clrscope {

struct Listener {
    struct Waiting;

    Descriptor called;                 // has input when someone is waiting to be accepted
    std::shared_ptr<Waiting> waiting;  // on Windows

    explicit operator bool() const { return static_cast<bool>(called); }
};

// On failure these three return nothing and leave the reason in errno. A name that starts with '@' is in Linux's
// abstract namespace, or a named pipe's, and leaves nothing behind when its process is killed. Any other is a
// file that only its owner can call.
Listener listen_at(const std::string& name);
Descriptor connect_to(const std::string& name);
Descriptor accept_from(const Listener& listener);

// As the kernel vouches for it.
struct Peer {
    Pid pid = 0;
    // It runs as this process's user, or as one who may do anything. Only such a tool may see and steer a program.
    bool is_trusted = false;
};
Peer peer_of(const Descriptor& socket);

// Each returns how many bytes it moved, perhaps none, or nothing once the connection has ended.
std::optional<size_t> send_some(const Descriptor& socket, Bytes bytes);
std::optional<size_t> receive_some(const Descriptor& socket, std::span<uint8_t> into);

using Deadline = std::chrono::steady_clock::time_point;
inline Deadline after(std::chrono::nanoseconds time) { return std::chrono::steady_clock::now() + time; }

// For a reader that reads only once, as CoreCLR does on Windows. Up to 64 KB, on a new connection.
// Afterwards, `wait_to_receive` must come before each `receive_some`.
bool send_in_one_piece(const Descriptor& socket, Bytes bytes, Deadline deadline);

// Both return false when the deadline comes first.
bool wait_to_receive(const Descriptor& socket, Deadline deadline);
bool wait_to_send(const Descriptor& socket, Deadline deadline);

// `first` is also given after a signal's handler has run.
enum class Wakening : uint8_t { deadline, first, first_ended, other };
// Waits until one has input or has ended. Negative ones are passed over.
Wakening wait_for_any(std::span<const int> descriptors, Deadline deadline);

}  // namespace clrscope
