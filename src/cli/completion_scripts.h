// For each shell, the script that asks `clrscope complete` what may follow. None knows a command or an option.
#pragma once

#include <array>
#include <string_view>

namespace clrscope::cli {

struct CompletionScript {
    std::string_view shell;
    std::string_view text;
};

constexpr std::string_view script_for_bash = R"script(# Completes clrscope's command line in bash.
_clrscope() {
    local kind start word typed=${COMP_WORDS[COMP_CWORD]}
    local -a before=("${COMP_WORDS[@]:1:COMP_CWORD-1}")
    if [[ $typed == = ]]; then typed=; fi
    COMPREPLY=()
    {
        read -r kind start
        while IFS=$'\t' read -r word _; do
            printf -v word %q "$word"
            COMPREPLY+=("${word//\\,/,}")
        done
    } < <("${1/#\~/$HOME}" complete ${#before[@]} -- "${before[@]}" "$typed" 2>/dev/null)

    if [[ $kind == command ]] && declare -F _command_offset >/dev/null; then
        _command_offset $((start + 1))
    elif [[ $kind == command && $start == "${#before[@]}" ]]; then
        compopt -o filenames
        mapfile -t COMPREPLY < <(compgen -c -- "$typed")
    elif [[ $kind != words ]]; then
        compopt -o default
    fi
}
complete -F _clrscope clrscope
)script";

constexpr std::string_view script_for_zsh = R"script(#compdef clrscope
# Completes clrscope's command line in zsh.
_clrscope() {
    local line
    local -a answer described
    answer=("${(@f)$(${~words[1]} complete $((CURRENT - 2)) -- "${(@Q)words[2,CURRENT-1]}" "$PREFIX" 2>/dev/null)}")
    case $answer[1] in
        command*)
            compset -n $((${answer[1]#* } + 2))
            _normal
            ;;
        files)
            compset -P 1 '--*='
            _files
            ;;
        *)
            for line in $answer[2,-1]; do
                line=${${line//\\/\\\\}//:/\\:}
                described+=("${${line%$'\t'}/$'\t'/:}")
            done
            _describe clrscope described
            ;;
    esac
}
if [[ $zsh_eval_context[-1] == loadautofunc ]]; then _clrscope "$@"; else compdef _clrscope clrscope; fi
)script";

constexpr std::string_view script_for_fish = R"script(# Completes clrscope's command line in fish.
function __clrscope_complete
    set -l before (commandline --current-process --tokenize --cut-at-cursor)
    set -l typed (commandline --current-token --cut-at-cursor)
    set -l tool (string replace --regex '^~' -- $HOME $before[1])
    set -e before[1]
    set -l answer ($tool complete (count $before) -- $before $typed 2>/dev/null)
    switch "$answer[1]"
        case 'command *'
            set -e before[1..(string split --fields 2 ' ' $answer[1])]
            complete --do-complete (string join ' ' -- (string escape -- $before) "$typed")
        case files
            # Of a command without completions, fish completes the files.
            complete --do-complete "__clrscope_none $typed"
        case words
            string join \n -- $answer[2..]
    end
end
complete --command clrscope --no-files --arguments '(__clrscope_complete)'
)script";

constexpr std::string_view script_for_powershell = R"script(# Completes clrscope's command line in PowerShell.
Register-ArgumentCompleter -Native -CommandName clrscope, clrscope.exe -ScriptBlock {
    param($typed, $command, $cursor)
    $words = @($command.CommandElements.Extent | Where-Object StartOffset -lt $cursor)
    $finished = @($words | Where-Object EndOffset -lt $cursor).Count - 1
    $arguments = @('complete', $finished, '--') + @($words | Select-Object -Skip 1 | ForEach-Object Text)
    $kind, $lines = & $command.GetCommandName() $arguments 2>$null
    # Given nothing, PowerShell completes the files.
    foreach ($line in $lines) {
        $word, $description = $line -split "`t", 2
        # It has cut the word at the last comma.
        if ($words[-1].Text.Contains(',')) { $word = $word -replace '.*,' }
        $text = $word
        if ($word -notmatch '^[\w.=-]+$') {
            $text = "'" + [Management.Automation.Language.CodeGeneration]::EscapeSingleQuotedStringContent($word) + "'"
        }
        [Management.Automation.CompletionResult]::new($text, $word, 'ParameterValue', "$description ")
    }
}
)script";

constexpr std::array<CompletionScript, 4> completion_scripts{{{"bash", script_for_bash},
                                                              {"zsh", script_for_zsh},
                                                              {"fish", script_for_fish},
                                                              {"powershell", script_for_powershell}}};

}  // namespace clrscope::cli
