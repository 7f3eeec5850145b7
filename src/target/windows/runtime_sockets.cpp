// Reaches a runtime's diagnostics server on Windows. It can always open its own pipe, so its ports are left to others.
#include "target/runtime_sockets.h"

#include <thread>

#include "base/windows/handle.h"
#include "base/windows/wide.h"

namespace clrscope::target {
namespace {

using namespace std::chrono_literals;

// The runtime makes its next pipe on taking a call, and never answers again if another call comes before it listens
// there (ds_ipc_listen). Only its answer to the earlier call shows that it does.
constexpr auto time_to_start_listening = 100ms;
constexpr auto longest_wait_for_pipe = 2s;

enum class PipeState : uint8_t { absent, taken, free };

std::string diagnostics_pipe_of(Pid pid) { return "dotnet-diagnostic-" + std::to_string(pid); }

// It makes no call.
PipeState wait_for_pipe(Pid pid, std::chrono::milliseconds at_most) {
    const std::wstring path = wide_of(R"(\\.\pipe\)" + diagnostics_pipe_of(pid));
    if (WaitNamedPipeW(path.c_str(), static_cast<DWORD>(at_most.count()))) return PipeState::free;
    return GetLastError() == ERROR_SEM_TIMEOUT ? PipeState::taken : PipeState::absent;
}

}  // namespace

Descriptor connect_to_diagnostics(Pid pid) {
    if (wait_for_pipe(pid, 1ms) == PipeState::taken) {
        if (wait_for_pipe(pid, longest_wait_for_pipe) != PipeState::free) return {};
        std::this_thread::sleep_for(time_to_start_listening);
    }
    Descriptor pipe = connect_to("@" + diagnostics_pipe_of(pid));
    // Anyone can make a pipe of that name.
    return pipe && peer_of(pipe).pid == pid ? std::move(pipe) : Descriptor();
}

bool has_diagnostics_socket(Pid pid) { return wait_for_pipe(pid, 1ms) != PipeState::absent; }

bool is_port_free(Pid /*pid*/, const DiagnosticPort& /*port*/) { return false; }
Descriptor take_call_at(Pid /*pid*/, const DiagnosticPort& /*port*/) { return {}; }
Listener listen_for(Pid /*pid*/, const std::string& name) { return listen_at(name); }

}  // namespace clrscope::target
