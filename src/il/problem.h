// Inside this component a Problem is thrown. decode() and encode() catch it and return it.
#pragma once

#include <string>

#include "clrscope/il/body.h"
#include "clrscope/il/outcome.h"

namespace clrscope::il {

// `what` goes on from the instruction's text: "takes 1 from a stack of 0".
Problem problem_at(const Line& line, const std::string& what, HResult code = HResult::invalid_argument);

Problem too_much_code();
Problem too_many_regions();

}  // namespace clrscope::il
