// Keeps one copy of the functions, frames and stacks that every period of a continuous recording repeats.
#pragma once

#include <map>
#include <string>
#include <tuple>
#include <unordered_map>

#include "profile/profile.h"

namespace clrscope::profile {

class SharedDefinitions {
public:
    // Call it after each input. Those that are not periods are left as they are.
    void take_latest_of(Profile& profile);

private:
    void share(Profile& profile);

    std::unordered_map<std::string, Index> files_;
    std::unordered_map<std::string, Index> functions_;
    std::map<std::tuple<Index, Tier, Index, uint32_t>, Index> frames_;
    std::unordered_map<uint64_t, Index> stacks_;
    // How many of each the earlier inputs have.
    struct {
        size_t files = 1, functions = 0, frames = 0, stacks = 1, samples = 0, processes = 0;
    } earlier_;
};

}  // namespace clrscope::profile
