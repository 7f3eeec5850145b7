// The source lines of chosen methods, and why some have none.
#pragma once

#include "cli/report.h"

namespace clrscope::cli {

// Fills in the report's `lines`, and adds to its `misses`.
void add_lines(const Selection& selection, Report& report);

}  // namespace clrscope::cli
