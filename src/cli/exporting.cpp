// Writes a selection in an export format.
#include "cli/exporting.h"

#include <filesystem>

#include "cli/selection.h"
#include "cli/terminal.h"
#include "formats/folded.h"
#include "formats/hot.h"
#include "viewer/page.h"

namespace clrscope::cli {
namespace {

Expected<> check_inputs_survive(const profile::Profile& profile, const std::vector<std::string>& outputs) {
    for (const std::string& output : outputs) {
        for (const profile::Source& source : profile.sources) {
            std::error_code no_such_output;
            if (!std::filesystem::equivalent(output, source.path, no_such_output)) continue;
            return fail_usage("writing " + output + " would overwrite the input " + source.path,
                              "Choose another place with -o.");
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

}  // namespace

Expected<> write_export(const Selection& selection, formats::Format format, const std::string& output) {
    const profile::Profile& profile = selection.profile;
    if (format == formats::Format::hot) {
        if (output == "-") return fail_usage("the hot format is a folder, not a stream", "Name a folder with -o.");
        return check_inputs_survive(profile, formats::hot_files(output)).and_then([&] {
            return formats::write_hot(profile, output);
        });
    }
    auto lines = open_lines(profile, output);
    if (!lines) return fail(lines.error());
    if (format == formats::Format::html) return viewer::write_page(profile, selection.metric, std::move(*lines));
    return formats::write_folded(profile, selection.metric, std::move(*lines));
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
