"""A verdict on z3's word takes no other word: a fault in the search for a proof cannot reach it."""

import pytest

from o2b_ref.kernel.steps import SignStep
from o2b_ref.kernel.terms import FALSE, ONE, Term
from o2b_ref.search import derivation, schedule
from o2b_ref.search.clock import Clock
from o2b_ref.search.prover import Prover
from tests.helpers import claim

X = Term("real", name="x")


def is_derived(subject):
    return derivation.Derivation(subject, Clock(20)).advance_by_z3(2)


def test_a_step_that_the_search_wrongly_takes_for_proved(monkeypatch):
    monkeypatch.setattr(Prover, "prove", lambda _, branch, goal, level: bool(branch.infer(SignStep(ONE), goal)))
    assert not is_derived(claim("x > 1", "x^5 + x == 1"))


@pytest.mark.parametrize("fact", [X > 2, X**3 > 2, FALSE], ids=["sign", "power", "contradiction"])
def test_a_false_fact_that_z3_is_given(monkeypatch, fact):
    monkeypatch.setattr(derivation, "instantiate", lambda branch, *_: branch.infer(SignStep(ONE), fact))
    assert not is_derived(claim("x > 1", "x^5 + x == 1"))


def test_a_false_fact_does_not_make_a_claim_vacuous(monkeypatch):
    monkeypatch.setattr(schedule, "define_atoms", lambda branch, _: branch.infer(SignStep(ONE), X > 2))
    attempt = schedule._Attempt(claim("x > 1", "x^5 + x == 1"), Clock(20))
    attempt._ask_z3(2)
    assert attempt.by_z3 is None


def test_true_facts_still_count():
    assert is_derived(claim("abs(x) + sqrt(y) > y/2", "x^5 + x == 1", "0 <= y <= 1", step=["x > 0", "x < 1"]))
