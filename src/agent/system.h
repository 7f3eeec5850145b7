// What the agent needs from the system for threads. The first three are safe in a signal handler or a probe.
#pragma once

#include <array>
#include <atomic>
#include <chrono>
#include <functional>
#include <thread>

#include "base/process.h"

namespace clrscope::agent {

Pid current_thread_id();
// Its first 15 bytes, which are all that Linux keeps. It may change the last error.
void read_own_thread_name(std::array<char, 16>& name);
void wake_sleeper_on(std::atomic<int>& word);

// Returns at once unless `word` is 0.
void sleep_on(std::atomic<int>& word, std::chrono::nanoseconds longest);

// The rest of the name too, if the system keeps that and the thread still runs.
std::string uncut_thread_name(Pid thread, std::string_view start);

// A thread of that name, which takes none of the program's signals.
std::thread start_quiet_thread(const char* name, std::function<void()> body);

// For a quiet thread that will run managed code, or have the runtime start threads, which take after it.
void allow_signals_of_managed_code();

// Has `last` called if the program exits without the runtime's knowing, where threads still run then.
void call_at_exit(void (*last)());

// Calls one function with a value of each thread that has set one, as that thread ends.
class AtThreadExit {
public:
    explicit AtThreadExit(void (*last)(void*));
    void set(void* value) const;

private:
    uint32_t key_ = ~0U;
};

}  // namespace clrscope::agent
