"""The dual solver on a file, and the report of it."""

import math
from dataclasses import dataclass
from fractions import Fraction
from typing import TYPE_CHECKING, Any

import numpy as np

from ..io.rules import LinearRule
from ..reference.svm_duality import NotSeparableError, Witness
from ..solvers import SvmSolution
from ..solvers.dual.goals import DEFAULT_TOL
from ..solvers.dual.solving import DualSettings, solve
from ..solvers.guarantees import rounded_up
from ..solvers.kernels import Kernel
from ..solvers.rows import Rows
from .datasets import Dataset
from .trainers import Fit, KernelChoice, NoModelError, Progress, data_report, kernel_rule

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_LONGEST_FRACTION = 10_000  # bits; Python will not spell a much longer number


@dataclass(frozen=True, eq=False, kw_only=True)
class DualFit(Fit):
    rows: Rows
    settings: DualSettings
    solution: SvmSolution

    @property
    def at_bound(self) -> int:
        return int(np.count_nonzero(np.abs(self.solution.coefficients) == (self.solution.C or math.inf)))

    def results(self) -> dict[str, Any]:
        solution, certificate = self.solution, self.solution.certificate
        exact = certificate.exact_gap
        return {
            "solver": "dual",
            "lambda": solution.lam,
            "C": solution.C,
            "hard_margin": self.settings.hard_margin,
            "intercept_mode": self.settings.intercept,
            "seed": self.settings.seed,
            "intercept": solution.intercept,
            "support_vectors": len(solution.support),
            "at_bound": self.at_bound,
            "margin": solution.margin,
            "objective": certificate.objective,
            "duality_gap": certificate.duality_gap,
            "exact_gap": None if exact is None else rounded_up(exact) if exact else 0.0,
            "tol": certificate.tol,
            "stopped_by": None if certificate.shortfall else "duality_gap",
        }

    @property
    def problem(self) -> str:
        solution, intercept = self.solution, self.settings.intercept
        if solution.C is None:
            margin = f"a hard margin (λ = {solution.lam:.6g} only scales the objective)"
        else:
            margin = f"λ = {solution.lam:.6g} (C = {solution.C:.6g})"
        return ", ".join(
            [margin, "no intercept" if intercept == "none" else f"a {intercept} intercept", *self.preparation()]
        )

    def lines(self) -> list[str]:
        solution = self.solution
        facts = [
            f"{len(solution.support):,} support vectors" + f", {self.at_bound:,} of them at α = C" * bool(solution.C),
            "w = 0" if solution.margin is None else f"margin 2/‖w‖ = {solution.margin:.6g}",
            *([] if self.settings.intercept == "none" else [f"intercept {solution.intercept:.6g}"]),
        ]
        return [f"Dual solver with {self.problem}", "; ".join(facts), "", str(solution.certificate)]

    def figure(self, title: str) -> "Figure":
        from . import boundaries

        return boundaries.figure(self.data, self.rows, self.solution, [title, self.problem, self.lines()[1]])


def _not_separable(data: Dataset, kernel: Kernel, witness: Witness) -> NoModelError:
    message, indices = f"{data.file.source.name}: {witness.explain(first=1)}", data.features.indices
    if data.scaling != "none" or data.features.normalise_rows:
        message += " (after scaling)"
    if witness.point is not None and len(indices) != data.width:
        message += " (the coordinates are those of the indices that occur)"
    message += "; use a soft margin" if witness.hulls_meet else "; try --intercept free"
    spelled = all(isinstance(x, Fraction) and x.denominator.bit_length() < _LONGEST_FRACTION for x in witness.weights)
    evidence = {
        "rows": [row + 1 for row in witness.rows],
        "labels": [data.classes[label > 0] for label in witness.labels],
        "weights": list(map(float, witness.weights)),
        "exact_weights": list(map(str, witness.weights)) if spelled else None,
        "hulls_meet": witness.hulls_meet,
        "point": None if witness.point is None else list(map(float, witness.point)),
        "indices": None if witness.point is None or data.index_base is None else indices.tolist(),
    }
    return NoModelError(
        message, data_report(data, kernel) | {"solver": "dual", "separable": False, "witness": evidence}
    )


@dataclass(frozen=True, kw_only=True)
class DualTrainer:
    settings: DualSettings
    kernel: KernelChoice
    plot: bool
    streams = False

    def fit(self, data: Dataset, show: Progress) -> Fit:
        if self.plot and (count := len(data.features.indices)) != 2:
            raise data.file.source.error(f"--plot draws the dual solver's boundary for two features, not {count:,}")
        rows, kernel = data.take_rows(), self.kernel.of(data)
        digits = max(1.0, -math.log10(self.settings.tol or DEFAULT_TOL))

        def progress(gap: float) -> None:
            show("Closing the gap", round(100 * min(1, max(0, -math.log10(gap) / digits))), 100)

        try:
            solution = solve(rows, kernel, self.settings, progress)
        except NotSeparableError as error:
            raise _not_separable(data, kernel, error.witness) from None
        if solution.certificate.shortfall:
            data.file.source.note(solution.certificate.shortfall)
        rule = kernel_rule(solution) if solution.weights is None else LinearRule(solution.weights, solution.intercept)
        return DualFit(data=data, kernel=kernel, rule=rule, rows=rows, settings=self.settings, solution=solution)
