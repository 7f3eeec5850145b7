// `clrscope env record` and `env trace`: the variables that make a program record itself, with no tool.
#include <CLI/CLI.hpp>
#include <filesystem>
#include <memory>

#include "base/path.h"
#include "cli/command.h"
#include "cli/exporting.h"
#include "cli/recording_options.h"
#include "cli/terminal.h"
#include "target/mono_launch.h"
#include "target/target_platform.h"

namespace clrscope::cli {
namespace {

struct EnvOptions {
    std::string output{channel::default_output_pattern};
    bool as_exports = false;
    bool is_for_mono = false;
    bool is_guest = false;
    RecordingOptions recording;
};

constexpr const char* env_examples = R"text(Examples:
  env $(clrscope env record -o app.clrscope) dotnet app.dll
  eval "$(clrscope env record --export -o '/var/tmp/{name}-{pid}.clrscope')"
  env $(clrscope env trace --small) dotnet app.dll
  eval "$(clrscope env trace --mono --export)"; mono app.exe
  clrscope env record -d 5m > app.env        For systemd's EnvironmentFile or docker's --env-file)text";

Expected<target::Variables> recording_variables(const EnvOptions& options) {
    if (const auto settings = options.recording.settings(); !settings) return fail(settings.error());
    if (options.output.empty() || is_export_path(options.output) != false) {
        return fail_usage("a program can write only a recording, not '" + options.output + "'",
                          "Give -o a .clrscope file, and run `clrscope export` on it afterwards.");
    }
    const auto settings = channel::variables_for(options.recording.text);
    if (!settings) return fail(settings.error());
    const auto loading =
        options.is_for_mono
            ? target::mono_variables(target::mono_agent, options.recording.text.is_trace)
            : target::agent_variables(target::platform_of(0), !options.recording.text.is_trace, options.is_guest);
    return loading.map([&](target::Variables variables) {
        // Absolute, as the program may run in another folder.
        variables.emplace_back(channel::variable::output,
                               path_text(std::filesystem::absolute(path_of(options.output))));
        variables.insert(variables.end(), settings->begin(), settings->end());
        return variables;
    });
}

Expected<int> run_env(const EnvOptions& options) {
    const auto variables = recording_variables(options);
    if (!variables) return fail(variables.error());
    std::string text;
    for (const auto& [name, value] : *variables) {
        if (!options.as_exports && harmless(value) != value) {
            return fail_usage(name + " would hold a control character", "Choose another path, or add --export.");
        }
        text += options.as_exports ? shell_export(name, value) : name + "=" += value;
        text += '\n';
    }
    return write_output(text).map([] { return 0; });
}

CLI::App& add_mode(CLI::App& env, const char* name, const char* help, EnvOptions& options) {
    CLI::App& parser = *env.add_subcommand(name, help);
    parser.add_option("-o,--output", options.output, "The recording; {name}, {pid} and {time} are filled in")
        ->type_name("FILE");
    parser.add_flag("--export", options.as_exports, "Print shell commands, quoted for eval");
    parser.add_flag("--mono", options.is_for_mono, "For Mono, in place of CoreCLR");
    return parser;
}

}  // namespace

Command add_env_command(CLI::App& app) {
    const auto record = std::make_shared<EnvOptions>(), trace = std::make_shared<EnvOptions>();
    CLI::App& env = *app.add_subcommand("env", "Print the variables that make a program record itself");
    env.footer(env_examples)->require_subcommand(0, 1);
    CLI::App& sampling = add_mode(env, "record", "For samples of the CPU", *record);
    sampling.add_flag("--beside", record->is_guest, "For a program that has another profiler")->excludes("--mono");
    record->recording.add_for_sampling(sampling);
    trace->recording.add_for_tracing(add_mode(env, "trace", "For exact call trees", *trace));
    env.allow_extras();  // last, or the modes would inherit it
    return {&env, [&env, record, trace](const Arguments&) -> Expected<int> {
                if (env.remaining().empty() && env.got_subcommand("record")) return run_env(*record);
                if (env.remaining().empty() && env.got_subcommand("trace")) return run_env(*trace);
                return fail_usage("env takes the word 'record' or 'trace'",
                                  "For example: clrscope env record -o app.clrscope");
            }};
}

}  // namespace clrscope::cli
