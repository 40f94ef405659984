"""Each method of the search earns its verdict with a certificate, and none proves a claim that is barely false."""

import json
from pathlib import Path

import pytest

from tests.helpers import by_id, claim, o2b, outcome

METHODS = Path(__file__).with_name("methods.toml")


@pytest.mark.slow
def test_every_method_gives_a_certificate_that_verifies(tmp_path):
    run = o2b("audit", METHODS, "--strict", "--json", "--timeout", "60", "--certificates", tmp_path)
    assert [name for name, entry in by_id(run).items() if not entry["ok"]] == []
    assert o2b("verify", tmp_path, "--claims", METHODS).returncode == 0


@pytest.mark.parametrize(
    ("show", "assume"),
    [
        ("exp(x) <= 1 + x + x^2", "x <= 1.7933"),
        ("log(x) <= 0.367879*x", "x > 0"),
        ("log(1 + 1/x) >= 1/(x + 0.4999)", "x > 0"),
        ("sum(1/k^2, k, 1, n) <= 1.6449", "n >= 1"),
    ],
)
def test_a_near_miss_is_refuted(show, assume):
    assert outcome(claim(show, assume, integers=["n"] * ("n" in assume))).verdict == "refuted"


@pytest.mark.parametrize(
    ("show", "squares"),
    [("2*a*b <= a^2 + b^2", 1), ("a*b + b*c + c*a <= a^2 + b^2 + c^2", 2), ("x^2 + y^2 + 3 > 2*x - 2*y", 3)],
)
def test_a_quadratic_gets_one_sum_of_squares(show, squares):
    ((step,),) = (part["proof"] for part in outcome(claim(show)).certificate["proof"])
    assert (step["rule"], len(step["term"]) - 1) == ("sign", squares)


def test_a_quadratic_in_roots_gets_a_short_proof():
    proof = json.dumps(outcome(claim("2*sqrt(a)*sqrt(b) <= a + b", "a >= 0", "b >= 0")).certificate["proof"])
    assert (proof.count('"have"'), proof.count('"sign"')) == (1, 3)
