// The lines under a report's title: the metric's total, what else was recorded, and the runtime's own work.
#pragma once

#include <string>

#include "cli/report.h"
#include "cli/terminal.h"

namespace clrscope::cli {

std::string totals_text(const Selection& selection, const Report& report, const Terminal& terminal);

}  // namespace clrscope::cli
