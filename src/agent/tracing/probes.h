// What a traced method calls when it starts and when it ends. They take no lock and allocate nothing.
#pragma once

#include "agent/tracing/forest.h"

namespace clrscope::agent {

// Gives the caller's path, which the method keeps for `leave_probe`. So the tree finds its depth again after any exit,
// and a call that began before the trace disturbs nothing. Null if nothing is being traced.
CallPath* enter_probe(MethodId method) noexcept;
void leave_probe(CallPath* caller) noexcept;

// Where the probes count from now on. Null makes them do nothing.
void set_live_forest(Forest* forest);
// For code that looks before it calls a probe: this holds null while they do nothing.
const void* live_forest_address();
// The calling thread's tree in the live forest, which is new at the first call. Null if there is none.
ThreadTree* own_tree() noexcept;

}  // namespace clrscope::agent
