"""Does what docs/library/tutorial.md says, in one shell with a home folder of its own."""

import os
import re
import shlex

from testbed import layout

PAGE = (layout.ROOT / "docs/library/tutorial.md").read_text()
BLOCK = re.compile(r"(?:Save\s+this\s+as\s+`(?P<file>[^`]+)`:\n\n)?```(?P<language>\w+)\n(?P<text>.*?)```", re.DOTALL)
CHECK = "-- the page shows output here --"


def without_process_ids(output):
    return {re.sub(r"\(\d+\)", "(PID)", line) for line in output.splitlines()}


def test_following_the_tutorial_gives_the_output_that_it_shows(workspace):
    script, shown = ["set -euo pipefail", "exec 2>&1", f"cd {shlex.quote(str(layout.ROOT))}"], []
    for block in BLOCK.finditer(PAGE):
        if block["file"]:
            script.append(f"printf %s {shlex.quote(block['text'])} > {block['file']}")
        elif block["language"] == "sh":
            script.append(block["text"])
        else:
            assert block["language"] == "text", f"a reader cannot tell what to do with {block['text']}"
            script.append(f"echo {CHECK}")
            shown.append(block["text"])

    variables = {
        "HOME": str(workspace.folder),
        "PATH": f"{layout.SDK.resolve()}:{os.environ['PATH']}",
        "DOTNET_CLI_HOME": os.path.expanduser("~"),  # for the user's NuGet settings
        "UseSharedCompilation": "false",
    }
    *outputs, _ = workspace.output_of("bash", "-c", "\n".join(script), variables=variables).split(CHECK)
    assert len(outputs) == len(shown) == PAGE.count("```text") > 0
    for output, expected in zip(outputs, shown):
        assert without_process_ids(expected) <= without_process_ids(output), output
        assert not re.search("warning:|error:|clrscope:", output), output
