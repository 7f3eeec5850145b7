// What a page holds: profiles reduced to a size that a browser can take.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "profile/profile.h"
#include "viewer/category.h"
#include "viewer/page.h"

namespace clrscope::viewer {

using profile::Index;

struct Limits {
    size_t stacks = 2'000'000;
    size_t cells = 2'000'000;
    size_t lanes = 256;
};

struct Method {
    std::string name;
    Category category = Category::other;
};

// A thread, or all those that are too small to have a lane each.
struct Lane {
    std::string label;
    std::string process;
    // For each bin of the timeline.
    std::vector<uint64_t> cpu_ns;
    std::vector<uint64_t> kernel_ns;
};

struct Timeline {
    uint64_t bin_ms = 1;
    uint64_t first_bin = 0;      // counted from the profile's start
    uint32_t bin_count = 0;      // 0 if samples have no times
    uint32_t bins_per_step = 1;  // a range of time is whole steps
};

// The samples of one stack in one lane and one step of time.
struct Cell {
    Index lane = 0;
    Index stack = 0;
    uint32_t step = 0;
};

// A metric, or one side of a difference.
struct Column {
    std::string name;
    profile::Unit unit = profile::Unit::count;
    std::vector<uint64_t> values;  // one for each cell; none for `cpu`, which the page adds up from its two parts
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
    std::vector<std::string> notes;
    std::vector<Method> methods;
    std::vector<profile::Stack> stacks;  // a frame is an index into `methods`
    std::vector<Lane> lanes;             // busiest first; at least one
    Timeline timeline;
    std::vector<Cell> cells;  // by lane, then stack, then step
    std::vector<Column> columns;
    std::string first_column;  // the one that the page opens with
    bool is_difference = false;
    std::vector<MethodDifference> differences;
};

Content content_of(const profile::Profile& profile, profile::Metric metric, const Limits& limits = {});
Content content_of_difference(const profile::Profile& before, const profile::Profile& after, profile::Metric metric,
                              const std::vector<MethodChange>& changes, const Limits& limits = {});

}  // namespace clrscope::viewer
