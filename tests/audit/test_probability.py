"""What a paper does with means in one line gets a certificate, and does not without the hypothesis that it needs."""

from pathlib import Path

import pytest

from o2b_ref.claims.files import load
from o2b_ref.search.clock import Clock
from o2b_ref.search.probability.derivation import RandomDerivation
from tests.helpers import claim, outcome

CLAIMS = {each.id: each for each in load([Path(__file__).with_name("probability.toml")])[-1].claims}
ONE_FOR_EACH_RULE = {
    "variance-independent-sum", "jensen-exp", "markov", "union-maximum", "tower-sign", "law-online",
}  # fmt: skip


@pytest.mark.parametrize(
    "name", [name if name in ONE_FOR_EACH_RULE else pytest.param(name, marks=pytest.mark.slow) for name in CLAIMS]
)
def test_a_claim_is_proved_with_a_certificate(name):
    result = outcome(CLAIMS[name])
    assert (result.verdict, result.evidence) == ("proved", "certificate")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "dropped"),
    [
        ("variance-independent-sum", "independent(X, Y)"),
        ("markov", "X >= 0"),
        ("tower-two-times", "s <= t"),
        ("tower-known", "s <= t"),
        ("tower-sign", "Y >= 0"),
        ("tower-sign", "known(Y, t)"),
        ("law-online", "known(W, t - 1)"),
        ("law-online", "independent(Z, past(t - 1))"),
        ("law-online", "same_law(Z, Y)"),
        ("independent-unordered", "s != t"),
    ],
)
def test_a_rule_does_not_apply_without_its_side_condition(name, dropped):
    table = CLAIMS[name].table
    assert dropped in table["assume"]
    fields = {key: value for key, value in table.items() if key not in ("id", "show", "assume")}
    weaker = claim(table["show"], *(text for text in table["assume"] if text != dropped), **fields)
    assert not RandomDerivation(weaker, Clock(60)).advance(0)


def test_a_step_in_a_case_is_proved_at_each_outcome_and_then_averaged():
    steps = [{"when": "X >= 0", "show": "abs(X) <= X + 1"}, {"when": "X < 0", "show": "abs(X) <= X + 2"}]
    subject = claim("E(abs(X)) <= E(X) + 2", "X >= -1", random=["X"], step=[*steps, "abs(X) <= X + 2"])
    assert outcome(subject).verdict == "proved"


def test_a_lemma_about_numbers_is_used_at_each_outcome(tmp_path):
    (path := tmp_path / "claims.toml").write_text("""
        [[claim]]
        id = "cube"
        assume = ["0 <= x <= 1"]
        show = "x^3 <= x"

        [[claim]]
        id = "mean"
        random = ["X"]
        assume = ["0 <= X <= 1"]
        step = [{ use = "cube", with = { x = "X" } }]
        show = "E(X^3) <= E(X)"
    """)
    derivation = RandomDerivation(load([path])[-1].claims[-1], Clock(60))
    assert derivation.advance(1)
    assert '"use"' in str(derivation.proof()).replace("'", '"')


def test_the_condition_for_a_value_that_remains_is_named():
    derivation = RandomDerivation(claim("E(log(X)) <= E(X)", "X >= 0", random=["X"]), Clock(60))
    assert not derivation.advance(0)
    assert derivation.obstacle == "no proof was found of E(log(X)) <= E(X), which needs X > 0"
