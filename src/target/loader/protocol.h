// What the tool and the loader say to each other. They are installed together, so it has no versions.
#pragma once

#include <algorithm>
#include <array>
#include <optional>
#include <string>

#include "base/local_socket.h"
#include "clrscope/guid.h"
#include "clrscope/hresult.h"

namespace clrscope::loader {

// The runtime opens the loader, which the second names, and the loader opens the profiler, which the first names.
constexpr const char* path_variable = "CORECLR_PROFILER_PATH";
constexpr const char* preferred_path_variable = "CORECLR_PROFILER_PATH_64";
// Mono opens its own loader, which opens the module that the first names, and gives it the second.
constexpr const char* mono_path_variable = "CLRSCOPE_LOADER_MODULE";
constexpr const char* mono_description_variable = "CLRSCOPE_LOADER_OPTIONS";
constexpr const char* channel_variable = "CLRSCOPE_LOADER_CHANNEL";

// In the order in which they are taken.
enum class Step : uint32_t { read, link, find_entry_point, get_class_object, create_instance, watch, initialize };

constexpr size_t longest_path = 4096;

template <size_t size>
struct Text {
    Text(std::string_view text = {}) { text.copy(characters.data(), size); }
    std::string get() const { return {characters.begin(), std::ranges::find(characters, '\0')}; }

    std::array<char, size> characters{};
};

// The loader connects before the first step, and sends one of these after the last that it takes.
struct Report {
    Step step{};
    HResult code{};
    Text<longest_path> reason;  // in the system's words
    Text<256> program;
};

// After a failed attach, the tool has the runtime load the loader, and asks it to try the steps up to get_class_object.
// The class id is all that the runtime passes on so early, so its random end names the tool's socket.
struct Probe {
    Guid class_id;
    Text<longest_path> path;
};

constexpr Guid probe_class_id(std::array<uint8_t, 8> random) {
    Guid id("B9D4F6A2-3E71-4C58-0000-000000000000");
    id.data4 = random;
    return id;
}

inline std::string probe_socket_name(const Guid& class_id) { return "@clrscope-probe-" + to_string(class_id); }

// A message is small enough to be sent and to arrive in one piece.
template <class Message>
void send_message(const Descriptor& socket, const Message& message) {
    send_some(socket, {reinterpret_cast<const uint8_t*>(&message), sizeof message});
}

template <class Message>
std::optional<Message> receive_message(const Descriptor& socket, Deadline deadline) {
    Message message;
    if (!socket || !wait_to_receive(socket, deadline)) return std::nullopt;
    if (receive_some(socket, {reinterpret_cast<uint8_t*>(&message), sizeof message}) != sizeof message) return {};
    return message;
}

}  // namespace clrscope::loader
