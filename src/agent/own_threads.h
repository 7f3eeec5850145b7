// The agent's own threads, which take none of the program's signals and are never sampled.
#pragma once

#include <functional>
#include <thread>

#include "base/process.h"

namespace clrscope::agent {

// Returns once the thread is known as the agent's. An exception ends the thread, not the program.
std::thread start_own_thread(const char* name, std::function<void()> body);
bool is_own_thread(Pid thread);

// Safe in a signal handler.
Pid current_thread_id();

}  // namespace clrscope::agent
