"""How the tool fails, on every system."""

from testbed.process import Process


def assert_error(process: Process, cause: str, code: int = 1) -> None:
    """It failed with `error: CAUSE` and an indented cure."""
    assert process.wait() == code, process
    lines = process.stderr.splitlines()
    errors = [number for number, line in enumerate(lines) if line.startswith("error: ")]
    assert len(errors) == 1, process
    assert cause in "\n".join(lines[errors[0] :]), process
    cure = lines[errors[0] + 1 :]
    assert cure and cure[0].startswith("  ") and cure[0].strip(), process
