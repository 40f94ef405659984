"""The dual solver on a file, and the report of it."""

import math
from dataclasses import replace
from fractions import Fraction
from typing import TYPE_CHECKING, Any

import numpy as np

from ...messages import quoted
from ...reference.svm.duality import NotSeparableError, Witness
from ...solvers import SvmSolution
from ...solvers.certificates.rounding import rounded_up
from ...solvers.defaults import GAP_SHARE, INTERCEPTS, LAMBDA
from ...solvers.dual.solving import DualSettings, solve
from ...solvers.dual.stopping import DEFAULT_TOL
from ...solvers.dual.weights import row_weights
from ...solvers.kernels.functions import Kernel
from ...solvers.rows import Floats
from ..models.predictors import KernelMachine, Linear
from ..options import TrainOptions
from .class_weights import ClassWeights
from .interface import Fit, NoModelError, Progress, Task, Trainer, data_report, preparation

if TYPE_CHECKING:
    from matplotlib.figure import FigureBase

_LONGEST_FRACTION = 10_000  # bits; Python will not spell a much longer number


def _results(solution: SvmSolution) -> dict[str, Any]:
    certificate, exact = solution.certificate, solution.certificate.exact_gap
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


def _summary(solution: SvmSolution, intercept: str) -> str:
    """The support vectors, the margin and the intercept, in one line."""
    cap = "C·weight" if solution.certificate.weighted else "C"
    at_cap = f", {len(solution.at_bound):,} of them at α = {cap}" if solution.C else ""
    parts = [
        f"{len(solution.support):,} support vectors{at_cap}",
        "w = 0" if solution.margin is None else f"margin 2/‖w‖ = {solution.margin:.6g}",
        *([] if intercept == "none" else [f"intercept {solution.intercept:.6g}"]),
    ]
    return "; ".join(parts)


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


class DualTrainer(Trainer):
    def __init__(self, options: TrainOptions) -> None:
        super().__init__(options)
        self.settings = DualSettings(
            lam=options.lam or (None if options.c or options.hard_margin else LAMBDA),
            C=options.c,
            hard_margin=options.hard_margin,
            intercept=options.intercept or INTERCEPTS["dual"],
            tol=options.tol,
            exact=options.exact,
            cache_size=options.cache_size,
            seed=options.seed,
            backend=options.backend,
        )
        self.class_weights = ClassWeights.read(options.class_weight) if options.class_weight else None

    def _settings_report(self, solution: SvmSolution) -> dict[str, Any]:
        return {
            "lambda": solution.lam,
            "C": solution.C,
            "hard_margin": self.settings.hard_margin,
            "intercept_mode": self.settings.intercept,
            "class_weight": self.class_weights and self.class_weights.as_json(),
            "weight_column": self.options.weight_column,
            "seed": self.settings.seed,
        }

    def _problem(self, solution: SvmSolution) -> list[str]:
        """The margin, the intercept and the weights, in words."""
        if solution.C is None:
            margin = f"a hard margin (λ = {solution.lam:.6g} only scales the objective)"
        else:
            margin = f"λ = {solution.lam:.6g} (C = {solution.C:.6g})"
        parts = [
            margin,
            "no intercept" if self.settings.intercept == "none" else f"a {self.settings.intercept} intercept",
        ]
        if self.class_weights:
            parts.append("class weights" if self.class_weights.given else "balanced classes")
        return parts if self.options.weight_column is None else [*parts, "sample weights"]

    def _weights(self, task: Task) -> Floats | None:
        """The rows' weights. They go by each row's own class, so they are the same for every class against the rest."""
        data, by_class = task.data, self.class_weights.by_place(task.data.classes) if self.class_weights else None
        weights = row_weights(task.places, by_class, data.sample_weights)
        if weights is not None and not (totals := np.bincount(task.places, weights)).all():
            name = quoted(data.classes[totals.argmin()])
            raise data.file.source.error(f"every row of class {name} has the weight 0; leave those rows out")
        return weights

    def fit(self, task: Task, show: Progress) -> Fit:
        data = task.data
        if self.options.plot and (count := len(data.features.indices)) != 2:
            raise data.file.source.error(f"--plot draws the dual solver's boundary for two features, not {count:,}")
        weights, kernel = self._weights(task), self.kernel_for(task)
        digits = max(1.0, -math.log10(self.settings.tol or DEFAULT_TOL))

        def progress(gap: float) -> None:
            show("Closing the gap", round(100 * min(1, max(0, -math.log10(gap) / digits))), 100)

        try:
            solution = solve(task.rows, kernel, self.settings, progress, weights=weights)
        except NotSeparableError as error:
            raise _not_separable(task, kernel, error.witness) from None
        certificate = solution.certificate
        far = (certificate.duality_gap or 0) > GAP_SHARE * certificate.objective
        shortfall = certificate.shortfall if far else None  # the report then states it first, and only there
        problem = ", ".join([*self._problem(solution), *preparation(data, kernel)])
        summary, w = _summary(solution, self.settings.intercept), solution.weights

        def draw(canvas: "FigureBase", title: str) -> None:
            from ..plots import boundaries

            names = [f"class {quoted(name)}" for name in data.classes]
            sides = names[0] if len(names) == 2 else "the rest", names[task.positive or 0]
            boundaries.draw(canvas, data, task.rows, solution, sides, [title, problem, summary])

        shown = replace(certificate, shortfall=None) if shortfall else certificate
        return Fit(
            predictor=KernelMachine.of(solution) if w is None else Linear(w, solution.intercept),
            kernel=kernel,
            solver="dual",
            settings=self._settings_report(solution),
            results=_results(solution),
            lines=[f"Dual solver with {problem}", summary, "", str(shown)],
            draw=draw,
            plot_size=(8, 6.8),
            shortfall=shortfall,
            notes=(certificate.shortfall,) if certificate.shortfall and not far else (),
        )
