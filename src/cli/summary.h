// What `record` says when it ends.
#pragma once

#include <string>

#include "base/failure.h"

namespace clrscope::cli {

// Prints to standard error the recording's totals, processes, notes and top ten methods, then its findings or the next
// command to run.
Expected<> print_summary(const std::string& recording);

}  // namespace clrscope::cli
