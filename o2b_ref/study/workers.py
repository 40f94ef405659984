"""Runs through joblib: in this process, on local cores or on a Dask cluster."""

import os
import secrets
import signal
import threading
import time
import warnings
from collections.abc import Generator, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from typing import Any

import psutil
from joblib import Parallel, delayed
from joblib.externals.loky.process_executor import BrokenProcessPool

from ..cores import usable_cores
from ..errors import InputError, O2BError
from ..solvers import validation
from .design import Design, Record, arithmetic, record
from .problem import Problem

MAX_JOBS = 1024


@dataclass(frozen=True)
class Work:
    """What every run needs. joblib maps its large arrays into local workers, and Dask gets it once."""

    problem: Problem
    design: Design
    arithmetic: str  # as the study's own process found it
    nonce: str = field(default_factory=secrets.token_hex)  # Dask names data by content, and may be freeing a twin


_agreed: set[str] = set()  # the trial runs that this process has repeated


def _task(work: Work, run: int) -> tuple[int, Record]:
    if work.arithmetic not in _agreed and arithmetic(work.problem, work.design) != work.arithmetic:
        raise InputError(
            "a worker's trial run differs from this process's, so the results would depend on who ran what; "
            "give all the same versions of o2b-ref, NumPy and Numba, and the same kind of processor"
        )
    _agreed.add(work.arithmetic)
    return run, record(work.problem, work.design.seed_of(run), work.design.steps)


def _follow(parent: int) -> None:
    """In a local worker: leave Ctrl-C to the parent, and end with it even if it is killed."""

    def watch() -> None:
        try:
            process = psutil.Process(parent)
            while process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
                time.sleep(0.2)
        finally:
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch, daemon=True).start()


@dataclass(frozen=True)
class Workers:
    jobs: int | None = None
    scheduler: str | None = None

    def __post_init__(self) -> None:
        if self.jobs is not None:
            validation.count(self.jobs, "the number of jobs", MAX_JOBS)
        if self.scheduler is not None:
            from .cluster import check_address

            if self.jobs is not None:
                raise InputError("give a number of jobs or a scheduler, not both: a cluster uses all its workers")
            check_address(self.scheduler)

    @contextmanager
    def _options(self, work: Work, runs: int) -> Iterator[dict[str, Any]]:
        if self.scheduler is not None:
            from .cluster import connected

            with connected(self.scheduler, work) as backend:
                yield {"backend": backend, "n_jobs": -1}
            return
        jobs = min(int(self.jobs or usable_cores()), runs)
        try:
            yield {"backend": "loky", "n_jobs": jobs, "initializer": _follow, "initargs": (os.getpid(),)}
        except BrokenProcessPool:
            raise O2BError("a worker was killed, perhaps for want of memory; fewer jobs need less") from None
        except OSError as error:
            raise O2BError(f"the workers cannot be started or given the data: {error}") from None

    def results(self, work: Work, runs: Sequence[int]) -> Generator[tuple[int, Record], None, None]:
        """Each run's number and record, as it finishes."""
        if not runs:
            return
        with self._options(work, len(runs)) as options, warnings.catch_warnings():
            warnings.filterwarnings("ignore", ".*adjusting the input task iterator")  # joblib's, on an interruption
            parallel = Parallel(return_as="generator_unordered", **options)
            with closing(parallel(delayed(_task)(work, run) for run in runs)) as finished:
                yield from finished
