// The diagnostics client against a mock runtime, with messages laid out as in ipc-protocol.md of dotnet/diagnostics.
#include "target/diagnostics.h"

#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <fstream>

#include "channel/socket_pair.h"
#include "target/runtime_sockets.h"

namespace clrscope::target {
namespace {

using namespace std::literals;

std::string ipc_message(char command_set, char command, const std::string& payload) {
    return "DOTNET_IPC_V1\0"s + little_endian<uint16_t>(20 + payload.size()) + command_set + command + "\0\0"s +
           payload;
}

std::string ipc_text(std::u16string_view text) {
    std::string bytes = little_endian<uint32_t>(text.size() + 1);
    for (const char16_t unit : text) bytes += little_endian(unit);
    return bytes + "\0\0"s;
}

std::string ok_reply(const std::string& payload) { return ipc_message('\xff', 0, payload); }
std::string error_reply(uint32_t code) { return ipc_message('\xff', '\xff', little_endian(code)); }

std::string identity_payload(std::u16string_view command_line = u"dotnet app.dll") {
    return std::string(8 + 16, 1) + ipc_text(command_line) + ipc_text(u"Linux") + ipc_text(u"x64") +
           ipc_text(u"Caf\u00e9") + ipc_text(u"8.0.11+9cb3b725e");
}

struct MockRuntime : SocketPair {
    explicit MockRuntime(const std::string& reply) {
        send_from_far(reply);
        end_from_far();
    }

    std::optional<RuntimeIdentity> identity() const { return ask_identity(near, after(1min)); }
    std::optional<HResult> attach() const {
        return attach_profiler(near, {Guid("00112233-4455-6677-8899-aabbccddeeff"), "/\u00e9/a.so", "a\0b"s},
                               after(1min));
    }
};

TEST(Diagnostics, AsksForTheEntryAssemblyAndVersion) {
    const MockRuntime runtime(ok_reply(identity_payload(std::u16string(10'000, 'x'))));
    const RuntimeIdentity identity = runtime.identity().value();
    EXPECT_EQ(runtime.received_at_far(), ipc_message(4, 4, ""));
    EXPECT_EQ(identity.entry_assembly, "Caf\u00e9");
    EXPECT_EQ(identity.version, "8.0.11");
}

TEST(Diagnostics, AnAnswerThatIsCutShortOrForeignIsNone) {
    const std::string payload = identity_payload();
    const std::string whole = ok_reply(payload);
    for (size_t size = 0; size < whole.size(); ++size) EXPECT_FALSE(MockRuntime(whole.substr(0, size)).identity());
    for (size_t size = 0; size < payload.size(); ++size) {
        EXPECT_FALSE(MockRuntime(ok_reply(payload.substr(0, size))).identity()) << size;
    }
    EXPECT_FALSE(MockRuntime("X" + whole.substr(1)).identity());
    EXPECT_FALSE(MockRuntime(error_reply(0x80131385)).identity());
    EXPECT_FALSE(MockRuntime(ok_reply(std::string(100, '\xff'))).identity());
}

TEST(Diagnostics, ASilentRuntimeIsGivenUpAtTheDeadline) {
    const SocketPair silent;
    EXPECT_FALSE(ask_identity(silent.near, after(5ms)));
}

TEST(Diagnostics, AttachSendsTheClassPathAndDataAndGivesTheRuntimesCode) {
    const MockRuntime runtime(ok_reply(little_endian(0)));
    EXPECT_EQ(runtime.attach(), HResult{0});
    EXPECT_EQ(runtime.received_at_far(),
              ipc_message(3, 1,
                          little_endian(5000) + "\x33\x22\x11\x00\x55\x44\x77\x66\x88\x99\xaa\xbb\xcc\xdd\xee\xff"s +
                              ipc_text(u"/\u00e9/a.so") + little_endian(3) + "a\0b"s));
    EXPECT_EQ(MockRuntime(error_reply(0x8013136a)).attach(), HResult{0x8013136a});
    EXPECT_FALSE(MockRuntime(ok_reply("")).attach());
    EXPECT_FALSE(MockRuntime("").attach());
}

// Listens, in this process, where the runtime of `pid` would.
bool connects_to_listener_for(Pid pid) {
    std::ifstream stat("/proc/" + std::to_string(pid) + "/stat");
    std::string start_time;
    for (int field = 1; field <= 22; ++field) stat >> start_time;
    const char* folder = std::getenv("TMPDIR");
    const std::string path = (folder && *folder ? folder : "/tmp") + "/dotnet-diagnostic-"s + std::to_string(pid) +
                             "-" + start_time + "-socket";
    EXPECT_FALSE(connect_to_diagnostics(pid));
    const Listener listener = listen_at(path);
    EXPECT_TRUE(listener) << path;
    const Descriptor socket = connect_to_diagnostics(pid);
    unlink(path.c_str());
    return static_cast<bool>(socket);
}

TEST(Diagnostics, ASocketIsUsedOnlyIfTheProcessThatItNamesMadeIt) {
    EXPECT_TRUE(connects_to_listener_for(getpid()));
    const Pid child = fork();
    ASSERT_GE(child, 0);
    if (child == 0) _exit(pause());
    EXPECT_FALSE(connects_to_listener_for(child));
    kill(child, SIGKILL);
    waitpid(child, nullptr, 0);
}

TEST(Diagnostics, PortsAreReadAsTheRuntimeReadsThem) {
    using Ports = std::vector<DiagnosticPort>;
    const auto ports = [](const std::string& value) {
        return diagnostic_ports_in({"DOTNET_DiagnosticPorts=" + value});
    };
    EXPECT_EQ(ports(""), Ports{});
    EXPECT_EQ(ports("/a;;/b,NoSuspend,connect;/c,listen"), (Ports{{"/a", true}, {"/b", false}}));
    EXPECT_EQ(ports(",/a,nosuspend,suspend,other;,"), (Ports{{"/a", false}}));
}

TEST(Diagnostics, TheVariableThatSwitchesThemOffIsNamed) {
    EXPECT_EQ(diagnostics_switch_in({"A=0", "DOTNET_EnableDiagnostics=0"}, false), "DOTNET_EnableDiagnostics");
    EXPECT_EQ(diagnostics_switch_in({"COMPlus_EnableDiagnostics_Profiler=0"}, false),
              "COMPlus_EnableDiagnostics_Profiler");
    EXPECT_EQ(diagnostics_switch_in({"DOTNET_EnableDiagnostics_IPC=0"}, true), "DOTNET_EnableDiagnostics_IPC");
    EXPECT_FALSE(diagnostics_switch_in({"DOTNET_EnableDiagnostics_IPC=0"}, false));
    EXPECT_FALSE(diagnostics_switch_in({"DOTNET_EnableDiagnostics=1", "DOTNET_EnableDiagnostics_Debugger=0"}, true));
}

}  // namespace
}  // namespace clrscope::target
