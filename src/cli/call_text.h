// A watched call as text for people.
#pragma once

#include "cli/terminal.h"
#include "target/watched_call.h"

namespace clrscope::cli {

// Whole lines, all harmless.
std::string call_text(const target::WatchedCall& call, const Terminal& terminal);

}  // namespace clrscope::cli
