// A client of CoreCLR's diagnostics socket. The protocol is in ipc-protocol.md of dotnet/diagnostics.
#include "target/diagnostics.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <cstdlib>

#include "clrscope/text.h"

namespace clrscope::target {
namespace {

struct IpcHeader {
    std::array<char, 14> magic{"DOTNET_IPC_V1"};
    uint16_t size = 0;  // with the header
    uint8_t command_set = 0;
    uint8_t command = 0;
    uint16_t reserved = 0;
};

constexpr IpcHeader attach_profiler_command{.command_set = 0x03, .command = 0x01};
constexpr IpcHeader process_info2_command{.command_set = 0x04, .command = 0x04};
constexpr IpcHeader resume_runtime_command{.command_set = 0x04, .command = 0x01};
constexpr uint8_t reply_ok = 0x00;

template <class Value>
void put_value(std::string& message, const Value& value) {
    message.append(reinterpret_cast<const char*>(&value), sizeof value);
}

void put_text(std::string& message, const std::string& text) {
    const std::u16string wide = to_utf16(text);
    put_value(message, static_cast<uint32_t>(wide.size() + 1));
    for (const char16_t unit : wide) put_value(message, unit);
    put_value(message, u'\0');
}

template <class Value>
std::optional<Value> take_value(std::string_view& message) {
    if (message.size() < sizeof(Value)) return std::nullopt;
    Value value;
    message.copy(reinterpret_cast<char*>(&value), sizeof value);
    message.remove_prefix(sizeof value);
    return value;
}

std::optional<std::string> take_text(std::string_view& message) {
    const auto length = take_value<uint32_t>(message);
    if (!length || *length > message.size() / sizeof(char16_t)) return std::nullopt;
    std::u16string wide;
    while (wide.size() < *length) wide += *take_value<char16_t>(message);
    return to_utf8(wide.c_str());
}

struct Reply {
    bool is_ok;
    std::string payload;
};

std::optional<Reply> exchange(const Descriptor& socket, IpcHeader header, const std::string& payload,
                              Deadline deadline) {
    header.size = static_cast<uint16_t>(sizeof header + payload.size());
    std::string request;
    put_value(request, header);
    request += payload;
    if (!send_in_one_piece(socket, bytes_of(request), deadline)) return std::nullopt;

    std::string received;
    while (wait_to_receive(socket, deadline)) {
        std::array<uint8_t, 4096> block;
        const auto count = receive_some(socket, block);
        if (!count) break;
        received += text_of(Bytes(block).first(*count));
        std::string_view rest = received;
        const auto reply = take_value<IpcHeader>(rest);
        if (reply && reply->magic != header.magic) break;
        if (reply && received.size() >= reply->size) return Reply{reply->command == reply_ok, std::string(rest)};
    }
    return std::nullopt;
}

}  // namespace

std::optional<RuntimeIdentity> ask_identity(const Descriptor& diagnostics, Deadline deadline) {
    const auto reply = exchange(diagnostics, process_info2_command, {}, deadline);
    if (!reply || !reply->is_ok) return std::nullopt;
    std::string_view rest = reply->payload;
    const bool skipped = take_value<uint64_t>(rest) && take_value<Guid>(rest) &&  // process id, cookie
                         take_text(rest) && take_text(rest) && take_text(rest);   // command line, system, processor
    const auto entry_assembly = take_text(rest);
    const auto version = take_text(rest);
    if (!skipped || !entry_assembly || !version) return std::nullopt;
    return RuntimeIdentity{*entry_assembly, version->substr(0, version->find_first_of("+ "))};
}

std::optional<HResult> attach_profiler(const Descriptor& diagnostics, const AttachRequest& profiler,
                                       Deadline deadline) {
    constexpr uint32_t wait_for_background_gc_ms = 5000;
    std::string request;
    put_value(request, wait_for_background_gc_ms);
    put_value(request, profiler.class_id);
    put_text(request, profiler.path);
    put_value(request, static_cast<uint32_t>(profiler.client_data.size()));
    request += profiler.client_data;

    const auto reply = exchange(diagnostics, attach_profiler_command, request, deadline);
    if (!reply) return std::nullopt;
    std::string_view rest = reply->payload;
    return take_value<HResult>(rest);
}

bool resume_runtime(const Descriptor& diagnostics, Deadline deadline) {
    const auto reply = exchange(diagnostics, resume_runtime_command, {}, deadline);
    return reply && reply->is_ok;
}

bool take_advertisement(const Descriptor& diagnostics, Deadline deadline) {
    std::array<uint8_t, 34> message{};  // a mark, a cookie, the process id and two spare bytes
    for (std::span<uint8_t> rest = message; !rest.empty();) {
        const auto count = wait_to_receive(diagnostics, deadline) ? receive_some(diagnostics, rest) : std::nullopt;
        if (!count) return false;
        rest = rest.subspan(*count);
    }
    return text_of(message).starts_with("ADVR_V1");
}

// ADDRESS[,TAG]...[;ADDRESS[,TAG]...]... Of two tags that disagree the first counts. The runtime ignores a port that
// says `listen`.
std::vector<DiagnosticPort> diagnostic_ports_in(const std::vector<std::string>& environment) {
    constexpr size_t most_ports = 8;
    std::vector<DiagnosticPort> ports;
    for (const std::string& port : split(value_in(environment, "DOTNET_DiagnosticPorts"), ';')) {
        std::vector<std::string> parts = split(port, ',');
        std::erase(parts, "");
        bool listens = false, suspends = true;
        for (; parts.size() > 1; parts.pop_back()) {
            std::string& tag = parts.back();
            for (char& letter : tag) letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
            if (tag == "listen" || tag == "connect") listens = tag == "listen";
            if (tag == "suspend" || tag == "nosuspend") suspends = tag == "suspend";
        }
        if (!parts.empty() && !listens && ports.size() < most_ports) ports.push_back({parts[0], suspends});
    }
    return ports;
}

bool suspends_at_own_socket(const std::vector<std::string>& environment) {
    return std::atoi(value_in(environment, "DOTNET_DefaultDiagnosticPortSuspend").c_str()) != 0;
}

std::optional<std::string> diagnostics_switch_in(const std::vector<std::string>& environment, bool needs_socket) {
    for (const std::string prefix : {"DOTNET_", "COMPlus_"}) {
        for (const std::string_view part : {"", "_Profiler", needs_socket ? "_IPC" : ""}) {
            std::string name = prefix + "EnableDiagnostics" += part;
            if (std::ranges::count(environment, name + "=0") != 0) return name;
        }
    }
    return std::nullopt;
}

}  // namespace clrscope::target
