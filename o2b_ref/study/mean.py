"""Mean estimation: f(w; z) = (w − z)²/2 on [−1, 1], for a fair z = ±1. F(w) − F(w*) is w²/2."""

from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Any

import numpy as np

from ..reference import Box, Distribution, bounds, mean_estimation
from ..reference.errors import ConditionError
from ..solvers.certificates.guarantees import Guarantees, failure_probability
from ..solvers.certificates.rounding import rounded_up
from ..solvers.online.sampling import batches
from ..solvers.rows import EPSILON
from .optimum import Bracket
from .problem import Outcome, linearised_regret

SIDES = (-1, 1)


class _Guarantees(Guarantees):
    """f is w²/2 plus a loss with the gradient −z, so λ = R = 1. The constants are the reference's."""

    @cached_property
    def constants(self) -> bounds.Constants:
        exact = mean_estimation(Distribution.uniform(SIDES), Box(*SIDES))
        return bounds.Constants(
            radius=Fraction(1), lipschitz=exact.lipschitz, convexity=exact.convexity, loss_bound=exact.loss_bound
        )


def descend(seed: int, steps: int) -> tuple[float, bounds.RunningSums]:
    """w̄ and the sums of gradient descent from 0 with step 1/t, whose w_t is the mean of the draws before Z_t."""
    pieces, done, drawn, total, gw, ww = batches("replacement", len(SIDES), 1, seed), 0, 0, 0.0, 0.0, 0.0
    while done < steps:
        z = np.take(SIDES, next(pieces)[: steps - done, 0])
        w = (drawn + z.cumsum() - z) / np.maximum(np.arange(done, done + len(z)), 1)
        total, gw, ww = total + w.sum(), gw - (z * w).sum(), ww + (w * w).sum()
        done, drawn = done + len(z), drawn + int(z.sum())
    g, h = Fraction(-drawn), Fraction(total)
    return float(total / steps), bounds.RunningSums(
        steps=steps,
        gw=Fraction(gw),
        ww=Fraction(ww),
        gg=Fraction(steps),
        ggww=Fraction(ww),
        g_dot_g=g * g,
        g_dot_h=g * h,
        h_dot_h=h * h,
        max_gg=Fraction(1),
        max_shift=Fraction(steps > 1),  # w_2 = Z_1
    )


@dataclass(frozen=True)
class MeanEstimation:
    """``azuma``, ``paper`` and ``sharp`` take each run's real regret, in place of the bound on it."""

    confidence: float
    title = "Mean estimation of a fair ±1 by gradient descent, with each run's real regret"

    @property
    def guarantees(self) -> Guarantees:
        return _Guarantees(lam=1.0, row_norm=1.0, project=True, failure=failure_probability(self.confidence))

    def settings(self) -> dict[str, Any]:
        return {"problem": "mean", "confidence": self.confidence}

    def optimum(self) -> Bracket:
        """Values are given less F(w*) = 1/2, so that a small excess is not lost to rounding."""
        return Bracket(0.0, 0.0)

    def run(self, seed: int, steps: int) -> Outcome:
        (average, sums), known = descend(seed, steps), self.guarantees
        regret, failure = linearised_regret(sums, known.lam), known.failure
        kappa, b = known.constants.kappa, known.constants.loss_bound
        a = bounds.sharp_parameter(regret_bound=known.regret(steps), kappa=kappa, failure=failure)  # before the run
        values: dict[str, float | str] = {
            "azuma": rounded_up(bounds.azuma(regret=regret, loss_bound=b, steps=steps, failure=failure) / steps),
            "paper": rounded_up(
                bounds.paper(regret=regret, kappa=kappa, loss_bound=b, steps=steps, failure=failure) / steps
            )
            if steps >= 3
            else "Theorem 2 needs at least 3 steps",
            "sharp": rounded_up(bounds.sharp(regret=regret, kappa=kappa, a=a, failure=failure) / steps),
        }
        try:
            values["observed"] = known.observed(sums)
        except ConditionError as error:
            values["observed"] = str(error)
        excess = average * average / 2
        return Outcome(excess * (1 - 2 * EPSILON), excess * (1 + 2 * EPSILON), float(regret), **values)
