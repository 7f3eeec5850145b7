// The page: one HTML file that holds a profile and the code that shows it.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "analysis/period.h"
#include "formats/line_writer.h"
#include "profile/profile.h"

namespace clrscope::viewer {

struct Finding {
    std::string title;
    std::string text;
    std::string command;
    // What the page turns to for it.
    profile::Metric metric{};
    std::string method;
};

struct PageOptions {
    std::vector<Finding> findings;
    std::vector<std::string> notes;  // sentences to show above the graph
    analysis::Period period;
};

// The page has every metric of the profile, and opens with `metric`.
Expected<> write_page(const profile::Profile& profile, profile::Metric metric, formats::LineWriter output,
                      const PageOptions& options = {});

// Self values, by display name.
struct MethodChange {
    std::string name;
    uint64_t before = 0;
    uint64_t after = 0;
    bool is_noise = false;
};

// A differential flame graph. Stacks are matched by their names. A method without a change is grey, like noise.
Expected<> write_diff_page(const profile::Profile& before, const profile::Profile& after, profile::Metric metric,
                           const std::vector<MethodChange>& changes, formats::LineWriter output,
                           const std::vector<std::string>& notes = {});

}  // namespace clrscope::viewer
