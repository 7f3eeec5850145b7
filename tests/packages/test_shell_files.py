"""The man page and the completions have all that the help has, and work in the real shells."""

import re
import shutil

import pytest
from checks import needs_namespaces

from testbed import layout
from testbed.isolation import IsolatedWorkspace
from testbed.programs import NEWEST
from testbed.waiting import wait_until

# What is typed, and the arguments after a Tab.
TABS = {
    "rec": "record",
    "env tr": "env trace",
    "report --group-b": "report --group-by",
    "report --by al": "report --by alloc",
    "report --by=he": "report --by=heap",
    "record -e cpu,lo": "record -e cpu,lock",
    "completion fi": "completion fish",
    "report --tree an": "report --tree an app.clrscope",
    "export -o an": "export -o an app.clrscope",
    "record -d 5s -- only-th": "record -d 5s -- only-this-command",
    "record -- cat an": "record -- cat an app.clrscope",
}


def helps(workspace, *command):
    """The help of each command, by its words."""
    text = workspace.clrscope(*command, "--help").succeed().stdout
    yield command, text
    for inner in commands_in(text):
        yield from helps(workspace, *command, inner)


def commands_in(text):
    return re.findall(r"^  (\w+)", text.partition("\nCommands:\n")[2].partition("\n\n")[0], re.M)


def options_in(text):
    return re.findall(r"^  (?:-\w,)?(--[\w-]+)", text, re.M)


def offered(workspace, *words):
    kind, *lines = workspace.clrscope("complete", len(words) - 1, "--", *words).succeed().stdout.splitlines()
    assert kind == "words"
    return {line.split("\t")[0] for line in lines}


def test_every_command_and_option_of_the_help_is_offered_and_in_the_man_page(workspace, unpacked):
    variables = {"MANPATH": str(unpacked["linux-x64"] / "share/man"), "MANWIDTH": "400", "LC_ALL": "C.UTF-8"}
    man = workspace.start("man", "--warnings=all", "clrscope", variables=variables).succeed()
    assert man.stderr == ""
    start, *rest = re.split(r"^   clrscope((?: [a-z]+)+) .*", man.stdout, flags=re.M)
    sections = {(): start} | {tuple(name.split()): text for name, text in zip(rest[::2], rest[1::2])}
    texts = dict(helps(workspace))
    assert texts.keys() == sections.keys() and {("record",), ("env", "trace")} <= texts.keys()
    for command, text in texts.items():
        assert offered(workspace, *command, "--") - {"--"} == set(options_in(text)), command
        if commands_in(text):
            assert offered(workspace, *command, "") == set(commands_in(text))
        assert set(options_in(text)) - {"--help"} <= set(re.findall(r"--[\w-]+", sections[command])), command
        for example in re.findall(r"^  ((?:clrscope|env \$|eval) ?\S+(?: \S+)*)", text, re.M):
            assert example in man.stdout


@pytest.mark.parametrize(
    "words, refusal",
    [
        (("report", "empty.folded", "--by"), "is not a metric"),
        (("report", "empty.folded", "--sort"), "is not one of"),
        (("report", "empty.folded", "--group-by"), "is not one of"),
        (("export", "missing", "-o", "out", "--format"), "is not a format"),
        (("env", "record", "--clock"), "is not a clock"),
        (("env", "record", "--events"), "is not an event"),
        (("completion",), "there is no completion"),
    ],
)
def test_the_values_offered_are_the_words_of_the_help_that_the_tool_takes(workspace, words, refusal):
    def is_taken(word):
        tool = workspace.clrscope(*words, word)
        tool.wait()
        return refusal not in tool.stderr

    (workspace.folder / "empty.folded").write_text("a 1\n")
    text = workspace.clrscope(*words[: 2 if words[0] == "env" else 1], "--help").succeed().stdout
    [line] = re.findall(rf"^  (?:-\w,)?{words[-1] if len(words) > 1 else 'SHELL'} .*", text, re.M)
    assert offered(workspace, *words, "") == set(filter(is_taken, set(re.findall("[a-z]+", line))))


class Shell:
    """An interactive one on a terminal, with the tarball's completions."""

    def __init__(self, workspace, prefix, name):
        self._calls = workspace.folder / "calls"
        self._calls.touch()
        tools = workspace.folder / "bin"
        tools.mkdir()
        stand_in = f'[ "$1" = complete ] && exec "{prefix}/bin/clrscope" "$@"\necho "$*" >>{self._calls}'
        for tool in ("clrscope", "only-this-command"):
            (tools / tool).write_text(f"#!/bin/sh\n{stand_in}\n")
            (tools / tool).chmod(0o755)
        command, start = {
            "bash": (("bash", "--norc"), ". /usr/share/bash-completion/bash_completion"),
            "bare bash": (("bash", "--norc"), f'eval "$("{prefix}/bin/clrscope" completion bash)"'),
            "zsh": (("zsh", "-f"), f'fpath+=("{prefix}/share/zsh/site-functions"); autoload compinit; compinit -uD'),
            "fish": (("fish", "-N"), f'set fish_complete_path "{prefix}/share/fish/vendor_completions.d"'),
        }[name]
        variables = {
            "PATH": f"{tools}:/usr/bin:/bin",
            "HOME": str(workspace.folder),
            "BASH_COMPLETION_USER_DIR": str(shutil.copytree(prefix / "share/bash-completion", tools / "completion")),
        }
        self._process = workspace.start(*command, variables=variables, columns=200)
        self._arguments_of(f"{start}; clrscope ready")

    def after_tab(self, typed):
        return self._arguments_of(f"clrscope {typed}\t")

    def _arguments_of(self, keys):
        self._calls.write_text("")
        self._process.send(f"{keys}\n")
        return wait_until(self._calls.read_text, f"a call after {keys!r} in {self._process!r}").rstrip("\n")


@needs_namespaces
@pytest.mark.parametrize("name", ["bash", "bare bash", "zsh", "fish"])
def test_tab_completes_and_a_programs_name_stays_text(unpacked, name):
    with IsolatedWorkspace() as workspace:
        (workspace.folder / "an app.clrscope").touch()
        program = "my $(app);`x` *"
        copy = shutil.copytree(layout.PROGRAMS / "Scenarios", workspace.folder / "program")
        for ending in (".dll", ".runtimeconfig.json"):
            shutil.copy(copy / f"Scenarios{ending}", copy / f"{program}{ending}")
        # Where the runtime cannot be asked, a program is named by its file.
        command = (NEWEST.dotnet, copy / f"{program}.dll", "steady", "gated=1")
        workspace.start(*command, variables={"DOTNET_EnableDiagnostics_IPC": "0"}).wait_for_line("ready")
        [pid] = re.findall(r'"pid": (\d+)', workspace.clrscope("ps", "--json").succeed().stdout)

        shell = Shell(workspace, unpacked["linux-x64"], name)
        tabs = TABS | {"top -p ": f"top -p {pid}", "top -n my": f"top -n {program}"}
        assert {typed: shell.after_tab(typed) for typed in tabs} == tabs
