// `clrscope record` and `clrscope trace`, which differ only in what they ask of the agent.
#include <CLI/CLI.hpp>
#include <filesystem>
#include <memory>

#include "base/path.h"
#include "cli/choice_words.h"
#include "cli/command.h"
#include "cli/period_options.h"
#include "cli/progress.h"
#include "cli/quantities.h"
#include "cli/record_output.h"
#include "cli/record_periods.h"
#include "cli/recording_options.h"
#include "cli/subject.h"
#include "cli/summary.h"
#include "target/recorder.h"

namespace clrscope::cli {
namespace {

struct RecordOptions {
    TargetOptions target;
    std::string output;
    RecordingOptions recording;
    PeriodOptions periods;

    target::Invocation invocation() const { return "clrscope " + target.command_name; }
};

constexpr const char* record_examples = R"(Examples:
  clrscope record -- dotnet app.dll          From its start to its exit
  clrscope record -- mono app.exe            The same on Mono
  clrscope record -- dotnet test             With all the .NET processes that it starts
  clrscope record -p 4312 -d 30s             A running program, for 30 seconds
  clrscope record -p 4312 -d 30s -e all      With its waits, memory, exceptions and locks
  clrscope record -n app -o app.clrscope     A running program by name, until Ctrl-C
  clrscope record -n app --every 10s -o out  A file every 10 seconds, across restarts)";

constexpr const char* trace_examples = R"(A GLOB is matched against Namespace.Type.Method, and * stands for any text.

Examples:
  clrscope trace -- dotnet app.dll                    The application and its packages
  clrscope trace -p 4312 -d 5s                        A running program, which then gets its code back
  clrscope trace -n app --include 'Shop.*' --small    Every method of a namespace
  clrscope trace --count-only -- dotnet app.dll       Calls without times, which costs less)";

target::Session::MakeReceiver recorders_for(recording::Writer& writer) {
    return [&writer, symbols = std::make_shared<symbols::SymbolFiles>()](channel::Channel channel, uint32_t number) {
        return std::make_unique<target::Recorder>(std::move(channel), writer, number, symbols);
    };
}

Expected<> record_to_file(target::Session& session, target::Launch* launch, RecordOutput& output,
                          const std::string& subject, const channel::Settings& settings) {
    Expected<> recorded;
    {
        ProgressLine line(subject, settings, launch != nullptr);
        recorded = session.run(launch, [&](const target::Progress& progress) {
            line.update(progress, bytes_text(output.writer().size()));
            return true;
        });
    }
    if (output.writer().size() != 0) {
        if (!std::filesystem::is_regular_file(path_of(output.recording())))
            return recorded;  // a pipe cannot be read back
        const auto reported = output.write_export().and_then([&] { return print_summary(output.recording()); });
        return recorded ? reported : recorded;
    }
    if (!recorded) return recorded;
    if (settings.delay_ns != 0)
        return fail("nothing was recorded: it ended during the delay", "Give a shorter --delay.");
    if (session.agent_count() != 0) return fail("nothing was recorded: the program ended as the recording began");
    return fail("nothing was recorded: the command started no .NET process that loaded the agent", no_agent_cure);
}

Expected<int> record_once(const RecordOptions& options, const channel::Settings& settings, const Arguments& command) {
    RecordOutput output;
    const auto prepare = [&](const std::string& program, Pid pid) {
        return RecordOutput::open(options.output, program, pid).map([&](RecordOutput&& opened) {
            output = std::move(opened);
        });
    };
    const auto work = [&](Subject& subject) {
        if (auto named = subject.launch ? output.name_after(subject.pid) : Expected<>(); !named) return named;
        target::Session session = subject.start_session(recorders_for(output.writer()), settings);
        return record_to_file(session, subject.launch, output, subject.title, settings);
    };
    return work_on_target(options.target, command, {options.invocation(), settings, prepare, work});
}

Expected<int> run_record(const RecordOptions& options, const Arguments& command) {
    if (const auto checked = options.target.check(command, options.invocation()); !checked)
        return fail(checked.error());
    auto settings = options.recording.settings();
    if (!settings) return fail(settings.error());
    if (settings->trace) return record_once(options, *settings, command);
    auto plan = options.periods.plan(options.output, !options.recording.text.rate.empty(), *settings);
    if (!plan) return fail(plan.error());
    return *plan ? record_periods(options.target, command, *settings, std::move(**plan))
                 : record_once(options, *settings, command);
}

Command add_recording_command(CLI::App& parser, void (RecordingOptions::*add_options)(CLI::App&)) {
    const auto options = std::make_shared<RecordOptions>();
    options->target.add_to(parser);
    parser
        .add_option("-o,--output", options->output,
                    "The recording, or an export beside it; NAME-PID-TIME.clrscope by default")
        ->type_name("FILE");
    (options->recording.*add_options)(parser);
    if (!options->recording.text.is_trace) options->periods.add_to(parser);
    return {&parser, [options](const Arguments& after_dashes) { return run_record(*options, after_dashes); }};
}

}  // namespace

Command add_record_command(CLI::App& app) {
    CLI::App& parser =
        *app.add_subcommand("record", "Record where a running or launched program works, waits and allocates");
    return add_recording_command(*parser.footer(record_examples), &RecordingOptions::add_for_sampling);
}

Command add_trace_command(CLI::App& app) {
    CLI::App& parser = *app.add_subcommand("trace", "Count and time every call in a running or launched program");
    return add_recording_command(*parser.footer(trace_examples), &RecordingOptions::add_for_tracing);
}

}  // namespace clrscope::cli
