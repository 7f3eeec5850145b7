// `clrscope record --every`: records in periods for as long as it is left to.
#pragma once

#include "channel/settings.h"
#include "cli/period_output.h"
#include "cli/target_options.h"

namespace clrscope::cli {

// Returns the exit code.
Expected<int> record_periods(const TargetOptions& target, const Arguments& command, const channel::Settings& settings,
                             PeriodPlan plan);

}  // namespace clrscope::cli
