// A comparison as text for people, and as JSON.
#include "cli/diff_text.h"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "analysis/own_code.h"
#include "cli/json.h"
#include "cli/layout.h"
#include "cli/metric_words.h"
#include "cli/quantities.h"

namespace clrscope::cli {
namespace {

using analysis::Change;

// A program that was launched did all its work, however long that took.
std::optional<int64_t> attached_duration(const Selection& selection) {
    int64_t sum = 0;
    for (const profile::Process& process : selection.profile.processes) {
        if (!process.is_selected) continue;
        if (!process.identity.attached && !process.period) return std::nullopt;
        sum += std::min(selection.period.in(selection.profile, process).length_ns(), process.duration_ns);
    }
    return sum == 0 ? std::nullopt : std::optional(sum);
}

std::vector<Change> changes_that(bool grew, const Comparison& comparison) {
    std::vector<Change> changes;
    std::ranges::copy_if(comparison.difference.methods, std::back_inserter(changes),
                         [&](const Change& each) { return each.size() != 0 && each.grew() == grew; });
    return changes;
}

std::string change_text(const Change& change, profile::Unit unit) {
    return (change.size() == 0 ? "" : change.grew() ? "+" : "-") + value_text(change.size(), unit);
}

std::string meaning_of_values(profile::Metric metric) {
    if (!analysis::is_charged_to_sites(metric)) return "Values are each method's own";
    return std::string("Values are charged to the program's nearest method") +
           (analysis::has_type_leaves(metric) ? " and again to the [type]" : "");
}

std::string changes_table(const Comparison& comparison, bool grew, size_t top, const Terminal& terminal) {
    const profile::Unit unit = unit_of(comparison.before.metric);
    const std::vector<Change> changes = changes_that(grew, comparison);
    if (changes.empty()) return "";
    const MetricWords words = words_for(comparison.before.metric);
    Table table({"Change", "", "Old", "New", ""}, std::string(grew ? words.more : words.less));
    const size_t shown = top == 0 ? changes.size() : std::min(top, changes.size());
    for (const Change& change : std::span(changes).first(shown)) {
        table.add({{comparison.share_text(change), change_text(change, unit), value_text(change.before, unit),
                    value_text(change.after, unit), change.is_noise() ? "~" : ""},
                   change.name,
                   change.is_noise() ? Style::dim : Style::plain});
    }
    const std::string more = count_text(changes.size() - shown) + " more; --top 0 shows all.\n";
    return "\n" + table.text(terminal) + (shown == changes.size() ? "" : terminal.paint(Style::dim, more));
}

// A folder of periods is many.
std::string files_text(const profile::Profile& profile) {
    const size_t more = profile.sources.size() - 1;
    return profile.sources.front().path + (more == 0 ? "" : " and " + count_text(more) + " more");
}

}  // namespace

Notes Comparison::notes() const {
    Notes all;
    for (const auto& [side, selection] : {std::pair("OLD: ", &before), {"NEW: ", &after}}) {
        for (const std::string& note : export_notes(*selection)) all.push_back(side + note);
    }
    const auto old_ns = attached_duration(before), new_ns = attached_duration(after);
    if (old_ns && new_ns && std::abs(*old_ns - *new_ns) > *old_ns / 10) {
        all.push_back(fmt::format(
            "OLD was recorded for {} and NEW for {}. Record for equal times, or cut samples short with --to.",
            time_text(*old_ns), time_text(*new_ns)));
    }
    return all;
}

std::vector<Change> Comparison::grown_above(double percent) const {
    std::vector<Change> grown = changes_that(true, *this);
    std::erase_if(grown, [&](const Change& each) {
        return each.is_noise() || static_cast<long double>(each.size()) * 100 <=
                                      static_cast<long double>(difference.total.before) * percent;
    });
    return grown;
}

std::string Comparison::share_text(const Change& change) const {
    if (difference.total.before == 0) return "new";
    return (change.grew() ? "+" : change.size() == 0 ? "" : "-") + percent_text(change.size(), difference.total.before);
}

std::string diff_text(const Comparison& comparison, size_t top, const Terminal& terminal) {
    const Change& total = comparison.difference.total;
    const profile::Metric metric = comparison.before.metric;
    std::string text = paragraph(terminal, files_text(comparison.before.profile), "Old: ", Style::bold) +
                       paragraph(terminal, files_text(comparison.after.profile), "New: ", Style::bold);
    const std::string change =
        total.size() == 0 ? "no change" : comparison.share_text(total) + (total.is_noise() ? ", within noise" : "");
    text += paragraph(terminal, fmt::format("In all, by {}: from {} to {}, {}.", name_of(metric),
                                            value_text(total.before, unit_of(metric)),
                                            value_text(total.after, unit_of(metric)), change));
    if (const Notes notes = comparison.notes(); !notes.empty()) text += "\n" + notes_text(notes, terminal);

    const std::string tables =
        changes_table(comparison, true, top, terminal) + changes_table(comparison, false, top, terminal);
    if (tables.empty()) return text + "\nNo method changed.\n";
    const bool has_noise = std::ranges::any_of(comparison.difference.methods,
                                               [](const Change& each) { return each.size() != 0 && each.is_noise(); });
    return text + tables + "\n" +
           paragraph(terminal, meaning_of_values(metric) + ", and percentages are of the old total." +
                                   (has_noise ? " ~ marks a change that is within sampling noise." : ""));
}

std::string diff_json(const Comparison& comparison, size_t top) {
    const auto values_of = [](const Change& change) {
        return Json{{"old", change.before},
                    {"new", change.after},
                    {"noise", change.noise},
                    {"within_noise", change.is_noise()}};
    };
    Json methods = Json::array();
    std::array<size_t, 2> shown{};
    for (const Change& change : comparison.difference.methods) {
        if (top != 0 && (change.size() == 0 || ++shown[change.grew() ? 1 : 0] > top)) continue;
        methods.emplace_back(Json{{"name", change.name}}).update(values_of(change));
    }
    const profile::Metric metric = comparison.before.metric;
    return json_text({{"metric", name_of(metric)},
                      {"unit", name_of(unit_of(metric))},
                      {"total", values_of(comparison.difference.total)},
                      {"methods", methods},
                      {"notes", comparison.notes()}});
}

}  // namespace clrscope::cli
