// Follows a service by its name: waits for it, has it recorded, and waits for it again when it exits.
#pragma once

#include <functional>
#include <string>

#include "base/process.h"
#include "channel/settings.h"
#include "target/signals.h"

namespace clrscope::cli {

// What came of one process.
struct Visit {
    Expected<> outcome;
    bool has_recorded = false;
    bool was_interrupted = false;
};

// `record` gets `settings` with what is left of their delay and duration, which count from now. Trouble ends the
// following only until something has been recorded: after that it is told, and the service is tried again.
Expected<> follow_by_name(const std::string& name, const channel::Settings& settings, target::Signals& signals,
                          const std::function<Visit(Pid, const channel::Settings&)>& record);

}  // namespace clrscope::cli
