// A report as JSON for scripts. docs/reports.md lists the keys.
#pragma once

#include <string>

#include "cli/report.h"

namespace clrscope::cli {

std::string report_json(const Selection& selection, const Report& report);

}  // namespace clrscope::cli
