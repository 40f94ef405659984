"""The function that a run minimises, as its certificate sees it: constants, conditions and duality gap."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from ...reference import bounds
from ...reference.errors import ConditionError
from ..rows import EPSILON, Floats, length
from .gap import TINY, Gap, MeanLoss, Minorant, duality_gap, entropy_dual_value, ridge_dual_value

LOSSES = ("hinge", "logistic", "squared")
REGULARISERS = ("l2", "entropy")


@dataclass(frozen=True, kw_only=True)
class Objective:
    """f = λ‖w‖²/2 + a loss, minimised by gradient descent. The defaults are those of PEGASOS."""

    loss: str = "hinge"
    target_bound: float | None = None  # Y, for the squared loss
    centre: float = 0.0  # of the squared loss: the penalty measures the intercept from it
    spread: float | None = None  # with a centre: no target is further from it, and this replaces Y in the constants
    at_start: float | None = None  # the training objective at w_1, if it depends on the data
    objection: str | None = None  # what speaks against a bound on unseen data

    row_measure = "norm"
    has_rows = True  # the constants follow from λ and R
    without_observed = ""  # why `observed` does not apply, if it does not

    @property
    def start(self) -> str:
        """The first iterate."""
        return f"the constant {self.centre:.6g}" if self.centre else "w = 0"

    @property
    def formula(self) -> str:
        penalty = f"λ(‖w‖² + (b − {self.centre:.6g})²)/2".replace("− -", "+ ") if self.centre else "λ‖w‖²/2"
        return f"{penalty} + mean {self.loss} loss"

    @property
    def cost(self) -> str:
        """How κ grows."""
        return "R⁴/λ²" if self.loss == "squared" else "R²/λ"

    @property
    def declared(self) -> tuple[str, ...]:
        """What the bounds take on the user's word."""
        return ()

    def constants(self, lam: float, row_norm: float, project: bool) -> bounds.Constants:
        return bounds.loss_constants(
            loss=self.loss, lam=lam, row_norm=row_norm, project=project, target_bound=self.spread or self.target_bound
        )

    def norm(self, w: Floats) -> float:
        """‖w‖ as computed, in the norm of the constants."""
        return length(w)

    def dual_value(self, line: Minorant, lam: float) -> Fraction:
        """A lower bound on the minimum of the training objective."""
        slope = (length(line.slope) + line.error + TINY) * (1 + (len(line.slope) + 8) * EPSILON)
        return ridge_dual_value(line.constant, slope, lam)[1]

    def gap(self, w: Floats, loss: MeanLoss, dual_values: Iterable[Fraction], lam: float) -> Gap:
        """The duality gap of the model w, from its mean loss and some lower bounds on the minimum."""
        penalty = lam * float(w @ w) / 2
        objective = penalty + loss.computed
        if (gap := duality_gap((penalty + loss.upper_bound + TINY) * (1 + (len(w) + 8) * EPSILON), dual_values)) < 0:
            raise ConditionError("the dual value is above the objective, so they are not of one problem")
        if self.spread is None:
            return Gap(objective, gap)
        # Each target less the centre was rounded, and so is the intercept plus the centre. √(2F) is a Euclidean norm
        # of the weights and the residuals, which both roundings move by at most this shift.
        shift = EPSILON * (self.spread + abs(self.centre) + abs(float(w[-1]))) * math.sqrt(1 + lam)
        return Gap(objective, (gap + 2 * shift * (math.sqrt(2 * (objective + gap)) + shift)) * (1 + 4 * EPSILON))

    def regret(self, steps: int) -> float | None:
        """A declared bound on Reg_T, in place of the proved one."""
        return None

    def breach(self) -> str | None:
        """What has shown a declaration to be false so far."""
        return None

    def of_unseen_rows(self) -> str:
        """Further conditions of a bound on unseen data."""
        if self.target_bound is not None:
            return f" Unseen targets too must be at most {self.target_bound:.6g} in size."
        return " No unseen label may be new." if self.loss not in LOSSES else ""

    def assumptions(self, row_norm: float) -> str:
        return (
            "These assume that the rows are independent draws from one distribution, taken in an order that ignores "
            "their values; that λ and any scaling were fixed beforehand; and that unseen rows too have a "
            f"{self.row_measure} of at most {row_norm:.6g}, any intercept feature included.{self.of_unseen_rows()}"
        ).replace("the rows are", "the sequences are" if self.loss == "sequence" else "the rows are")


@dataclass(frozen=True, kw_only=True)
class EntropyObjective(Objective):
    """f = λ Σ w_i ln(d w_i) + a loss on the simplex with every w_i ≥ ``min_weight``, by following the leader."""

    dimension: int
    min_weight: float

    start = "the uniform weights"
    row_measure = "largest entry"
    without_observed = "it holds in the Euclidean norm, and the entropy's constants are in the L1 norm"

    @property
    def formula(self) -> str:
        return f"λ Σ w ln(dw) + mean {self.loss} loss, for weights of at least {self.min_weight:.6g} that add up to 1"

    @property
    def cost(self) -> str:
        return "R⁴/λ" if self.loss == "squared" else "R²/λ"

    def constants(self, lam: float, row_norm: float, project: bool) -> bounds.Constants:
        return bounds.entropy_constants(
            loss=self.loss,
            lam=lam,
            row_norm=row_norm,
            dimension=self.dimension,
            min_weight=self.min_weight,
            target_bound=self.target_bound,
        )

    def norm(self, w: Floats) -> float:
        return float(w.sum())

    def dual_value(self, line: Minorant, lam: float) -> Fraction:
        return Fraction(entropy_dual_value(line, lam, self.min_weight))

    def gap(self, w: Floats, loss: MeanLoss, dual_values: Iterable[Fraction], lam: float) -> Gap:
        """Rounding may leave w just off the simplex, and so just below a dual value."""
        terms, by_feature = w * np.log(len(w) * w), (len(w) + 16) * EPSILON
        penalty = lam * float(terms.sum())
        above = (
            penalty + loss.upper_bound + by_feature * (lam * (float(np.abs(terms).sum()) + 2) + loss.upper_bound) + TINY
        )
        return Gap(penalty + loss.computed, max(duality_gap(above, dual_values), math.ulp(0.0)))

    def of_unseen_rows(self) -> str:
        return f"{super().of_unseen_rows()} No unseen feature may be new."


HINGE = Objective()
