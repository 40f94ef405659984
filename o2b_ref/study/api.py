"""The function ``coverage``: a study from Python."""

import os
import reprlib
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from ..errors import InputError
from ..solvers import validation
from ..solvers.settings import Settings
from .analysis import analyse
from .candidates import BoundFunction, checked_functions
from .collecting import Collector
from .design import DEFAULT_RUNS, DEFAULT_STEPS, Design
from .mean import MeanEstimation
from .problem import Problem
from .report import Study
from .svm import SMALL_LAMBDA, Pegasos, small_rows
from .workers import Workers


def _problem(problem: object, lam: float | None, confidence: float) -> Problem:
    if isinstance(problem, tuple) and len(problem) == 2:
        if lam is None:
            raise InputError("a study of your own data needs lam")
        return Pegasos.on("your data", validation.training_set(*problem), Settings(lam=lam, confidence=confidence))
    if not isinstance(problem, str) or problem not in ("mean", "svm"):
        raise InputError(f"the problem must be 'mean', 'svm' or a pair (X, y), not {reprlib.repr(problem)}")
    if problem == "svm":
        return Pegasos.on(None, small_rows(), Settings(lam=SMALL_LAMBDA if lam is None else lam, confidence=confidence))
    if lam is not None:
        raise InputError("mean estimation has no lam")
    return MeanEstimation(validation.confidence(confidence))


def coverage(
    problem: str | tuple[Any, Any] = "mean",
    *,
    bounds: Mapping[str, BoundFunction] | None = None,
    lam: float | None = None,
    runs: int = DEFAULT_RUNS,
    steps: int | Iterable[int] = DEFAULT_STEPS,
    confidence: float = 0.95,
    seed: int = 0,
    jobs: int | None = None,
    scheduler: str | None = None,
    journal: str | os.PathLike[str] | None = None,
) -> Study:
    """Repeat seeded runs of a learner, and count how often each bound fails.

    Parameters
    ----------
    problem
        "mean", "svm", or a pair (X, y) of rows and labels of ±1.
    bounds
        Your own bounds by name, each a function from an ``Observation`` to a bound on F(w̄) − F(w*). It
        withholds its bound by returning None or raising ``ConditionError``.
    lam
        The regularisation λ. It is 0.25 by default for "svm", and your own data needs it.
    runs
        The number of runs at each T.
    steps
        The values of T, the length of a run.
    confidence
        The probability with which each bound claims to hold.
    seed
        The seed from which each run's own is derived.
    jobs
        The number of local processes; by default, one a core.
    scheduler
        The address of a Dask scheduler, in place of ``jobs``.
    journal
        A file that keeps the finished runs, so that the study can be resumed or extended.

    Examples
    --------
    >>> study = coverage("mean", bounds={"zero": lambda run: 0}, runs=20, steps=100, jobs=1)
    >>> study.verdict, "zero" in study.flagged
    ('failed', True)
    """
    functions, design = checked_functions({} if bounds is None else bounds), Design.checked(runs, steps, seed)
    workers, chosen = Workers(jobs, scheduler), _problem(problem, lam, confidence)
    if not isinstance(journal, str | os.PathLike | None):
        raise InputError(f"journal must be a path, not {reprlib.repr(journal)}")
    with Collector(problem=chosen, design=design, path=None if journal is None else Path(journal)) as collector:
        return Study(analyse(chosen, design, collector.collect(workers), chosen.optimum(), functions))
