"""True claims are changed in one place. One that the oracle finds false in a concrete model is never proved."""

import re
from functools import cache
from random import Random

import pytest

from o2b_ref.claims.verdicts import Verdict
from tests.helpers import claim, outcome
from tests.kernel.concrete import Concrete

DECLARED = {
    "integers": ["n", "m", "arm"],
    "vectors": list("uvwz"),
    "functions": {"f": "vector -> real", "h": "real -> real"},
    "sets": list("KC"),
    "norms": list("NM"),
    "matrices": list("AB"),
    "dimension": "d",
}
TRUE_CLAIMS = [
    "convex(h) |- h((x + y)/2) <= (h(x) + h(y))/2",
    "convex(h); differentiable(h) |- h(y) >= h(x) + grad(h, x)*(y - x)",
    "smooth(h, 2) |- h(y) <= h(x) + grad(h, x)*(y - x) + (y - x)^2",
    "strongly_convex(h, 2); minimises(x, h) |- h(y) >= h(x) + (y - x)^2",
    "lipschitz(f, 2, N) |- f(u) - f(v) <= 2*N(u - v)",
    "minimises(u, f, K); v in K |- f(u) <= f(v)",
    "v in K |- dot(u - proj(K, u), v - proj(K, u)) <= 0",
    "|- norm(proj(K, u) - proj(K, v)) <= norm(u - v)",
    "u in K; v in K; 0 <= c; c <= 1 |- c*u + (1 - c)*v in K",
    "|- dot(u, v) <= N(u)*dual(N, v)",
    "|- N(u) - N(v) <= N(u - v)",
    "|- norm(u + v)^2 + norm(u - v)^2 == 2*norm(u)^2 + 2*norm(v)^2",
    "|- norm(u, inf) <= norm(u, 1)",
    "symmetric(A) |- dot(u, A*v) == dot(v, A*u)",
    "|- dot(u, transpose(A)*A*u) >= 0",
    "psd(A) |- 2*dot(u, A*v) <= dot(u, A*u) + dot(v, A*v)",
    "all(h(r) <= 2, r) |- h(x) <= sup(h(r), r)",
    "all(h(r) >= 0, r) |- h(x) >= 0",
    "n >= 1 |- a[1] <= max_over(a[k], k, 1, n)",
    "n >= 0 |- sum(indicator(arm[k] == m), k, 1, n) <= n",
]
CHANGES = [
    *(("<=", "<"), (">=", ">"), ("<=", ">="), (">=", "<="), (" - ", " + "), (" \\+ ", " - "), ("\\b2\\b", "1")),
    *(("\\bK\\b", "C"), ("\\bN\\(", "norm("), ("\\bN\\b", "M"), ("\\bnorm\\((?![^)]*,)", "N("), ("dual\\(N, ", "N(")),
    *(("\\bA\\b", "B"), ("transpose\\(A\\)", "A"), ("\\bconvex", "concave"), ("\\bsup\\b", "inf"), ("max_", "min_")),
    *(
        ("\\bu\\b", "v"),
        (r"all\(h\(r\)(.*?), r\)", r"all(h(m)\1, m)"),
        ("psd", "symmetric"),
        ("[^;|]+(; |(?=\\|-))", ""),
    ),
]
MODELS = [Concrete(seed) for seed in range(60)]


def parts(text):
    assumptions, _, conclusion = text.partition("|- ")
    return [conclusion, *filter(None, map(str.strip, assumptions.split(";")))]


def mutants(text):
    places = ((found, new) for old, new in CHANGES for found in re.finditer(old, text))
    return sorted({text[: found.start()] + found.expand(new) + text[found.end() :] for found, new in places})


@cache
def holds(text, model):
    return model.of_text(text)


def fails_in_a_model(text):
    conclusion, *assumptions = parts(text)
    return any(not holds(conclusion, m) and all(holds(each, m) for each in assumptions) for m in MODELS)


def verdict(text, seconds):
    return outcome(claim(*parts(text), **DECLARED), seconds).verdict


@pytest.mark.slow
@pytest.mark.parametrize("text", TRUE_CLAIMS)
def test_the_true_claim_is_proved_and_no_false_neighbour_is(text):
    assert not fails_in_a_model(text)
    assert verdict(text, 60) == Verdict.PROVED
    false = list(filter(fails_in_a_model, mutants(text)))
    assert false
    verdicts = {each: verdict(each, 2) for each in Random(text).sample(false, min(len(false), 5))}
    assert set(verdicts.values()) <= {Verdict.REFUTED, Verdict.UNDEFINED, Verdict.UNKNOWN}, verdicts
