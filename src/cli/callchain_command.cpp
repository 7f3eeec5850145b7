// `clrscope callchain`: what crossgen2 will make of a call-chain profile.
#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <filesystem>
#include <memory>
#include <nlohmann/json.hpp>

#include "callchain/check.h"
#include "callchain/read.h"
#include "callchain/write.h"
#include "cli/command.h"
#include "cli/exporting.h"
#include "cli/json.h"
#include "cli/notes.h"
#include "cli/quantities.h"

namespace clrscope::cli {
namespace {

constexpr const char* callchain_examples = R"(Examples:
  clrscope callchain app.callchain.json --ref bin/Release/net10.0
  clrscope callchain app.callchain.json --ref App.dll Lib.dll -o clean.json)";

struct CallchainOptions {
    Arguments files;
    Arguments references;
    std::optional<std::string> output;
    bool json = false;
};

std::string callers_text(const callchain::Chains& chains, const Terminal& terminal) {
    const std::vector<callchain::Edge> edges = chains.sorted_edges();
    const size_t width = edges.empty() ? 0 : count_text(edges[0].count).size();
    std::string text;
    std::optional<callchain::NameIndex> previous;
    for (const auto& [caller, callee, count] : edges) {
        if (std::exchange(previous, caller) != caller) {
            text += terminal.paint(Style::bold, harmless(chains.names()[caller])) + "\n";
        }
        text += fmt::format("  {:>{}}  {}\n", count_text(count), width, harmless(chains.names()[callee]));
    }
    return text.empty() ? text : text + "\n";
}

std::string checked_text(const callchain::Checked& checked, const Terminal& terminal) {
    std::string text = callers_text(checked.cleaned, terminal);
    if (!checked.overloaded.empty()) text += terminal.paint(Style::yellow, "Overloaded:") + "\n";
    for (const auto& [name, overloads, chosen] : checked.overloaded) {
        text +=
            fmt::format("  {}\n    the first of {} overloads wins: {}\n", harmless(name), overloads, harmless(chosen));
    }
    if (!checked.overloaded.empty()) text += "\n";
    if (!checked.unresolved.empty()) text += terminal.paint(Style::red, "Unresolved:") + "\n";
    for (const auto& [name, reason] : checked.unresolved) {
        text += fmt::format("  {}\n    {}\n", harmless(name), harmless(reason));
    }
    if (!checked.unresolved.empty()) text += "\n";
    return text + fmt::format("Resolved {} of {}, which leaves {}.\n", count_text(checked.resolved()),
                              count_text(checked.attempted, "name"),
                              count_text(checked.cleaned.edges().size(), "edge"));
}

std::string checked_json(const callchain::Checked& checked) {
    const std::vector<std::string>& names = checked.cleaned.names();
    Json edges = Json::array();
    for (const auto& [caller, callee, count] : checked.cleaned.sorted_edges()) {
        edges.push_back({{"caller", names[caller]}, {"callee", names[callee]}, {"count", count}});
    }
    Json unresolved = Json::array();
    for (const auto& [name, reason] : checked.unresolved) unresolved.push_back({{"name", name}, {"reason", reason}});
    Json overloaded = Json::array();
    for (const auto& [name, overloads, chosen] : checked.overloaded) {
        overloaded.push_back({{"name", name}, {"overloads", overloads}, {"chosen", chosen}});
    }
    return json_text({{"attempted", checked.attempted},
                      {"resolved", checked.resolved()},
                      {"edges", std::move(edges)},
                      {"unresolved", std::move(unresolved)},
                      {"overloaded", std::move(overloaded)}});
}

Expected<> write_cleaned(const callchain::Chains& cleaned, const std::string& output, const Arguments& inputs) {
    for (const std::string& input : inputs) {
        if (auto apart = check_input_survives(input, output); !apart) return apart;
    }
    auto written =
        output == "-" ? write_chains(cleaned, formats::LineWriter(write_output)) : save_chains(cleaned, output);
    if (!written) return written;
    if (const uint64_t divisor = divisor_of(cleaned); divisor != 1) {
        const std::string note =
            "The cleaned profile's counts are divided by " + count_text(divisor) + " to fit 32 bits.";
        write_message(notes_text({note}, Terminal::of_messages()));
    }
    if (output != "-") write_message("Wrote " + harmless(output) + "\n");
    return {};
}

Expected<int> run_callchain(CallchainOptions options, const Arguments& after_dashes) {
    options.files.insert(options.files.end(), after_dashes.begin(), after_dashes.end());
    if (options.files.size() != 1) {
        return fail_usage("callchain takes one FILE, before --ref",
                          "For example: clrscope callchain app.callchain.json --ref bin");
    }
    if (options.json && options.output == "-") {
        return fail_usage("--json and -o - would both write to standard output", "Name a file with -o.");
    }
    const auto chains = callchain::read_chains(options.files[0]);
    if (!chains) return fail(chains.error());
    const auto references = callchain::References::load(options.references);
    if (!references) return fail(references.error());
    Notes notes;
    for (const Failure& skipped : references->skipped())
        notes.push_back("A reference is skipped: " + skipped.cause + ".");
    write_message(notes_text(notes, Terminal::of_messages()));
    const auto checked = check(*chains, *references);
    if (!checked) return fail(checked.error());

    if (options.output) {
        Arguments inputs = references->files();
        inputs.push_back(options.files[0]);
        if (const auto written = write_cleaned(checked->cleaned, *options.output, inputs); !written)
            return fail(written.error());
        if (options.output == "-") return 0;
    }
    return write_output(options.json ? checked_json(*checked) : checked_text(*checked, Terminal::of_output())).map([] {
        return 0;
    });
}

}  // namespace

Command add_callchain_command(CLI::App& app) {
    const auto options = std::make_shared<CallchainOptions>();
    CLI::App& parser = *app.add_subcommand("callchain", "Resolve a crossgen2 call-chain profile against assemblies");
    parser.footer(callchain_examples);
    parser.add_option("FILE", options->files, "A call-chain profile, in JSON")->type_name("");
    parser.add_option("--ref", options->references, "Assemblies, or folders of them, to look the names up in")
        ->type_name("ASSEMBLY_OR_FOLDER")
        ->required();
    parser.add_flag("--json", options->json, "Print JSON");
    parser.add_option("-o,--output", options->output, "Write the cleaned profile; - is standard output")
        ->type_name("OUT");
    return {&parser, [options](const Arguments& after_dashes) { return run_callchain(*options, after_dashes); }};
}

}  // namespace clrscope::cli
