// Narrows a Profile to the samples that the user asked for.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "profile/profile.h"

namespace clrscope::profile {

// A sample must pass every member, and passes a list if it matches any of its items.
struct Filter {
    std::vector<std::string> focus;      // globs: some frame of the stack matches
    std::vector<std::string> ignore;     // globs: no frame does
    std::vector<std::string> processes;  // ids, or globs of names
    std::vector<std::string> threads;    // likewise
    std::optional<int64_t> from_ns;      // from the profile's start, inclusive
    std::optional<int64_t> to_ns;        // exclusive
    bool managed_only = false;
    bool all_processes = false;  // the SDK's build processes too
    bool idle = false;           // the blocked time of threads that wait for work too
};

// A part of a filter that matched nothing.
struct Miss {
    enum class Option { focus, ignore, process, thread, time };
    Option option = Option::focus;
    std::string pattern;

    bool operator==(const Miss&) const = default;
};

// Fails if the filter needs processes, threads or times, and a source has none.
Expected<std::vector<Miss>> apply_filter(Profile& profile, const Filter& filter);

}  // namespace clrscope::profile
