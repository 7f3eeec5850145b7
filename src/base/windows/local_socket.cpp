// Local sockets as named pipes. The name "@x" is the pipe \\.\pipe\x.
#include "base/local_socket.h"

#include <algorithm>

#include "base/windows/handle.h"
#include "base/windows/security.h"
#include "base/windows/wide.h"

namespace clrscope {
namespace {

using namespace std::chrono_literals;

constexpr DWORD pipe_buffer_size = 256 << 10;
// A pipe that does not wait may take nothing of a write that it has no room for.
constexpr size_t largest_write = 32 << 10;
// A pipe has no queue of callers: each waits until the listener has taken the one before.
constexpr auto longest_wait_for_turn = 2s;
// A pipe that does not wait cannot be waited for, so it is looked at this often.
constexpr auto look_at_pipes_every = 4ms;

std::wstring pipe_path(const std::string& name) {
    return LR"(\\.\pipe\)" + wide_of(name.substr(name.starts_with('@')));
}

DWORD milliseconds_until(Deadline deadline) {
    const auto left = std::chrono::ceil<std::chrono::milliseconds>(deadline - after(0s));
    return static_cast<DWORD>(std::clamp<int64_t>(left.count(), 0, MAXLONG));
}

bool set_mode(const Descriptor& pipe, DWORD mode) {
    return SetNamedPipeHandleState(handle_of(pipe), &mode, nullptr, nullptr) != 0;
}

// That fails if the other end has gone already, which leaves what it sent to be read without a wait.
Descriptor never_waiting(Descriptor pipe) {
    set_mode(pipe, PIPE_NOWAIT);
    return pipe;
}

// A listener's pipes are overlapped ones, but in this mode each transfer ends at once.
std::optional<size_t> transfer(const Descriptor& pipe, auto start) {
    OVERLAPPED operation{};
    DWORD count = 0;
    if (!start(&operation) && GetLastError() != ERROR_IO_PENDING) return std::nullopt;
    if (!GetOverlappedResult(handle_of(pipe), &operation, &count, TRUE)) return std::nullopt;
    return count;
}

bool is_pipe(int descriptor) { return GetFileType(LongToHandle(descriptor)) == FILE_TYPE_PIPE; }

bool has_input_or_ended(int pipe) {
    DWORD waiting = 0;
    return !PeekNamedPipe(LongToHandle(pipe), nullptr, 0, nullptr, &waiting, nullptr) || waiting != 0;
}

}  // namespace

// The end that the next caller will get.
struct Listener::Waiting {
    std::wstring path;
    Descriptor called;  // the event of `call`
    Descriptor pipe;
    OVERLAPPED call{};

    ~Waiting() {
        DWORD count = 0;
        if (pipe && CancelIoEx(handle_of(pipe), &call)) GetOverlappedResult(handle_of(pipe), &call, &count, TRUE);
    }

    // After a failure the event stays set, so that whoever waits tries again.
    bool offer(DWORD flags) {
        OwnerOnly security;
        pipe = owning(!security ? nullptr
                                : CreateNamedPipeW(path.c_str(), PIPE_ACCESS_DUPLEX | FILE_FLAG_OVERLAPPED | flags,
                                                   PIPE_REJECT_REMOTE_CLIENTS, PIPE_UNLIMITED_INSTANCES,
                                                   pipe_buffer_size, pipe_buffer_size, 0, security.attributes()));
        if (!pipe) return false;
        call = {};
        call.hEvent = handle_of(called);
        ResetEvent(call.hEvent);
        // A caller may have come, and even gone, already.
        if (ConnectNamedPipe(handle_of(pipe), &call) || GetLastError() != ERROR_IO_PENDING) SetEvent(call.hEvent);
        return true;
    }
};

Listener listen_at(const std::string& name) {
    Listener listener{owning(CreateEventW(nullptr, TRUE, FALSE, nullptr)), std::make_shared<Listener::Waiting>()};
    HANDLE copy = nullptr;
    DuplicateHandle(GetCurrentProcess(), handle_of(listener.called), GetCurrentProcess(), &copy, 0, FALSE,
                    DUPLICATE_SAME_ACCESS);
    listener.waiting->path = pipe_path(name);
    listener.waiting->called = owning(copy);
    if (!copy || !listener.waiting->offer(FILE_FLAG_FIRST_PIPE_INSTANCE)) return {};
    return listener;
}

Descriptor accept_from(const Listener& listener) {
    errno = EAGAIN;
    if (!listener || WaitForSingleObject(handle_of(listener.called), 0) != WAIT_OBJECT_0) return {};
    Descriptor pipe = std::move(listener.waiting->pipe);
    listener.waiting->offer(0);
    errno = EAGAIN;
    return never_waiting(std::move(pipe));
}

Descriptor connect_to(const std::string& name) {
    const std::wstring path = pipe_path(name);
    for (const Deadline deadline = after(longest_wait_for_turn);;) {
        // With these flags the other end cannot act as this user.
        const HANDLE pipe =
            CreateFileW(path.c_str(), GENERIC_READ | GENERIC_WRITE, 0, nullptr, OPEN_EXISTING,
                        FILE_FLAG_OVERLAPPED | SECURITY_SQOS_PRESENT | SECURITY_IDENTIFICATION, nullptr);
        if (pipe != INVALID_HANDLE_VALUE) return never_waiting(owning(pipe));
        if (GetLastError() != ERROR_PIPE_BUSY || after(0s) >= deadline) return owning(pipe);
        WaitNamedPipeW(path.c_str(), std::max<DWORD>(milliseconds_until(deadline), 1));
    }
}

// A listener admits only those whom it trusts. A caller has the owner of the pipe to go by.
Peer peer_of(const Descriptor& socket) {
    const HANDLE pipe = handle_of(socket);
    DWORD flags = 0;
    ULONG pid = 0;
    if (!GetNamedPipeInfo(pipe, &flags, nullptr, nullptr, nullptr)) return {};
    const bool is_listeners = (flags & PIPE_SERVER_END) != 0;
    (is_listeners ? GetNamedPipeClientProcessId : GetNamedPipeServerProcessId)(pipe, &pid);
    return {static_cast<Pid>(pid), is_listeners || has_trusted_owner(pipe)};
}

std::optional<size_t> send_some(const Descriptor& socket, Bytes bytes) {
    size_t sent = 0;
    while (sent < bytes.size()) {
        const auto size = static_cast<DWORD>(std::min(bytes.size() - sent, largest_write));
        const auto count = transfer(socket, [&](OVERLAPPED* operation) {
            return WriteFile(handle_of(socket), &bytes[sent], size, nullptr, operation);
        });
        if (!count) return std::nullopt;
        sent += *count;
        if (*count < size) break;
    }
    return sent;
}

std::optional<size_t> receive_some(const Descriptor& socket, std::span<uint8_t> into) {
    const auto count = transfer(socket, [&](OVERLAPPED* operation) {
        return ReadFile(handle_of(socket), into.data(), static_cast<DWORD>(into.size()), nullptr, operation);
    });
    return !count && GetLastError() == ERROR_NO_DATA ? 0 : count;
}

bool send_in_one_piece(const Descriptor& socket, Bytes bytes, Deadline deadline) {
    const Descriptor done = owning(CreateEventW(nullptr, TRUE, FALSE, nullptr));
    OVERLAPPED write{};
    write.hEvent = handle_of(done);
    DWORD count = 0;
    if (!done || !set_mode(socket, PIPE_WAIT)) return false;
    if (WriteFile(handle_of(socket), bytes.data(), static_cast<DWORD>(bytes.size()), nullptr, &write) ||
        GetLastError() == ERROR_IO_PENDING) {
        if (WaitForSingleObject(write.hEvent, milliseconds_until(deadline)) != WAIT_OBJECT_0)
            CancelIoEx(handle_of(socket), &write);
        GetOverlappedResult(handle_of(socket), &write, &count, TRUE);
    }
    set_mode(socket, PIPE_NOWAIT);
    return count == bytes.size();
}

// Nothing tells when a pipe has room, so the caller is sent to try again.
bool wait_to_send(const Descriptor& /*socket*/, Deadline deadline) {
    if (after(0s) >= deadline) return false;
    Sleep(1);
    return true;
}

Wakening wait_for_any(std::span<const int> descriptors, Deadline deadline) {
    std::vector<int> pipes;
    std::vector<HANDLE> objects;
    for (const int descriptor : descriptors) {
        if (descriptor < 0) continue;
        is_pipe(descriptor) ? pipes.push_back(descriptor) : objects.push_back(LongToHandle(descriptor));
    }
    const auto woken_by = [&](int descriptor) {
        return descriptor == descriptors[0] ? Wakening::first : Wakening::other;
    };
    do {
        if (const auto pipe = std::ranges::find_if(pipes, has_input_or_ended); pipe != pipes.end())
            return woken_by(*pipe);
        const DWORD time =
            milliseconds_until(pipes.empty() ? deadline : std::min(deadline, after(look_at_pipes_every)));
        if (objects.empty()) {
            if (time != 0) Sleep(time);
            continue;
        }
        const DWORD woken = WaitForMultipleObjects(static_cast<DWORD>(objects.size()), objects.data(), FALSE, time);
        if (woken == WAIT_FAILED) return Wakening::first_ended;
        if (woken < objects.size()) return woken_by(HandleToLong(objects[woken]));
    } while (after(0s) < deadline);
    return Wakening::deadline;
}

bool wait_to_receive(const Descriptor& socket, Deadline deadline) {
    const int only = socket.get();
    return wait_for_any({&only, 1}, deadline) == Wakening::first;
}

}  // namespace clrscope
