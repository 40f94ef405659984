"""The shape of a probability space: its outcomes, what tells them apart, and when."""

from __future__ import annotations

import random
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import product
from typing import Any

import numpy as np


@dataclass(frozen=True)
class Layout:
    """Each draw has a value at each outcome, and a time from which it is known. In a product they are independent."""

    draws: Any  # an array of draws by outcomes
    times: Sequence[int]
    is_product: bool = False

    @classmethod
    def tree(cls, splits: Sequence[int]) -> Layout:
        """A draw says on which side of a split the outcome lies."""
        return cls(np.triu(np.ones((len(splits), len(splits) + 1), int), 1), splits)

    @classmethod
    def product(cls, sizes: Sequence[int], times: Sequence[int]) -> Layout:
        return cls(np.array(list(product(*map(range, sizes)))).T, sorted(times), is_product=True)

    @property
    def count(self) -> int:
        return int(self.draws.shape[1])

    @property
    def splits(self) -> list[int]:
        """As the kernel's `Space` has them."""
        differs = self.draws[:, 1:] != self.draws[:, :-1]
        return [min(t for t, tells in zip(self.times, column, strict=True) if tells) for column in differs.T]

    def until(self, time: int) -> set[int]:
        """The draws that are known by then."""
        return {j for j, own in enumerate(self.times) if own <= time}

    def classes(self, draws: Iterable[int]) -> Any:
        """For each outcome, the number of its class among those that these draws tell apart."""
        seen: dict[bytes, int] = {}
        return np.array([seen.setdefault(column.tobytes(), len(seen)) for column in self.draws[sorted(draws)].T])

    def alike(self, time: int) -> Any:
        """For each two outcomes, whether what is known then leaves them together."""
        known = self.draws[np.array(self.times) <= time] if len(self.times) else self.draws
        return (known[:, :, None] == known[:, None, :]).all(axis=0)


def random_layout(times: Sequence[int], sources: int, most: int, chance: random.Random) -> Layout:
    """One of at most so many outcomes, for a claim that names these times and this many independent `sources`."""
    moments = [*times, times[-1] + 1] if times else [1]

    def when(count: int) -> list[int]:
        """Often there is one draw for each step of time."""
        if chance.random() < 0.5:
            start = min(chance.choice((0, 1, 1, 1)), len(moments) - 1)
            return [moments[min(start + j, len(moments) - 1)] for j in range(count)]
        return [chance.choice(moments) for _ in range(count)]

    if most < 2:
        return Layout.tree([])
    if not sources and (most < 4 or len(times) < 2 or chance.random() < 0.6):
        splits = when(chance.randint(2, min(most, 6)) - 1)
        return Layout.tree(splits[:: chance.choice((1, -1))])
    wanted = max(sources, len(times) - 1) if chance.random() < 0.6 else chance.randint(1, max(sources, len(times), 2))
    count = max(1, min(wanted, most.bit_length() - 1))
    size = chance.choice([size for size in (2, 2, 2, 3, 3, 4) if size**count <= most])
    return Layout.product([size] * count, when(count))
