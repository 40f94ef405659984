"""The probabilistic bounds on F(w̄) − F(w*): the reference's formulas, divided by T and rounded up."""

import math
from bisect import bisect_left
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

from ...reference import bounds
from ...reference.errors import ConditionError
from ...reference.exact.reals import Number, enclose
from .objective import HINGE, Objective
from .rounding import rounded_up

NAMES = ("azuma", "paper", "sharp", "observed")
KNOWN_BEFOREHAND = NAMES[:3]
MOST_STEPS = 10**18
LEVELS = 14

# Room for the rounding of the running sums, which must not make R or the diameter look too small for their run.
SLACK = 1 + Fraction(1, 10**9)


@dataclass(frozen=True, kw_only=True)
class Guarantees:
    """For rows of norm at most ``row_norm``. Each bound fails with probability at most ``failure``.

    Whoever calls these answers for the sampling: the batches must be independent draws.
    """

    lam: float
    row_norm: float
    project: bool
    failure: Fraction
    objective: Objective = HINGE

    @cached_property
    def constants(self) -> bounds.Constants:
        return self.objective.constants(self.lam, self.row_norm, self.project)

    @cached_property
    def gradient_bound(self) -> Fraction:
        """G, which is R unless the constants say otherwise."""
        bound = self.constants.gradient_bound
        return Fraction(self.row_norm) if bound is None else enclose(bound, precision=1)[1]

    @cached_property
    def _kappa(self) -> Number:
        return self.constants.kappa

    def regret(self, steps: int) -> Number:
        declared = self.objective.regret(steps)
        return bounds.log_regret(kappa=self._kappa, steps=steps) if declared is None else Fraction(declared)

    def fixed_length(self, name: str, steps: int) -> float:
        """One of ``KNOWN_BEFOREHAND``, for T fixed before the run."""
        regret, kappa, loss_bound = self.regret(steps), self._kappa, self.constants.loss_bound
        if name == "azuma":
            total = bounds.azuma(regret=regret, loss_bound=loss_bound, steps=steps, failure=self.failure)
        elif name == "sharp":
            total = bounds.sharp_tuned(regret_bound=regret, kappa=kappa, failure=self.failure)
        elif steps < 3:
            raise ConditionError("Theorem 2 needs at least 3 steps")
        else:
            total = bounds.paper(regret=regret, kappa=kappa, loss_bound=loss_bound, steps=steps, failure=self.failure)
        return rounded_up(total / steps)

    def sharp(self, steps: int, planned: int) -> float:
        """For all T at once, with a tuned to ``planned`` steps before the run."""
        a = bounds.sharp_parameter(regret_bound=self.regret(planned), kappa=self._kappa, failure=self.failure)
        return rounded_up(bounds.sharp(regret=self.regret(steps), kappa=self._kappa, a=a, failure=self.failure) / steps)

    def observed(self, sums: bounds.RunningSums) -> float:
        """For all T at once. J depends on the constants alone: a large G needs a ρ below about λ·diameter/G."""
        norm, diameter = self.gradient_bound * SLACK, 2 * Fraction(rounded_up(self.constants.radius)) * SLACK
        levels = min(bounds.MAX_LEVELS, max(LEVELS, math.ceil(math.log2(norm / Fraction(self.lam) / diameter)) + 6))
        total = bounds.observed(
            sums, lam=self.lam, gradient_bound=norm, diameter=diameter, failure=self.failure, levels=levels
        )
        return max(rounded_up(total / sums.steps), 2.0**-52)  # below this, the sums may have underflowed

    def steps_needed(self, name: str, target: float) -> int | None:
        """The least T ≥ 3 at which a bound of ``KNOWN_BEFOREHAND`` is at most ``target``; None past ``MOST_STEPS``."""
        steps = range(3, MOST_STEPS + 1)  # each bound falls as T grows
        found = bisect_left(steps, True, key=lambda t: self.fixed_length(name, t) <= target)
        return steps[found] if found < len(steps) else None


def failure_probability(confidence: float) -> Fraction:
    """1 − confidence, with 0.95 read as it is written."""
    return 1 - Fraction(repr(confidence))
