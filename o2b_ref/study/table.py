"""The records of all runs, by run number, so that the order in which they finished leaves no trace."""

import numpy as np

from ..solvers.rows import Floats
from .design import Design, Record
from .problem import Outcome


class Table:
    def __init__(self, design: Design) -> None:
        self._values = np.full((design.runs, len(design.steps), len(Outcome._fields)), np.nan)
        self._finished = np.zeros(design.runs, dtype=np.bool_)
        self._reasons: dict[tuple[str, int], tuple[int, str]] = {}
        self.count = 0

    def add(self, run: int, record: Record) -> None:
        for place, row in enumerate(record):
            self._values[run, place] = [np.nan if isinstance(value, str) else value for value in row]
            for name, value in zip(Outcome._fields, row, strict=True):
                if isinstance(value, str):
                    self._reasons[name, place] = min(self._reasons.get((name, place), (run, value)), (run, value))
        self._finished[run] = True
        self.count += 1

    def missing(self) -> list[int]:
        return np.flatnonzero(~self._finished).tolist()

    def column(self, name: str, place: int) -> Floats:
        """Over the runs, at the T in this place. A withheld bound is NaN."""
        return self._values[:, place, Outcome._fields.index(name)]

    def reason(self, name: str, place: int) -> str | None:
        """Why the first run that withheld this bound did so."""
        return self._reasons.get((name, place), (0, None))[1]
