// Reads the stacks of a speedscope file as it streams by. Its keys may come in any order.
#pragma once

#include <istream>
#include <string>
#include <vector>

#include "profile/profile.h"

namespace clrscope::formats {

// All of a file's profiles together.
struct SpeedscopeStacks {
    std::string exporter;
    std::string metric;  // only in an export of ours
    std::vector<std::string> frames;
    std::vector<profile::Stack> stacks{profile::Stack{}};
    std::vector<long double> values;  // of each stack, as far as it goes
    profile::Unit unit = profile::Unit::count;
};

// A failure's cause says where in the file, and it has no cure.
Expected<SpeedscopeStacks> read_speedscope(std::istream& json);

}  // namespace clrscope::formats
