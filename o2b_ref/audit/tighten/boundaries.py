"""Choosing values until each change from a proved value to a failing one is pinned down.

The claim need not be monotone in the constant, and nothing is inferred about a value that is not tried.
"""

import math
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction
from itertools import pairwise
from typing import Protocol

from . import values

_MAX_UNDECIDED = 8  # in one gap, or among the small fractions: each of them may take the whole timeout


class Subject(Protocol):
    """A claim with a constant in it."""

    @property
    def integer(self) -> bool: ...

    def holds(self, value: Fraction) -> bool | None:
        """True if it is proved at the value, False if it has a counterexample, and otherwise None."""

    def fails_at_known_point(self, value: Fraction) -> bool:
        """Whether a counterexample that is already known serves here too. This needs no search."""

    def out_of_time(self) -> bool: ...


@dataclass(frozen=True)
class Boundary:
    """A proved value and a failing one, with no decided value between them."""

    proved: Fraction
    failed: Fraction
    undecided: tuple[Fraction, ...]
    close: bool

    @property
    def direction(self) -> str:
        """Which end of the proved values this is."""
        return "least" if self.failed < self.proved else "greatest"


class BoundarySearch:
    """Bisection that prefers simple numbers, down to a relative `tolerance`."""

    def __init__(self, subject: Subject, tolerance: Fraction) -> None:
        self._subject, self._tolerance = subject, tolerance
        self._known: dict[Fraction, bool | None] = {}

    def run(self, start: Fraction | None = None) -> bool:
        """Say whether the search came to its end in the time given."""
        for value in self._plan(start):
            if value not in self._known and (value.denominator == 1 or not self._subject.integer):
                if self._subject.out_of_time():
                    return False
                self._known[value] = self._subject.holds(value)
        return not self._subject.out_of_time()

    def boundaries(self) -> list[Boundary]:
        found, ordered = [], sorted(self._known)
        decided = [place for place, value in enumerate(ordered) if self._known[value] is not None]
        for i, j in pairwise(decided):
            low, high = ordered[i], ordered[j]
            if self._known[low] != self._known[high]:
                proved, failed = (low, high) if self._known[low] else (high, low)
                found.append(Boundary(proved, failed, tuple(ordered[i + 1 : j]), self._are_close(low, high)))
        return found

    def _plan(self, start: Fraction | None) -> Iterator[Fraction]:
        """The values to try. Each is decided before the next is chosen."""
        near = [] if start is None else [start, start / 2, start * 2]
        yield from self._until_found([*near, *values.first_guesses()])
        if True not in self._known.values():
            yield from self._until_found(self._not_ruled_out())
        yield from self._narrowing()
        for boundary in self.boundaries():
            yield from values.far_from(boundary.proved)
        yield from self._narrowing()

    def _until_found(self, candidates: Iterable[Fraction]) -> Iterator[Fraction]:
        for value in candidates:
            if self.boundaries():
                return
            yield value

    def _not_ruled_out(self) -> Iterator[Fraction]:
        """A claim may hold only in a narrow range or, as an identity does, at one value."""
        for value in values.small_fractions():
            if self._subject.out_of_time() or _undecided(self._known) >= _MAX_UNDECIDED:
                return
            if (value.denominator == 1 or not self._subject.integer) and not self._subject.fails_at_known_point(value):
                yield value

    def _narrowing(self) -> Iterator[Fraction]:
        while True:
            choices = (value for boundary in self.boundaries() for value in self._inside(boundary))
            if (value := next((choice for choice in choices if choice not in self._known), None)) is None:
                return
            yield value

    def _inside(self, boundary: Boundary) -> Iterator[Fraction]:
        """Untried values in the gap, the most promising first."""
        if len(boundary.undecided) >= _MAX_UNDECIDED:
            return
        marks = sorted([boundary.proved, boundary.failed, *boundary.undecided])
        gaps = [gap for gap in pairwise(marks) if not (self._subject.integer and gap[1] - gap[0] == 1)]
        width = marks[-1] - marks[0]
        # Halving next to undecided values pays only while it takes a good part off the whole gap.
        outer = [
            (low, high)
            for low, high in sorted(gaps, key=lambda gap: gap[0] - gap[1])
            if (low == marks[0] or high == marks[-1]) and high - low >= width / 8 and not boundary.close
        ]
        if self._subject.integer:
            yield from (Fraction(math.floor(values.middle(low, high + 1))) for low, high in outer if high - low > 4)
            yield from ((low + high) // 2 + Fraction(0) for low, high in outer)
            return
        # A best constant is often a simple number: try one in the gap, and then its neighbour.
        for low, high in gaps:
            yield from (value for value in values.simple_between(low, high) if values.is_simple(value, width))
        for low, high in outer:
            for end, sign in ((high, -1), (low, 1)):
                beside = values.beside(end, sign, self._tolerance)
                if low < beside < high and values.is_simple(end, high - low) and (end or high - low < 1):
                    yield beside
        yield from (values.middle(low, high) for low, high in outer)

    def _are_close(self, low: Fraction, high: Fraction) -> bool:
        return high - low == 1 if self._subject.integer else values.are_close(low, high, self._tolerance)


def _undecided(known: Mapping[Fraction, bool | None]) -> int:
    return sum(answer is None for answer in known.values())
