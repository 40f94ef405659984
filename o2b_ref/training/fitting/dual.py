"""The dual solver on a file, and the report of it."""

import math
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np

from ...messages import quoted
from ...reference.svm.duality import NotSeparableError, Witness
from ...solvers import SvmSolution
from ...solvers.certificates.rounding import rounded_up
from ...solvers.defaults import GAP_SHARE
from ...solvers.dual.solving import DualSettings, solve
from ...solvers.dual.stopping import DEFAULT_TOL
from ...solvers.dual.weights import row_weights
from ...solvers.kernels.functions import Kernel
from ...solvers.rows import Floats
from ..models.predictors import KernelMachine, Linear
from .class_weights import ClassWeights
from .interface import Fit, KernelChoice, NoModelError, Progress, Task, data_report

if TYPE_CHECKING:
    from matplotlib.figure import FigureBase

_LONGEST_FRACTION = 10_000  # bits; Python will not spell a much longer number


@dataclass(frozen=True, eq=False, kw_only=True)
class DualFit(Fit):
    plot_size: ClassVar[tuple[float, float]] = (8, 6.8)

    task: Task
    trainer: "DualTrainer"
    solution: SvmSolution

    def options(self) -> dict[str, Any]:
        settings, class_weights = self.trainer.settings, self.trainer.class_weights
        return {
            "lambda": self.solution.lam,
            "C": self.solution.C,
            "hard_margin": settings.hard_margin,
            "intercept_mode": settings.intercept,
            "class_weight": class_weights and class_weights.as_json(),
            "weight_column": self.trainer.weight_column,
            "seed": settings.seed,
        }

    def results(self) -> dict[str, Any]:
        solution, certificate = self.solution, self.solution.certificate
        exact = certificate.exact_gap
        return {
            "intercept": solution.intercept,
            "support_vectors": len(solution.support),
            "at_bound": len(solution.at_bound),
            "margin": solution.margin,
            "objective": certificate.objective,
            "duality_gap": certificate.duality_gap,
            "exact_gap": None if exact is None else rounded_up(exact) if exact else 0.0,
            "tol": certificate.tol,
            "stopped_by": None if certificate.shortfall else "duality_gap",
        }

    @property
    def problem(self) -> str:
        solution, intercept = self.solution, self.trainer.settings.intercept
        if solution.C is None:
            margin = f"a hard margin (λ = {solution.lam:.6g} only scales the objective)"
        else:
            margin = f"λ = {solution.lam:.6g} (C = {solution.C:.6g})"
        parts = [margin, "no intercept" if intercept == "none" else f"a {intercept} intercept"]
        if weights := self.trainer.class_weights:
            parts.append("class weights" if weights.given else "balanced classes")
        return ", ".join([*parts, *["sample weights"] * (self.trainer.weight_column is not None), *self.preparation()])

    def lines(self) -> list[str]:
        solution, cap = self.solution, "C·weight" if self.solution.certificate.weighted else "C"
        facts = [
            f"{len(solution.support):,} support vectors"
            + f", {len(solution.at_bound):,} of them at α = {cap}" * bool(solution.C),
            "w = 0" if solution.margin is None else f"margin 2/‖w‖ = {solution.margin:.6g}",
            *([] if self.trainer.settings.intercept == "none" else [f"intercept {solution.intercept:.6g}"]),
        ]
        certificate = replace(solution.certificate, shortfall=None) if self.shortfall else solution.certificate
        return [f"Dual solver with {self.problem}", "; ".join(facts), "", str(certificate)]

    def draw(self, canvas: "FigureBase", title: str) -> None:
        from ..plots import boundaries

        names, heading = [f"class {quoted(name)}" for name in self.data.classes], [title, self.problem, self.lines()[1]]
        sides = names[0] if len(names) == 2 else "the rest", names[self.task.positive or 0]
        boundaries.draw(canvas, self.data, self.task.rows, self.solution, sides, heading)


def _not_separable(task: Task, kernel: Kernel, witness: Witness) -> NoModelError:
    data = task.data
    message, indices = f"{data.file.source.name}: {witness.explain(first=1)}", data.features.indices
    if data.scaling != "none" or data.features.normalise_rows:
        message += " (after scaling)"
    if witness.point is not None and len(indices) != data.width:
        message += " (the coordinates are those of the indices that occur)"
    message += "; use a soft margin" if witness.hulls_meet else "; try --intercept free"
    spelled = all(isinstance(x, Fraction) and x.denominator.bit_length() < _LONGEST_FRACTION for x in witness.weights)
    evidence = {
        "rows": [row + 1 for row in witness.rows],
        "labels": [data.classes[place] for place in task.places[list(witness.rows)]],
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
    class_weights: ClassWeights | None = None
    weight_column: str | None = None
    streams = False

    def _weights(self, task: Task) -> Floats | None:
        """By each row's own class, so they are the same for every class against the rest."""
        data, by_class = task.data, self.class_weights.by_place(task.data.classes) if self.class_weights else None
        weights = row_weights(task.places, by_class, data.sample_weights)
        if weights is not None and not (totals := np.bincount(task.places, weights)).all():
            name = quoted(data.classes[totals.argmin()])
            raise data.file.source.error(f"every row of class {name} has the weight 0; leave those rows out")
        return weights

    def fit(self, task: Task, show: Progress) -> Fit:
        data = task.data
        if self.plot and (count := len(data.features.indices)) != 2:
            raise data.file.source.error(f"--plot draws the dual solver's boundary for two features, not {count:,}")
        weights, kernel = self._weights(task), self.kernel.of(task)
        digits = max(1.0, -math.log10(self.settings.tol or DEFAULT_TOL))

        def progress(gap: float) -> None:
            show("Closing the gap", round(100 * min(1, max(0, -math.log10(gap) / digits))), 100)

        try:
            solution = solve(task.rows, kernel, self.settings, progress, weights=weights)
        except NotSeparableError as error:
            raise _not_separable(task, kernel, error.witness) from None
        certificate = solution.certificate
        far = (certificate.duality_gap or 0) > GAP_SHARE * certificate.objective
        w = solution.weights
        return DualFit(
            data=data,
            kernel=kernel,
            predictor=KernelMachine.of(solution) if w is None else Linear(w, solution.intercept),
            solver="dual",
            shortfall=certificate.shortfall if far else None,
            notes=(certificate.shortfall,) if certificate.shortfall and not far else (),
            task=task,
            trainer=self,
            solution=solution,
        )
