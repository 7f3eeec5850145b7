// What a page holds: profiles reduced to a size that a browser can take.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "analysis/period.h"
#include "profile/profile.h"
#include "viewer/category.h"
#include "viewer/page.h"

namespace clrscope::viewer {

using profile::Index;

struct Limits {
    size_t stacks = 2'000'000;
    size_t cells = 2'000'000;
    size_t lanes = 256;
    size_t sites = 2'000'000;
};

struct Method {
    std::string name;
    Category category = Category::other;
    bool is_inlined = false;
};

struct SourceLine {
    Index method = 0;
    Index file = 0;
    uint32_t number = 0;
};

// A stack together with the lines that its frames were at. Frames without a line have no site, unless they are a leaf.
struct Site {
    Index parent = 0;  // that of the nearest caller with a line, or 0
    Index stack = 0;
    Index line = 0;  // of its last frame, or 0

    bool operator==(const Site&) const = default;
};

// A thread, or all those that are too small to have a lane each.
struct Lane {
    std::string label;
    std::string process;
    std::map<profile::Metric, std::vector<uint64_t>> strips;  // a value for each bin of the timeline
};

struct Timeline {
    uint64_t bin_ms = 1;
    uint64_t first_bin = 0;      // counted from the profile's start
    uint32_t bin_count = 0;      // 0 if samples have no times
    uint32_t bins_per_step = 1;  // a range of time is whole steps
};

// The longest of the GC pauses that start in one bin.
struct Pause {
    uint64_t start_ns = 0;
    recording::CollectionRecord collection;
    std::string process;  // if the page has several
    uint64_t others = 0;
    uint64_t others_ns = 0;
    bool is_any_of_generation_2 = false;
};

// What the runtimes of all processes did. A list has a value for each bin of the timeline, or none at all.
struct Activity {
    std::vector<uint64_t> paused_ns;
    std::vector<uint64_t> recorded_ns;  // in which a pause would have been seen
    std::vector<uint64_t> compiling_ns;
    std::vector<uint64_t> compiled_methods;
    std::vector<uint64_t> live_bytes;  // at the bin's end
    std::map<uint32_t, Pause> pauses;  // by bin
    uint64_t all_recorded_ns = 0;      // with what lies before and after the bins
    uint64_t first_live_bytes = 0;     // before the first bin
    uint64_t peak_live_bytes = 0;
    uint64_t last_live_bytes = 0;  // each process's, whenever it ended
};

// The samples of one stack in one lane and one step of time.
struct Cell {
    Index lane = 0;
    Index stack = 0;  // past the last of them, the numbers go on with the sites
    uint32_t step = 0;
};

// A metric, or one side of a difference.
struct Column {
    std::string name;
    profile::Unit unit = profile::Unit::count;
    std::vector<uint64_t> values;  // one for each cell; none for `cpu`, which the page adds up from its two parts
    bool is_charged = false;
};

struct MethodDifference {
    Index method = 0;
    uint64_t before = 0;
    uint64_t after = 0;
    bool is_noise = false;
};

struct Content {
    std::string title;
    std::string subtitle;
    std::vector<Finding> findings;
    std::vector<std::string> notes;
    std::vector<Method> methods;
    std::vector<profile::Stack> stacks;  // a frame is an index into `methods`
    std::vector<Index> charged;  // for each stack, its part up to the method that asked; empty if no column needs it
    std::vector<std::string> files;  // of source code, without their folders
    std::vector<SourceLine> lines{SourceLine{}};
    std::vector<Site> sites{Site{}};
    std::vector<Lane> lanes;  // busiest first; at least one
    Timeline timeline;
    Activity activity;
    std::vector<Cell> cells;  // by lane, then stack, then step
    std::vector<Column> columns;
    std::string first_column;     // the one that the page opens with
    std::string compared_metric;  // empty unless it is a difference
    std::vector<MethodDifference> differences;
};

Content content_of(const profile::Profile& profile, profile::Metric metric, const Limits& limits = {},
                   analysis::Period period = {});
Content content_of_difference(const profile::Profile& before, const profile::Profile& after, profile::Metric metric,
                              const std::vector<MethodChange>& changes, const Limits& limits = {});

}  // namespace clrscope::viewer
