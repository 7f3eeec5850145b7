// The agent's own threads, which take none of the program's signals and are not sampled unless they run managed code.
#pragma once

#include <functional>
#include <thread>

#include "agent/system.h"

namespace clrscope::agent {

// Returns once the thread is known as the agent's. An exception ends the thread, not the program.
std::thread start_own_thread(const char* name, std::function<void()> body);
bool is_own_thread(Pid thread);

}  // namespace clrscope::agent
