// Makes one of the tool's libraries reachable for a process that may not see the tool's files.
#pragma once

#include <functional>
#include <string>

#include "base/process.h"

namespace clrscope::target {

// Has the process load the library from `path`. False if it could not open that.
using LoadFrom = std::function<bool(const std::string& path)>;

// Offers one path after another, the least intrusive first, until one will do. A path lasts only for that call.
bool deliver_library(Pid pid, const std::string& library, const LoadFrom& load);

}  // namespace clrscope::target
