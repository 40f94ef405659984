"""AdaBoost's margin bound as a formula: its value, its conditions, and its floor."""

import math
from fractions import Fraction as Q

import pytest

from o2b_ref.reference import ConditionError, log
from o2b_ref.reference.svm.margin_bound import MarginBound

HAIR = Q(1, 10**30)


@pytest.mark.parametrize("gamma", [-1, 0, 0.25, 1])
def test_it_is_the_product(gamma):
    errors = [0.5, 0.125, 0.3]
    product = math.prod(2 * math.sqrt(error ** (1 - gamma) * (1 - error) ** (1 + gamma)) for error in errors)
    assert float(MarginBound(errors)(gamma)) == pytest.approx(product, rel=1e-14)


@pytest.mark.parametrize("error", [0, -HAIR, Q(1, 2) + HAIR])
def test_an_error_outside_its_range_is_refused_with_its_round(error):
    with pytest.raises(ConditionError, match="round 3 "):
        MarginBound([HAIR, Q(1, 2), error])


@pytest.mark.parametrize("gamma", [-1 - HAIR, 1 + HAIR])
def test_a_margin_outside_its_range_is_refused(gamma):
    with pytest.raises(ConditionError, match="gamma"):
        MarginBound(["1/4"])(gamma)


@pytest.mark.parametrize(("rounds", "logarithm"), [(3, -1440 * math.log(2)), (300, -1000)])
def test_a_negligible_bound_is_raised_and_never_lowered(rounds, logarithm):
    """At γ = −1 each factor is 2ε."""
    assert float(log(MarginBound([Q(1, 2**481)] * rounds)(-1) * 2**1440)) == pytest.approx(
        logarithm + 1440 * math.log(2), abs=1e-9
    )
