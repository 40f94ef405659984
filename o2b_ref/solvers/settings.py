"""The settings of an online run, all fixed before it starts."""

from dataclasses import dataclass

from ..errors import InputError
from . import backends, validation

SAMPLINGS = ("replacement", "one-pass", "epochs", "given")
ITERATES = ("average", "weighted", "last")

DEFAULT_VISITS = 10**6
DEFAULT_PASSES = 10
VISITS_WITH_TOL = 10**8


@dataclass(frozen=True, kw_only=True)
class Settings:
    """The settings of an online run. `train` and its relatives take the fields as keyword arguments.

    Parameters
    ----------
    lam : float
        The regularisation λ.
    steps : int, optional
        The number of batches. By default a run visits a million rows or makes ten passes, whichever is more.
    batch_size : int
    project : bool
        Keep the iterates in a ball that holds the minimiser. For PEGASOS its radius is 1/√λ.
    intercept : bool
        Add a constant feature of 1, whose weight is regularised like any other.
    sampling : {"replacement", "one-pass", "epochs", "given"}
        The probabilistic bounds are about the training objective with "replacement", and about unseen data with
        "one-pass", which visits each row once in a random order. The other two have only the duality gap.
    iterate : {"average", "weighted", "last"}
        The model to return. The probabilistic bounds are about the first.
    confidence : float
        The probability with which each of those bounds holds.
    tol : float, optional
        Stop once a bound that is valid under early stopping is this small. The default plan is then 10⁸ visits.
    row_norm : float, optional
        For "one-pass": a limit on the norm of every row, seen or not, that is known beforehand.
    seed : int
    backend : {"auto", "numpy", "numba"}

    Examples
    --------
    >>> Settings(lam=0.01, batch_size=10).planned_steps(rows=500)
    100000
    """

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
