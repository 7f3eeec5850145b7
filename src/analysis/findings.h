// What is plainly wrong with a program, where the numbers support saying so. docs/findings.md gives the thresholds.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "analysis/period.h"
#include "profile/profile.h"

namespace clrscope::analysis {

enum class FindingKind { sync_over_async, lock, gc, allocation, exceptions, leak };

// Its texts hold names from the program, which are not yet harmless.
struct Finding {
    FindingKind kind{};
    std::string title;  // "Lock convoy"
    std::string text;   // whole sentences, with the figure, the method and its line
    double figure = 0;
    std::string_view unit;  // "threads", "bytes/s", "exceptions/s", "share of time" or "share of cpu"
    uint32_t pid = 0;

    // The program's own method that is to blame, as its frames are named. Empty if the recording does not tell.
    std::string method;
    std::string glob;  // matches it
    std::string file;
    uint32_t line = 0;  // 0 if unknown
    std::string type;   // what it mostly allocates, keeps or throws

    profile::Metric metric{};          // the one that shows it
    std::vector<std::string> command;  // shows more, or records what is lacking; its words are not quoted
};

std::string_view name_of(FindingKind kind);

// For the selected processes. The shares would be wrong in a profile that was filtered by method or by thread.
std::vector<Finding> findings(const profile::Profile& profile, Period period = {});

}  // namespace clrscope::analysis
