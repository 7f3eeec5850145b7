// What a trace took and left, and what its probes cost, in words and as JSON.
#include "cli/trace_facts.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>
#include <nlohmann/json.hpp>

#include "cli/choice_words.h"
#include "cli/quantities.h"
#include "cli/terminal.h"

namespace clrscope::cli {
namespace {

using recording::Skip;
using recording::TracingRecord;

void add_patterns(std::vector<recording::Pattern>& all, const std::vector<recording::Pattern>& more) {
    for (const recording::Pattern& pattern : more) {
        const auto known = std::ranges::find(all, pattern.glob, &recording::Pattern::glob);
        if (known == all.end()) {
            all.push_back(pattern);
        } else {
            known->has_matched |= pattern.has_matched;
        }
    }
}

std::optional<TracingRecord> selected_together(const profile::Profile& profile) {
    std::optional<TracingRecord> all;
    std::map<Skip, recording::SkippedMethods> skipped;
    for (const profile::Process& process : profile.processes) {
        if (!process.is_selected || !process.tracing) continue;
        const TracingRecord& own = *process.tracing;
        if (!all) all.emplace();
        all->is_timed |= own.is_timed;
        all->probe_ps = std::max(all->probe_ps, own.probe_ps);
        all->subtracted_ns += own.subtracted_ns;
        all->traced_methods += own.traced_methods;
        if (own.is_truncated) all->most_paths = own.most_paths;
        all->is_truncated |= own.is_truncated;
        add_patterns(all->includes, own.includes);
        add_patterns(all->excludes, own.excludes);
        for (const auto& [reason, count, names] : own.skipped) {
            recording::SkippedMethods& sum = skipped.try_emplace(reason, reason).first->second;
            sum.count += count;
            sum.names.insert(sum.names.end(), names.begin(), names.end());
        }
    }
    for (auto& [reason, methods] : skipped) all->skipped.push_back(std::move(methods));
    return all;
}

std::string skipped_text(const recording::SkippedMethods& methods) {
    return count_text(methods.count) + " " + words_for(methods.reason).phrase;
}

std::string probes_text(const TracingRecord& trace) {
    return fmt::format("{:.1f} ns a call; {} was subtracted", static_cast<double>(trace.probe_ps) / 1000,
                       time_text(trace.subtracted_ns));
}

Json patterns_json(const std::vector<recording::Pattern>& patterns) {
    Json list = Json::array();
    for (const auto& [glob, has_matched] : patterns) list.push_back({{"glob", glob}, {"matched", has_matched}});
    return list;
}

}  // namespace

std::vector<std::string> trace_summary(const profile::Profile& profile) {
    const auto trace = selected_together(profile);
    if (!trace) return {};
    uint64_t skipped = 0;
    std::string reasons;
    for (const recording::SkippedMethods& methods : trace->skipped) {
        skipped += methods.count;
        reasons += (reasons.empty() ? ": " : ", ") + skipped_text(methods);
    }
    std::vector lines{fmt::format("Traced {}, and skipped {}{}.", count_text(trace->traced_methods, "method"),
                                  count_text(skipped), reasons)};
    if (trace->is_timed) lines.push_back("The probes cost " + probes_text(*trace) + ".");
    return lines;
}

std::vector<std::string> trace_notes(const profile::Profile& profile) {
    const auto trace = selected_together(profile);
    std::vector<std::string> notes;
    if (!trace) return notes;
    for (const auto& [option, patterns] : {std::pair("--include", &trace->includes), {"--exclude", &trace->excludes}}) {
        for (const auto& [glob, has_matched] : *patterns) {
            if (!has_matched)
                notes.push_back(
                    fmt::format("{} {} matched nothing. {}", option, shell_quoted(glob), advice_on_glob(glob)));
        }
    }
    for (const recording::SkippedMethods& methods : trace->skipped) {
        if (methods.names.empty()) continue;
        const std::string others = methods.count == 1 ? "" : " and others, which clrscope info lists";
        notes.push_back(fmt::format("Left alone, {}: {}{}.", skipped_text(methods), methods.names[0], others));
    }
    if (trace->is_truncated) {
        notes.push_back(
            fmt::format("After {}, new ones were folded into [truncated], so their methods lack those "
                        "calls. Trace fewer methods, or raise --max-paths.",
                        count_text(trace->most_paths, "call path")));
    }
    return notes;
}

std::vector<std::pair<std::string, std::string>> trace_details(const profile::Process& process) {
    const TracingRecord& trace = *process.tracing;
    std::vector<std::pair<std::string, std::string>> lines{{"Traced", count_text(trace.traced_methods, "method")}};
    for (const auto& [label, patterns] : {std::pair("Included", &trace.includes), {"Excluded", &trace.excludes}}) {
        for (const auto& [glob, has_matched] : *patterns)
            lines.emplace_back(label, glob + (has_matched ? "" : ", which matched nothing"));
    }
    for (const recording::SkippedMethods& methods : trace.skipped) {
        lines.emplace_back("Skipped", skipped_text(methods));
        for (const std::string& name : methods.names) lines.emplace_back("", "- " + name);
    }
    lines.emplace_back("Calls", count_text(process.traced_calls) +
                                    (trace.is_timed ? " in " + time_text(process.traced_ns) : ", not timed"));
    if (trace.is_timed) lines.emplace_back("Probes", probes_text(trace));
    lines.emplace_back("Paths",
                       (trace.is_truncated ? "truncated at " : "within the limit of ") + count_text(trace.most_paths));
    return lines;
}

Json trace_json(const profile::Process& process) {
    if (!process.tracing) return {};
    const TracingRecord& trace = *process.tracing;
    Json skipped = Json::array();
    for (const auto& [reason, count, names] : trace.skipped)
        skipped.push_back({{"reason", words_for(reason).key}, {"count", count}, {"methods", names}});
    return {{"traced", trace.traced_methods},
            {"skipped", skipped},
            {"includes", patterns_json(trace.includes)},
            {"excludes", patterns_json(trace.excludes)},
            {"calls", process.traced_calls},
            {"timed", trace.is_timed},
            {"probe_ns", static_cast<double>(trace.probe_ps) / 1000},
            {"subtracted_ns", trace.subtracted_ns},
            {"max_paths", trace.most_paths},
            {"truncated", trace.is_truncated}};
}

}  // namespace clrscope::cli
