"""The dual solver's result and its certificate."""

from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from ..certificates.certificate import sentence
from ..certificates.rounding import rounded_up, upward
from ..kernels.expansions import KernelModel
from ..rows import Floats, Indices, Matrix


@dataclass(frozen=True, kw_only=True)
class SvmCertificate:
    """``duality_gap`` bounds ``objective`` minus the optimum, on the scale λ‖w‖²/2 + mean hinge loss.

    The gap is None exactly if ``withheld`` says why. It is certain unless ``assumes`` names a user's declaration.
    """

    objective: float
    duality_gap: float | None
    exact_gap: Fraction | None  # on request: the same without rounding, from the reference's formula
    withheld: str | None
    assumes: str | None
    tol: float
    shortfall: str | None  # why the run ended above ``tol``, if it did
    weighted: bool = False  # the mean is then weighted by the rows' weights

    def __str__(self) -> str:
        lines = [f"Training objective, λ‖w‖²/2 + {'weighted ' * self.weighted}mean hinge loss: {self.objective:.9g}"]
        if self.duality_gap is None:
            lines.append(sentence(f"the duality gap is withheld: {self.withheld}"))
        else:
            condition = f"If {self.assumes}" if self.assumes else "With certainty"
            lines.append(f"{condition}, the training objective is above its minimum by at most:")
            lines.append(f"  duality gap  {upward(self.duality_gap)}")
        if self.exact_gap is not None:
            value = upward(rounded_up(self.exact_gap)) if self.exact_gap else "0"
            lines.append(f"  rechecked    {value}  (in exact rational arithmetic)")
        if self.shortfall:
            lines.append(sentence(self.shortfall))
        return "\n".join(lines)


@dataclass(frozen=True, eq=False, kw_only=True)
class SvmSolution(KernelModel):
    """``coefficients[i]`` is α_i y_i, with 0 ≤ α_i ≤ C times the row's weight."""

    weights: Floats | None  # for a linear kernel this is w, and Σ coefficients[i]·x_i is only near it
    margin: float | None  # 2/‖w‖, unless w = 0
    lam: float
    C: float | None  # None for a hard margin
    at_bound: Indices  # the numbers of the support vectors whose α is as large as it may be
    certificate: SvmCertificate

    def _products(self, X: Matrix) -> Floats:
        return super()._products(X) if self.weights is None else np.asarray(X @ self.weights)
