// The words for what is wrong with a body.
#include "il/problem.h"

#include <algorithm>

#include "metadata/cursor.h"

namespace clrscope::il {

std::string to_string(const Problem& problem) {
    if (!problem.offset) return problem.what;
    const std::string digits = metadata::hex_word(*problem.offset);
    return "IL_" + digits.substr(std::min<size_t>(4, digits.find_first_not_of('0'))) + ": " + problem.what;
}

Problem problem_at(const Line& line, const std::string& what, HResult code) {
    return {code, '`' + to_string(line) + "` " + what, line.offset};
}

Problem too_much_code() { return {HResult::too_big, "the code is past the limit of 4 MB"}; }

Problem too_many_regions() { return {HResult::too_big, "there are more regions than the limit of 65,534"}; }

}  // namespace clrscope::il
