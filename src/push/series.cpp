// One profile type of one program in a period, as a pprof profile that can be made smaller.
#include "push/series.h"

#include <algorithm>
#include <functional>
#include <utility>

namespace clrscope::push {

using profile::empty_stack;
using profile::Index;

Series::Series(const profile::Profile& profile, analysis::Timeline& timeline, std::vector<Index> samples,
               std::vector<profile::Metric> metrics, formats::PprofWriter::Heading heading)
    : profile_(&profile),
      timeline_(&timeline),
      samples_(std::move(samples)),
      metrics_(std::move(metrics)),
      heading_(std::move(heading)) {}

Index Series::stack_of(Index sample) const { return timeline_->merged_stacks[profile_->samples()[sample].stack]; }

// A caller weighs no less than its callee and comes before it, so any start of this list is a tree.
std::vector<Index> Series::heaviest_first() const {
    std::vector<uint64_t> totals(timeline_->stacks.size());
    for (const Index sample : samples_) totals[stack_of(sample)] += profile_->value(metrics_.front(), sample);
    for (size_t stack = totals.size() - 1; stack != empty_stack; --stack)
        totals[timeline_->stacks[stack].parent] += totals[stack];
    std::vector<Index> stacks;
    for (Index stack = 1; stack < totals.size(); ++stack) {
        if (totals[stack] != 0) stacks.push_back(stack);
    }
    std::ranges::stable_sort(stacks, std::greater(), [&](Index stack) { return totals[stack]; });
    return stacks;
}

bool Series::coarsen() {
    if (!std::exchange(is_coarse_, true)) kept_ = heaviest_first();
    if (kept_.empty()) return false;
    kept_.resize(kept_.size() * 3 / 4);
    return true;
}

std::vector<Index> Series::fold() {
    static const profile::Function other{.name = "[other]"};
    std::vector<profile::Stack>& stacks = timeline_->stacks;
    const auto other_place = static_cast<Index>(timeline_->places.size());
    timeline_->places.push_back({&other});

    std::vector<Index> standing_for(stacks.size()), other_under(stacks.size());
    for (const Index stack : kept_) standing_for[stack] = stack;
    for (Index stack = 1; stack < standing_for.size(); ++stack) {
        if (standing_for[stack] == stack) continue;
        const Index parent = stacks[stack].parent;
        if (standing_for[parent] == parent && other_under[parent] == empty_stack) {
            other_under[parent] = stacks.size();
            stacks.push_back({parent, other_place});
        }
        standing_for[stack] = standing_for[parent] == parent ? other_under[parent] : standing_for[parent];
    }
    return standing_for;
}

Expected<> Series::encode() {
    const size_t shared_stacks = timeline_->stacks.size();
    const std::vector<Index> standing_for = is_coarse_ ? fold() : std::vector<Index>();
    std::vector<std::pair<Index, Index>> by_stack;
    by_stack.reserve(samples_.size());
    for (const Index sample : samples_)
        by_stack.emplace_back(is_coarse_ ? standing_for[stack_of(sample)] : stack_of(sample), sample);
    std::ranges::sort(by_stack);

    formats::PprofWriter writer(heading_, *timeline_);
    std::vector<uint64_t> values(metrics_.size());
    stack_count_ = 0;
    for (size_t at = 0; at < by_stack.size(); ++stack_count_) {
        const Index stack = by_stack[at].first;
        std::ranges::fill(values, 0);
        for (; at < by_stack.size() && by_stack[at].first == stack; ++at) {
            for (size_t i = 0; i < values.size(); ++i) values[i] += profile_->value(metrics_[i], by_stack[at].second);
        }
        writer.add_sample(stack, values);
    }
    timeline_->stacks.resize(shared_stacks);
    return writer.finish().map([&](std::string packed) {
        pprof_ = std::move(packed);
        plain_size_ = writer.plain_size();
    });
}

}  // namespace clrscope::push
