"""The outcomes of a counterexample as text for a reader: their probabilities, the random names, and what is known."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import pairwise

from ..kernel.spaces import Space

OUTCOMES_CHECKED = "finitely many outcomes"


@dataclass(frozen=True)
class Partition:
    """The groups of outcomes that are not told apart, from a time on."""

    time: int
    groups: list[list[int]]


@dataclass(frozen=True)
class PrintedSpace:
    """The outcomes are 1, 2, …, and each list has one text for each of them."""

    probabilities: list[str]
    values: dict[str, list[str]]  # of each random name
    filtration: list[Partition] | None = None  # at each time when more is known; None if the claim names no time
    outcome: int | None = None  # where the conclusion fails, unless it fails of the model as a whole

    @property
    def rows(self) -> list[list[str]]:
        """A table with a column for each outcome, and a heading for each row."""
        numbers = [str(k + 1) for k in range(len(self.probabilities))]
        return [["outcome", *numbers], ["probability", *self.probabilities], *([x, *v] for x, v in self.values.items())]

    @property
    def texts(self) -> dict[str, str]:
        """One for each name, with the keys that `example` has. With one outcome, that is just each name's value."""
        if len(self.probabilities) == 1:
            return {name: value for name, (value,) in self.values.items()}
        lists = {"outcomes": self.probabilities, **self.values}
        known = {f"past({each.time})": str(each.groups) for each in self.filtration or ()}
        return {name: f"[{', '.join(values)}]" for name, values in lists.items()} | known

    def tree(self, group: list[int] | None = None, depth: int = 0) -> Iterator[tuple[int, str]]:
        """Each branching of the filtration, with its depth, and after it those below it."""
        group = group or [k + 1 for k in range(len(self.probabilities))]
        for each in self.filtration or ():
            if len(parts := [part for part in each.groups if part[0] in group]) > 1:
                *others, last = map(_as_set, parts)
                yield depth, f"time {each.time} splits {_as_set(group)} into {', '.join(others)} and {last}"
                yield from (line for part in parts for line in self.tree(part, depth + 1))
                return


def partitions(space: Space) -> list[Partition]:
    def groups(time: int) -> list[list[int]]:
        ends = [0, *(k for k, split in enumerate(space.splits, 1) if split.value <= time), len(space.outcomes)]
        return [list(range(start + 1, end + 1)) for start, end in pairwise(ends)]

    return [Partition(time, groups(time)) for time in sorted({int(split.value) for split in space.splits})]


def _as_set(outcomes: Iterable[int]) -> str:
    return "{" + ", ".join(map(str, outcomes)) + "}"
