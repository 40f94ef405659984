"""PEGASOS on fixed rows drawn with replacement. Each run, and each of its bounds, is that of `o2b train`."""

import hashlib
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ..reference import Svm
from ..solvers import backends, validation
from ..solvers.certificates.guarantees import Guarantees, failure_probability
from ..solvers.online.problems import pegasos_problem
from ..solvers.online.run import Run
from ..solvers.rows import Rows
from ..solvers.settings import Settings
from .optimum import Bracket, bracket_optimum, objective_at
from .problem import Outcome, linearised_regret

# Two clusters in the unit disc, each with one wrong label. Eighths are exact in floating point.
SMALL_ROWS = np.array([[8, 7, 7, 6, 6, -7, -7, -8, -7, -6, -6, 7], [0, 3, -3, 2, -1, 0, 1, 0, -2, 2, -3, 1]]).T / 8
SMALL_LABELS = (1,) * 6 + (-1,) * 6
SMALL_LAMBDA = 0.25


def _digest(rows: Rows) -> str:
    X, digest = rows.X, hashlib.sha256(repr(tuple(map(int, rows.X.shape))).encode())
    parts = [X] if isinstance(X, np.ndarray) else [X.data, X.indices, X.indptr]
    for part in (*parts, rows.y):
        digest.update(np.ascontiguousarray(part, dtype="<f8").data)
    return digest.hexdigest()


@dataclass(frozen=True, eq=False)
class Pegasos:
    """``rows`` has any intercept's feature already, so that no run copies the data."""

    name: str | None  # of the user's data; None for the small rows
    rows: Rows
    options: Settings

    @classmethod
    def on(cls, name: str | None, rows: Rows, options: Settings) -> "Pegasos":
        """The backend is chosen here, for all workers: the two round differently."""
        rows = rows.with_constant_feature() if options.intercept else rows
        validation.check_width(rows.features)
        validation.check_scale(rows.row_norm, options.lam)
        return cls(name, rows, replace(options, backend=backends.resolve(options.backend)))

    @property
    def title(self) -> str:
        shape = f"{len(self.rows):,} rows, {self.rows.features:,} features, λ = {self.options.lam:.6g}"
        return f"PEGASOS on {self.name or 'a small SVM'}: {shape}"

    @property
    def confidence(self) -> float:
        return self.options.confidence

    @property
    def guarantees(self) -> Guarantees:
        failure, options = failure_probability(self.confidence), self.options
        return Guarantees(lam=options.lam, row_norm=self.rows.row_norm, project=options.project, failure=failure)

    def settings(self) -> dict[str, Any]:
        names = ("confidence", "batch_size", "project", "intercept", "backend")
        problem = {"problem": "svm" if self.name is None else "data", "data": _digest(self.rows)}
        return problem | {"lambda": self.options.lam} | {name: getattr(self.options, name) for name in names}

    def optimum(self) -> Bracket:
        if self.name is not None:
            return bracket_optimum(self.rows, self.options.lam)
        exact = Svm(self.rows.X.tolist(), self.rows.y.tolist(), self.options.lam)
        return Bracket.around(exact.objective(exact.minimiser))

    def run(self, seed: int, steps: int) -> Outcome:
        options = replace(self.options, seed=seed, steps=steps, intercept=False)
        run = Run(pegasos_problem(self.rows, options))
        w, certificate = run.certify()
        values, reasons = certificate.bounds, certificate.withheld
        objective = objective_at(self.rows, options.lam, w)
        return Outcome(
            objective.low,
            objective.high,
            float(linearised_regret(run.state.sums(), options.lam)),
            **{name: reasons[name] if value is None else value for name, value in values.items()},
        )


def small_rows() -> Rows:
    return validation.training_set(SMALL_ROWS, SMALL_LABELS)
