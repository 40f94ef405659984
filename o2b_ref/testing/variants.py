"""The valid variants of PEGASOS, each reduced to the plain algorithm on transformed rows (but a free intercept)."""

from collections.abc import Callable
from dataclasses import dataclass, fields
from typing import TypeAlias

import numpy as np

from ..errors import InputError
from ..reference.svm.duality import INTERCEPTS
from ..solvers import validation
from ..solvers.rows import EPSILON, Floats
from .cases import Case
from .rounding import PRECISIONS

Kernel: TypeAlias = Callable[[Floats, Floats], float]

ITERATES = ("last", "average", "shifted-average", "weighted")


@dataclass(frozen=True, kw_only=True)
class Variant:
    """The options of ``check_pegasos`` that say what the solver is meant to compute."""

    project: bool = True
    intercept: str = "none"
    iterate: str = "last"
    kernel: bool | Kernel = False
    batch_size: int | None = None
    precision: str = "double"

    def __post_init__(self) -> None:
        validation.flag(self.project, "project")
        validation.choice(self.intercept, "intercept", INTERCEPTS)
        validation.choice(self.iterate, "iterate", ITERATES)
        validation.choice(self.precision, "precision", PRECISIONS)
        if not isinstance(self.kernel, bool) and not callable(self.kernel):
            raise InputError(f"kernel must be True, False or a function of two rows, not {self.kernel!r}")
        if self.batch_size is not None:
            validation.count(self.batch_size, "batch_size", 64)

    @property
    def single(self) -> bool:
        return self.precision == "single"

    def options(self) -> dict[str, object]:
        """``project``, and whatever else is not the default."""
        values = {field.name: (getattr(self, field.name), field.default) for field in fields(self)}
        return {name: value for name, (value, default) in values.items() if value != default or name == "project"}

    def weight(self, t: int) -> tuple[int, int]:
        """The weights that step t gives to w_t and to w_{t+1} in the average."""
        return {"last": (0, 0), "average": (1, 0), "shifted-average": (0, 1), "weighted": (t, 0)}[self.iterate]


@dataclass(frozen=True, eq=False)
class Embedding:
    """A case's rows as the regularised weights see them."""

    rows: Floats  # X, or vectors with the kernel's inner products; then a 1 for a regularised intercept
    variant: Variant
    kernel_error: float = 0.0  # how far those inner products are from the kernel's values, as a share of the largest

    @property
    def outputs(self) -> int:
        """How many numbers the solver returns."""
        if callable(self.variant.kernel):
            return len(self.rows) + (self.variant.intercept != "none")
        return int(self.rows.shape[1]) + (self.variant.intercept == "free")

    @property
    def _features(self) -> Floats:
        return self.rows[:, :-1] if self.variant.intercept == "regularised" else self.rows

    def point(self, returned: Floats) -> Floats:
        """The weights and then any intercept, from what the solver returned."""
        if not callable(self.variant.kernel):
            return returned
        return np.concatenate([returned[: len(self.rows)] @ self._features, returned[len(self.rows) :]])

    def shown(self, point: Floats) -> Floats:
        """A kernel's coordinates mean nothing to a reader, so they become the score of each row."""
        if not callable(self.variant.kernel):
            return point
        width = self._features.shape[1]
        return np.asarray(self._features @ point[:width] + point[width:].sum())


def embed(case: Case, variant: Variant) -> Embedding:
    rows, kernel_error = _factor(case.X, variant.kernel) if callable(variant.kernel) else (case.X, 0.0)
    if variant.intercept == "regularised":
        rows = np.hstack([rows, np.ones((len(rows), 1))])
    return Embedding(rows, variant, kernel_error)


def _factor(X: Floats, kernel: Kernel) -> tuple[Floats, float]:
    distinct, places = np.unique(X, axis=0, return_inverse=True)
    try:
        gram = np.array([[np.asarray(kernel(u.copy(), v.copy())).item() for v in distinct] for u in distinct], float)
    except Exception as error:
        raise InputError(f"kernel must take two rows and return a number, but: {error!r}") from error
    if not np.isfinite(gram).all():
        raise InputError(f"kernel is not finite on the rows {distinct.tolist()}")
    values, vectors = np.linalg.eigh(gram)
    kept = values > EPSILON * values[-1]
    rows = vectors[:, kept] * np.sqrt(values[kept]) if kept.any() else np.zeros((len(gram), 1))
    kernel_error = float(np.abs(rows @ rows.T - gram).max() / (np.abs(gram).max() or 1))
    if kernel_error > 1e-5:
        raise InputError(f"kernel is not symmetric and positive semidefinite on the rows {distinct.tolist()}")
    return rows[places.ravel()], kernel_error
