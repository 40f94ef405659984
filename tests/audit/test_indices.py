"""Claims with several indices, indicators, products, extrema and coordinates get certificates, with no steps."""

from pathlib import Path

import pytest

from o2b_ref.claims.files import load
from o2b_ref.kernel.limits import Rejected
from o2b_ref.kernel.terms import Term
from o2b_ref.search.clock import Clock
from o2b_ref.search.derivation import Derivation
from o2b_ref.search.tactics.smoothness import smooth_derivative
from tests.helpers import claim, outcome

CLAIMS = {each.id: each for each in load([Path(__file__).with_name("indices.toml")])[-1].claims}
ONE_FOR_EACH_RULE = {
    "gaps-by-arm", "first-rounds", "union-bound", "max-min", "max-extended", "best-iterate", "some-deviates",
    "unrolled-exactly", "prod-monotone", "weights-unrolled", "holder", "ordering", "lse-lipschitz", "losses-telescope",
}  # fmt: skip


@pytest.mark.parametrize(
    "name", [name if name in ONE_FOR_EACH_RULE else pytest.param(name, marks=pytest.mark.slow) for name in CLAIMS]
)
def test_a_claim_is_proved_with_a_certificate(name):
    result = outcome(CLAIMS[name])
    assert (result.verdict, result.evidence) == ("proved", "certificate")


@pytest.mark.parametrize(
    "show",
    [
        "sum(indicator(i == j)*a[i], i, 1, n) == a[j]",  # j may be out of range
        "a[j] <= max_over(a[i], i, 1, n)",
        "exists(a[i] < sum(a[k], k, 1, n)/n, i, 1, n)",  # all may be equal
        "prod(1 + a[i], i, 1, n) >= 0",
    ],
)
def test_a_rule_does_not_apply_without_its_side_condition(show):
    derivation = Derivation(claim(show, "n >= 1", integers=["n", "j"]), Clock(60))
    assert not derivation.advance(0)


def test_analysis_takes_no_derivative_through_a_kink():
    x, y = Term("real", name="x"), Term("real", name="y")
    assert smooth_derivative(x + Term("abs", y), x)[1] == []
    with pytest.raises(Rejected):
        smooth_derivative(Term("exp", Term("abs", x)), x)
