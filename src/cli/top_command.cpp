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
#include "cli/target_options.h"
#include "target/attach.h"
#include "target/recorder.h"

namespace clrscope::cli {
namespace {

constexpr const char* top_invocation = "clrscope top";

constexpr const char* top_examples = R"(Examples:
  clrscope top -p 4312                   A running program, until q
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

    Expected<int> attach() {
        const auto pid = options_.target.running_process();
        if (!pid) return fail(pid.error());
        const std::string program = program_name(command_line_of(*pid));
        auto output = open_output(program, *pid);
        auto channel = output.and_then([&](const RecordOutput&) { return target::attach_to(*pid, top_invocation); });
        if (!channel) return fail(channel.error());
        target::Signals signals;
        return show(*output, signals, program, *pid, std::move(*channel), nullptr).map([] { return 0; });
    }

    Expected<int> launch(const Arguments& command) {
        const auto modes = keep_terminal_modes();
        target::Signals signals;
        auto output = open_output(program_name(command), 0);
        auto launch = output
                          .and_then([&](const RecordOutput&) {
                              return target::recording_plan(top_invocation, settings_, command);
                          })
                          .and_then([&](const target::LaunchPlan& plan) {
                              return target::Launch::start(command, plan, signals);
                          });
        if (!launch) return fail(launch.error());
        const auto shown = output->name_after(launch->pid()).and_then([&] {
            return show(*output, signals, program_name(command), launch->pid(), std::nullopt, &*launch);
        });
        launch->stop_listening();
        if (!shown) print_failure(shown.error());
        if (!launch->exit_code()) write_message("The program runs on. Ctrl-C reaches it.\n");
        const int code = launch->wait_for_exit(signals);
        return code == 0 && !shown ? 1 : code;
    }

private:
    Expected<RecordOutput> open_output(const std::string& program, Pid pid) const {
        return RecordOutput::open(options_.output.empty() ? scratch_.path : options_.output, program, pid);
    }

    Expected<> show(RecordOutput& output, target::Signals& signals, const std::string& program, Pid pid,
                    std::optional<channel::Channel> attached, target::Launch* launch) const {
        LiveTop top({program + " (" + std::to_string(pid) + ")", program, pid, output.recording(), window_ns_,
                     launch != nullptr});
        const auto symbols = std::make_shared<symbols::SymbolFiles>();
        const auto make_recorder = [&](channel::Channel channel, uint32_t number) {
            return std::make_unique<target::Recorder>(
                std::move(channel), output.writer(), number, symbols,
                [&top, number](const recording::Record& record) { top.add(number, record); });
        };
        target::Session session(make_recorder, settings_, signals);
        if (attached) session.add_agent(std::move(*attached));
        if (auto ran = top.run(session, launch); !ran) return ran;
        if (session.agent_count() == 0)
            return fail("the command started no .NET process that loaded the agent", no_agent_cure);
        return output.writer().size() == 0 ? Expected<>() : output.write_export();
    }

    const TopOptions& options_;
    const channel::Settings& settings_;
    const uint64_t window_ns_;
    const ScratchFile scratch_ = make_scratch_file();
};

Expected<int> run_top(const TopOptions& options, const Arguments& command) {
    if (const auto checked = options.target.check(command, top_invocation); !checked) return fail(checked.error());
    const auto window = parse_duration(options.window);
    if (!window) return fail(window.error());
    if (*window < std::chrono::seconds(1))
        return fail_usage("--window is under a second", "Give a longer one, such as 5s.");
    return options.recording.settings().and_then([&](const channel::Settings& settings) {
        Top top(options, settings, window->count());
        return command.empty() ? top.attach() : top.launch(command);
    });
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
