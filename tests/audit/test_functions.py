"""Claims about functions, sets, norms and matrices get certificates, with no steps."""

from pathlib import Path

import pytest

from o2b_ref.claims.files import load
from o2b_ref.search.clock import Clock
from o2b_ref.search.derivation import Derivation
from tests.helpers import by_id, claim, o2b, outcome, write

CLAIMS = {each.id: each for each in load([Path(__file__).with_name("functions.toml")])[-1].claims}
ONE_FOR_EACH_METHOD = {
    "strongly-monotone", "firmly-nonexpansive", "descent-any-norm", "coercive", "prox-three-point", "dual-triangle",
    "mean-value", "three-points", "jensen-mean", "inf-at-minimiser", "least-squares-gradient", "form-young",
    "ogd-constant", "ftl", "real-slopes", "matrix-sum-last",
}  # fmt: skip
DECLARED = {
    "vectors": ["x", "y", "p", "g", "z"],
    "functions": {"f": "vector -> real"},
    "sets": ["K"],
    "norms": ["N"],
    "matrices": ["A"],
}


@pytest.mark.parametrize(
    "name", [name if name in ONE_FOR_EACH_METHOD else pytest.param(name, marks=pytest.mark.slow) for name in CLAIMS]
)
def test_a_claim_is_proved_with_a_certificate(name):
    result = outcome(CLAIMS[name])
    assert (result.verdict, result.evidence) == ("proved", "certificate")


@pytest.mark.parametrize(
    ("show", "assumed", "missing"),
    [
        ("f(y) >= f(x) + dot(grad(f, x), y - x)", ["convex(f, K)", "differentiable(f)", "x in K"], "y in K"),
        ("f(y) >= f(x) + dot(grad(f, x), y - x)", ["convex(f)"], "differentiable(f)"),
        ("dot(y - proj(K, y), x - proj(K, y)) <= 0", [], "x in K"),
        ("f(a*x + (1 - a)*y) <= a*f(x) + (1 - a)*f(y)", ["convex(f)", "a >= 0"], "a <= 1"),
        ("dot(x, A*y) == dot(y, A*x)", [], "symmetric(A)"),
        ("f(x) <= sup(f(z), z)", [], "all(f(z) <= M, z)"),
    ],
)
def test_a_law_applies_only_with_its_side_condition(show, assumed, missing):
    proved = [
        Derivation(claim(show, *each, **DECLARED), Clock(60)).advance(0) for each in (assumed, [*assumed, missing])
    ]
    assert proved == [False, True]


@pytest.mark.parametrize(
    "assumed",
    [
        ["strongly_convex(f, 2)", "smooth(f, 1)"],
        ["lipschitz(f, -1, N)"],
        ["smooth(f, -1)"],
        ["subgradient(g, f, x)", "f(y) < f(x) + dot(g, y - x)"],
    ],
)
def test_assumptions_that_no_function_meets_are_vacuous(assumed):
    result = outcome(claim("f(x) == 0", *assumed, **DECLARED))
    assert (result.verdict, result.evidence) == ("vacuous", "certificate")


USES = """
[[claim]]
id = "formula"
vectors = ["x", "y", "z"]
step = [{ use = "std:convex-tangent", with = { f = "fn(norm(z)^2, z)" } }]
show = "norm(y)^2 >= norm(x)^2 + 2*dot(x, y - x)"

[[claim]]
id = "each-round"
integers = ["T"]
vectors = ["w", "u"]
functions = { h = "vector -> real" }
assume = ["T >= 1", "forall(smooth(h[t], M), t, 1, T)"]
show = "forall(h[t](u) <= h[t](w[t]) + dot(grad(h[t], w[t]), u - w[t]) + M/2*norm(u - w[t])^2, t, 1, T)"
use = "std:descent"
with = { f = "h[t]", L = "M", x = "w[t]", y = "u" }

[[claim]]
id = "each-point"
vectors = ["g", "z"]
norms = ["M"]
show = "all(dot(g, z) <= dual(M, g)*M(z), z)"
use = "std:holder"
with = { N = "M", x = "z" }

[[claim]]
id = "ball"
vectors = ["x", "y"]
show = "norm(proj(ball(0, 1), x) - proj(ball(0, 1), y)) <= norm(x - y)"
use = "std:non-expansive"
with = { K = "ball(0, 1)" }
"""


@pytest.mark.slow
def test_a_lemma_takes_functions_sets_and_norms(tmp_path):
    run = o2b("audit", write(tmp_path, USES), "--strict", "--json", "--timeout", "60")
    assert {name: entry["verdict"] for name, entry in by_id(run).items() if not entry["ok"]} == {}
    assert run.returncode == 0
