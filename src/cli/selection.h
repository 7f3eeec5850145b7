// The input of `report`, `export` and `diff`: files that are loaded, merged and filtered, and a metric.
#pragma once

#include <string>
#include <vector>

#include "analysis/findings.h"
#include "analysis/period.h"
#include "profile/filter.h"
#include "profile/profile.h"

namespace clrscope::cli {

struct SelectionRequest {
    std::vector<std::string> files;
    std::string metric;  // empty for the default
    profile::Filter filter;
};

struct Selection {
    profile::Profile profile;
    profile::Metric metric = profile::Metric::cpu;
    uint64_t total = 0;
    uint64_t unfiltered_total = 0;
    bool had_samples = false;  // before filtering
    std::vector<profile::Miss> misses;
    analysis::Period period;
    bool is_narrowed = false;            // to some methods or threads
    bool its_processes_had_any = false;  // of the metric, before the other filters
    std::vector<std::string> inputs;     // files and folders, as they were given

    // None if it is narrowed.
    std::vector<analysis::Finding> findings() const;
};

bool counts_idle_time(profile::Metric metric);
Expected<Selection> load_selection(const SelectionRequest& request);

}  // namespace clrscope::cli
