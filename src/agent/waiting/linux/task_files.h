// Reads the text of a thread's files in /proc.
#pragma once

#include <optional>
#include <string_view>

#include "agent/waiting/thread_probe.h"

namespace clrscope::agent {

// `schedstat` is empty, or all zeros, on a kernel that keeps no such counts. The time is left out.
std::optional<ThreadFacts> parse_task_facts(std::string_view status, std::string_view schedstat);

struct BlockedAt {
    Address stack_pointer = 0;
    Address instruction = 0;

    bool operator==(const BlockedAt&) const = default;
};

// Nothing if the thread runs.
std::optional<BlockedAt> parse_task_syscall(std::string_view text);

}  // namespace clrscope::agent
