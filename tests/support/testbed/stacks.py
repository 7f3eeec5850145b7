"""Folded stacks, with the sums that checks need. Names are matched by their start."""

from collections.abc import Iterator
from dataclasses import dataclass

Stack = tuple[str, ...]


@dataclass(frozen=True, repr=False)
class Stacks:
    values: dict[Stack, int]

    @staticmethod
    def parse(folded: str) -> "Stacks":
        values: dict[Stack, int] = {}
        for line in folded.splitlines():
            frames, _, value = line.rpartition(" ")
            stack = tuple(frames.split(";"))
            values[stack] = values.get(stack, 0) + int(value)
        return Stacks(values)

    def __repr__(self) -> str:
        heaviest = sorted(self.values.items(), key=lambda item: -item[1])[:3]
        return "\n".join(f"{value} {';'.join(stack[-6:])}" for stack, value in heaviest) or "no stacks"

    def __iter__(self) -> Iterator[Stack]:
        return iter(self.values)

    @property
    def total(self) -> int:
        return sum(self.values.values())

    @property
    def names(self) -> set[str]:
        return {frame for stack in self for frame in stack}

    def through(self, *starts: str) -> "Stacks":
        """The stacks with a frame whose name starts in one of these ways."""
        return Stacks({stack: self.values[stack] for stack in self if any(name.startswith(starts) for name in stack)})

    def ending_in(self, *starts: str) -> "Stacks":
        return Stacks({stack: self.values[stack] for stack in self if stack[-1].startswith(starts)})

    def share_through(self, *starts: str) -> float:
        return self.through(*starts).total / self.total

    def share_rooted(self) -> float:
        """The share whose outermost frames are glibc's start of a process or thread."""
        return sum(self.values[stack] for stack in self if _is_rooted(stack)) / self.total


def _is_rooted(stack: Stack) -> bool:
    # A process begins in _start, which calls __libc_start_main; a thread in clone, which calls start_thread.
    # glibc ships without the symbols of the last two, so they are known by being its first two frames.
    return len(stack) > 2 and "!" in stack[0] and all(name.startswith("libc.so.6!") for name in stack[1:2])
