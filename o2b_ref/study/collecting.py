"""Gather a study's runs: from its journal, and then from the workers, writing each down as it finishes."""

import hashlib
import json
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path
from typing import Any

from .design import Design, arithmetic, is_reproduced
from .journal import Journal, JournalError
from .problem import Problem
from .table import Table
from .workers import Work, Workers


@dataclass(kw_only=True)
class Collector:
    """A context, within which the journal is locked.

    Without a ``path``, a journal in ``folder`` serves until the context ends well. A study goes on if that one fails.
    """

    problem: Problem
    design: Design
    path: Path | None = None
    folder: Path | None = None
    note: Callable[[str], None] = lambda _text: None
    _journal: Journal | None = None

    def __enter__(self) -> "Collector":
        problem, design = self.problem, self.design
        self._work, self._table = Work(problem, design, arithmetic(problem, design)), Table(design)
        fingerprint = problem.settings() | {"steps": list(design.steps), "seed": design.seed}
        fingerprint |= {"version": version("o2b-ref"), "arithmetic": self._work.arithmetic}
        try:
            if (path := self.path or self._temporary(fingerprint)) is not None:
                self._journal = Journal(path, fingerprint)
                self._take_runs(self._journal)
                if self._journal.damaged:
                    self.note(f"damaged runs in the journal are run again: {self._journal.damaged:,}")
                if self._table.count:
                    self.note(f"{self._table.count:,} of {design.runs:,} runs are taken from {path}")
        except (JournalError, OSError) as error:
            self._give_up_journal(error)
        return self

    def _take_runs(self, journal: Journal) -> None:
        """Runs from another version or arithmetic count if the first of them comes out the same here."""
        for run, record in journal.read(self.design):
            if not (journal.same_origin or self._table.count or is_reproduced(self.problem, self.design, run, record)):
                raise journal.of_another_study(f"its run {run} has other results in this version, or on this machine")
            self._table.add(run, record)

    def _temporary(self, fingerprint: dict[str, Any]) -> Path | None:
        if self.folder is None:
            return None
        self.folder.mkdir(parents=True, exist_ok=True)
        return self.folder / f"{hashlib.sha256(json.dumps(fingerprint).encode()).hexdigest()[:24]}.journal"

    def _give_up_journal(self, error: Exception) -> None:
        if self._journal is not None:
            self._journal.close()
            self._journal = None
        if self.path is not None:
            kept = f". Its {self._table.count:,} finished runs are kept" if self._table.count else ""
            raise JournalError(f"{error}{kept}") from None
        self.note(f"the runs from here on are not kept against an interruption: {error}")

    def collect(self, workers: Workers, progress: Callable[[int], None] = lambda _done: None) -> Table:
        with closing(workers.results(self._work, self._table.missing())) as results:
            for run, record in results:
                try:
                    if self._journal is not None:
                        self._journal.write(run, record)
                except JournalError as error:
                    self._give_up_journal(error)
                self._table.add(run, record)
                progress(self._table.count)
        return self._table

    def __exit__(self, kind: object, *_: object) -> None:
        if self._journal is None:
            return
        spent = False
        try:
            if kind is None:
                spent = len(self._journal) <= self.design.runs  # else it has runs of a longer study
            elif self._table.count:
                self.note(
                    f"{self._table.count:,} of {self.design.runs:,} runs are kept in {self._journal.path}; "
                    "the same command resumes the study"
                )
            else:
                spent = not len(self._journal)
        finally:
            self._journal.close(remove=spent and self.path is None)
