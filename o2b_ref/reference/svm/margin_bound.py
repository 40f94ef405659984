"""AdaBoost's margin bound, as a formula of the rounds' weighted errors."""

from collections.abc import Iterable
from fractions import Fraction

from ..errors import ConditionError
from ..exact import inputs
from ..exact.inputs import Scalar
from ..exact.reals import Number, exceeds, exp, log, show, total

NEGLIGIBLE = -1000  # a logarithm below this is raised to it, which keeps the bound valid and within the reach of exp


class MarginBound:
    """Π 2√(ε_t^(1−γ) (1 − ε_t)^(1+γ)) as a function of γ, for errors 0 < ε_t ≤ 1/2.

    It bounds the share of training rows whose normalised margin is at most γ.
    """

    def __init__(self, errors: Iterable[Scalar]) -> None:
        values = [inputs.rational(error, "a weighted error") for error in inputs.sequence(errors, "errors")]
        for t, error in enumerate(values, start=1):
            if not 0 < error <= Fraction(1, 2):
                raise ConditionError(f"the bound needs weighted errors in (0, 1/2], but round {t} has {show(error)}")
        self._rounds = len(values)
        self._wrong, self._right = total(log(error) for error in values), total(log(1 - error) for error in values)

    def __call__(self, gamma: Scalar) -> Number:
        gamma = inputs.number(gamma, "gamma")
        if exceeds(abs(gamma), 1):
            raise ConditionError(f"a normalised margin lies in [−1, 1], and gamma is {show(gamma)}")
        exponent = self._rounds * log(2) + ((1 - gamma) * self._wrong + (1 + gamma) * self._right) / 2
        return exp(NEGLIGIBLE if exceeds(NEGLIGIBLE, exponent) else exponent)
