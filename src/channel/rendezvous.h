// How the runtime and the tool find the agent. Every version must agree on these.
#pragma once

#include <string>

#include "base/local_socket.h"

#define CLRSCOPE_AGENT_CLASS_ID "6C3E5A41-9D27-4B8E-A1F0-C15C09E2D7B4"
// The agent as a notification-only profiler, beside another that has the main slot.
#define CLRSCOPE_GUEST_CLASS_ID "6C3E5A42-9D27-4B8E-A1F0-C15C09E2D7B4"
// A profiler that does nothing. It is loaded before the guest: see agent/coreclr/profiler.cpp.
#define CLRSCOPE_SPARE_CLASS_ID "6C3E5A43-9D27-4B8E-A1F0-C15C09E2D7B4"

namespace clrscope::channel {

// The socket at which the agent in a process waits for tools.
std::string resident_socket_name(Pid pid);
// Its second, on Linux, for tools in other namespaces. They find it by `landmark`, among the process's descriptors.
Listener listen_unnamed(Descriptor& landmark);

// None if the process holds no agent that this user can reach.
Descriptor connect_to_resident(Pid pid);

}  // namespace clrscope::channel
