// Numbers as people read them, under the short names that the commands use.
#pragma once

#include "analysis/quantities.h"

namespace clrscope::cli {

using analysis::bytes_text;
using analysis::count_text;
using analysis::percent_text;
using analysis::place_text;
using analysis::time_text;
using analysis::value_text;

}  // namespace clrscope::cli
