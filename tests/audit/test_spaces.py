"""Models with random names: each is found, and the oracle agrees with what a reader is shown."""

from pathlib import Path
from random import Random

import pytest

from o2b_ref.claims.files import load
from o2b_ref.claims.outcomes import describe
from o2b_ref.claims.verdicts import Verdict
from o2b_ref.errors import InputError
from o2b_ref.search.clock import Clock
from o2b_ref.search.counterexamples.witnesses import PointFinder
from tests.audit.test_models import found
from tests.helpers import claim, outcome
from tests.kernel.drawn_spaces import DECLARED, random_text
from tests.probability_oracle import FiniteSpace

CLAIMS = {each.id: each for each in load([Path(__file__).with_name("spaces.toml")])[-1].claims}
QUICK = (
    *("jensen-log", "tower-the-wrong-way", "pairwise-product", "wald-for-the-average", "hoeffding-three"),
    *("sgd-descent-without-noise", "root-at-one-outcome", "meets-half", "meets-coin"),
)


def cases(wanted):
    chosen = (name for name, each in CLAIMS.items() if (each.expect == Verdict.PROVED) is wanted)
    return [pytest.param(name, marks=() if name in QUICK else pytest.mark.slow) for name in chosen]


def assert_the_oracle_agrees(subject, example):
    space = FiniteSpace.of_counterexample(example, subject.table)
    assert all(map(space.truth, subject.fields.assume))
    assert space.truth(subject.fields.show) is (None if example.undefined else False)
    if example.space.outcome and not example.undefined:
        assert space.values(subject.fields.show)[example.space.outcome - 1] is False


@pytest.mark.parametrize("name", cases(False))
def test_a_false_claim_gets_a_counterexample_that_the_oracle_confirms_as_it_is_shown(name):
    subject = CLAIMS[name]
    example = describe(subject.statement, found(subject, refuting=True).data)
    assert (example.undefined is not None) is (subject.expect == Verdict.UNDEFINED)
    assert "ω" not in repr(example)
    if not (subject.fields.functions or subject.fields.matrices):  # the oracle only samples those, outcome by outcome
        assert_the_oracle_agrees(subject, example)


@pytest.mark.parametrize("name", cases(True))
def test_assumptions_get_a_model(name):
    assert found(CLAIMS[name], refuting=False).observation.truth is True


@pytest.mark.parametrize("seed", [pytest.param(n, marks=() if n < 1 else pytest.mark.slow) for n in range(20)])
def test_the_oracle_confirms_the_counterexamples_to_drawn_claims(seed):
    random, confirmed = Random(seed), 0
    while confirmed < 4:
        try:
            subject = claim(*(random_text(random, "s", 2, partial=True) for _ in range(2)), **DECLARED)
        except InputError:
            continue
        witness = PointFinder(subject.statement, subject.example, Clock(60), refuting=True).by_local_search(0.1)
        if witness is not None and (example := describe(subject.statement, witness.data)).space is not None:
            assert_the_oracle_agrees(subject, example)
            confirmed += 1


@pytest.mark.parametrize(("name", "count"), [("jensen-log", 2), ("pairwise-product", 4), ("ville-submartingale", 1)])
def test_a_counterexample_has_the_fewest_outcomes(name, count):
    assert len(found(CLAIMS[name], refuting=True).data.get("probabilities", [1])) == count


@pytest.mark.slow
def test_a_false_step_is_named_with_its_own_table():
    result = outcome(claim("E(X^2) >= 0", random=["X"], step=["E(X^2) == E(X)^2"]), seconds=3)
    assert (result.verdict, result.steps[0].verdict) == (Verdict.UNKNOWN, Verdict.REFUTED)
    assert len(set(result.steps[0].counterexample.space.values["X"])) == 2


@pytest.mark.slow
def test_a_true_claim_whose_assumptions_need_two_outcomes_is_proved():
    result = outcome(claim("E(X^2) > E(X)^2", "Var(X) > 0", random=["X"]))
    assert (result.verdict, len(result.certificate["point"]["probabilities"])) == (Verdict.PROVED, 2)
