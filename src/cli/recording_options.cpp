// The options that `record` and `trace` share with `env`.
#include "cli/recording_options.h"

#include <CLI/CLI.hpp>

namespace clrscope::cli {
namespace {

void add_times(CLI::App& parser, channel::SettingsText& text) {
    parser.add_option("-d,--duration", text.duration, "End after this long: 30, 30s, 250ms, 5m")->type_name("TIME");
    parser.add_option("--delay", text.delay, "Start after this long")->type_name("TIME");
}

// One GLOB each time, as it is: CLI11 would split a list's value that is in brackets.
void add_globs(CLI::App& parser, const char* name, std::vector<std::string>& globs, const char* help) {
    const auto take = [&globs](const std::string& glob) { globs.push_back(glob); };
    parser.add_option_function<std::string>(name, take, help)->type_name("GLOB")->trigger_on_parse();
}

}  // namespace

void RecordingOptions::add_for_sampling(CLI::App& parser) {
    add_times(parser, text);
    parser.add_option("--rate", text.rate, "Samples for each second of CPU time; 1000 by default")->type_name("HZ");
    parser.add_option("-e,--events", text.events, "Any of cpu,wall,alloc,heap,exception,lock, or all; cpu by default")
        ->type_name("EVENTS")
        ->delimiter(',')
        ->multi_option_policy(CLI::MultiOptionPolicy::Join);
    parser.add_flag("--async", text.is_async, "Show work after an await under the methods that await it");
    parser.add_flag("--full-gc", text.ends_with_full_gc, "End with a full collection, so heap counts no garbage");
    parser.add_option("--clock", text.clock, "auto, perf (even under a seccomp filter) or timer")->type_name("CLOCK");
}

void RecordingOptions::add_for_tracing(CLI::App& parser) {
    text.is_trace = true;
    add_times(parser, text);
    add_globs(parser, "--include", text.includes, "Trace only these methods, of any assembly; can be repeated");
    add_globs(parser, "--exclude", text.excludes, "Leave these methods out; can be repeated");
    parser.add_flag("--small", text.small, "Also trace methods with no loop and under 50 IL instructions");
    parser.add_flag("--count-only", text.count_only, "Count calls without timing them");
    parser.add_option("--max-paths", text.most_paths, "Call paths to keep apart; 1000000 by default")->type_name("N");
}

Expected<channel::Settings> RecordingOptions::settings() const { return channel::parse_settings(text); }

}  // namespace clrscope::cli
