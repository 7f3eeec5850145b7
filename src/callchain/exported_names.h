// Names a profile's functions so that crossgen2 finds them.
#pragma once

#include <string>
#include <vector>

#include "profile/profile.h"

namespace clrscope::callchain {

// One for each of `functions`. It is empty for native and emitted code, and for a name that the format cannot hold.
std::vector<std::string> exported_names(const std::vector<profile::Function>& functions);

}  // namespace clrscope::callchain
