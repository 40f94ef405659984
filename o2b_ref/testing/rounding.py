"""Forward error analysis of PEGASOS: how far rounding can take a correct solver that decides the margins alike.

The *mass* M = Σ |c_i| ‖x_i‖ is what w = Σ c_i x_i would measure if nothing cancelled. However w is held (as a vector,
a scale times a vector, a sum, or coefficients), a step's roundings move it by at most γM, where γ is twice the unit
roundoff times the longest chain of operations. Neither shrinking nor projecting enlarges an earlier error. The factor
two covers the terms of second order, and the reference's own conversion to floats.
"""

import math
from dataclasses import dataclass
from typing import NamedTuple

UNIT = {"double": 2.0**-53, "single": 2.0**-24}
PRECISIONS = tuple(UNIT)
KERNEL_OPERATIONS = 128  # allowed for one value of a kernel, relative to the largest

# A lazy average, offset + weight·v, cancels by as much as the scale of v has fallen. A step may start this far down.
LAZIEST = {"double": 2.0**30, "single": 2.0**10}

MEANINGLESS = 1 / 64  # past this share of the mass, an error is not of first order


@dataclass(frozen=True)
class Arithmetic:
    """The constants of the error analysis, for one precision and one case."""

    gamma: float  # γ
    laziest: float  # how far the scale of a lazy average may fall
    radius: float  # infinite without projection

    @classmethod
    def of(cls, precision: str, *, operations: int, kernel_error: float, radius: float) -> "Arithmetic":
        return cls(2 * ((operations + 8) * UNIT[precision] + kernel_error), LAZIEST[precision], radius)


class ErrorBounds(NamedTuple):
    """Bounds after some steps. Of two runs that reach the same point, the larger of each entry holds for both."""

    mass: float = 0.0
    error: float = 0.0  # of w
    norm_error: float = 0.0  # of ‖w‖², which may be cached and updated rather than recomputed
    intercept_mass: float = 0.0  # of a free intercept, which neither shrinks nor is projected
    intercept_error: float = 0.0
    summed_mass: float = 0.0  # of the weighted sum of iterates
    summed_error: float = 0.0
    laziness: float = 0.0  # the multiple of w in that sum, if it is held lazily

    def margin_error(self, row_norm: float, arithmetic: Arithmetic) -> float:
        size = 1 + row_norm * self.mass + self.intercept_mass
        return row_norm * self.error + self.intercept_error + arithmetic.gamma * size

    def moved(
        self, t: int, pull: float, intercept_pull: float, norm: float, arithmetic: Arithmetic
    ) -> "ErrorBounds | None":
        """After step t adds vectors of total length ``pull``, reaches ``norm`` and projects. None if all is lost."""
        gamma, radius, shrink = arithmetic.gamma, arithmetic.radius, 1 - 1 / t
        mass = shrink * self.mass + pull
        error = shrink * self.error + gamma * mass
        norm_error = shrink**2 * self.norm_error + 3 * gamma * mass**2
        laziness = self.laziness / shrink if t > 1 else self.laziness
        if (norm + error) ** 2 + norm_error >= radius**2:
            least = max(radius, norm - error)  # outside this norm, the projection contracts by radius/least
            if norm_error > MEANINGLESS * least**2:
                return None
            factor = radius / least
            mass, error = factor * mass, factor * error + radius * (norm_error / least**2 + gamma)
            norm_error, laziness = factor**2 * norm_error + gamma * radius**2, laziness / factor
        if error > MEANINGLESS * mass > 0:
            return None
        intercept_mass = self.intercept_mass + intercept_pull
        intercept_error = self.intercept_error + gamma * intercept_mass
        return ErrorBounds(
            mass, error, norm_error, intercept_mass, intercept_error, self.summed_mass, self.summed_error, laziness
        )

    def counted(self, weight: int) -> "ErrorBounds":
        """After the present iterate enters the sum."""
        return self._replace(
            summed_mass=self.summed_mass + weight * (self.mass + self.intercept_mass),
            summed_error=self.summed_error + weight * (self.error + self.intercept_error),
            laziness=self.laziness + weight,
        )

    def summed(self, total_weight: int, arithmetic: Arithmetic) -> "ErrorBounds":
        """After the roundings of one update of the sum."""
        added = arithmetic.gamma * (self.summed_mass + self.laziness * self.mass)
        laziness = min(self.laziness, total_weight * arithmetic.laziest)
        return self._replace(summed_error=self.summed_error + added, laziness=laziness)

    def tolerance(self, total_weight: int) -> float:
        """For the average, or for the last iterate if the total weight is 0."""
        error = self.summed_error / total_weight if total_weight else self.error + self.intercept_error
        return error + math.ulp(0.0)
