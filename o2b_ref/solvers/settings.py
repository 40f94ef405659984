"""The choices that define a training run, all made before it starts."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import Any, Self

from ..errors import InputError
from . import backends, validation

SAMPLINGS = ("replacement", "one-pass", "epochs", "given")
ITERATES = ("average", "weighted", "last")

DEFAULT_VISITS = 10**6
DEFAULT_PASSES = 10
VISITS_WITH_TOL = 10**8


@dataclass(frozen=True, kw_only=True)
class Settings:
    """The arguments of ``train``, checked and converted to Python's own types."""

    lam: float
    steps: int | None = None
    batch_size: int = 1
    project: bool = True
    intercept: bool = False
    sampling: str = "replacement"
    iterate: str = "average"
    confidence: float = 0.95
    tol: float | None = None
    row_norm: float | None = None
    seed: int = 0
    backend: str = "auto"

    def __post_init__(self) -> None:
        checked = {
            "lam": validation.regularisation(self.lam),
            "batch_size": validation.count(self.batch_size, "the batch size", validation.MAX_BATCH),
            "project": validation.flag(self.project, "project"),
            "intercept": validation.flag(self.intercept, "intercept"),
            "sampling": validation.choice(self.sampling, "sampling", SAMPLINGS),
            "iterate": validation.choice(self.iterate, "iterate", ITERATES),
            "confidence": validation.confidence(self.confidence),
            "seed": validation.count(self.seed, "the seed", 2**64 - 1, least=0),
            "backend": validation.choice(self.backend, "backend", backends.BACKENDS),
        }
        if self.steps is not None:
            checked["steps"] = validation.count(self.steps, "the number of steps", validation.MAX_STEPS)
        if self.tol is not None:
            checked["tol"] = validation.positive(self.tol, "tol")
        if self.row_norm is not None:
            checked["row_norm"] = validation.regularisation(self.row_norm, "the row norm")
        for name, value in checked.items():
            object.__setattr__(self, name, value)

    @classmethod
    def among(cls, arguments: Mapping[str, Any]) -> Self:
        """From the arguments of a function that takes every setting under its own name."""
        return cls(**{field.name: arguments[field.name] for field in fields(cls)})

    def planned_steps(self, rows: int, effort: float = 1.0) -> int:
        """T, unless ``tol`` stops the run sooner. The last batch of a single pass may be short.

        A visit to one of the ``rows`` counts as ``effort`` ordinary ones.
        """
        if self.sampling != "one-pass":
            budget = DEFAULT_VISITS if self.tol is None else VISITS_WITH_TOL
            visits = max(DEFAULT_PASSES * rows, round(budget / effort))
            return self.steps or -(-visits // self.batch_size)
        available = -(-rows // self.batch_size)
        if self.steps is not None and self.steps > available:
            raise InputError(f"one pass over {rows:,} rows has only {available:,} steps, not {self.steps:,}")
        return self.steps or available
