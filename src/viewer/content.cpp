// What a page holds: profiles reduced to a size that a browser can take.
#include "viewer/content.h"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <tuple>
#include <utility>

#include "analysis/own_code.h"
#include "base/path.h"
#include "viewer/activity.h"
#include "viewer/lanes.h"
#include "viewer/named_stacks.h"
#include "viewer/sites.h"

namespace clrscope::viewer {
namespace {

using profile::Metric;
using profile::Profile;

// The first few of the distinct `names`.
std::string listed(std::vector<std::string> names) {
    constexpr size_t most_listed = 3;
    std::ranges::sort(names);
    names.erase(std::ranges::unique(names).begin(), names.end());
    std::string text;
    for (size_t i = 0; i < std::min(names.size(), most_listed); ++i) text += (i == 0 ? "" : ", ") + names[i];
    return names.size() > most_listed ? fmt::format("{} and {} more", text, names.size() - most_listed) : text;
}

// Without their folders, since a page gets passed around.
std::string file_names(const Profile& profile) {
    std::vector<std::string> names;
    names.reserve(profile.sources.size());
    for (const auto& source : profile.sources) names.push_back(path_text(path_of(source.path).filename()));
    return listed(std::move(names));
}

void describe(const Profile& profile, Content& content) {
    std::vector<std::string> names;
    std::vector<std::string> runtimes;
    for (const profile::Process& process : profile.processes) {
        if (!process.is_selected) continue;
        names.push_back(process.identity.name);
        runtimes.push_back(process.identity.runtime + " " + process.identity.runtime_version);
    }
    content.title = names.empty() ? file_names(profile) : listed(names);
    if (!names.empty()) content.subtitle = listed(runtimes) + " · " + file_names(profile);
}

// A sample's place in the order of cells. One word, because millions are sorted.
struct Placed {
    uint64_t key = 0;
    Index sample = 0;

    static uint64_t key_of(Index lane, Index stack, uint32_t bin) {
        return uint64_t{lane} << 48 | uint64_t{stack} << 16 | bin;
    }
    Cell cell(uint32_t bins_per_step) const {
        return {static_cast<Index>(key >> 48), static_cast<Index>(key >> 16),
                static_cast<uint16_t>(key) / bins_per_step};
    }
    bool shares_cell(const Placed& other, uint32_t bins_per_step) const {
        return key >> 16 == other.key >> 16 && cell(bins_per_step).step == other.cell(bins_per_step).step;
    }
};

std::vector<Placed> place_samples(const Profile& profile, const Lanes& lanes, const Bins& bins,
                                  const std::vector<Index>& stacks) {
    std::vector<Placed> placed(profile.samples().size());
    for (Index i = 0; i < placed.size(); ++i) {
        const profile::Sample& sample = profile.samples()[i];
        placed[i] = {Placed::key_of(lanes.lane_of(sample), stacks[sample.stack], bins.bin_of(sample)), i};
    }
    std::ranges::sort(placed, {}, &Placed::key);
    return placed;
}

size_t count_cells(const std::vector<Placed>& placed, uint32_t bins_per_step) {
    size_t count = 0;
    for (size_t i = 0; i < placed.size(); ++i) count += i == 0 || !placed[i].shares_cell(placed[i - 1], bins_per_step);
    return count;
}

// Gives up precision of time first, and then threads, until the cells are within their limit.
std::vector<Placed> fit_samples(const Profile& profile, Metric metric, const Shares& shares, const Bins& bins,
                                const std::vector<Index>& stacks, const Limits& limits, Content& content) {
    for (size_t lane_limit = limits.lanes;;) {
        const Lanes lanes(profile, metric, shares, lane_limit);
        std::vector<Placed> placed = place_samples(profile, lanes, bins, stacks);
        lane_limit = std::max<size_t>(lanes.count() / 4, 1);
        if (lanes.count() > 1 && count_cells(placed, most_bins) > limits.cells) continue;
        content.lanes = lanes.with_strips(bins);
        content.timeline = bins.timeline();
        uint32_t& step = content.timeline.bins_per_step;
        while (step < content.timeline.bin_count && count_cells(placed, step) > limits.cells) {
            step = next_round_number(step);
        }
        return placed;
    }
}

void add_cells(const Profile& profile, const std::vector<Placed>& placed, Content& content) {
    const uint32_t step = content.timeline.bins_per_step;
    const auto opens_cell = [&](size_t i) { return i == 0 || !placed[i].shares_cell(placed[i - 1], step); };
    for (size_t i = 0; i < placed.size(); ++i) {
        if (opens_cell(i)) content.cells.push_back(placed[i].cell(step));
    }
    // The page adds these two up for `cpu`.
    const bool has_parts = profile.has(Metric::user);
    for (const Metric metric : profile.metrics()) {
        auto& values =
            content.columns
                .emplace_back(
                    Column{std::string(name_of(metric)), unit_of(metric), {}, analysis::is_charged_to_sites(metric)})
                .values;
        for (size_t i = 0; !(metric == Metric::cpu && has_parts) && i < placed.size(); ++i) {
            if (opens_cell(i)) values.push_back(0);
            values.back() += profile.value(metric, placed[i].sample);
        }
    }
}

void add_charged(const Profile& profile, const std::vector<Index>& stacks, Content& content) {
    if (std::ranges::none_of(profile.metrics(), analysis::is_charged_to_sites)) return;
    const std::vector<Index> ends = analysis::stacks_to_sites(profile);
    content.charged.resize(content.stacks.size());
    for (size_t stack = 1; stack < stacks.size(); ++stack) {
        if (stacks[stack] != profile::empty_stack) content.charged[stacks[stack]] = stacks[ends[stack]];
    }
}

std::vector<Index> followed(std::vector<Index> stacks, const std::vector<Index>& moved) {
    for (Index& stack : stacks) stack = moved[stack];
    return stacks;
}

// `diff` judges the method that a value is charged to. So stacks end in that, and then in their type if they have one.
Profile cut_at_charged(Profile profile) {
    std::vector<Index> ends = analysis::stacks_to_sites(profile);
    for (size_t stack = 1; stack < ends.size(); ++stack) {
        const Index frame = profile.stacks[stack].frame;
        if (ends[stack] == stack || profile.function_of(frame).kind != profile::FrameKind::type) continue;
        profile.stacks[stack].parent = std::exchange(ends[stack], stack);
    }
    for (size_t i = 0; i < profile.samples().size(); ++i) profile.set_stack(i, ends[profile.samples()[i].stack]);
    return profile;
}

Content compared(const Profile& before, const Profile& after, Metric metric, const std::vector<MethodChange>& changes,
                 const Limits& limits) {
    Content content{.title = file_names(before) + " → " + file_names(after),
                    .subtitle = fmt::format("the change in {}", name_of(metric)),
                    .lanes = {Lane{}},
                    .first_column = "after",
                    .compared_metric = std::string(name_of(metric))};
    // The JIT may inline a method in one run and not in the next.
    NamedStacks named(NamedStacks::Inlined::merged);
    const std::vector<Index> stacks_before = named.add(before, Shares(before, {&metric, 1}));
    const std::vector<Index> stacks_after = named.add(after, Shares(after, {&metric, 1}));
    for (const auto& [name, old_self, new_self, is_noise] : changes) {
        content.differences.push_back({named.method_named(name, Category::other), old_self, new_self, is_noise});
    }
    const std::vector<Index> moved = named.finish(limits.stacks, content);

    for (Index stack = 0; stack < content.stacks.size(); ++stack) content.cells.push_back({.stack = stack});
    const auto add_side = [&](const char* name, const Profile& side, const std::vector<Index>& stacks) {
        std::vector<uint64_t> values(content.cells.size());
        for (size_t i = 0; i < side.samples().size(); ++i) {
            values[moved[stacks[side.samples()[i].stack]]] += side.value(metric, i);
        }
        content.columns.push_back({name, unit_of(metric), std::move(values)});
    };
    add_side("after", after, stacks_after);
    add_side("before", before, stacks_before);
    return content;
}

}  // namespace

Content content_of(const Profile& profile, Metric metric, const Limits& limits, analysis::Period period) {
    Content content{.first_column = std::string(name_of(metric))};
    describe(profile, content);
    const Shares shares(profile, profile.metrics());
    NamedStacks named(NamedStacks::Inlined::apart);
    std::vector<Index> stacks = named.add(profile, shares);
    stacks = followed(std::move(stacks), named.finish(limits.stacks, content));
    add_charged(profile, stacks, content);
    stacks = add_sites(profile, std::move(stacks), limits.sites, content);
    const Bins bins(profile, period);
    add_cells(profile, fit_samples(profile, metric, shares, bins, stacks, limits, content), content);
    content.activity = activity_of(profile, bins);
    if (const Timeline& timeline = content.timeline; timeline.bins_per_step > 1) {
        content.notes.push_back(
            fmt::format("To bound this page's size, a range of time snaps to steps of {} ms. Export with --from and "
                        "--to for finer ones.",
                        fmt::group_digits(timeline.bin_ms * timeline.bins_per_step)));
    }
    return content;
}

Content content_of_difference(const Profile& before, const Profile& after, Metric metric,
                              const std::vector<MethodChange>& changes, const Limits& limits) {
    if (!analysis::is_charged_to_sites(metric)) return compared(before, after, metric, changes, limits);
    return compared(cut_at_charged(before), cut_at_charged(after), metric, changes, limits);
}

}  // namespace clrscope::viewer
