// What the signal handlers need of the processor.
#pragma once

#include <ucontext.h>

#include <csignal>

#include "agent/unwind/snapshot.h"

namespace clrscope::agent {

// The kernel's frame may have taken the last of the stack. The first tests for 2 KB more as `is_readable` does, using
// no stack itself, and only then goes on to the second.
extern "C" void clrscope_enter_sampling_signal(int signal, siginfo_t* info, void* context);
extern "C" void clrscope_on_sampling_signal(int signal, siginfo_t* info, void* context);

// Whether the kernel raised this SIGSEGV because another signal's frame did not fit.
bool is_for_undelivered_signal(const siginfo_t& info, const ucontext_t& context);

}  // namespace clrscope::agent
