"""Textbook claims about functions under means get a certificate, and their near misses do not."""

from pathlib import Path

import pytest

from o2b_ref.claims.files import load
from tests.helpers import claim, outcome

CLAIMS = {each.id: each for each in load([Path(__file__).with_name("stochastic.toml")])[-1].claims}
QUICK = {"jensen-conditional", "risk-lipschitz", "step-projected", "rate-sum"}


def changed(name, old, new):
    """The claim with some text replaced. An assumption that becomes empty is dropped."""
    table = CLAIMS[name].table
    texts = [table["show"], *table["assume"]]
    assert any(old in text for text in texts)
    fields = {key: value for key, value in table.items() if key not in ("id", "show", "assume")}
    return claim(*filter(None, (text.replace(old, new) for text in texts)), **fields)


@pytest.mark.parametrize("name", [x if x in QUICK else pytest.param(x, marks=pytest.mark.slow) for x in CLAIMS])
def test_a_claim_is_proved_with_a_certificate(name):
    result = outcome(CLAIMS[name])
    assert (result.verdict, result.evidence) == ("proved", "certificate")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        ("jensen-plain", "convex", "concave"),
        ("jensen-conditional", "w in K", ""),
        ("jensen-strong", "mu/2*", "mu*"),
        ("risk-growth", "mu/2*", "mu*"),
        ("risk-bernstein", "known(w[t], t - 1)", "known(w[t], t)"),
        ("risk-bernstein", "strongly_convex(fn(loss(v, Z), v), nu, K, N)", "convex(fn(loss(v, Z), v), K)"),
        ("step-projected", "known(x[t], t)", "known(x[t], t + 1)"),
        ("step-projected", "u in K", "x[t] in K"),
        ("step-conditional", "E(norm(g[t])^2, t)", "E(norm(g[t])^2)"),
        ("step-random-size", "known(eta[t], t)", "known(eta[t], t + 1)"),
        ("step-descent-small", "eta <= 1/L", "eta <= 2/L"),
        ("step-sampled-loss", "independent(Z, past(t))", "independent(Z, past(t - 1))"),
        ("rate-averaged", " + eta*G^2/2", ""),
        ("rate-nonconvex", "all(f(v) >= fstar, v)", "f(x[0]) >= fstar"),
        ("rate-noise-floor", " + eta*sigma^2/mu", ""),
        ("batch-conversion", "known(w[t], t - 1)", "known(w[t], t)"),
    ],
)
def test_a_near_miss_is_not_proved(name, old, new):
    assert outcome(changed(name, old, new), 5).verdict in ("refuted", "unknown")


@pytest.mark.parametrize("random", [[], ["f"]])
@pytest.mark.slow
def test_no_function_is_lipschitz_and_strongly_convex_on_the_whole_space(random):
    assumptions = ("mu > 0", "lipschitz(f, L)", "strongly_convex(f, mu)")
    subject = claim("L >= mu", *assumptions, functions={"f": "vector -> real"}, random=random)
    assert outcome(subject).verdict == "vacuous"
