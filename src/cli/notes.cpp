// What a reader must know to trust the figures: losses, notices, early ends and filters that matched nothing.
#include "cli/notes.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "analysis/hot_methods.h"
#include "analysis/own_code.h"
#include "cli/choice_words.h"
#include "cli/layout.h"
#include "cli/metric_words.h"
#include "cli/quantities.h"

namespace clrscope::cli {
namespace {

constexpr double least_quiet_coverage = 0.95;
constexpr uint64_t least_noted_loss_ns = 5'000'000;

std::string short_list(const std::set<std::string>& names) {
    constexpr size_t most_listed = 8;
    std::string list;
    size_t listed = 0;
    for (const std::string& name : names) {
        if (listed == most_listed) return fmt::format("{} and {} more", list, names.size() - listed);
        list += (listed++ == 0 ? "" : ", ") + name;
    }
    return list.empty() ? "none" : list;
}

// A thread's time since its last sample goes to its next, which may be in the next period.
bool is_owed_across_periods(const profile::Process& process) {
    constexpr uint64_t most_samples_owed = 20;
    if (!process.period || !process.usage || !process.sampling) return false;
    const uint64_t interval_ns = 1'000'000'000 / std::max(process.sampling->requested_hz, 1U);
    return process.usage->program_cpu_ns < process.sampled_until_usage.cpu_ns() + most_samples_owed * interval_ns;
}

void add_process_notes(const profile::Profile& profile, const profile::Process& process, Notes& notes) {
    const std::string label = process_label(process);
    for (const recording::LossRecord& loss : process.losses) {
        // Every program has a thread that woke for a moment. `info` lists those too.
        if (loss.samples == 0 && (loss.cpu_ns < least_noted_loss_ns || loss.cpu_ns < process.sampled.cpu_ns() / 200))
            continue;
        notes.push_back(fmt::format("{} lost {}: {}.", label, loss_amount_text(loss), loss.reason));
    }
    if (process.sampled.samples != 0 && process.coverage().value_or(1) < least_quiet_coverage &&
        !is_owed_across_periods(process)) {
        const uint64_t used = process.usage->program_cpu_ns;
        notes.push_back(fmt::format("The samples of {} cover only {} of the {} of CPU time that it used.", label,
                                    percent_text(process.sampled_until_usage.cpu_ns(), used), time_text(used)));
    }
    const profile::Source& source = profile.sources[process.source];
    if (!process.ended && !source.cut_short && !source.damage) {
        notes.push_back(fmt::format(
            "{} was killed, crashed or is still being recorded, so its last second may be missing.", label));
    }
}

std::string unmatched_glob_note(std::string_view option, const std::string& glob) {
    return fmt::format("{} {} matches no sampled method. {}", option, shell_quoted(glob), advice_on_glob(glob));
}

std::string miss_note(const profile::Profile& profile, const profile::Miss& miss) {
    using Option = profile::Miss::Option;
    const std::string pattern = shell_quoted(miss.pattern);
    std::set<std::string> names;
    if (miss.option == Option::process) {
        for (const profile::Process& process : profile.processes) names.insert(process_label(process));
        return fmt::format("--process {} matches no process. There are: {}.", pattern, short_list(names));
    }
    if (miss.option == Option::thread) {
        for (const profile::Thread& thread : profile.threads) {
            if (!profile.processes[thread.process].is_selected) continue;
            names.insert(thread.name.empty() ? std::to_string(thread.os_id) : thread.name);
        }
        return fmt::format("--thread {} matches no thread. There are: {}.", pattern, short_list(names));
    }
    if (miss.option == Option::time) {
        const uint64_t start = profile.start_unix_ns();
        uint64_t length = 0;
        for (const profile::Process& process : profile.processes) {
            length = std::max(length, process.identity.start_unix_ns - start + process.duration_ns);
        }
        return fmt::format("No sample lies between --from and --to. The recording is {} long.", time_text(length));
    }
    return unmatched_glob_note(miss.option == Option::focus ? "--focus" : "--ignore", miss.pattern);
}

std::string emptiness_note(const Selection& selection) {
    const profile::Profile& profile = selection.profile;
    if (!selection.had_samples && profile.has(profile::Metric::calls)) {
        return "No traced method was called. A call that is in progress when a trace starts keeps its code: trace for "
               "longer, or choose more with --small or --include.";
    }
    const bool is_event = analysis::is_charged_to_sites(selection.metric);
    if (!selection.had_samples ||
        (selection.unfiltered_total == 0 && (is_event || selection.metric == profile::Metric::cpu)))
        return std::string(words_for(selection.metric).when_empty);
    if (is_event) {
        const bool has_all = std::ranges::all_of(profile.processes, &profile::Process::is_selected);
        return fmt::format("Nothing of the metric '{}' passes the filters.{}", name_of(selection.metric),
                           has_all ? "" : " Choose other processes with --all-processes or --process.");
    }
    if (!profile.samples().empty()) {
        return fmt::format("Every sample's value for the metric '{}' is 0.", name_of(selection.metric));
    }
    const auto has_samples = [](const profile::Process& each) {
        return each.is_selected && each.sampled.samples + each.traced_calls != 0;
    };
    if (!profile.processes.empty() && std::ranges::none_of(profile.processes, has_samples)) {
        return "Only processes that were left out have samples. See them with --all-processes or --process.";
    }
    return "No sample passes the filters.";
}

}  // namespace

Notes recording_notes(const profile::Profile& profile) {
    Notes notes;
    for (const profile::Source& source : profile.sources) {
        if (!source.cut_short) continue;
        notes.push_back(source.path + " is cut short or still being written; all before the cut was read.");
    }
    std::set<std::string_view> told;
    for (const profile::Process& process : profile.processes) {
        if (!process.is_selected) continue;
        for (const std::string& notice : process.notices) {
            if (told.insert(notice).second) notes.push_back(notice);
        }
        add_process_notes(profile, process, notes);
    }
    for (std::string& note : trace_notes(profile)) notes.push_back(std::move(note));
    return notes;
}

Notes selection_notes(const Selection& selection) {
    Notes notes;
    bool explains_emptiness = false;
    for (const profile::Miss& miss : selection.misses) {
        notes.push_back(miss_note(selection.profile, miss));
        explains_emptiness |= miss.option != profile::Miss::Option::ignore;
    }
    if (selection.total == 0 && !explains_emptiness) notes.push_back(emptiness_note(selection));
    return notes;
}

Notes export_notes(const Selection& selection) {
    Notes notes = recording_notes(selection.profile);
    for (std::string& note : selection_notes(selection)) notes.push_back(std::move(note));
    std::set<std::string> names;
    for (const profile::Process& process : selection.profile.processes) {
        if (!process.is_selected) names.insert(process_label(process));
    }
    if (!names.empty())
        notes.push_back("Left out: " + short_list(names) + ". Choose others with --process or --all-processes.");
    return notes;
}

std::string unmatched_target_note(const Selection& selection, std::string_view option, const std::string& glob) {
    const analysis::CallTree uncut = analysis::call_tree(selection.profile, selection.metric, {.target = glob});
    const auto is_target = [&](const analysis::HotMethod& hot) { return uncut.entries[hot.entry].is_target; };
    if (std::ranges::none_of(analysis::hot_methods(uncut, analysis::Order::total), is_target))
        return unmatched_glob_note(option, glob);
    return fmt::format("{0} {1} matches only methods whose {2} is charged to a caller. To see that, give --focus {1}.",
                       option, shell_quoted(glob), name_of(selection.metric));
}

std::string notes_text(const Notes& notes, const Terminal& terminal) {
    std::string text;
    for (const std::string& note : notes) text += paragraph(terminal, note, "note: ", Style::yellow);
    return text;
}

std::string process_label(const profile::Process& process) {
    return fmt::format("{} ({})", process.identity.name, process.identity.pid);
}

std::string loss_amount_text(const recording::LossRecord& loss) {
    const std::string time = time_text(loss.cpu_ns) + " of CPU time";
    if (loss.cpu_ns == 0) return count_text(loss.samples, "sample");
    return loss.samples == 0 ? time : fmt::format("{} ({})", count_text(loss.samples, "sample"), time);
}

}  // namespace clrscope::cli
