// Finishes a recording before SIGTERM or SIGINT ends the program, as Mono has no handler for them and gives no event.
#pragma once

#include <functional>

namespace clrscope::agent {

// Call it once. It takes only the signals that have their default action, and the program still dies of them.
void before_ending_signals(std::function<void()> finish);

}  // namespace clrscope::agent
