// Reaches a runtime's diagnostics server on Windows. It can always open its own pipe, so its ports are left to others.
#include "target/runtime_sockets.h"

#include "base/windows/handle.h"
#include "base/windows/wide.h"

namespace clrscope::target {
namespace {

std::string diagnostics_pipe_of(Pid pid) { return "dotnet-diagnostic-" + std::to_string(pid); }

}  // namespace

Descriptor connect_to_diagnostics(Pid pid) {
    Descriptor pipe = connect_to("@" + diagnostics_pipe_of(pid));
    // Anyone can make a pipe of that name.
    return pipe && peer_of(pipe).pid == pid ? std::move(pipe) : Descriptor();
}

// It must not call. The runtime makes its next pipe on taking a call, and never answers again if another call comes
// before it listens there (ds_ipc_listen). Only its answer shows that it does.
bool has_diagnostics_socket(Pid pid) {
    return WaitNamedPipeW(wide_of(R"(\\.\pipe\)" + diagnostics_pipe_of(pid)).c_str(), 1) ||
           GetLastError() == ERROR_SEM_TIMEOUT;
}

bool is_port_free(Pid /*pid*/, const DiagnosticPort& /*port*/) { return false; }
Descriptor take_call_at(Pid /*pid*/, const DiagnosticPort& /*port*/) { return {}; }
Listener listen_for(Pid /*pid*/, const std::string& name) { return listen_at(name); }

}  // namespace clrscope::target
