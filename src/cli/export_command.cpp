// `clrscope export`: a profile in another tool's format.
#include <CLI/CLI.hpp>
#include <memory>

#include "cli/command.h"
#include "cli/exporting.h"
#include "cli/notes.h"
#include "cli/selection_options.h"

namespace clrscope::cli {
namespace {

constexpr const char* export_examples = R"(Examples:
  clrscope export app.clrscope -o app.html             A flame graph in one page
  clrscope export app.clrscope -o app.pb.gz            Or .speedscope.json, .trace.json, .callchain.json, .folded
  clrscope export app.clrscope --by samples -o - | flamegraph.pl > app.svg
  clrscope export app.clrscope --format hot -o results)";

struct ExportOptions {
    SelectionOptions selection;
    std::string format;
    std::string output;
};

Expected<formats::Format> chosen_format(const ExportOptions& options) {
    if (!options.format.empty()) return formats::format_named(options.format);
    return options.output == "-" ? formats::Format::folded : formats::format_of_path(options.output);
}

Expected<int> run_export(const ExportOptions& options, const Arguments& after_dashes) {
    const auto format = chosen_format(options);
    if (!format) return fail(format.error());
    const auto selection = options.selection.load(after_dashes);
    if (!selection) return fail(selection.error());
    if (const auto written = write_export(*selection, *format, options.output); !written) return fail(written.error());

    write_message(notes_text(export_notes(*selection), Terminal::of_messages()));
    if (options.output != "-") write_message("Wrote " + harmless(options.output) + "\n");
    return selection->profile.intact().map([] { return 0; });
}

}  // namespace

Command add_export_command(CLI::App& app) {
    const auto options = std::make_shared<ExportOptions>();
    CLI::App& parser = *app.add_subcommand("export", "Write a recording in another tool's format");
    parser.footer(export_examples);
    parser.add_option("-o,--output", options->output, "Where to write; - is standard output")
        ->type_name("OUT")
        ->required();
    parser
        .add_option("--format", options->format,
                    "html, folded, speedscope, chromium, pprof, callchain or hot; by default OUT's ending decides")
        ->type_name("FORMAT");
    options->selection.add_to(parser);
    return {&parser, [options](const Arguments& after_dashes) { return run_export(*options, after_dashes); }};
}

}  // namespace clrscope::cli
