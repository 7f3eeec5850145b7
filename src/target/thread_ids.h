// Turns the ids that a process in a container has for its threads into those that the tool's user sees.
#pragma once

#include <optional>
#include <unordered_map>

#include "base/process.h"

namespace clrscope::target {

class ThreadIds {
public:
    explicit ThreadIds(Pid pid) : pid_(pid), has_own_ids_(has_own_ids(pid)) {}

    // Nothing if the thread ended before it could be looked up.
    std::optional<uint32_t> outer_id_of(uint32_t own_id);
    // Threads may have started since the last look.
    void expire() { is_current_ = false; }

private:
    void look();

    Pid pid_;
    bool has_own_ids_;
    bool is_current_ = false;
    std::unordered_map<Pid, Pid> own_by_outer_;  // of the living
    std::unordered_map<Pid, Pid> outer_by_own_;
};

}  // namespace clrscope::target
