"""Properties that must hold whatever the search does."""

import copy
from collections import Counter
from contextlib import suppress
from functools import cache

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from o2b_ref.kernel.limits import Rejected
from o2b_ref.kernel.verdicts import check
from o2b_ref.search.clock import Clock, OutOfTime
from o2b_ref.search.derivation import Derivation
from tests.helpers import claim, outcome
from tests.oracle import truth
from tests.strategies import expressions, points, relations

# A true claim; then the same with a change that makes it false at the given point, which the oracle confirms.
PAIRS = [
    ("2*x*y <= x^2 + y^2", [], ("2*", "2.000001*"), {"x": 1, "y": 1}),
    ("x^2 + y^2 >= 0", [], (">=", ">"), {"x": 0, "y": 0}),
    ("sqrt(x*y) <= (x + y)/2", ["x >= 0", "y >= 0"], ("y >= 0", "x*y >= 0"), {"x": 0, "y": -1}),
    ("x/y*y == x", ["y > 0"], ("y > 0", "y >= 0"), {"x": 1, "y": 0}),
    ("max(x, y) - min(x, y) == abs(x - y)", [], ("x - y", "x + y"), {"x": 1, "y": 1}),
    ("1 + x <= exp(x)", [], ("1 + x", "1 + 1.001*x"), {"x": "1/10000"}),
    ("x - x^2/2 <= log(1 + x)", ["x >= 0"], ("x >= 0", "x >= -0.001"), {"x": "-0.001"}),
    ("2*n >= 2", ["n > 0"], ("n", "m"), {"m": "1/2"}),
    ("sum(1/t, t, 1, n) <= 1 + log(n)", ["n >= 1"], ("1 + log", "0.99 + log"), {"n": 1}),
    ("sum(a[t], t, 1, n) >= 0", ["n >= 1", "forall(a[t] >= 0, t, 1, n)"], ("0, t, 1", "0, t, 2"), {"n": 1, "a[1]": -1}),
    ("dot(u, v) <= norm(u)*norm(v)", [], ("<=", "=="), {"u": "[1, 0]", "v": "[0, 1]"}),
]
SORTS = {"integers": ["n"], "vectors": ["u", "v"]}


@cache
def pair(number):
    """The true claim, its evidence, and its false twin."""
    show, assumptions, change, point = PAIRS[number]
    true = claim(show, *assumptions, **SORTS)
    result = outcome(true)
    assert (result.verdict, result.evidence) == ("proved", "certificate")
    false_show, *false_assumptions = (text.replace(*change) for text in (show, *assumptions))
    assert all(truth(text, point) for text in false_assumptions)
    assert not truth(false_show, point)
    return true, result.certificate, claim(false_show, *false_assumptions, **SORTS)


def is_derived(subject, seconds=0.3):
    """Ask the provers directly, since an audit would stop at the first counterexample and never reach them."""
    with suppress(OutOfTime):
        derivation = Derivation(subject, Clock(seconds))
        return derivation.advance(1) or derivation.advance_by_z3(0.1)
    return False


@pytest.mark.slow
@pytest.mark.parametrize("number", range(len(PAIRS)))
def test_a_near_miss_is_not_derived_and_cannot_borrow_a_certificate(number):
    true, evidence, false = pair(number)
    assert is_derived(true, seconds=60)
    assert not is_derived(false)
    assert outcome(false).verdict in ("refuted", "undefined")
    for verdict in ("proved", "vacuous"):
        with pytest.raises(Rejected):
            check(false.statement, verdict, evidence, {})


comparisons = st.builds("{} {} {}".format, expressions, relations, expressions)


@pytest.mark.slow
def test_a_claim_that_fails_at_a_known_point_is_never_proved():
    verdicts = Counter()

    @settings(max_examples=60)
    @given(comparisons, st.lists(comparisons, max_size=3), points)
    def audit(show, candidates, point):
        assume(not truth(show, point))
        assumptions = [text for text in candidates if truth(text, point)]
        assumptions += [f"{point['x']} - 1/1000 <= x <= {point['x']}", f"y == {point['y']}", f"n == {point['n']}"]
        subject = claim(show, *assumptions, **SORTS)
        assert not is_derived(subject)
        verdict = outcome(subject, seconds=0.5).verdict
        assert verdict in ("refuted", "undefined", "unknown")
        verdicts[verdict] += 1

    audit()
    assert verdicts["refuted"] + verdicts["undefined"] > verdicts["unknown"], verdicts


@pytest.mark.slow
def test_every_verdict_survives_an_independent_evaluation():
    confirmed = Counter()

    @settings(max_examples=120)
    @given(comparisons, st.lists(comparisons, max_size=1), st.lists(points, min_size=5, max_size=5))
    def audit(show, assumptions, samples):
        result = outcome(claim(show, *assumptions, **SORTS), seconds=0.3)
        inside = [point for point in samples if all(truth(text, point) for text in assumptions)]
        if result.counterexample is not None:
            point = result.counterexample.point
            assume(all(len(value) < 12 and "e" not in value for value in point.values()))  # within the oracle's digits
            assert all(truth(text, point) for text in assumptions)
            assert truth(show, point) is (False if result.verdict == "refuted" else None)
        elif result.verdict == "proved":
            assume(inside)
            assert all(truth(show, point) for point in inside)
        elif result.verdict == "vacuous":
            assert not inside
        confirmed[result.verdict] += 1

    audit()
    assert all(confirmed[verdict] for verdict in ("proved", "refuted", "undefined", "vacuous")), confirmed
    assert confirmed["unknown"] < confirmed.total() / 2, confirmed


def places(data, path=()):
    children = data.items() if isinstance(data, dict) else enumerate(data) if isinstance(data, list) else ()
    for key, child in children:
        yield (*path, key)
        yield from places(child, (*path, key))


@pytest.mark.slow
@settings(max_examples=600)
@given(st.integers(0, len(PAIRS) - 1), st.randoms(use_true_random=False), st.integers(1, 4))
def test_no_damage_to_a_certificate_makes_it_prove_a_false_claim(number, random, changes):
    _, evidence, false = pair(number)
    evidence = copy.deepcopy(evidence)
    for _ in range(changes):
        *path, key = random.choice(list(places(evidence)) or [("proof",)])
        parent = evidence
        for step in path:
            parent = parent[step]
        junk = ["0", "-1", "x", "n", "<=", ">", "*", "-", [], {}, None, 7, ["and"], ["or"], ["int", "n"], "have"]
        parent[key] = copy.deepcopy(random.choice(junk))
    with pytest.raises(Rejected):
        check(false.statement, "proved", evidence, {})


@pytest.mark.parametrize("number", range(len(PAIRS)))
def test_a_certificate_without_its_last_step_is_rejected(number):
    true, evidence, _ = pair(number)
    with pytest.raises(Rejected):
        check(true.statement, "proved", evidence | {"proof": evidence["proof"][:-1]}, {})
