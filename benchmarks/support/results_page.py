"""Puts results between their markers in docs/performance.md."""

from testbed import layout

PAGE = layout.ROOT / "docs/performance.md"


def replace_results(name: str, results: str) -> None:
    begin, end = f"<!-- begin {name} -->", f"<!-- end {name} -->"
    before, _, rest = PAGE.read_text().partition(begin)
    _, found, after = rest.partition(end)
    if not found:
        raise SystemExit(f"error: {PAGE} has no place for {name}\n  Add the lines {begin} and {end}")
    PAGE.write_text(f"{before}{begin}\n\n{results}\n\n{end}{after}")
