// `clrscope watch`: shows the values in the calls of some methods, as they happen.
#include <CLI/CLI.hpp>
#include <memory>

#include "base/duration.h"
#include "cli/command.h"
#include "cli/layout.h"
#include "cli/quantities.h"
#include "cli/subject.h"
#include "cli/watch_output.h"

namespace clrscope::cli {
namespace {

struct WatchOptions {
    TargetOptions target;
    channel::WatchSettings watch;
    channel::SettingsText times;
    std::string slower_than;
    std::string output;
    bool is_json = false;

    target::Invocation invocation() const { return "clrscope watch " + shell_quoted(watch.glob); }
};

constexpr const char* watch_examples = R"(A GLOB is matched against Namespace.Type.Method, and * stands for any text.

Examples:
  clrscope watch Shop.Cart.Add -p 4312                      Its calls, until Ctrl-C
  clrscope watch '*.Checkout' -n app --slower-than 250ms    Only the slow ones
  clrscope watch 'Shop.*' --threw --locals -- dotnet app.dll    Those that throw, with their locals
  clrscope watch Shop.Cart.Add -p 4312 --limit 5 --json     Five calls, for a script)";

Expected<channel::Settings> settings_of(const WatchOptions& options) {
    if (options.watch.glob.empty())
        return fail_usage("watch takes a GLOB",
                          "Give Namespace.Type.Method, with * for any text: clrscope watch 'Shop.Cart.*' -p PID");
    auto settings = channel::parse_settings(options.times);
    const auto least = options.slower_than.empty() ? std::chrono::nanoseconds() : parse_duration(options.slower_than);
    if (!settings || !least) return fail(settings ? least.error() : settings.error());
    settings->watch = options.watch;
    settings->watch->slower_than_ns = least->count();
    return settings;
}

Expected<> follow(target::Session& session, target::Launch* launch, WatchOutput& output, const std::string& subject,
                  const channel::Settings& settings) {
    const std::string until = settings.duration_ns == 0 ? "until it exits" : "for " + time_text(settings.duration_ns);
    write_message(paragraph(Terminal::of_messages(), "Watching " + settings.watch->glob + " in " + subject + " " +
                                                         until + ". Ctrl-C ends the watch."));
    return session.run(launch, [&](const target::Progress&) { return !output.is_done(); }).and_then([&] {
        return output.conclude();
    });
}

target::Session::MakeReceiver watchers_for(WatchOutput& output) {
    return [&output](channel::Channel channel, uint32_t /*number*/) {
        return std::make_unique<target::Watcher>(std::move(channel), output);
    };
}

Expected<int> run_watch(const WatchOptions& options, const Arguments& command) {
    const auto settings = settings_of(options);
    if (!settings) return fail(settings.error());
    if (const auto checked = options.target.check(command, options.invocation()); !checked)
        return fail(checked.error());
    std::optional<OutputFile> file;
    if (!options.output.empty() && options.output != "-") {
        auto opened = OutputFile::open(options.output, OutputFile::Readers::owner);
        if (!opened) return fail(opened.error());
        file = std::move(*opened);
    }
    WatchOutput output(*settings->watch, std::move(file), options.is_json, !command.empty());
    const auto work = [&](Subject& subject) {
        target::Session session = subject.start_session(watchers_for(output), *settings);
        return follow(session, subject.launch, output, subject.title, *settings);
    };
    return work_on_target(options.target, command, {options.invocation(), *settings, {}, work});
}

}  // namespace

Command add_watch_command(CLI::App& app) {
    const auto options = std::make_shared<WatchOptions>();
    channel::WatchSettings& watch = options->watch;
    CLI::App& parser = *app.add_subcommand("watch", "Show the arguments and results of a method's calls");
    const auto add_count = [&](const char* name, uint32_t& count, uint32_t least, uint32_t most,
                               const std::string& help) {
        parser.add_option(name, count, help + (count == 0 ? "" : "; " + std::to_string(count) + " by default"))
            ->type_name("N")
            ->check(CLI::Range(least, most).description(""));
    };
    parser.add_option("GLOB", watch.glob, "The methods to watch")->type_name("");
    options->target.add_to(parser);
    parser.add_option("-o,--output", options->output, "Write the calls to this file, which only you can read")
        ->type_name("FILE");
    parser.add_option("-d,--duration", options->times.duration, "End after this long: 30, 30s, 250ms, 5m")
        ->type_name("TIME");
    add_count("--limit", watch.limit, 1, UINT32_MAX, "End after this many calls");
    parser.add_option("--slower-than", options->slower_than, "Show only calls that take longer")->type_name("TIME");
    parser.add_flag("--threw", watch.threw, "Show only calls that end in an exception");
    parser.add_flag("--locals", watch.locals, "Also show local variables, as they are at the exit");
    parser.add_flag("--json", options->is_json, "Write one line of JSON for each call");
    add_count("--rate", watch.calls_a_second, 1, channel::highest_call_rate, "Calls to show in a second, at most");
    add_count("--depth", watch.depth, 1, channel::highest_depth, "Levels of fields and items to show");
    add_count("--items", watch.items, 0, channel::highest_item_count, "Items to show of an array, list or span");
    add_count("--length", watch.characters, 0, channel::highest_character_count, "Characters to show of a string");
    parser.footer(watch_examples);
    return {&parser, [options](const Arguments& after_dashes) { return run_watch(*options, after_dashes); }};
}

}  // namespace clrscope::cli
