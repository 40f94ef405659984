"""Finite sums and plain rewrites get certificates with no steps supplied, and the certificates are small."""

import json
from pathlib import Path

import pytest

from o2b_ref.claims.files import bundled_proofs, load
from o2b_ref.claims.rechecking import check_evidence
from tests.helpers import claim, outcome

FILES = [Path(__file__).with_name(name) for name in ("sums.toml", "at_sight.toml")]
CLAIMS = {each.id: each for document in load(FILES) for each in document.claims}


@pytest.mark.parametrize("name", CLAIMS)
def test_a_claim_earns_its_verdict_with_a_certificate(name):
    result = outcome(CLAIMS[name])
    assert (result.verdict, result.evidence) == (CLAIMS[name].expect, "certificate")


@pytest.mark.parametrize(
    "name", [name for name in CLAIMS if name.startswith("false-") and CLAIMS[name].fields.integers]
)
def test_a_counterexample_has_short_sequences(name):
    assert len(outcome(CLAIMS[name]).counterexample.point) <= 8


@pytest.mark.parametrize("name", [name for name in CLAIMS if name.startswith("shared-")])
def test_what_the_sides_share_is_not_multiplied_out(name):
    certificate = outcome(CLAIMS[name]).certificate
    assert certificate["proof"][0]["rule"] == "atoms"
    assert check_evidence(CLAIMS[name], "proved", certificate) < 20_000


def test_a_shared_term_is_opened_if_the_proof_needs_that():
    base = "(a + b + c + d + f + g + h + 1)"
    assert outcome(claim(f"{base}^3 == {base}*{base}^2", f"{base}^3 > 0")).verdict == "proved"


def test_lemma_4_takes_a_few_identities():
    (lemma,) = (each for each in load([bundled_proofs() / "lemma-4.toml"])[-1].claims if each.id == "lemma-4")
    assert 0 < json.dumps(outcome(lemma).certificate).count('"sign"') <= 4


def test_a_linear_step_is_one_identity():
    ((step,),) = (part["proof"] for part in outcome(claim("a <= c", "a <= b", "b <= c", "d > 0")).certificate["proof"])
    assert step["rule"] == "sign"


@pytest.mark.parametrize(
    ("show", "assume"),
    [
        ("sum(1/(t + x)^31, t, 1, T) >= 0", "-1.5 < x < -1"),
        ("sum((x + y + t)^30, t, 1, T) >= T*(x + y + 1)^30", "y < 0"),
    ],
)
def test_a_high_power_does_not_delay_a_counterexample_that_is_not_expected(show, assume):
    assert outcome(claim(show, assume, "T >= 1", integers=["T"])).verdict == "refuted"


@pytest.mark.slow
def test_steps_about_a_closed_term_stay_proved_when_the_conclusion_is_open():
    fields = {"step": ["(x + y + z)^31 <= 2"], "integers": ["T"]}
    found = outcome(claim("sum(1/t^4, t, 1, T) <= pi^4/90", "T >= 1", "(x + y + z)^31 <= 1", **fields), seconds=6)
    assert (found.verdict, found.steps[0].verdict) == ("unknown", "proved")
    assert "step 1" not in found.reason


@pytest.mark.slow
def test_a_range_that_may_be_empty_does_not_break_the_search():
    found = outcome(claim("sum(1/(t*(t + 1)), t, T, n) <= 1", "T >= 1", "n >= 1", integers=["T", "n"]), seconds=5)
    assert found.verdict in ("proved", "unknown")
