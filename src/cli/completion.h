// What may stand at the cursor of a command line, by the parser's own definitions.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "cli/command.h"

namespace clrscope::cli {

struct Candidate {
    std::string word;
    std::string description;
};

struct Completion {
    // A shell knows best how to complete the last two.
    enum class Kind { words, files, command };

    Kind kind = Kind::words;
    std::vector<Candidate> candidates;
    size_t command_start = 0;  // how many arguments come before a launched command
};

// `before` has the finished arguments, and `typed` is the start of the next.
Completion complete(const CLI::App& tool, const Arguments& before, const std::string& typed);

}  // namespace clrscope::cli
