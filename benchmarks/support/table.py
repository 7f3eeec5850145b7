"""Markdown tables, and the verdicts in their cells."""

from collections.abc import Sequence
from dataclasses import dataclass

NOT_APPLICABLE = "n/a"


@dataclass(frozen=True)
class Table:
    caption: str
    header: Sequence[str]
    rows: Sequence[Sequence[str]]

    def __str__(self) -> str:
        lines = [self.header, ["---"] * len(self.header), *self.rows]
        return "\n".join([self.caption, "", *(f"| {' | '.join(cells)} |" for cells in lines)])


def judged(figure: str, met: bool, has_target: bool = True) -> str:
    if not has_target:
        return figure
    return f"{figure} (met)" if met else f"{figure} (**missed**)"
