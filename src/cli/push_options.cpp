// The options of `record` that send its periods to Pyroscope, and what it says about that.
#include "cli/push_options.h"

#include <CLI/CLI.hpp>

#include "analysis/quantities.h"
#include "cli/terminal.h"

namespace clrscope::cli {
namespace {

// Well within the 10 s that Docker gives after SIGTERM.
constexpr std::chrono::seconds patience_with_server{5};

void print_push_news(const Failure& news) {
    const Terminal terminal = Terminal::of_messages();
    // In one write, over the progress line that another thread may have drawn.
    write_message(std::string(terminal.is_interactive() ? erase_line : "") + terminal.paint(Style::yellow, "note:") +
                  " " + harmless(news.cause) + "\n" + (news.cure.empty() ? "" : "  " + harmless(news.cure) + "\n"));
}

}  // namespace

void PushOptions::add_to(CLI::App& parser) {
    CLI::Option* const url = parser.add_option("--push", text.url, "Send each period to this Grafana Pyroscope server")
                                 ->type_name("URL")
                                 ->each([this](const std::string&) { is_given = true; });
    parser.add_option("--service", text.service, "Its name there; the program's by default")
        ->type_name("NAME")
        ->needs(url);
    // One each time, as it is: CLI11 would split a list's value that is in brackets.
    const auto take_label = [this](const std::string& label) { text.labels.push_back(label); };
    parser.add_option_function<std::string>("--label", take_label, "A label for its profiles; can be repeated")
        ->type_name("KEY=VALUE")
        ->trigger_on_parse()
        ->needs(url);
    parser.add_option("--tenant", text.tenant, "The tenant id, for a server that has several")
        ->type_name("ID")
        ->needs(url);
    parser.add_option("--ca-file", text.ca_file, "Trust these authorities, in PEM, in place of the system's")
        ->type_name("FILE")
        ->needs(url);
}

Expected<std::optional<push::Settings>> PushOptions::settings() const {
    if (!is_given) return std::nullopt;
    return push::parse_settings(text).map([](push::Settings parsed) { return std::optional(std::move(parsed)); });
}

Expected<std::unique_ptr<push::Pusher>> start_pushing(const push::Settings& settings, const std::string& folder) {
    return push::Pusher::start(settings, folder, print_push_news);
}

Expected<> finish_pushing(push::Pusher& pusher) {
    const auto [sent, waiting, lost] = pusher.finish(patience_with_server);
    write_message("Pushed " + analysis::count_text(sent, "period") + ".\n");
    if (waiting + lost == 0) return {};
    std::string cure;
    if (waiting != 0) {
        cure = "The next run with this folder sends the " + analysis::count_text(waiting) + " that it keeps on disk.\n";
    }
    if (lost != 0) cure += "The notes above say why " + analysis::count_text(lost) + " had to be dropped.";
    return fail(analysis::count_text(waiting + lost, "period") + " did not reach Pyroscope", cure);
}

}  // namespace clrscope::cli
