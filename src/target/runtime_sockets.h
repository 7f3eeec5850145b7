// Reaches a runtime's diagnostics server. Each request takes a connection of its own.
#pragma once

#include "target/diagnostics.h"

namespace clrscope::target {

// At the socket where the runtime listens. There is none if the process has no such socket.
Descriptor connect_to_diagnostics(Pid pid);
// For a caller who has no request yet.
bool has_diagnostics_socket(Pid pid);

// No other tool listens at that port of the process, and this one could.
bool is_port_free(Pid pid, const DiagnosticPort& port);
// Listens there until the runtime has called, and no longer. Nothing if the port is not free.
Descriptor take_call_at(Pid pid, const DiagnosticPort& port);

// For a socket that the process is to call by its name.
Listener listen_for(Pid pid, const std::string& name);

}  // namespace clrscope::target
