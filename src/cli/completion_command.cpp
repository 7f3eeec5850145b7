// `clrscope completion` prints a shell's script, which runs the hidden `clrscope complete` at each Tab.
#include <CLI/CLI.hpp>
#include <algorithm>
#include <memory>

#include "cli/command.h"
#include "cli/completion.h"
#include "cli/completion_scripts.h"
#include "cli/terminal.h"

namespace clrscope::cli {
namespace {

constexpr const char* completion_examples = R"text(Examples:
  eval "$(clrscope completion bash)"                                In ~/.bashrc
  eval "$(clrscope completion zsh)"                                 In ~/.zshrc, after compinit
  clrscope completion fish | source                                 In ~/.config/fish/config.fish
  clrscope completion powershell | Out-String | Invoke-Expression   In $PROFILE)text";

// A line for its kind, and then WORD<TAB>DESCRIPTION for each candidate.
std::string completion_text(const Completion& completion) {
    if (completion.kind == Completion::Kind::files) return "files\n";
    if (completion.kind == Completion::Kind::command)
        return "command " + std::to_string(completion.command_start) + "\n";
    std::string text = "words\n";
    for (const Candidate& candidate : completion.candidates)
        text += candidate.word + "\t" + candidate.description + "\n";
    return text;
}

Expected<int> print_completion_script(const std::string& shell) {
    const auto script = std::ranges::find(completion_scripts, shell, &CompletionScript::shell);
    if (script == completion_scripts.end())
        return fail_usage("there is no completion for '" + shell + "'", "Choose bash, zsh, fish or powershell.");
    return write_output(script->text).map([] { return 0; });
}

}  // namespace

Command add_completion_command(CLI::App& app) {
    const auto shell = std::make_shared<std::string>();
    CLI::App& parser = *app.add_subcommand("completion", "Print the script that makes Tab complete in a shell");
    parser.footer(completion_examples);
    parser.add_option("SHELL", *shell, "bash, zsh, fish or powershell")->type_name("")->required();
    return {&parser, [shell](const Arguments&) { return print_completion_script(*shell); }};
}

Command add_complete_command(CLI::App& app) {
    const auto finished = std::make_shared<size_t>(0);
    CLI::App& parser = *app.add_subcommand("complete", "Complete the arguments after --")->group("");
    // By a count, because not every shell can pass an empty word.
    parser.add_option("COUNT", *finished, "How many of them come before the one at the cursor")->required();
    return {&parser, [&app, finished](Arguments words) {
                const std::string typed = *finished < words.size() ? words[*finished] : "";
                words.resize(std::min(*finished, words.size()));
                return write_output(completion_text(complete(app, words, typed))).map([] { return 0; });
            }};
}

}  // namespace clrscope::cli
