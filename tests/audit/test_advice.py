"""Assumptions that a proof did not need, and warnings."""

import math

import pytest

from o2b_ref.audit.lint import warnings
from o2b_ref.audit.unused_assumptions import unused_assumptions
from o2b_ref.claims.files import bundled_proofs, load
from tests.helpers import by_id, claim, o2b, outcome, write


def unused(subject, deadline=math.inf):
    result = outcome(subject)
    return unused_assumptions(subject, result.verdict, result.certificate, deadline)


@pytest.mark.parametrize(
    ("show", "assume", "positions"),
    [
        ("x^2 >= 0", ["x > 0", "y > 1"], (0, 1)),
        ("x + y > 0", ["x > 0", "z > 0", "y > 0"], (1,)),
        ("x >= 0", ["x > 0", "0 < x"], (1,)),  # either will do, but not neither
        ("sqrt(x) >= 0", ["x >= 0"], ()),  # it makes the conclusion defined
        ("x/x == 1", ["x != 0"], ()),
        ("x >= 0", ["sqrt(x) >= 0"], ()),  # it is needed for its domain alone
        ("x > 1", ["x > 0", "y > 0"], ()),  # refuted
    ],
)
def test_unused_assumptions(show, assume, positions):
    assert unused(claim(show, *assume)) == positions


def test_an_unused_assumption_of_a_random_claim():
    assert unused(claim("E(X) >= 0", "X >= 0", "independent(X, Y)", random=["X", "Y"])) == (1,)


@pytest.mark.parametrize(
    ("show", "assume", "expected"),
    [
        ("E(X*Y) == E(X)*E(Y)", [], ["'Y' is not random; is a name missing from 'random'?"]),
        ("P(Y > a) <= E(X)", [], ["'Y > a' is not random; is a name missing from 'random'?"]),
        ("E(X + X_1) == E(X) + X_1", [], ["'X_1' is a name of its own, and is not random as 'X' is"]),
        ("X <= 1", ["0 <= X <= 1"], ["the conclusion only repeats what is assumed"]),
        ("E(E(X)) + E(1) + Var(X, 1) <= X_max + X_star", [], []),
    ],
)
def test_warnings_about_random_names(show, assume, expected):
    assert warnings(claim(show, *assume, random=["X"])) == expected


def test_a_step_needs_its_assumptions_too():
    assert unused(claim("x^2 >= 0", "x > 0", step=["log(x) <= x - 1"])) == ()


def test_nothing_is_said_once_the_time_is_up():
    assert unused(claim("x^2 >= 0", "x > 0"), deadline=0) == ()


def test_a_cited_fact_may_need_any_assumption(tmp_path):
    text = '[[fact]]\nid = "f"\nstatement = "s"\n[[claim]]\nid = "c"\nassume = ["m > 0"]\nshow = "P <= 1"\n'
    (document,) = load([write(tmp_path, text + 'step = [{ show = "P <= 1/2", cite = "f" }]')])
    assert (outcome(document.claims[0]).verdict, unused(document.claims[0])) == ("conditional", ())


@pytest.mark.parametrize(
    ("show", "assume", "expected"),
    [
        ("1 >= x", ["0 < x <= 1"], ["the conclusion only repeats what is assumed"]),
        ("0 < x <= 2", ["0 < x <= 1"], []),
        ("lamda > -1", ["lambda > 0"], ["'lamda' occurs just once; is it a typo of 'lambda'?"]),
        ("Delta^2 >= detla", ["delta*Delta > delta"], ["'detla' occurs just once; is it a typo of 'delta'?"]),
        ("Delta < 2", ["0 < delta < 1"], ["'Delta' occurs just once; is it a typo of 'delta'?"]),
        ("x1 > -1", ["x_1 > 0"], ["'x1' occurs just once; is it a typo of 'x_1'?"]),
        ("2*ab <= a^2 + b^2", [], ["'ab' occurs just once, and is one name; for a product, write a*b"]),
        ("eta + beta + zeta + t + T + x_1 + x_2 + a1 + a2 + L_max + L_min + w_t + w_T > 0", [], []),
    ],
)
def test_warnings(show, assume, expected):
    assert warnings(claim(show, *assume)) == expected


def test_the_paper_has_no_warning():
    assert [text for document in load([bundled_proofs()]) for each in document.claims for text in warnings(each)] == []


@pytest.mark.slow
def test_advice_is_in_the_report_and_the_json(tmp_path):
    path = write(tmp_path, '[[claim]]\nid = "c"\nassume = ["x > 0", "y > 0"]\nshow = "x > 0"')
    entry, report = by_id(o2b("audit", path, "--json"))["c"], o2b("audit", path)
    assert (entry["unused"], entry["warnings"]) == (["y > 0"], ["the conclusion only repeats what is assumed"])
    assert "the proof did not need: y > 0\n             warning: the conclusion only" in report.stdout
    assert report.returncode == 0


def test_a_condition_of_one_outcome_before_a_mean_is_pointed_out():
    assert warnings(claim("implies(X >= 0, E(X) >= 0)", random=["X"])) == [
        "'X >= 0' is supposed of one outcome only; for every outcome, put it under 'assume'"
    ]
    assert warnings(claim("implies(X >= E(X), 2*X >= E(X) + X)", random=["X"])) == []
