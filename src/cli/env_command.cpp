// `clrscope env record`: the variables that make a program record itself, with no tool.
#include <CLI/CLI.hpp>
#include <filesystem>
#include <memory>

#include "cli/command.h"
#include "cli/exporting.h"
#include "cli/sampling_options.h"
#include "cli/terminal.h"
#include "target/agent_files.h"

namespace clrscope::cli {
namespace {

struct EnvOptions {
    std::string mode;
    std::string output{channel::default_output_pattern};
    bool as_exports = false;
    SamplingOptions sampling;
};

constexpr const char* env_examples = R"text(Examples:
  env $(clrscope env record -o app.clrscope) dotnet app.dll
  eval "$(clrscope env record --export -o '/var/tmp/{name}-{pid}.clrscope')"
  clrscope env record -d 5m > app.env        For systemd's EnvironmentFile or docker's --env-file)text";

Expected<target::Variables> recording_variables(const EnvOptions& options) {
    if (const auto settings = options.sampling.settings(); !settings) return fail(settings.error());
    if (options.output.empty() || is_export_path(options.output) != false) {
        return fail_usage("a program can write only a recording, not '" + options.output + "'",
                          "Give -o a .clrscope file, and run `clrscope export` on it afterwards.");
    }
    return target::agent_variables().map([&](target::Variables variables) {
        namespace variable = channel::variable;
        const channel::SettingsText& text = options.sampling.text;
        // Absolute, as the program may run in another folder.
        variables.insert(variables.end(), {{variable::output, std::filesystem::absolute(options.output)},
                                           {variable::rate, text.rate},
                                           {variable::clock, text.clock},
                                           {variable::delay, text.delay},
                                           {variable::duration, text.duration}});
        std::erase_if(variables, [](const auto& each) { return each.second.empty(); });
        return variables;
    });
}

Expected<int> run_env(const EnvOptions& options) {
    if (options.mode != "record")
        return fail_usage("env takes the word 'record'", "For example: clrscope env record -o app.clrscope");
    const auto variables = recording_variables(options);
    if (!variables) return fail(variables.error());
    std::string text;
    for (const auto& [name, value] : *variables) {
        if (!options.as_exports && harmless(value) != value) {
            return fail_usage(name + " would hold a control character", "Choose another path, or add --export.");
        }
        text += options.as_exports ? "export " : "";
        text += name + "=";
        text += options.as_exports ? shell_quoted(value) : value;
        text += '\n';
    }
    return write_output(text).map([] { return 0; });
}

}  // namespace

Command add_env_command(CLI::App& app) {
    const auto options = std::make_shared<EnvOptions>();
    CLI::App& parser = *app.add_subcommand("env", "Print the variables that make a program record itself");
    parser.add_option("MODE", options->mode, "record")->type_name("");
    parser.add_option("-o,--output", options->output, "The recording; {name}, {pid} and {time} are filled in")
        ->type_name("FILE");
    options->sampling.add_to(parser);
    parser.add_flag("--export", options->as_exports, "Print shell commands, quoted for eval");
    parser.footer(env_examples);
    return {&parser, [options](const Arguments&) { return run_env(*options); }};
}

}  // namespace clrscope::cli
