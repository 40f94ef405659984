"""Forged proofs about functions, sets, norms and matrices, each beside the honest one that it imitates."""

import pytest

from o2b_ref.kernel.axioms import all_instance
from o2b_ref.kernel.functions import bounds_above
from o2b_ref.kernel.proofs import Statement
from o2b_ref.kernel.terms import Term, encode, lift

from .concrete import read
from .test_rules import proves


def claim(text):
    """`assumption; assumption |- conclusion`."""
    assumptions, _, conclusion = text.rpartition("|-")
    return Statement(tuple(read(part) for part in assumptions.split(";") if part), read(conclusion))


def t(text):
    return encode(text if isinstance(text, Term) else read(text))


def axiom(name, *texts):
    return {"rule": "axiom", "name": name, "terms": list(map(t, texts))}


def sign(text):
    return {"rule": "sign", "term": t(text)}


def generalise(fact, *proof):
    return {"rule": "generalise", "fact": t(fact), "proof": list(proof)}


def suppose(condition, fact, *proof):
    return {"rule": "suppose", "condition": t(condition), "fact": t(fact), "proof": list(proof)}


def use(lemma, *pairs):
    return {"rule": "use", "lemma": lemma, "with": [[t(key), t(value)] for key, value in pairs]}


def instances(statement, *points):
    """Of an `all`, or of the property that is short for one, at a point for each variable in turn."""
    statement = read(statement)
    for point in map(read, points):
        while statement.op != "all":
            statement = statement.args[-1] if statement.op == "and" else statement.meaning
        yield axiom("all_instance", statement, point)
        statement = all_instance(statement, point).args[1]


def gradient(function, x, direction="1"):
    return axiom("gradient", function, function, x, direction)


def attempt(text, *steps):
    return claim(text), steps


def both(honest, forged, *steps):
    """The same steps for a true claim and for a false one."""
    return attempt(honest, *steps), attempt(forged, *steps)


LEMMAS = {
    "constant": claim("all(h(r) == c, r) |- h(0) == h(1)"),
    "reflexive": claim("h(x) <= h(x)"),
    "whole": claim("floor(arm[n]) == arm[n]"),
    "gap": claim("n > 0 |- n >= 1"),
    "length": claim("N(u) >= 0"),
}
FLAT = [axiom("least_bound", "sup(1 - r^2, r)", "1"), generalise("all(1 - r^2 <= 1, r)", sign("r^2"))]
ON_K = "sup(f(z), z, K)"
HOLDER = [
    axiom("least_bound", "dual(N, v)", "0"),
    *instances("all(implies(N(z) <= 1, dot(v, z) <= dual(N, v)), z)", "u"),
]

# The honest attempt, and the forged one.
TWINS = {
    "an instance does not capture a variable": both(
        "all(all(h(r) <= h(y) + 1, y), r) |- all(h(y) <= h(x) + 1, x)",
        "all(not(all(h(r) == h(y), y)), r) |- not(all(h(y) == h(y), y))",
        *instances("all(all(h(r) <= h(y) + 1, y), r)", "y"),
        *instances("all(not(all(h(r) == h(y), y)), r)", "y"),
    ),
    "nor does a sum": both(
        "all(sum(r, n, 1, m) == h(r), r) |- sum(n, k, 1, m) == h(n)",
        "all(sum(r, n, 1, m) == h(r), r) |- sum(n, n, 1, m) == h(n)",
        *instances("all(sum(r, n, 1, m) == h(r), r)", "n"),
    ),
    "nor does a lemma": (
        attempt("all(x == r, y) |- x == x", use("constant", ("h(y)", "x"), ("c", "r"))),
        attempt("0 == 1", use("constant", ("h(y)", "y"), ("c", "r"))),
    ),
    "nor does a property": both(
        "subgradient(0, fn(h(r) - y, r), y) |- h(c) - y >= h(y) - y",
        "subgradient(0, fn(h(r) - y, r), y) |- h(c) - c >= h(c) - y",
        *instances("subgradient(0, fn(h(r) - y, r), y)", "c"),
    ),
    "nor does a supremum": both(
        "all(h(y) <= r, y) |- sup(h(r), r) <= r",
        "all(h(r) <= r, r) |- sup(h(r), r) <= r",
        axiom("least_bound", "sup(h(r), r)", "r"),
    ),
    "generalising over an assumption's variable": (
        attempt("x > 0 |- all(x + r^2 > 0, r)", generalise("all(x + r^2 > 0, r)", sign("x + r^2"))),
        attempt("r > 0 |- all(r > 0, r)", generalise("all(r > 0, r)")),
    ),
    "generalising over a supposed variable": (
        attempt("implies(u in K, all(u in K, z))", suppose("u in K", "all(u in K, z)", generalise("all(u in K, z)"))),
        attempt("implies(u in K, all(u in K, u))", suppose("u in K", "all(u in K, u)", generalise("all(u in K, u)"))),
    ),
    "generalising over an index": (
        attempt("a[n] > 0 |- all(a[n] > 0, m)", generalise("all(a[n] > 0, m)")),
        attempt("a[n] > 0 |- all(a[n] > 0, n)", generalise("all(a[n] > 0, n)")),
    ),
    "generalising with no proof": (
        attempt("all(r^2 >= 0, r)", generalise("all(r^2 >= 0, r)", sign("r^2"))),
        attempt("all(r^3 >= 0, r)", generalise("all(r^3 >= 0, r)", sign("r^3"))),
    ),
    "an instance outside K": both(
        "minimises(u, f, K); v in K |- f(v) >= f(u)",
        "minimises(u, f, K); v in C |- f(v) >= f(u)",
        *instances("minimises(u, f, K)", "v"),
    ),
    "a minimiser outside K": both("minimises(u, f, K) |- u in K", "minimises(u, f) |- u in K"),
    "convexity with one end outside K": both(
        "convex(f, K); u in K; v in K |- f(u/2 + v/2) <= f(u)/2 + f(v)/2",
        "convex(f, K); u in K |- f(u/2 + v/2) <= f(u)/2 + f(v)/2",
        *instances("convex(f, K)", "u", "v", "1/2"),
    ),
    "convexity beyond the segment": both(
        "convex(h); 0 <= c <= 1 |- h(c) <= c*h(1) + (1 - c)*h(0)",
        "convex(h); 0 <= c |- h(c) <= c*h(1) + (1 - c)*h(0)",
        *instances("convex(h)", "1", "0", "c"),
    ),
    "a mixture with one end outside K": both(
        "u in K; v in K |- (u + v)/2 in K", "v in K |- (u + v)/2 in K", axiom("convex_set", "K", "u", "v", "1/2")
    ),
    "a projection against a point outside K": both(
        "v in K |- dot(u - proj(K, u), u - proj(K, u)) <= dot(u - v, u - v)",
        "dot(u - proj(K, u), u - proj(K, u)) <= dot(u - v, u - v)",
        axiom("nearest_point", "K", "u", "v"),
    ),
    "a supremum at a point outside K": both(
        f"{ON_K} <= 1; u in K |- f(u) <= {ON_K}",
        f"{ON_K} <= 1 |- f(u) <= {ON_K}",
        axiom("all_instance", bounds_above(read(ON_K), read(ON_K)), "u"),
    ),
    "a gradient of any function": both(
        "differentiable(h) |- grad(h, x) == grad(h, x)",
        "grad(h, x) == grad(h, x)",
        *instances("differentiable(h)", "x"),
    ),
    "a gradient of a convex function": both(
        "smooth(f, 1) |- grad(f, u) == grad(f, u)",
        "convex(f) |- grad(f, u) == grad(f, u)",
        *instances("differentiable(f)", "u"),
    ),
    "a gradient at a kink": both(
        "x < 0 |- grad(fn(abs(r), r), x) == -1",
        "x <= 0 |- grad(fn(abs(r), r), x) == -1",
        gradient("fn(abs(r), r)", "x"),
        axiom("definition", "indicator(x > 0)"),
        sign("(grad(fn(abs(r), r), x) + 1 - 2*indicator(x > 0)) + 2*indicator(x > 0)"),
    ),
    "a gradient of the norm at 0": both(
        "norm(u) > 0 |- grad(fn(norm(z), z), u) == grad(fn(norm(z), z), u)",
        "grad(fn(norm(z), z), u) == grad(fn(norm(z), z), u)",
        gradient("fn(norm(z), z)", "u", "v"),
    ),
    "a gradient from a formula that holds at one point": both(
        "all(h(r) == 2*r, r) |- grad(h, 0) == 2",
        "h(0) == 0 |- grad(h, 0) == 2",
        axiom("gradient", "fn(h(r), r)", "fn(2*r, r)", "0", "1"),
    ),
    "a gradient of a function that is not total": (
        attempt("grad(fn(r^2, r), 1) == 2", gradient("fn(r^2, r)", "1")),
        attempt("grad(fn(log(r), r), 1) == 1", gradient("fn(log(r), r)", "1")),
    ),
    "a slope at the end of an interval": both(
        "differentiable(h); all(implies(0 < r <= 1, h(r) >= h(0)), r) |- grad(h, 0) >= 0",
        "differentiable(h); all(implies(0 < r <= 1, h(r) >= h(0)), r) |- grad(h, 0) == 0",
        *instances("differentiable(h)", "0"),
        axiom("fermat", "fn(h(r), r)"),
    ),
    "an infinite supremum": (
        attempt("sup(1 - r^2, r) <= 1", *FLAT),
        attempt("sup(r, r) <= 0", axiom("least_bound", "sup(r, r)", "0")),
    ),
    "an infinite supremum equals itself": both(
        "all(h(r) <= c, r) |- sup(h(r), r) == sup(h(r), r)",
        "sup(h(r), r) == sup(h(r), r)",
        axiom("least_bound", "sup(h(r), r)", "c"),
    ),
    "an infimum that is bounded on the wrong side": both(
        "all(h(r) >= c, r) |- inf(h(r), r) == inf(h(r), r)",
        "all(h(r) <= c, r) |- inf(h(r), r) == inf(h(r), r)",
        axiom("least_bound", "sup(-h(r), r)", "-c"),
        axiom("least_bound", "sup(h(r), r)", "c"),
    ),
    "a supremum of a term that is not defined throughout": (
        attempt("sup(0*r, r) <= 0", axiom("least_bound", "sup(0*r, r)", "0")),
        attempt("sup(0*(1/r), r) <= 0", axiom("least_bound", "sup(0*(1/r), r)", "0")),
    ),
    "a maximum of nothing": both(
        "n >= 1 |- 0*max_over(a[k], k, 1, n) == 0", "n >= 0 |- 0*max_over(a[k], k, 1, n) == 0"
    ),
    "a matrix taken for symmetric": both(
        "symmetric(A) |- dot(u, A*v) == dot(v, A*u)",
        "symmetric(B) |- dot(u, A*v) == dot(v, A*u)",
        *instances("symmetric(A)", "u", "v"),
        axiom("adjoint", "A", "u", "v"),
    ),
    "a transpose left out": both(
        "dot(u, A*v) == dot(transpose(A)*u, v)", "dot(u, A*v) == dot(A*u, v)", axiom("adjoint", "A", "u", "v")
    ),
    "matrices taken to commute": both(
        "transpose(A*B) == transpose(B)*transpose(A)", "transpose(A*B) == transpose(A)*transpose(B)"
    ),
    "a positive form taken for psd": both("psd(A) |- symmetric(A)", "all(dot(z, A*z) >= 0, z) |- psd(A)"),
    "a norm taken for Euclidean": (
        attempt("norm(u)^2 == dot(u, u)", axiom("definition", "norm(u)")),
        attempt("N(u)^2 == dot(u, u)", axiom("definition", "norm(u)"), axiom("definition", "N(u)")),
    ),
    "a norm taken for its own dual": both("dual(l2(1), u) == norm(u)", "dual(l1(1), u) == norm(u, 1)"),
    "Cauchy and Schwarz in any norm": both(
        "dot(u, v) <= norm(u)*norm(v)", "dot(u, v) <= N(u)*N(v)", axiom("cauchy_schwarz", "u", "v")
    ),
    "a dual norm outside the unit ball": both(
        "N(u) <= 1 |- dot(v, u) <= dual(N, v)", "norm(u) <= 1 |- dot(v, u) <= dual(N, v)", *HOLDER
    ),
    "a Lipschitz constant in another norm": both(
        "lipschitz(f, 1, N) |- abs(f(u) - f(v)) <= N(u - v)",
        "lipschitz(f, 1, N) |- abs(f(u) - f(v)) <= norm(u - v)",
        *instances("lipschitz(f, 1, N)", "u", "v"),
    ),
    "smoothness without the dual norm": both(
        "smooth(f, 1, N) |- dual(N, grad(f, u) - grad(f, v)) <= N(u - v)",
        "smooth(f, 1, N) |- N(grad(f, u) - grad(f, v)) <= N(u - v)",
        *instances("smooth(f, 1, N)", "u", "v"),
        *instances("differentiable(f)", "u"),
        *instances("differentiable(f)", "v"),
    ),
    "a basis vector beyond the dimension": both(
        "d >= 2 |- dot(unit(2), unit(2)) == 1",
        "dot(unit(2), unit(2)) == 1",
        axiom("orthonormal", "2", "2"),
        axiom("definition", "d"),
    ),
    "an integer 'all' at a fraction": (
        attempt("all(h(m) > 0, m) |- h(n + 1) > 0", *instances("all(h(m) > 0, m)", "n + 1")),
        attempt("all(h(m) > 0, m) |- h(1/2) > 0", *instances("all(h(m) > 0, m)", "1/2")),
    ),
    "an integer 'all' taken for a real one": both(
        "all(h(m) > 0, m) |- all(h(n) > 0, n)", "all(h(m) > 0, m) |- all(h(r) > 0, r)"
    ),
    "a function with a partial value": (
        attempt("x^2 <= x^2", use("reflexive", ("h(r)", "r^2"))),
        attempt("1/x <= 1/x", use("reflexive", ("h(r)", "1/r"))),
    ),
    "a function at an argument with no value": both(
        "x > 0 |- h(log(x)) <= h(log(x))", "h(log(x)) <= h(log(x))", use("reflexive", ("x", "log(x)"))
    ),
    "an integer sequence with a fractional value": (
        attempt("floor(ceil(n/2)) == ceil(n/2)", use("whole", ("arm[t]", "ceil(t/2)"))),
        attempt("floor(n/2) == n/2", use("whole", ("arm[t]", "t/2"))),
    ),
    "an integer with a fractional value": (
        attempt("arm[1] > 0 |- arm[1] >= 1", use("gap", ("n", "arm[1]"))),
        attempt("a[1] > 0 |- a[1] >= 1", use("gap", ("n", "a[1]"))),
    ),
    "a norm with a negative scale": (
        attempt("norm(u, 1) >= 0", use("length", ("N", Term("l1", lift(1))))),
        attempt("-norm(u, 1) >= 0", use("length", ("N", Term("l1", lift(-1))))),
    ),
    "a branch with no value": both(
        "cases(x > 0, log(x), 0) <= cases(x > 0, log(x), 0)", "cases(x > 0, 0, log(x)) <= cases(x > 0, 0, log(x))"
    ),
    "a guard that does not guard": both("implies(x > 0, 1/x == 1/x)", "or(x <= 0, 1/x == 1/x)"),
    "a guard with no value": both("x > 0 |- implies(1/x > 0, 1 > 0)", "implies(1/x > 0, 1 > 0)"),
}


@pytest.mark.parametrize("error", TWINS)
def test_the_honest_proof_is_accepted_and_the_forged_one_is_not(error):
    assert [proves(subject, *steps, **LEMMAS) for subject, steps in TWINS[error]] == [True, False]


def test_a_function_in_a_lemma_must_be_shown_total():
    """The lemma's instance would be true with 1/0 read as 0, and is refused all the same."""
    partial = use("reflexive", ("h(r)", "1/r"))
    assert not proves(claim("x > 0 |- 1 > 0"), partial, **LEMMAS)
    guarded = use("reflexive", ("h(r)", "cases(r > 0, 1/r, 0)"))
    assert proves(claim("x > 0 |- 1 > 0"), guarded, **LEMMAS)


X = read("x")


@pytest.mark.parametrize(
    "step",
    [
        *(axiom("all_instance", text, "1") for text in ("all(z == z, z)", "forall(k > 0, k, 1, 2)", "sup(r, r)")),
        axiom("all_instance", "all(x > 0, r)", "u"),
        *(axiom("least_bound", text, "0") for text in ("inf(r^2, r)", "max_over(k, k, 1, 2)", "N(u)", "x")),
        axiom("gradient", "fn(h(r), r)", "fn(1, z)", "x", "1"),
        axiom("gradient", "fn(1, r)", "fn(1, r)", "x", "u"),
        axiom("gradient", "fn(1, r)", "x", "x", "1"),
        axiom("fermat", "fn(f(z), z)"),
        axiom("fermat", "x"),
        axiom("norm_triangle", "K", "u", "v"),
        axiom("norm_triangle", Term("l2", lift(0)), "u", "v"),
        axiom("norm_triangle", Term("l2", X), "u", "v"),
        axiom("convex_set", "N", "u", "v", "x"),
        axiom("definition", "sup(r, r)"),
        axiom("definition", "grad(h, x)"),
        generalise("forall(k > 0, k, 1, 0)"),
        *(use("reflexive", (key, "1")) for key in ("h(1)", "h(-r)", "a[x]", "a[t, t]", "d", "K", "u")),
        use("reflexive", ("h(r)", "u")),
        use("reflexive", (read("h(r)").args[0], read("f(u)").args[0])),
        use("reflexive", (Term("call", Term("function", X, name="h"), read("r")), "1")),
        *(
            {"rule": "enclose", "term": t(text), "low": "-9", "high": "9"}
            for text in ("d", "h(0)", "a[1, 2]", "sup(0, r)")
        ),
    ],
)
def test_a_step_outside_its_rule_is_rejected(step):
    assert not proves(claim("1 > 0"), step, **LEMMAS)
