"""Verdicts on single claims, with the cases where SymPy, mpmath or z3 alone would mislead."""

import pytest

from o2b_ref.claims.rechecking import recheck
from o2b_ref.kernel.validity import valid
from o2b_ref.search.clock import Clock, OutOfTime
from o2b_ref.search.derivation import Derivation
from tests.helpers import claim, outcome
from tests.oracle import truth

INTEGERS = {"integers": ["n", "T"], "vectors": ["u", "v", "w"]}
LEMMA_4 = ["s >= 0", "r >= 0", "d >= 0", "b >= 0", "Delta >= 0", "s - r <= max(4*sqrt(d*s), 6*b*Delta)*Delta"]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("verdict", "show", "assume"),
    [
        ("refuted", "exp(2^-40) <= 1 + 2^-40", []),
        ("refuted", "log(1 + 1/10^10) <= 0", []),
        ("refuted", "(sqrt(8) - 2*sqrt(2))^2 > 0", []),
        ("refuted", "(sqrt(3 + 2*sqrt(2)) - 1 - sqrt(2))^2 > 0", []),
        ("undefined", "x/x == 1", []),
        ("undefined", "sqrt(x)^2 == x", []),
        ("undefined", "exp(log(x)) == x", []),
        ("undefined", "x^y == x^y", ["x < 0"]),
        ("undefined", "sum(1, k, 1, x) >= 0", []),
        ("undefined", "sum(1/k, k, 0, n) >= 0", []),
        ("refuted", "x != 0", []),
        ("refuted", "1/n == 0", ["n >= 2"]),
        ("refuted", "sum(k, k, 3, n) < 0", ["n <= 0"]),
        ("refuted", "x < 1", ["x^2 == 2"]),
        ("refuted", "x >= 1", ["x > 0"]),
        ("refuted", "dot(u, v)^2 == norm(u)^2*norm(v)^2", []),
        ("refuted", "sum(a[t]^2, t, 1, T) >= sum(a[t], t, 1, T)", []),
        ("vacuous", "x == 7", ["x > 1", "x^2 < 1"]),
        ("vacuous", "x == x", ["0 < n < 1"]),
        ("vacuous", "1/0 > 0", ["sqrt(x) >= 0", "x < 0"]),
        ("proved", "x > 0", ["log(x) == log(x)"]),
        ("proved", "n >= 1", ["n > 0"]),
        ("proved", "x > 1", ["x^2 == 2", "x > 0"]),
        ("proved", "x/x == 1", ["x != 0"]),
        ("proved", "2*x*y <= x^2 + y^2", []),
        ("proved", "sqrt(x + y) <= sqrt(x) + sqrt(y)", ["x >= 0", "y >= 0"]),
        ("proved", "abs(x + y) <= abs(x) + abs(y)", []),
        ("proved", "x - 1 < floor(x) <= ceil(x)", []),
        ("proved", "1 + x <= exp(x)", []),
        ("proved", "log(x*y) == log(x) + log(y)", ["x > 0", "y > 0"]),
        ("proved", "x - x^2/2 <= log(1 + x)", ["x >= 0"]),
        ("proved", "x^(1/3) <= 2", ["0 <= x <= 8"]),
        ("proved", "sum(t, t, 1, T) == T*(T + 1)/2", ["T >= 0"]),
        ("proved", "sum(1/t, t, 1, T) <= 1 + log(T)", ["T >= 1"]),
        ("proved", "sum(a[t + 1] - a[t], t, 1, T) == a[T + 1] - a[1]", ["T >= 1"]),
        ("proved", "norm(u + v) <= norm(u) + norm(v)", []),
        ("proved", "dot(u, w) == dot(v, w)", ["u == v"]),
        ("proved", "norm(u) > 0", ["u != 0"]),
        ("proved", "s <= r + 4*sqrt(d*r)*Delta + max(16*d, 6*b)*Delta^2", LEMMA_4),
        ("proved", "s <= r + 4.01*sqrt(d*r)*Delta + max(17*d, 6.5*b)*Delta^2", LEMMA_4),
        ("refuted", "s <= r + 3.9999999*sqrt(d*r)*Delta + max(16*d, 6*b)*Delta^2", LEMMA_4),
        ("refuted", "s <= r + 4*sqrt(d*r)*Delta + max(15.9999999*d, 6*b)*Delta^2", LEMMA_4),
        ("refuted", "s <= r + 4*sqrt(d*r)*Delta + max(16*d, 5.9999999*b)*Delta^2", LEMMA_4),
    ],
)
def test_verdict(verdict, show, assume):
    result = outcome(claim(show, *assume, **INTEGERS))
    assert (result.verdict, result.evidence) == (verdict, "certificate")
    if result.counterexample is not None:
        assert all(truth(text, result.counterexample.point) for text in assume)
        assert truth(show, result.counterexample.point) is (False if verdict == "refuted" else None)


def test_a_counterexample_is_small_and_shows_both_sides():
    found = outcome(claim("s <= r + 4*sqrt(d*r)*Delta + max(15*d, 6*b)*Delta^2", *LEMMA_4)).counterexample
    assert all(len(value) <= 3 for value in found.point.values())
    assert truth(f"s == {found.left} > {found.right} == r + 4*sqrt(d*r)*Delta + max(15*d, 6*b)*Delta^2", found.point)


def test_the_sides_are_shown_to_enough_digits_to_differ():
    found = outcome(claim("0 < sqrt(2) <= 1.41421356237309")).counterexample
    assert (found.relation, found.right) == ("sqrt(2) <= 1.41421356237309", "1.41421356237309")
    assert found.left == "about 1.414213562373095048801689"


def test_an_undefined_claim_names_the_term():
    found = outcome(claim("1 + 1/(x - 2) > 0", "x >= 2")).counterexample
    assert (found.point, found.undefined) == ({"x": "2"}, "1/(x - 2)")


def test_an_example_that_is_no_counterexample_changes_nothing():
    assert outcome(claim("x^2 >= 0", expect="refuted", example={"x": 1})).verdict == "proved"
    assert outcome(claim("x < 2", "x > 0", example={"x": 1})).verdict == "refuted"
    assert outcome(claim("x >= 0", "x > 0", example={"x": -1})).verdict == "proved"


def test_a_false_step_stops_a_true_claim():
    result = outcome(claim("x^2 + 1 > 0", step=["x^2 >= 0", "x^2 > 0"]))
    assert (result.verdict, result.reason) == ("unknown", "step 2 is refuted")
    assert [step.verdict for step in result.steps.values()] == ["proved", "refuted"]
    assert result.steps[1].counterexample.point == {"x": "0"}


def test_steps_under_conditions_combine():
    steps = [{"when": "x >= 0", "show": "x*abs(x) == x^2"}, {"when": "x < 0", "show": "x*abs(x) == -x^2"}]
    assert outcome(claim("abs(x*abs(x)) == x^2", step=steps)).verdict == "proved"
    assert outcome(claim("x*abs(x) == x^2", step=steps[:1])).verdict == "refuted"


@pytest.mark.parametrize(
    ("step", "assume", "found"),
    [
        ({"solve": "3 - a*x <= 0", "for": "x"}, ["a > 0"], "x >= 3/a"),
        ({"solve": "3 - a*x <= 0", "for": "x"}, ["a < 0"], "x <= 3/a"),
        ({"solve": "x^2 < x + 6", "for": "x"}, [], "-2 < x < 3"),
        ({"simplify": "(x^2 - 1)/(x - 1)"}, ["x > 1"], "(x^2 - 1)/(x - 1) == 1 + x"),
    ],
)
def test_sympy_proposes_and_the_kernel_confirms(step, assume, found):
    result = outcome(claim("1 > 0", *assume, step.get("solve", "1 > 0"), step=[step]))
    assert (result.verdict, result.evidence, result.steps[0].found) == ("proved", "certificate", found)


def test_a_wrong_answer_of_sympy_is_not_taken():
    result = outcome(claim("1 > 0", step=[{"simplify": "sqrt(x^2)"}]), seconds=1)
    assert result.verdict == "unknown"
    assert not any(step.found for step in result.steps.values())


def test_z3_alone_is_marked():
    result = outcome(claim("x > 0", "x^5 + x == 1"))
    assert (result.verdict, result.evidence, result.certificate) == ("proved", "smt", None)


def test_z3_does_not_vouch_for_vectors_that_cannot_exist():
    gram = ["dot(u, u) == dot(v, v) == dot(w, w) == 1", "dot(u, v) == dot(u, w) == 0.9", "dot(v, w) == 0.6"]
    assert outcome(claim("dot(u, v) > 0", *gram, **INTEGERS), seconds=2).verdict in ("vacuous", "unknown")


def test_a_limit_of_the_kernel_gives_unknown():
    result = outcome(claim("(a + b + c + d + f + 1)^200 + (a + b + c + d + f - 1)^200 >= 2"), seconds=20)
    assert result.verdict == "unknown"
    assert "past the limit" in result.reason


HARD = "(n + 1/2)*log(1 + 1/n) < 1 + 1/(12*n) - 1/(12*(n + 1))"


@pytest.mark.parametrize(
    ("show", "remainder"),
    [(HARD, f"no proof was found of {HARD}"), (f"0 < {HARD}", f"holds, but no proof was found of {HARD}")],
)
def test_an_attempt_that_is_cut_short_does_not_undo_what_an_earlier_one_showed(monkeypatch, show, remainder):
    subject = claim(show, "n >= 2")
    derivation, last = Derivation(subject, Clock(600)), valid(claim(HARD).conclusion)
    prove = derivation.prover.prove
    monkeypatch.setattr(derivation.prover, "prove", lambda at, goal, level: goal != last and prove(at, goal, level))
    assert not derivation.advance(1)
    monkeypatch.setattr(derivation.prover, "prove", lambda *_: Clock(-1).check())
    with pytest.raises(OutOfTime):
        derivation.advance(2)
    assert derivation.remainder.endswith(remainder)


def test_definedness_is_blamed_where_it_is_what_remains():
    derivation = Derivation(claim("1/(x - 3) + 1 > 1/(x - 3)", "x > 0"), Clock(600))
    assert not derivation.advance(0)
    assert derivation.remainder.endswith("is not known to be defined: no proof was found for x - 3 != 0")


@pytest.mark.parametrize(
    ("show", "used"),
    [
        ("sum(g[t], t, 1, T) <= 0", {"g[1]", "g[2]"}),
        ("g[T + 1] <= g[-T]", {"g[3]", "g[-2]"}),
        ("forall(sum(g[s], s, t, t + 1) <= 0, t, 0, T - 1)", {"g[0]", "g[1]", "g[2]"}),
        ("sum(g[t], t, 3, T) > 0", set()),
    ],
)
def test_a_counterexample_shows_only_the_elements_that_the_claim_uses(show, used):
    subject = claim(show, "T == 2", integers=["T"])
    values = [[["int", "T"], "2"], *([["real", "g", str(i)], str(i)] for i in (-1000, *range(-5, 9)))]
    assert set(recheck(subject, "refuted", {"point": {"values": values}}).counterexample.point) == {"T", *used}
    found = outcome(claim(show, "T == 2", integers=["T"], example={"g[-1000]": 1} if used else {}))
    assert set(found.counterexample.point) <= {"T", *used}
    assert len(found.certificate["point"]["values"]) == len(found.counterexample.point)
