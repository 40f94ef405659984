"""The limit of one claim, in CPU time, so that a busy machine gives the same verdicts as an idle one."""

import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress


class OutOfTime(Exception):
    """The deadline of a `Clock` has passed."""


class Clock:
    """A deadline in seconds of this process's CPU time. `check` raises `OutOfTime` once it has passed."""

    def __init__(self, seconds: float) -> None:
        self._end = time.process_time() + seconds

    @property
    def left(self) -> float:
        return self._end - time.process_time()

    def check(self) -> None:
        if self.left <= 0:
            raise OutOfTime

    @contextmanager
    def share(self, fraction: float) -> Iterator[None]:
        """Give the block a part of the time that is left, and carry on if it uses that up."""
        end, self._end = self._end, time.process_time() + fraction * self.left
        try:
            with suppress(OutOfTime):
                yield
        finally:
            self._end = end
        self.check()
