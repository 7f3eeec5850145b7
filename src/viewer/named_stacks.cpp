// The stacks of one or more profiles, merged by name.
#include "viewer/named_stacks.h"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <tuple>

namespace clrscope::viewer {

using profile::empty_stack;

std::vector<Index> NamedStacks::add(const profile::Profile& profile, const Shares& shares) {
    const auto& samples = profile.samples();
    std::vector<bool> used(profile.stacks.size());
    for (size_t i = 0; i < samples.size(); ++i) {
        if (shares.of_sample(i) > 0) used[samples[i].stack] = true;
    }
    for (size_t i = used.size() - 1; i != empty_stack; --i) {
        if (used[i]) used[profile.stacks[i].parent] = true;
    }

    const std::vector<Category> categories = categories_of(profile);
    constexpr Index unnamed = UINT32_MAX;
    std::vector<Index> method_of_function(profile.functions.size(), unnamed);
    std::vector<Index> merged(used.size(), empty_stack);
    for (size_t i = 1; i < used.size(); ++i) {
        if (!used[i]) continue;
        const auto [parent, frame] = profile.stacks[i];
        const Index function = profile.frames[frame].function;
        Index& method = method_of_function[function];
        const profile::Function& own = profile.functions[function];
        if (method == unnamed) {
            method = inlined_ == Inlined::apart ? method_named(own.name, categories[function], own.is_inlined)
                                                : method_named(std::string(own.method_name()), categories[function]);
        }
        merged[i] = index_.find_or_add({merged[parent], method});
    }
    selves_.resize(stacks_.size());
    for (size_t i = 0; i < samples.size(); ++i) selves_[merged[samples[i].stack]] += shares.of_sample(i);
    return merged;
}

Index NamedStacks::method_named(const std::string& name, Category category, bool is_inlined) {
    const auto [entry, is_new] = method_by_name_.try_emplace(name, methods_.size());
    if (is_new) methods_.push_back({name, category, is_inlined});
    return entry->second;
}

std::vector<bool> NamedStacks::heaviest(size_t count) const {
    std::vector<double> totals = selves_;
    for (size_t i = totals.size() - 1; i != empty_stack; --i) totals[stacks_[i].parent] += totals[i];
    std::vector<Index> order(totals.size());
    std::iota(order.begin(), order.end(), 0);
    // A caller is no lighter than its callee and comes before it, so it wins any tie.
    std::ranges::nth_element(order, order.begin() + static_cast<ptrdiff_t>(count),
                             [&](Index a, Index b) { return std::tie(totals[b], a) < std::tie(totals[a], b); });
    std::vector<bool> marked(totals.size());
    for (size_t i = 0; i < count; ++i) marked[order[i]] = true;
    return marked;
}

std::vector<Index> NamedStacks::finish(size_t limit, Content& content) {
    std::vector<Index> moved(stacks_.size(), empty_stack);
    if (stacks_.size() <= limit) {
        std::iota(moved.begin(), moved.end(), 0);
        content.stacks = std::move(stacks_);
    } else {
        // Each stack that stays may gain one callee, which stands for all that it lost.
        const std::vector<bool> stays = heaviest(limit / 2);
        const Index omitted = method_named("[omitted]", Category::other);
        content.stacks = {profile::Stack{}};
        profile::StackIndex index(content.stacks);
        for (size_t i = 1; i < stacks_.size(); ++i) {
            const auto [parent, method] = stacks_[i];
            moved[i] = stays[parent] ? index.find_or_add({moved[parent], stays[i] ? method : omitted}) : moved[parent];
        }
        content.notes.push_back(
            fmt::format("Of {} call paths, the page has the {} heaviest. The others end in [omitted], so methods on "
                        "them show too little here; clrscope report counts them all.",
                        fmt::group_digits(stacks_.size()), fmt::group_digits(limit / 2)));
    }
    content.methods = std::move(methods_);
    return moved;
}

}  // namespace clrscope::viewer
