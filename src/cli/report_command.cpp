// `clrscope report`: hot methods, the call tree, callers, callees, threads, tiers and lines.
#include <CLI/CLI.hpp>
#include <map>
#include <memory>

#include "cli/command.h"
#include "cli/report_json.h"
#include "cli/report_text.h"
#include "cli/selection_options.h"

namespace clrscope::cli {
namespace {

constexpr const char* report_examples = R"(A GLOB is matched against Namespace.Type.Method, and * stands for any text.

Examples:
  clrscope report app.clrscope --tree --managed-only
  clrscope report app.clrscope --callers '*.Cart.Total'
  clrscope report app.clrscope --by alloc --lines 'Shop.Cart.*'
  clrscope report app.clrscope --group-by assembly --from 5s
  clrscope report app.clrscope --json --top 0)";

struct ReportOptions {
    SelectionOptions selection;
    ReportRequest request;
    bool json = false;
};

// CLI11's own check of a set would print the enum's numbers.
template <class Choice>
CLI::Option* add_choice(CLI::App& parser, const std::string& name, Choice& chosen,
                        const std::map<std::string, Choice>& choices, const std::string& help) {
    const auto choose = [name, &chosen, choices](const std::string& word) {
        if (const auto found = choices.find(word); found != choices.end()) {
            chosen = found->second;
            return;
        }
        std::string words;
        for (const auto& choice : choices) words += (words.empty() ? "" : ", ") + choice.first;
        throw CLI::ValidationError(name, "'" + word + "' is not one of " + words);
    };
    return parser.add_option_function<std::string>(name, choose, help);
}

void add_views(CLI::App& parser, ReportRequest& request) {
    // CLI11's `excludes` would fill the help with each view's list of the others.
    const auto choose = [&request](View view) {
        if (std::exchange(request.view, view) == View::methods) return;
        throw CLI::ValidationError("give only one of --tree, --callers, --callees, --threads, --tiers and --lines");
    };
    const auto add_flag = [&](const char* name, View view, const char* help) {
        parser.add_flag_callback(name, [=] { choose(view); }, help)->group("Views");
    };
    const auto add_glob = [&](const char* name, View view, const char* help) {
        const auto take = [=, &request](const std::string& glob) {
            choose(view);
            request.glob = glob;
        };
        parser.add_option_function<std::string>(name, take, help)->type_name("GLOB")->group("Views");
    };
    add_flag("--tree", View::tree, "The call tree");
    add_glob("--callers", View::callers, "What calls these methods");
    add_glob("--callees", View::callees, "What these methods call");
    add_flag("--threads", View::threads, "Each thread's share");
    add_flag("--tiers", View::tiers, "Unoptimised, precompiled and optimised code");
    add_glob("--lines", View::lines, "The source lines of these methods");
}

Expected<int> run_report(const ReportOptions& options, const Arguments& after_dashes) {
    const auto selection = options.selection.load(after_dashes);
    if (!selection) return fail(selection.error());
    const auto report = make_report(*selection, options.request);
    if (!report) return fail(report.error());
    // Whoever pipes JSON onwards would not see a mistyped filter.
    if (options.json) write_message(notes_text(report->misses, Terminal::of_messages()));
    return write_output(options.json ? report_json(*selection, *report)
                                     : report_text(*selection, *report, Terminal::of_output()))
        .and_then([&] { return selection->profile.intact(); })
        .map([] { return 0; });
}

}  // namespace

Command add_report_command(CLI::App& app) {
    using analysis::Grouping;
    const auto options = std::make_shared<ReportOptions>();
    ReportRequest& request = options->request;
    CLI::App& parser = *app.add_subcommand("report", "Show where a recording's time and memory went");
    parser.footer(report_examples);
    const auto take_top = [&request](const int64_t& count) {
        if (count < 0) throw CLI::ValidationError("--top", "give a number of rows, or 0 for all");
        request.top = count;
    };
    parser.add_option_function<int64_t>("--top", take_top, "How many rows to show; 0 is all")->type_name("N");
    add_choice(parser, "--sort", request.order, {{"self", analysis::Order::self}, {"total", analysis::Order::total}},
               "Order methods by self (the default) or total")
        ->type_name("COLUMN");
    add_choice(parser, "--group-by", request.grouping,
               {{"assembly", Grouping::assembly}, {"namespace", Grouping::name_space}, {"type", Grouping::type}},
               "Add methods up by assembly, namespace or type")
        ->type_name("GROUP");
    parser.add_flag("--json", options->json, "Print JSON");
    add_views(parser, request);
    options->selection.add_to(parser);
    return {&parser, [options](const Arguments& after_dashes) { return run_report(*options, after_dashes); }};
}

}  // namespace clrscope::cli
