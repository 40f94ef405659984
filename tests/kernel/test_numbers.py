"""Enclosures, evaluation and normal forms, each against an evaluator that shares no code with them."""

from fractions import Fraction
from itertools import product

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from o2b_ref.kernel import intervals
from o2b_ref.kernel.algebra import Algebra
from o2b_ref.kernel.calculus import derivative
from o2b_ref.kernel.limits import Fuel
from o2b_ref.kernel.models import Model, Undecided
from o2b_ref.kernel.points import Evaluator, Undefined, is_positive_between
from o2b_ref.kernel.terms import decode, encode, substitute
from o2b_ref.kernel.validity import domain
from o2b_ref.language.elaborator import Scope, parse
from o2b_ref.language.printing import show
from o2b_ref.search.branch import Branch
from tests.oracle import NoValue, evaluate, mp, truth
from tests.strategies import expressions, points

SCOPE = Scope(integers=frozenset("n"), vectors=frozenset("uv"))


def term(text):
    return parse(text, SCOPE)


def real(fraction):
    return mp.mpf(fraction.numerator) / fraction.denominator


def inside(value, interval):
    slack = mp.mpf(10) ** -100 * (1 + abs(value))
    return real(interval.low) - slack <= value <= real(interval.high) + slack


@given(st.sampled_from(["exp", "log", "sqrt"]), st.fractions(-50, 50), st.integers(-60, 5), st.sampled_from([8, 96]))
@example("exp", Fraction(1), -40, 8)
def test_functions_are_enclosed(op, x, scale, bits):
    x *= Fraction(2) ** scale
    x = x if op == "exp" else abs(x) or Fraction(1)
    result = getattr(intervals, op)(bits, intervals.Interval.of(x))
    exact = getattr(mp, op)(real(x))
    assert real(result.low) <= exact * (1 + mp.sign(exact) * mp.mpf(10) ** -110)
    assert exact * (1 - mp.sign(exact) * mp.mpf(10) ** -110) <= real(result.high)
    assert result.high - result.low <= (1 + abs(result.high)) / 2 ** (bits - 4)


def test_pi_is_enclosed():
    bounds = intervals.pi(200)
    assert real(bounds.low) < mp.pi < real(bounds.high) < real(bounds.low) + mp.mpf(2) ** -200


@settings(max_examples=500)
@given(expressions, points)
def test_values_and_domains_agree_with_the_oracle(text, point):
    evaluator = Evaluator(Model({term(name): (term(value),) for name, value in point.items()}), 96, Fuel())
    try:
        value = evaluator.number(term(text))
    except Undecided:
        return
    except Undefined:
        with pytest.raises(NoValue):
            evaluate(text, point)
    else:
        assert inside(evaluate(text, point), value)


def holds(formula, point):
    """A formula of the kernel, read lazily from left to right. None if it rests on a term without a value."""
    if formula.op == "if":
        condition = holds(formula.args[0], point)
        return condition if condition is None else not condition or holds(formula.args[1], point)
    if formula.op in ("and", "or"):
        return next(
            (t for t in (holds(p, point) for p in formula.args) if t is not (formula.op == "and")), formula.op == "and"
        )
    if formula.op == "forall":
        body, index, first, last = formula.args
        indices = range(int(evaluate(show(first), point)), int(evaluate(show(last), point)) + 1)
        return all(holds(body, {**point, index.name: k}) for k in indices)
    return truth(show(formula), point)


@settings(max_examples=500)
@given(expressions, points)
def test_the_domain_holds_just_where_a_term_has_a_value(text, point):
    assert all(holds(condition, point) for condition in domain(term(text))) == (truth(f"{text} < 0", point) is not None)


@pytest.mark.slow
@settings(max_examples=500)
@given(expressions, expressions, points)
def test_normal_forms_and_printing_keep_the_value(first, second, point):
    text = f"({first} - 1)*({second} + x) - {second}"
    assert truth(f"{show(term(text))} == {text}", point) is (True if truth(f"{text} < 0", point) is not None else None)
    branch = Branch(Algebra(Fuel()))
    normal = branch.term_of(branch.algebra.poly(term(text)))
    assert truth(f"{show(normal)} == {text}", point) is not False
    assert decode(encode(normal)) == normal


@pytest.mark.parametrize(
    ("left", "right", "same"),
    [
        ("sum(k*x, k, 1, n)", "sum(x*j, j, 1, n)", True),
        ("sum(sum(j*k^2, j, 1, n), k, 1, n)", "sum(sum(j*k^2, k, 1, n), j, 1, n)", False),
        ("sum(sum(i, j, 1, n), i, 1, 3)", "sum(sum(j + 0*sum(1, k, 1, 1), j, 1, n), i, 1, 3)", False),
        ("sum(0, k, 1, n)", "sum(0*u, k, 1, n)", False),
        ("sum(k, k, 1, n)", "sum(n, k, 1, n)", False),
        ("sum(k, k, 1, n)", "sum(k, k, n, 1)", False),
        ("dot(u + v, u - v)", "dot(u, u) - dot(v, v)", True),
        ("dot(u, v)^2", "dot(u, u)*dot(v, v)", False),
        ("norm(u - v)", "norm(v - u)", True),
        ("x/x", "1", False),
        ("sqrt(x)^2", "x", False),
        ("exp(log(x))", "x", False),
        ("x^y", "y^x", False),
        ("floor(2*n + 1)", "2*n + 1", True),
        ("floor(n/2)", "n/2", False),
        ("floor(1/n)", "1/n", False),
        ("a[n]", "b[n]", False),
    ],
)
def test_which_terms_share_a_normal_form(left, right, same):
    algebra = Algebra(Fuel())
    assert (algebra.poly(term(left)) == algebra.poly(term(right))) is same


def test_nested_sums_share_a_normal_form_only_if_they_are_equal():
    """All small nestings, with shadowed indices and with inner sums that cancel, in one table of atoms."""
    bodies = ["i", "j", "i*j^2", "i + 0*sum(1, k, 1, 1)", "j + 0*sum(1, k, 1, 1)", "sum(i, j, 1, 2)", "sum(j, j, 1, i)"]
    limits = ["2", "n", "i", "2 + 0*sum(1, k, 1, 1)"]
    algebra, values = Algebra(Fuel()), {}
    for body, inner, last, outer in product(bodies, "ij", limits, "ij"):
        text = f"sum(sum({body}, {inner}, 1, {last}), {outer}, 2, 4)"
        value = evaluate(text, {"n": 3, "i": 5, "j": 7})
        assert values.setdefault(algebra.poly(parse(text, Scope(frozenset("nij")))), value) == value, text
    assert len(values) < 7 * 2 * 4 * 2


def test_substitution_does_not_capture_an_index():
    total = substitute(term("sum(n*k, k, 1, 3)"), {term("n"): decode(["int", "k"])})
    assert evaluate(show(total).replace("'", "_"), {"k": 10}) == 60


@pytest.mark.parametrize(
    "text", ["x^3 - 2*x*y*x", "(x + 1)/(x^2 + y)", "sqrt(1 + x^2)", "exp(-x*y)", "log(x + 2)*x", "x^(x*y)", "-x^(-2)"]
)
def test_derivatives(text):
    slope, conditions = derivative(term(text), term("x"))
    point = {"x": "0.7", "y": "1.3"}
    quotient = (evaluate(text, {**point, "x": "0.7 + 1e-40"}) - evaluate(text, point)) * mp.mpf(10) ** 40
    assert abs(evaluate(show(slope), point) - quotient) < 1e-30
    assert all(holds(condition, point) for condition in conditions)


SUMMANDS = [
    "1/k",
    "1/sqrt(k + 1/3)",
    "log(k)/k^2",
    "k^3 - 900*k^2",
    "1/(k - 700.5)^2",
    "0.999^k",
    "abs(k - 600)",
    "(-1)^k/k",
]


@pytest.mark.slow
@pytest.mark.parametrize("bits", [96, 384])
@pytest.mark.parametrize("body", SUMMANDS)
def test_a_long_sum_is_enclosed(body, bits):
    text = f"sum({body}, k, 1, 1500)"
    found, exact = Evaluator(Model({}), bits, Fuel()).number(term(text)), evaluate(text, {})
    assert inside(exact, found)
    assert real(found.high - found.low) <= 1e-3 * abs(exact)


def test_a_very_long_sum_is_enclosed_and_a_pole_within_one_is_found():
    harmonic = Evaluator(Model({}), 96, Fuel()).number(term("sum(1/k, k, 1, 10^15)"))
    assert inside(mp.harmonic(10**15), harmonic)
    assert harmonic.high - harmonic.low < 0.01
    for body in ("1/(k - 123456)", "0*log(abs(k - 5000)) + 1", "sqrt((k - 5000)^2 - 1)"):
        with pytest.raises(Undefined):
            Evaluator(Model({}), 96, Fuel()).number(term(f"sum({body}, k, 1, {10**6 if body[0] != '0' else 6000})"))


@settings(max_examples=200)
@given(expressions, st.fractions(-3, 3, max_denominator=4), st.fractions(0, 1, max_denominator=7), st.fractions(0, 2))
def test_what_is_positive_between_two_ends_is_so_at_each_point(text, low, share, width):
    x = term("x")
    f = substitute(term(text), {y: x for y in term(text).free if y.op == "real"})
    if f.free <= {x} and not any(part.is_element for part in f.walk()) and width:
        for side in (f, -f):
            if is_positive_between(side, x, low, low + width, Fuel()):
                assert evaluate(show(side), {"x": low + share * width}) > 0


def test_a_rational_sum_of_some_thousand_terms_is_exact_at_the_higher_precisions():
    found = Evaluator(Model({}), 384, Fuel()).number(term("sum(1/(k*(k + 1)), k, 1, 2000)"))
    assert found.low == found.high == Fraction(2000, 2001)
