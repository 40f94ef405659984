"""The dual solver's iterates, and its stopping rule."""

import math
from dataclasses import dataclass

from ..certificates.svm_dual import SvmDual, SvmGap
from ..rows import Floats

DEFAULT_TOL = 1e-6
SMALL = 500  # up to this many rows, the last digits cost too little to leave
POLISHED = 1e-12


@dataclass(frozen=True, eq=False)
class DualIterate:
    """``weights`` is near Σ c_i x_i. Without it, the model is Σ c_i φ(x_i) itself."""

    c: Floats
    weights: Floats | None
    measure: SvmGap
    remainder: Floats | None = None  # the gap is then that of the dual point c + remainder


@dataclass(frozen=True)
class StoppingRule:
    """A gap of ``tol``, and less where that would say little of a small objective; or a share of the optimum."""

    problem: SvmDual
    tol: float | None
    relative_tol: float | None = None

    def tolerance(self, measure: SvmGap) -> float:
        """The default follows an objective above 1, which only a hard margin's optimum can be."""
        if self.relative_tol is not None:  # as the optimum is at least the objective less the gap
            return abs(measure.objective) * self.relative_tol / (1 + self.relative_tol)
        return self.tol or DEFAULT_TOL * (max(1.0, measure.objective) if self.problem.hard else 1)

    def ends(self, measure: SvmGap) -> bool:
        """Also if nearly all of the gap is its allowance for rounding, which no more work can lower."""
        if (gap := measure.gap) == math.inf:
            return False
        tol, share = self.tolerance(measure), min(self.tol or DEFAULT_TOL, 0.1) if self.problem.hard else 0.1
        if self.relative_tol is not None:
            share = 1.0
        if len(self.problem.y) <= SMALL:
            share = min(share, POLISHED)
        exhausted = measure.estimate < gap / 16 and not gap - measure.estimate < tol < gap
        return gap <= min(tol, share * abs(measure.objective)) or exhausted
