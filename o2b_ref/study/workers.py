"""Where a study's runs are made: on local cores through joblib, or on a Dask cluster."""

import os
import signal
import threading
import time
import warnings
from collections.abc import Generator, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass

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


def _local_results(work: Work, runs: Sequence[int], jobs: int) -> Iterator[tuple[int, Record]]:
    parallel = Parallel(jobs, "loky", "generator_unordered", initializer=_follow, initargs=(os.getpid(),))
    try:
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", ".*adjusting the input task iterator")  # joblib's, on an interruption
            with closing(parallel(delayed(_task)(work, run) for run in runs)) as finished:
                yield from finished
    except BrokenProcessPool:
        raise O2BError("a worker was killed, perhaps for want of memory; fewer jobs need less") from None
    except OSError as error:
        raise O2BError(f"the workers cannot be started or given the data: {error}") from None


@dataclass(frozen=True)
class Workers:
    """A number of local processes, by default one a core; or the address of a Dask scheduler."""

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

    def results(self, work: Work, runs: Sequence[int]) -> Generator[tuple[int, Record], None, None]:
        """Each run's number and record, as it finishes."""
        if runs and self.scheduler is not None:
            from .cluster import map_unordered

            yield from map_unordered(self.scheduler, _task, work, runs)
        elif runs:
            yield from _local_results(work, runs, min(int(self.jobs or usable_cores()), len(runs)))
