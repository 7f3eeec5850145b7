// ThreadSlot<T>: one pointer to a T for each thread, null at first, which a probe reads in a few instructions.
#pragma once

#if defined(_WIN32)
#include "agent/windows/thread_slot.h"
#else
#include "agent/linux/thread_slot.h"
#endif
