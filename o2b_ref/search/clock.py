"""The time limit of one claim. The search stops by itself; the parent process enforces the limit too."""

import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress


class OutOfTime(Exception):
    """The deadline of a `Clock` has passed."""


class Clock:
    """A deadline. `check` raises `OutOfTime` once it has passed."""

    def __init__(self, seconds: float) -> None:
        self._end = time.monotonic() + seconds

    @property
    def left(self) -> float:
        return self._end - time.monotonic()

    def check(self) -> None:
        if self.left <= 0:
            raise OutOfTime

    @contextmanager
    def share(self, fraction: float) -> Iterator[None]:
        """Give the block a part of the time that is left, and carry on if it uses that up."""
        end, self._end = self._end, time.monotonic() + fraction * self.left
        try:
            with suppress(OutOfTime):
                yield
        finally:
            self._end = end
        self.check()
