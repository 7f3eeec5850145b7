// Writes a selection in an export format.
#include "cli/exporting.h"

#include <algorithm>
#include <filesystem>
#include <map>

#include "base/path.h"
#include "callchain/export.h"
#include "cli/diff_text.h"
#include "cli/terminal.h"
#include "formats/chromium.h"
#include "formats/folded.h"
#include "formats/hot.h"
#include "formats/pprof.h"
#include "formats/speedscope.h"
#include "viewer/page.h"

namespace clrscope::cli {
namespace {

Expected<> check_inputs_survive(const profile::Profile& profile, const std::vector<std::string>& outputs) {
    for (const std::string& output : outputs) {
        for (const profile::Source& source : profile.sources) {
            if (auto apart = check_input_survives(source.path, output); !apart) return apart;
        }
    }
    return {};
}

Expected<> write_harmless_lines(std::string_view lines) {
    std::string text;
    for (size_t end = 0; (end = lines.find('\n')) != std::string_view::npos; lines.remove_prefix(end + 1)) {
        text += harmless(lines.substr(0, end)) + "\n";
    }
    return write_output(text);
}

Expected<formats::LineWriter> open_lines(const profile::Profile& profile, const std::string& output) {
    if (output == "-") {
        return formats::LineWriter(Terminal::of_output().is_interactive() ? write_harmless_lines : write_output);
    }
    return check_inputs_survive(profile, {output}).and_then([&] { return formats::LineWriter::to_file(output); });
}

Expected<> write_pprof(const Selection& selection, const std::string& output) {
    if (output == "-" && Terminal::of_output().is_interactive()) {
        return fail_usage("the pprof format is not text", "Name a file with -o, or use a pipe.");
    }
    return check_inputs_survive(selection.profile, {output})
        .and_then([&] { return formats::pprof_of(selection.profile, selection.metric, selection.period); })
        .and_then(
            [&](const std::string& bytes) { return output == "-" ? write_output(bytes) : write_file(output, bytes); });
}

viewer::PageOptions page_options(const Selection& selection) {
    viewer::PageOptions options{.notes = export_notes(selection), .period = selection.period};
    for (analysis::Finding& finding : selection.findings()) {
        // A page gets passed around, so it holds no program's command line.
        std::vector<std::string>& words = finding.command;
        if (const auto dashes = std::ranges::find(words, "--"); dashes != words.end()) {
            words.erase(dashes + 1, words.end());
            words.emplace_back("COMMAND");
        }
        options.findings.push_back({finding.title, finding.text, shell_command(words), finding.metric, finding.method});
    }
    return options;
}

}  // namespace

Expected<> check_input_survives(const std::string& input, const std::string& output) {
    std::error_code no_such_output;
    if (!std::filesystem::equivalent(path_of(output), path_of(input), no_such_output)) return {};
    return fail_usage("writing " + output + " would overwrite the input " + input, "Choose another place with -o.");
}

Expected<> write_export(const Selection& selection, formats::Format format, const std::string& output) {
    const profile::Profile& profile = selection.profile;
    if (format == formats::Format::hot) {
        if (output == "-") return fail_usage("the hot format is a folder, not a stream", "Name a folder with -o.");
        return check_inputs_survive(profile, formats::hot_files(output)).and_then([&] {
            return formats::write_hot(profile, selection.metric, output);
        });
    }
    if (format == formats::Format::pprof) return write_pprof(selection, output);
    auto lines = open_lines(profile, output);
    if (!lines) return fail(lines.error());
    if (format == formats::Format::html)
        return viewer::write_page(profile, selection.metric, std::move(*lines), page_options(selection));
    if (format == formats::Format::chromium)
        return formats::write_chromium(profile, selection.metric, std::move(*lines), selection.period);
    const std::map<formats::Format, decltype(&formats::write_folded)> writers{
        {formats::Format::folded, formats::write_folded},
        {formats::Format::speedscope, formats::write_speedscope},
        {formats::Format::callchain, callchain::write_export},
    };
    return writers.at(format)(profile, selection.metric, std::move(*lines));
}

Expected<> export_difference(const Comparison& comparison, const std::string& output) {
    const auto& [before, after, difference] = comparison;
    std::vector<viewer::MethodChange> changes;
    changes.reserve(difference.methods.size());
    for (const analysis::Change& each : difference.methods)
        changes.push_back({each.name, each.before, each.after, each.is_noise()});
    auto lines = check_inputs_survive(before.profile, {output}).and_then([&] {
        return open_lines(comparison.after.profile, output);
    });
    if (!lines) return fail(lines.error());
    return viewer::write_diff_page(before.profile, after.profile, before.metric, changes, std::move(*lines),
                                   comparison.notes());
}

Expected<bool> is_export_path(const std::string& output) {
    if (!formats::has_export_ending(output)) return false;
    return formats::format_of_path(output).map([](formats::Format) { return true; });
}

Expected<> export_recording(const std::string& recording, const std::string& output) {
    const auto format = formats::format_of_path(output);
    if (!format) return fail(format.error());
    const auto selection = load_selection({{recording}});
    if (!selection) return fail(selection.error());
    return write_export(*selection, *format, output).and_then([&] { return selection->profile.intact(); });
}

}  // namespace clrscope::cli
