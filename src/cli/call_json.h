// A watched call as one line of JSON.
#pragma once

#include "target/watched_call.h"

namespace clrscope::cli {

std::string call_json(const target::WatchedCall& call);

}  // namespace clrscope::cli
