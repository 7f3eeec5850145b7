// `clrscope top`: a live view of hot methods and threads.
#include <CLI/CLI.hpp>
#include <memory>

#include "base/duration.h"
#include "base/system_file.h"
#include "cli/choice_words.h"
#include "cli/command.h"
#include "cli/live_top.h"
#include "cli/record_output.h"
#include "cli/recording_options.h"
#include "cli/subject.h"
#include "target/recorder.h"

namespace clrscope::cli {
namespace {

constexpr const char* top_invocation = "clrscope top";

constexpr const char* top_examples = R"(Examples:
  clrscope top -p 4312                   A running program, until q
  clrscope top -p 4312 -e all            With waits, memory and exceptions; m switches
  clrscope top -- dotnet app.dll         From its start
  clrscope top -n app -d 1m > top.log    A snapshot a second, for a minute)";

struct TopOptions {
    TargetOptions target;
    RecordingOptions recording;
    std::string output;
    std::string window = "10s";
};

class Top {
public:
    Top(const TopOptions& options, const channel::Settings& settings, uint64_t window_ns)
        : options_(options), settings_(settings), window_ns_(window_ns) {}

    Expected<int> run(const Arguments& command) {
        const auto modes = command.empty() ? nullptr : keep_terminal_modes();
        const auto prepare = [this](const std::string& program, Pid pid) {
            return RecordOutput::open(options_.output.empty() ? scratch_.path : options_.output, program, pid)
                .map([this](RecordOutput&& opened) { output_ = std::move(opened); });
        };
        const auto work = [this](Subject& subject) {
            return (subject.launch ? output_.name_after(subject.pid) : Expected<>()).and_then([&] {
                return show(subject);
            });
        };
        return work_on_target(options_.target, command, {top_invocation, settings_, prepare, work, nullptr, true});
    }

private:
    Expected<> show(Subject& subject) {
        LiveTop top({subject.program + " (" + std::to_string(subject.pid) + ")", subject.program, subject.pid,
                     output_.recording(), window_ns_, subject.launch != nullptr});
        const auto symbols = std::make_shared<symbols::SymbolFiles>();
        const auto make_recorder = [&](channel::Channel channel, uint32_t number) {
            return std::make_unique<target::Recorder>(
                std::move(channel), output_.writer(), number, symbols,
                [&top, number](const recording::Record& record) { top.add(number, record); });
        };
        target::Session session = subject.start_session(make_recorder, settings_);
        if (auto ran = top.run(session, subject.launch); !ran) return ran;
        if (session.agent_count() == 0)
            return fail("the command started no .NET process that loaded the agent", no_agent_cure);
        return output_.writer().size() == 0 ? Expected<>() : output_.write_export();
    }

    const TopOptions& options_;
    const channel::Settings& settings_;
    const uint64_t window_ns_;
    const ScratchFile scratch_ = make_scratch_file();
    RecordOutput output_;
};

Expected<int> run_top(const TopOptions& options, const Arguments& command) {
    if (const auto checked = options.target.check(command, top_invocation); !checked) return fail(checked.error());
    const auto window = parse_duration(options.window);
    if (!window) return fail(window.error());
    if (*window < std::chrono::seconds(1))
        return fail_usage("--window is under a second", "Give a longer one, such as 5s.");
    return options.recording.settings().and_then(
        [&](const channel::Settings& settings) { return Top(options, settings, window->count()).run(command); });
}

}  // namespace

Command add_top_command(CLI::App& app) {
    const auto options = std::make_shared<TopOptions>();
    CLI::App& parser = *app.add_subcommand("top", "Show a program's hot methods and threads as it runs");
    parser.footer(top_examples);
    options->target.add_to(parser);
    parser.add_option("-o,--output", options->output, "Also keep the whole recording in this file")->type_name("FILE");
    parser.add_option("--window", options->window, "How far back the figures reach; 10s by default")->type_name("TIME");
    options->recording.add_for_sampling(parser);
    return {&parser, [options](const Arguments& after_dashes) { return run_top(*options, after_dashes); }};
}

}  // namespace clrscope::cli
