// The options that make `record` continuous.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "channel/settings.h"
#include "cli/period_output.h"
#include "cli/push_options.h"

namespace clrscope::cli {

struct PeriodOptions {
    std::string every;
    std::vector<std::string> conditions;
    std::string most_size;
    uint32_t most_definitions = channel::PeriodSettings().most_definitions;
    PushOptions push;

    void add_to(CLI::App& parser);
    // Nothing for an ordinary recording. Otherwise it adds the periods to `settings`, and their rate unless `has_rate`.
    Expected<std::optional<PeriodPlan>> plan(const std::string& folder, bool has_rate,
                                             channel::Settings& settings) const;
};

}  // namespace clrscope::cli
