// Parses the command line, runs one command and turns its result into an exit code.
#include <CLI/CLI.hpp>
#include <algorithm>
#include <cctype>
#include <exception>
#include <new>

#include "cli/command.h"
#include "cli/terminal.h"
#include "push/credentials.h"

namespace clrscope::cli {
namespace {

constexpr int exit_failed = 1;
constexpr int exit_wrong_usage = 2;

constexpr const char* main_examples = R"(Examples:
  clrscope record -- dotnet app.dll            Launch a program and record it
  clrscope record -p 4312 -d 30s               Record a running program for 30 seconds
  clrscope trace -p 4312 -d 5s                 Count and time its calls for 5 seconds
  clrscope watch Shop.Cart.Add -p 4312         Show the values in one method's calls
  clrscope report app.clrscope                 List its hot methods
  clrscope report app.clrscope --tree          Show its call tree
  clrscope export app.clrscope -o app.folded   Write its stacks for another tool

Run `clrscope COMMAND --help` for a command's options.)";

std::vector<Command> add_commands(CLI::App& app) {
    // clang-format off
    return {
        add_ps_command(app),
        add_record_command(app),
        add_trace_command(app),
        add_watch_command(app),
        add_top_command(app),
        add_env_command(app),
        add_report_command(app),
        add_diff_command(app),
        add_export_command(app),
        add_info_command(app),
        add_callchain_command(app),
        add_run_command(app),
        add_completion_command(app),
        add_complete_command(app),
        add_manual_command(app),
    };
    // clang-format on
}

Failure usage_failure(const CLI::App& app, const CLI::ParseError& error) {
    std::string chosen;
    for (auto level = app.get_subcommands(); !level.empty(); level = level[0]->get_subcommands())
        chosen += " " + level[0]->get_name();
    const auto unknown = app.remaining();
    std::string cause = push::without_url_credentials(error.what());
    cause[0] = static_cast<char>(std::tolower(static_cast<unsigned char>(cause[0])));
    if (!chosen.empty()) return {cause, "See the options with: clrscope" + chosen + " --help", true};
    if (!unknown.empty()) cause = "'" + unknown[0] + "' is not a command";
    return {cause, "See the commands with: clrscope --help", true};
}

Expected<int> run_command_line(const Arguments& arguments) {
    CLI::App app("clrscope shows where a .NET program's time goes.", "clrscope");
    app.set_version_flag("--version", "clrscope " CLRSCOPE_VERSION, "Print the version and exit");
    app.require_subcommand(0, 1);
    app.get_formatter()->label("SUBCOMMAND", "COMMAND");
    app.group("Commands");
    const std::vector<Command> commands = add_commands(app);
    app.footer(main_examples);  // last, or each command would inherit it

    const auto dashes = std::ranges::find(arguments, "--");
    const Arguments after_dashes(dashes == arguments.end() ? dashes : dashes + 1, arguments.end());
    try {
        app.parse(Arguments(std::make_reverse_iterator(dashes), arguments.rend()));  // CLI11 takes them backwards
    } catch (const CLI::CallForHelp&) {
        return write_output(app.help()).map([] { return 0; });
    } catch (const CLI::CallForVersion&) {
        return write_output(app.version() + "\n").map([] { return 0; });
    } catch (const CLI::ParseError& error) {
        return fail(usage_failure(app, error));
    }
    for (const Command& command : commands) {
        if (command.parser->parsed()) return command.action(after_dashes);
    }
    write_message(app.help());
    return exit_wrong_usage;
}

}  // namespace
}  // namespace clrscope::cli

int main(int count, char** arguments) {
    using namespace clrscope::cli;
    prepare_streams();
    try {
        const auto code = run_command_line(arguments_after_program(count, arguments));
        if (code) return *code;
        print_failure(code.error());
        return code.error().is_usage ? exit_wrong_usage : exit_failed;
    } catch (const std::bad_alloc&) {
        write_message("error: out of memory\n  Free some memory, or give a smaller input.\n");
    } catch (const std::exception& error) {
        print_failure({error.what(), "This is a fault in clrscope. Please report it with the command that you ran."});
    }
    return exit_failed;
}
