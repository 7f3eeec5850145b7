"""Which tools attach, in what order, and how each ends. The same seed gives the same plan."""

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import Enum
from random import Random

COMMANDS = (
    "record",
    "record --rate 4000 -e cpu,wall",
    "record -e alloc,heap",
    "record -e exception,lock --clock timer",
    "record -e heap --full-gc",
    "record --every 200ms -e cpu,wall,heap",
    "record --async",
    "record -e all --async",
    "trace --small",
    "trace --count-only --include Service.* --include System.Text.Json.Utf8JsonWriter.*",
    "trace --small --include Service.* --include Microsoft.AspNetCore.Server.Kestrel.*.HttpProtocol.*",
    "watch Service.* --json --locals --rate 10000",
    "watch Service.Pricing.QuoteFor --json --depth 4",
)


class Ending(Enum):
    INTERRUPT = "Ctrl-C"
    DURATION = "-d"
    KILL = "SIGKILL"
    KILL_EARLY = "SIGKILL as it attaches"


@dataclass(frozen=True)
class Attach:
    command: tuple[str, ...]
    ending: Ending
    # Between 0 and 1: how much of the time that it may take passes before it ends.
    share: float

    @property
    def verb(self) -> str:
        return self.command[0]

    @property
    def is_continuous(self) -> bool:
        return "--every" in self.command

    def __str__(self) -> str:
        return f"{' '.join(self.command)}, ended by {self.ending.value}"


# Its tools start at once.
Round = list[Attach]


def commands_without(words: Sequence[str]) -> list[tuple[str, ...]]:
    return [tuple(command) for command in map(str.split, COMMANDS) if not set(words) & set(command)]


def warm_up(commands: Sequence[tuple[str, ...]]) -> list[Round]:
    """Each command once, for what its first use costs."""
    return [[Attach(command, Ending.INTERRUPT, 0)] for command in commands]


def rounds(commands: Sequence[tuple[str, ...]], count: int, seed: int) -> list[Round]:
    random = Random(seed)

    def dealt(deck: Sequence[int]) -> Iterator[int]:
        """As from shuffled decks, so that a short plan has something of everything too."""
        while True:
            yield from random.sample(deck, len(deck))

    endings = list(Ending)
    attaches = (
        Attach(commands[command], endings[ending], random.random())
        for command, ending in zip(dealt(range(len(commands))), dealt([0, 0, 0, 1, 2, 2, 3]))
    )
    planned = itertools.islice(attaches, count)
    return list(itertools.takewhile(bool, (list(itertools.islice(planned, size)) for size in dealt([1] * 6 + [2, 3]))))
