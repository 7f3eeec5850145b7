// Local sockets as those of the Unix domain.
#include "base/local_socket.h"

#include <poll.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <climits>
#include <cstddef>
#include <cstdlib>

namespace clrscope {
namespace {

Descriptor socket_for(const std::string& name, int (*attach)(int, const sockaddr*, socklen_t)) {
    sockaddr_un address{AF_UNIX};
    if (name.size() >= sizeof address.sun_path) {
        errno = ENAMETOOLONG;
        return {};
    }
    std::ranges::copy(name, address.sun_path);
    if (name.starts_with('@')) address.sun_path[0] = '\0';
    Descriptor socket(::socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0));
    const auto size = static_cast<socklen_t>(offsetof(sockaddr_un, sun_path) + name.size());
    if (!socket || attach(socket.get(), reinterpret_cast<const sockaddr*>(&address), size) != 0) return {};
    return socket;
}

// Linux gives the file the socket's mode, so that there is no moment at which others could call.
int bind_for_owner(int socket, const sockaddr* address, socklen_t size) {
    const bool is_file = reinterpret_cast<const sockaddr_un*>(address)->sun_path[0] != '\0';
    return is_file && fchmod(socket, 0600) != 0 ? -1 : bind(socket, address, size);
}

bool was_called_at_a_file(const Descriptor& socket) {
    sockaddr_un address{};
    socklen_t size = sizeof address;
    return getsockname(socket.get(), reinterpret_cast<sockaddr*>(&address), &size) == 0 && address.sun_path[0] != '\0';
}

// In a user namespace, all users whom it does not map show as one id, usually nobody's.
bool may_be_any_stranger(uid_t user) {
    const std::string stranger = read_file("/proc/sys/kernel/overflowuid").value_or("65534");
    if (user != std::strtoul(stranger.c_str(), nullptr, 10)) return false;
    const std::string all_users = "4294967295";
    return read_file("/proc/self/uid_map").value_or(all_users).find(all_users) == std::string::npos;
}

std::optional<size_t> bytes_moved(ssize_t result) {
    if (result > 0) return result;
    return result < 0 && (errno == EAGAIN || errno == EINTR) ? std::optional<size_t>(0) : std::nullopt;
}

int milliseconds_until(Deadline deadline) {
    const auto left = std::chrono::ceil<std::chrono::milliseconds>(deadline - std::chrono::steady_clock::now());
    return static_cast<int>(std::clamp<int64_t>(left.count(), 0, INT_MAX));
}

bool wait_for_event(const Descriptor& socket, short event, Deadline deadline) {
    for (;;) {
        pollfd watched{socket.get(), event};
        if (poll(&watched, 1, milliseconds_until(deadline)) > 0) return true;
        if (std::chrono::steady_clock::now() >= deadline) return false;
    }
}

}  // namespace

Listener listen_at(const std::string& name) {
    Descriptor socket = socket_for(name, bind_for_owner);
    if (socket && listen(socket.get(), SOMAXCONN) != 0) return {};
    return {std::move(socket)};
}

Descriptor connect_to(const std::string& name) { return socket_for(name, connect); }

Descriptor accept_from(const Listener& listener) {
    return Descriptor(accept4(listener.called.get(), nullptr, nullptr, SOCK_CLOEXEC | SOCK_NONBLOCK));
}

Peer peer_of(const Descriptor& socket) {
    ucred credentials{};
    socklen_t size = sizeof credentials;
    if (getsockopt(socket.get(), SOL_SOCKET, SO_PEERCRED, &credentials, &size) != 0) return {};
    const bool is_own_user =
        credentials.uid == geteuid() && (was_called_at_a_file(socket) || !may_be_any_stranger(credentials.uid));
    return {credentials.pid, credentials.uid == 0 || is_own_user};
}

std::optional<size_t> send_some(const Descriptor& socket, Bytes bytes) {
    return bytes_moved(send(socket.get(), bytes.data(), bytes.size(), MSG_NOSIGNAL));
}

std::optional<size_t> receive_some(const Descriptor& socket, std::span<uint8_t> into) {
    return bytes_moved(recv(socket.get(), into.data(), into.size(), 0));
}

// The socket's buffer holds that much.
bool send_in_one_piece(const Descriptor& socket, Bytes bytes, Deadline /*deadline*/) {
    return send_some(socket, bytes) == bytes.size();
}

bool wait_to_receive(const Descriptor& socket, Deadline deadline) { return wait_for_event(socket, POLLIN, deadline); }
bool wait_to_send(const Descriptor& socket, Deadline deadline) { return wait_for_event(socket, POLLOUT, deadline); }

Wakening wait_for_any(std::span<const int> descriptors, Deadline deadline) {
    std::vector<pollfd> watched;
    for (const int descriptor : descriptors) watched.push_back({descriptor, POLLIN});
    const int ready = poll(watched.data(), watched.size(), milliseconds_until(deadline));
    if ((watched[0].revents & ~POLLIN) != 0) return Wakening::first_ended;
    if (ready < 0 || watched[0].revents != 0) return Wakening::first;
    return ready == 0 ? Wakening::deadline : Wakening::other;
}

}  // namespace clrscope
