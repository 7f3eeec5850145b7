// How the runtime and the tool find the agent. Every version must agree on these.
#pragma once

#include <string>

#include "base/local_socket.h"

#define CLRSCOPE_AGENT_CLASS_ID "6C3E5A41-9D27-4B8E-A1F0-C15C09E2D7B4"

namespace clrscope::channel {

// The socket at which the agent in a process waits for tools.
std::string resident_socket_name(Pid pid);

}  // namespace clrscope::channel
