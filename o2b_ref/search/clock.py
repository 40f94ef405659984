"""The limit of one claim, in CPU time, so that a busy machine gives the same verdicts as an idle one."""

import math
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress

from ..kernel.limits import Fuel

_uncounted = [0.0]


def _now() -> float:
    return time.thread_time() - _uncounted[0]


@contextmanager
def uncounted() -> Iterator[None]:
    """Stop all clocks while a library loads, so that the first claim to need it is not at a disadvantage."""
    before, started = _uncounted[0], time.thread_time()
    try:
        yield
    finally:
        _uncounted[0] = before + time.thread_time() - started


class OutOfTime(Exception):
    """The deadline of a `Clock` has passed."""


class TimedFuel(Fuel):
    """Lets a clock interrupt the kernel's algebra, between two costly operations."""

    def __init__(self, clock: "Clock") -> None:
        super().__init__(math.inf)
        self._clock = clock

    def spend(self, amount: int) -> None:
        if amount > 200:
            self._clock.check()


class Clock:
    """A deadline in seconds of this thread's CPU time. `check` raises `OutOfTime` once it has passed."""

    def __init__(self, seconds: float) -> None:
        self._end = _now() + seconds
        self.expiries = 0  # how often a deadline has cut some work short
        self._earliest = 0.0  # the deadline cannot pass before this reading of the wall clock, which is cheaper to read

    @property
    def left(self) -> float:
        return self._end - _now()

    def check(self) -> None:
        if (now := time.monotonic()) >= self._earliest:
            self._earliest = now + (left := self.left)
            if left <= 0:
                self.expiries += 1
                raise OutOfTime

    def share(self, fraction: float) -> AbstractContextManager[None]:
        """Give the block a part of the time that is left, and carry on if it uses that up."""
        return self.at_most(fraction * self.left)

    @contextmanager
    def at_most(self, seconds: float) -> Iterator[None]:
        """Give the block this long, and carry on if it uses that up."""
        end, self._end, self._earliest = self._end, min(self._end, _now() + seconds), 0.0
        try:
            with suppress(OutOfTime):
                yield
        finally:
            self._end = end
        self.check()
