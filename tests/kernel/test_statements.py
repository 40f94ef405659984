"""Each property, domain and axiom about functions and R^d has the normal form of its textbook statement."""

import pytest

from o2b_ref.kernel.algebra import Algebra
from o2b_ref.kernel.axioms import AXIOMS
from o2b_ref.kernel.calculus import directional
from o2b_ref.kernel.limits import Fuel
from o2b_ref.kernel.terms import Term, all_of, equal, for_all, implies
from o2b_ref.kernel.validity import domain

from .concrete import read


def same(left, right, dimension=0):
    algebra = Algebra(Fuel(), dimension=dimension)
    return algebra.formula(left) == algebra.formula(right)


def differentiable_at(function, point):
    return Term("differentiable_at", read(function), read(point))


F, H = "fn(f(z), z)", "fn(h(r), r)"
CHORD = "all(implies(and({}0 <= r <= 1), f(r*z + (1 - r)*w) {} r*f(z) + (1 - r)*f(w){}), z, w, r)".format
PROPERTIES = {
    "convex(f)": CHORD("", "<=", ""),
    "concave(f, K)": CHORD("z in K, w in K, ", ">=", ""),
    "strongly_convex(f, c)": CHORD("", "<=", " - c*r*(1 - r)*norm(z - w)^2/2"),
    "strongly_convex(f, theta, K, N)": CHORD("z in K, w in K, ", "<=", " - theta*r*(1 - r)*N(z - w)^2/2"),
    "lipschitz(f, c, K, N)": "all(implies(and(z in K, w in K), abs(f(z) - f(w)) <= c*N(z - w)), z, w)",
    "lipschitz(fn(h(r) + y, r), x)": "all(abs(h(r) - h(s)) <= x*abs(r - s), r, s)",
    "smooth(f, c, N)": "and(differentiable(f), all(dual(N, grad(f, z) - grad(f, w)) <= c*N(z - w), z, w))",
    "smooth(h, x + y)": "and(differentiable(h), all(abs(grad(h, r) - grad(h, s)) <= (x + y)*abs(r - s), r, s))",
    "subgradient(v, f, u, K)": "and(u in K, all(implies(z in K, f(z) >= f(u) + dot(v, z - u)), z))",
    "subgradient(y, h, x)": "all(h(r) >= h(x) + y*(r - x), r)",
    "minimises(y, h)": "all(h(y) <= h(r), r)",
    "symmetric(A)": "all(dot(z, A*w) == dot(w, A*z), z, w)",
    "psd(A)": "and(symmetric(A), all(dot(z, A*z) >= 0, z))",
    "u in ball(v, c)": "dot(u - v, u - v) <= c^2",
    "u in halfspace(v, w)": "dot(w, u) <= dot(w, v)",
    "norm(i*u, 1) == c": "sum(abs(coord(i*u, k)), k, 1, d) == c",
    "norm(u, inf) == c": "max_over(abs(coord(u, k)), k, 1, d) == c",
}


@pytest.mark.parametrize("text", PROPERTIES)
def test_a_property(text):
    assert same(read(text), read(PROPERTIES[text]))


COORDINATE = "floor({0}) == {0}, 1 <= {0} <= d".format
DOMAINS = {
    "unit(x)": f"and({COORDINATE('x')})",
    "coord(u/y, x)": f"and(y != 0, {COORDINATE('x')})",
    **dict.fromkeys(
        [
            "a[x, y]",
            "arm[x, y]",
            "f[x, y](u)",
            "N[x](A[y]*u)",
            "u[x] in K[y]",
            "prod(c, k, x, y)",
            "exists(c > 0, k, x, y)",
        ],
        "and(floor(x) == x, floor(y) == y)",
    ),
    **{f"{op}(c, k, x, y)": "and(floor(x) == x, floor(y) == y, x <= y)" for op in ("max_over", "min_over")},
    "cases(1/c > 0, log(x), sqrt(y))": "and(c != 0, implies(1/c > 0, x > 0), implies(1/c <= 0, y >= 0))",
    "all(log(h(m)) > 0, m)": "all(h(m) > 0, m)",
    "convex(fn(log(f(z)), z), K)": "all(f(z) > 0, z)",
    "inf(h(r), r)": "all(h(r) >= inf(h(s), s), r)",
    "sup(log(f(z)), z, ball(z, 1/c))": "and(c != 0, all(implies(w in ball(z, 1/c), f(w) > 0), w),"
    " all(implies(w in ball(z, 1/c), log(f(w)) <= sup(log(f(z)), z, ball(z, 1/c))), w))",
}


@pytest.mark.parametrize("text", DOMAINS)
def test_a_domain(text):
    assert same(all_of(*domain(read(text))), read(DOMAINS[text]))


def least(bound, term):
    return f"implies({bound.format('r')}, {term} <= r)"


ON_K, IN_BALL = "all(implies(z in K, f(z) <= {}), z)", "all(implies(N(z) <= 1, dot(u, z) <= {}), z)"
SUP, TOP = "sup(f(z), z, K)", "max_over(a[k], k, x, y)"
AXIOM_TEXTS = {
    ("definition", "d"): "d >= 1",
    ("definition", "proj(K, u)"): "proj(K, u) in K",
    ("definition", "N(u)"): "and(N(u) >= 0, implies(N(u) == 0, u == 0))",
    ("definition", "dual(N, u)"): "dual(N, u) >= 0",
    ("definition", "indicator(x > 0)"): "and(0 <= indicator(x > 0) <= 1, implies(x > 0, indicator(x > 0) == 1),"
    " implies(x <= 0, indicator(x > 0) == 0))",
    ("definition", "prod(a[k], k, x, y)"): "and(implies(y < x, prod(a[k], k, x, y) == 1),"
    " implies(and(floor(y) == y, x <= y), prod(a[k], k, x, y) == prod(a[k], k, x, y - 1)*a[y]))",
    ("definition", TOP): f"and(forall(a[j] <= {TOP}, j, x, y),"
    f" implies(and(floor(x) == x, floor(y) == y, x <= y), exists(a[j] >= {TOP}, j, x, y)))",
    ("all_instance", "all(h(m) > 0, m)", "x"): "implies(and(all(h(m) > 0, m), floor(x) == x), h(x) > 0)",
    ("congruence", "z in K", "z", "u", "v"): "implies(and(u == v, u in K), v in K)",
    ("parseval", "u", "v"): "dot(u, v) == sum(coord(u, k)*coord(v, k), k, 1, d)",
    ("orthonormal", "x", "y"): f"implies(and({COORDINATE('x')}, {COORDINATE('y')}),"
    " dot(unit(x), unit(y)) == indicator(x == y))",
    ("adjoint", "A", "u", "v"): "dot(u, A*v) == dot(transpose(A)*u, v)",
    ("convex_set", "K", "u", "v", "c"): "implies(and(u in K, v in K, 0 <= c <= 1), c*u + (1 - c)*v in K)",
    ("nearest_point", "K", "u", "v"): "implies(v in K, dot(u - proj(K, u), u - proj(K, u)) <= dot(u - v, u - v))",
    ("norm_scaling", "N", "c", "u"): "N(c*u) == abs(c)*N(u)",
    ("norm_triangle", "N", "u", "v"): "N(u + v) <= N(u) + N(v)",
    ("least_bound", SUP, "r"): f"and({least(ON_K, SUP)}, implies({ON_K.format('r')}, {ON_K.format(SUP)}))",
    ("least_bound", "dual(N, u)", "r"): f"and({least(IN_BALL, 'dual(N, u)')}, {IN_BALL.format('dual(N, u)')})",
}


@pytest.mark.parametrize("instance", AXIOM_TEXTS, ids=" ".join)
def test_an_axiom(instance):
    name, *texts = instance
    assert same(AXIOMS[name](*map(read, texts)), read(AXIOM_TEXTS[instance]))


def test_what_is_said_of_gradients():
    assert same(all_of(*domain(read("grad(h, x)"))), differentiable_at(H, "x"))
    assert same(read("differentiable(f)"), for_all(differentiable_at(F, "z"), read("z")))
    least_at_0 = all_of(differentiable_at(H, "0"), read("all(implies(0 < r <= 1, h(r) >= h(0)), r)"))
    assert same(AXIOMS["fermat"](read(H)), implies(least_at_0, read("grad(h, 0) >= 0")))
    formula = read("and(all(h(r) == log(r), r), x > 0)")
    slope = all_of(differentiable_at(H, "x"), read("grad(h, x)*y == y/x"))
    assert same(AXIOMS["gradient"](*map(read, (H, "fn(log(r), r)", "x", "y"))), implies(formula, slope))


def test_the_chain_rule_needs_both_functions_to_be_differentiable():
    composed = Term("fn", Term("at", read(H), read("log(r)")), read("r"))
    slope, needs = directional(composed, read("x"), read("y"))
    assert same(equal(slope, 1), read("grad(h, log(x))*y/x == 1"))
    assert same(all_of(*needs), all_of(read("x > 0"), differentiable_at(H, "log(x)")))


@pytest.mark.parametrize(
    ("body", "condition"),
    [
        *((body, "0 < 1") for body in ("norm(r*u)^2", "max(r, 0)^2", "max(0, r)^2", "min(r, 0)^2", "abs(c)*r")),
        *(("norm(r*u)^3", "norm(x*u) > 0"), ("abs(r)^2", "x != 0"), ("max(log(r), 0)^2", "x > 0")),
        ("sum(abs(r - k), k, 1, n)", "forall(x != k, k, 1, n)"),
        ("dot(A*(u/r), v)", "x != 0"),
        *(
            (body, f"indicator(x == max(x, {other})) + indicator({other} == max(x, {other})) == 1")
            for body, other in [("max(r, 1)^2", 1), ("max(r, 0)^3", 0)]
        ),
    ],
)
def test_the_conditions_of_a_derivative(body, condition):
    _, needs = directional(read(f"fn({body}, r)"), read("x"), read("1"))
    assert same(all_of(*needs), read(condition))


@pytest.mark.parametrize(
    ("text", "holds_in"),
    [
        ("d == 2", {2}),
        ("u == coord(u, 1)*unit(1)", {1}),
        ("dot(u, v) == coord(u, 1)*coord(v, 1) + coord(u, 2)*coord(v, 2)", {2}),
        ("dot(unit(2), unit(2)) == 1", {2, 3}),
        ("dot(unit(1), unit(3)) == 0", {3}),
        ("symmetric(A)", {1}),
    ],
)
def test_coordinates_are_written_out_only_in_a_given_dimension(text, holds_in):
    assert {d for d in range(4) if same(read(text), all_of(), d)} == holds_in
