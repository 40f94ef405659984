"""The design of a study: its runs, their lengths and their seeds."""

import hashlib
import json
import math
from collections.abc import Iterable
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np

from ..errors import InputError, LimitError
from ..solvers import validation
from ..solvers.threads import one_blas_thread
from .problem import Outcome, Problem

DEFAULT_RUNS = 400
DEFAULT_STEPS = (10, 100, 1000, 10_000, 100_000)
MAX_RUNS, MAX_LENGTHS, MAX_OUTCOMES = 10**6, 100, 10**7
TRIAL_STEPS = 2000

Record: TypeAlias = list[Outcome]  # of one run, for each T


@dataclass(frozen=True)
class Design:
    runs: int
    steps: tuple[int, ...]  # increasing
    seed: int

    @classmethod
    def checked(cls, runs: object, steps: object, seed: object) -> "Design":
        given = steps if isinstance(steps, Iterable) and not isinstance(steps, str) else [steps]
        lengths: set[int] = set()
        for length in given:
            lengths.add(validation.count(length, "the number of steps", validation.MAX_STEPS))
            if len(lengths) > MAX_LENGTHS:
                raise LimitError(f"the values of T are past the limit of {MAX_LENGTHS}")
        if not lengths:
            raise InputError("give at least one number of steps")
        count = validation.count(runs, "the number of runs", MAX_RUNS)
        if count * len(lengths) > MAX_OUTCOMES:
            raise LimitError(f"the runs times the values of T are past the limit of {MAX_OUTCOMES:,}")
        return cls(count, tuple(sorted(lengths)), validation.count(seed, "the seed", 2**64 - 1, least=0))

    def seed_of(self, run: int) -> int:
        """A run's seed, which depends on no other run. It has 53 bits, which any reader of JSON keeps."""
        return int(np.random.SeedSequence(self.seed, spawn_key=(run,)).generate_state(1, np.uint64)[0]) >> 11


def record(problem: Problem, seed: int, lengths: Iterable[int]) -> Record:
    """Make one run. Each length is planned and run afresh, on the same draws."""
    with one_blas_thread():
        return [problem.run(seed, steps) for steps in lengths]


def arithmetic(problem: Problem, design: Design) -> str:
    """A digest of one short run. Other code, libraries or processors show in it if they change a bit of that run."""
    trial = record(problem, design.seed_of(0), [min(design.steps[-1], TRIAL_STEPS)])
    return hashlib.sha256(json.dumps(trial).encode()).hexdigest()


def is_reproduced(problem: Problem, design: Design, run: int, stored: Record) -> bool:
    """Whether a stored run comes out the same here, but for rounding, at its first length and any other short one."""
    lengths = [steps for steps in design.steps if steps <= max(design.steps[0], TRIAL_STEPS)]
    outcomes = zip(record(problem, design.seed_of(run), lengths), stored, strict=False)
    return all(_agree(*values) for pair in outcomes for values in zip(*pair, strict=True))


def _agree(new: float | str, old: float | str) -> bool:
    """The reason to withhold a bound may be in other words."""
    if isinstance(new, str) or isinstance(old, str):
        return isinstance(new, str) and isinstance(old, str)
    return math.isclose(new, old, rel_tol=1e-9, abs_tol=1e-12)
