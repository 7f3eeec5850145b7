// Connects Mono's callbacks to a Profiler's members.
#pragma once

#include "clrscope/mono/events.h"

namespace clrscope::mono {

// `handle` is Mono's for a profiler whose state is the Profiler.
void install_callbacks(void* handle, Events events);

}  // namespace clrscope::mono
