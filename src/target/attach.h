// Reaches the agent in a running process, loading it first if need be.
#pragma once

#include "channel/channel.h"
#include "target/discovery.h"

namespace clrscope::target {

// The agent has said hello, is free, and waits for Start.
Expected<channel::Channel> attach_to(Pid pid, const Invocation& invocation);

}  // namespace clrscope::target
