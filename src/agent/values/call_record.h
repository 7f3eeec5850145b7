// Turns a call that a probe has kept into a record that needs nothing of this process.
#pragma once

#include "agent/values/watch_state.h"

namespace clrscope::agent {

// Without its times and its thread's name.
channel::CallRecord record_of(const OpenCall& call);

}  // namespace clrscope::agent
