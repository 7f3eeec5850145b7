// A report as text for people.
#pragma once

#include <string>

#include "cli/report.h"
#include "cli/terminal.h"

namespace clrscope::cli {

// Hints name options of `report`, which mean nothing to another command. The findings go with them.
enum class Hints { shown, omitted };

std::string findings_text(const std::vector<analysis::Finding>& findings, const Terminal& terminal);

// The totals, the findings, the processes, the notes and then the view.
std::string report_text(const Selection& selection, const Report& report, const Terminal& terminal,
                        Hints hints = Hints::shown);

}  // namespace clrscope::cli
