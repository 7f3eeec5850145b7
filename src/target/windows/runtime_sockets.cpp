// Reaches a runtime's diagnostics server on Windows. It can always open its own pipe, so its ports are left to others.
#include "target/runtime_sockets.h"

namespace clrscope::target {

Descriptor connect_to_diagnostics(Pid pid) {
    Descriptor pipe = connect_to("@dotnet-diagnostic-" + std::to_string(pid));
    // Anyone can make a pipe of that name.
    return pipe && peer_of(pipe).pid == pid ? std::move(pipe) : Descriptor();
}

bool is_port_free(Pid /*pid*/, const DiagnosticPort& /*port*/) { return false; }
Descriptor take_call_at(Pid /*pid*/, const DiagnosticPort& /*port*/) { return {}; }
Listener listen_for(Pid /*pid*/, const std::string& name) { return listen_at(name); }

}  // namespace clrscope::target
