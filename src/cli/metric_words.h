// What each metric is called in sentences and in headings.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "profile/metric.h"

namespace clrscope::cli {

struct MetricWords {
    std::string_view heading;  // of a column of its values
    std::string_view sites;    // of a list of the places that it is charged to
    std::string_view more;     // of the methods in which it grew
    std::string_view less;
    std::string_view when_empty;  // why a recording may have none
};
MetricWords words_for(profile::Metric metric);

// "1.20 GB allocated", "3 exceptions"
std::string amount_text(uint64_t value, profile::Metric metric);
// One for each event: without those that are parts of another.
std::vector<profile::Metric> main_metrics(std::vector<profile::Metric> metrics);
// "cpu,alloc", as -e takes them.
std::string events_text(recording::Events events);

}  // namespace clrscope::cli
