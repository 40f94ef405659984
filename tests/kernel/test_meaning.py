"""Normal forms, contexts, derivatives and the hypotheses of rules keep their meaning, on grids of cases."""

from fractions import Fraction
from itertools import combinations, product
from math import prod
from operator import eq, ge, gt, le, lt, ne

import pytest

from o2b_ref.kernel.algebra import Algebra
from o2b_ref.kernel.axioms import AXIOMS
from o2b_ref.kernel.calculus import derivative
from o2b_ref.kernel.context import Context
from o2b_ref.kernel.formulas import signs_of_sum
from o2b_ref.kernel.limits import Fuel
from o2b_ref.kernel.proofs import induction_hypotheses
from o2b_ref.kernel.terms import FALSE, TRUE, TRUTH, Term, all_of, any_of, implies, lift, negation
from o2b_ref.language.elaborator import parse
from o2b_ref.language.printing import show
from tests.oracle import evaluate, mp, truth

from .test_numbers import SCOPE, holds, real, term

POINT = {"x": "0.7", "y": "-2.4", "n": 3, "u": "[1, 2]", "v": "[-3, 0.5]", "a[1]": 5, "a[2]": 7, "a[3]": 11}
TERMS = """
    1/x; 1/y; 3/(2*x*y); 1/(x + y); 1/(x - y); 1/(3*x + 2*y + 1); 1/(1/(3*x + 5*y)); 1/(1/(x + 1)); 1/(2/x);
    1/((2*x + 7)^(-1)); 1/(5/(3*x + 1)); x^0; x^(-2); x^(1/2); x^y; norm(u); norm(v); norm(2*u + v); norm(u - u);
    dot(u, u); dot(u, v); dot(v, v); dot(x*u + v, y*v); dot(u/x, v); floor(x); floor(n + x); floor(n*x); ceil(n/2 + 1);
    floor(n + 1/2); floor(floor(y)); ceil(y); sqrt(x); exp(x); log(x); abs(y); max(x, y); min(x, y); max(x, 1);
    max(1, 2); min(1, 2); abs(-2); floor(-1/2); ceil(-1/2); sqrt(0); sqrt(4/9); sqrt(2); sqrt(1/2); exp(0); exp(1);
    exp(-1); log(1); log(2); 2^(1/2); 0^(1/2); 1^(1/2); pi; a[1]; a[2]; a[0]; sum(a[k], k, 1, n); sum(a[k], k, 2, n);
    sum(a[k], k, 1, 2); sum(k, k, 1, n)
"""


def test_a_normal_form_has_the_value_of_its_term():
    """In one table of atoms, so that two unlike atoms taken for the same one are noticed."""
    algebra = Algebra(Fuel())
    for text in TERMS.split(";"):
        found = sum(
            real(coefficient) * prod(evaluate(show(algebra.atoms[unknown]), POINT) for unknown in monomial)
            for monomial, coefficient in algebra.poly(term(text)).terms.items()
        )
        assert abs(found - evaluate(text, POINT)) < 1e-100, text


@pytest.mark.parametrize(
    "texts",
    [
        "max(1, 2); abs(-2); floor(5/2); ceil(3/2); -min(-2, 0); sqrt(4); 2*exp(0) + log(1) + sqrt(0) + norm(u - u)",
        "floor(floor(x) + ceil(y)); ceil(floor(x) + ceil(y)); floor(x) + ceil(y)",
        "1/(1/x); x + 1/0",
        "x*dot(u, v)*y; dot(y*v, x*u)",
        "max(x, y) + min(x, y); max(y, x) + min(y, x)",
    ],
)
def test_plainly_equal_terms_share_a_normal_form(texts):
    algebra = Algebra(Fuel())
    assert len({algebra.poly(term(text)) for text in texts.split(";")}) == 1


X, Y, Z = map(term, "xyz")
COMPARE = {"<": lt, "<=": le, "==": eq, "!=": ne, ">=": ge, ">": gt}
MODELS = [dict(zip((X, Y, Z), signs, strict=True)) for signs in product((-1, 0, 1), repeat=3)]
FORMULAS = [TRUE, FALSE, X > 0, X >= 0, X < 0, X <= 0, Y > 0, Z > 0, negation(Y > 0)]
FORMULAS += [join(a, b) for join in (all_of, any_of) for a, b in [(X >= 0, X <= 0), (X > 0, X < 0), (X > 0, Y > 0)]]
FORMULAS += [implies(X > 0, Y > 0), negation(all_of(X > 0, Y > 0)), implies(all_of(X > 0, Y > 0), Z > 0)]
FORMULAS += [all_of(Z > 0, any_of(X > 0, Y > 0)), any_of(Z > 0, all_of(X > 0, Y > 0)), any_of(X > 0, Y > 0, Z > 0)]


def is_true(formula, model):
    if formula.op in COMPARE:
        return COMPARE[formula.op](model[formula.args[0]], 0)
    parts = [is_true(part, model) for part in formula.args]
    return {"and": all(parts), "or": any(parts), "not": parts == [False], "if": parts != [True, False]}[formula.op]


def test_a_context_knows_what_it_was_told_and_only_what_follows():
    where = {formula: {i for i, model in enumerate(MODELS) if is_true(formula, model)} for formula in FORMULAS}
    empty = Context(Algebra(Fuel()))
    for a, b in product(FORMULAS, repeat=2):
        known = list(filter(empty.supposing(a, b).knows, FORMULAS))
        assert {a, b} <= set(known)
        assert all(where[a] & where[b] <= where[fact] for fact in known), (a, b)
    assert empty.supposing(negation(all_of(X > 0, Y > 0)), FORMULAS[-2]).knows(Z > 0)


def test_the_signs_of_a_sum_are_just_those_that_it_can_have():
    sets = [frozenset(signs) for size in (1, 2, 3) for signs in combinations((-1, 0, 1), size)]
    for left, right in product(sets, sets):
        sums = {a * i + b * j for a, b, i, j in product(left, right, (1, 2), (1, 2))}
        assert signs_of_sum(left, right) == {(total > 0) - (total < 0) for total in sums}


@pytest.mark.parametrize("exponent", ["0", "1", "2", "3", "-1", "-2", "1/2", "3/2"])
def test_the_sign_of_a_power_is_recorded_only_for_a_natural_exponent(exponent):
    """To the kernel, a power without a value is 0."""
    power = X ** Fraction(exponent)
    for x, relation in zip((-1, 0, 1), ("<", "==", ">"), strict=True):
        context = Context(Algebra(Fuel())).supposing(Term(relation, X, lift(0)))
        context.add_sign_of(-power)
        value = evaluate(show(power), {"x": x}) if truth(f"{show(power)} > 0", {"x": x}) is not None else 0
        for op, compare in COMPARE.items():
            known = context.knows(Term(op, power, lift(0)))
            assert known == compare(value, 0) if exponent.isdigit() else known <= compare(value, 0)


@pytest.mark.parametrize(
    ("name", "terms"),
    [
        *[("root", [X, lift(Fraction(y))]) for y in ("-1/2", "-1", "-3/2", "1/3", "2")],
        ("log_order", [X, Y]),
        ("log_tangent", [X, Y]),
        ("cauchy_schwarz", [term("x*u"), term("y*u")]),
        ("definition", [term("sum(k + 5, k, 0, floor(x))")]),
        ("forall_instance", [parse("forall(-1 <= k <= 0, k, -1, 0)", SCOPE, TRUTH), X]),
    ],
)
def test_an_axiom_is_true_at_the_edges_of_its_conditions(name, terms):
    for x, y in product(("-2", "-1", "-1/2", "0", "1/2", "1", "9"), ("-1/2", "0", "1/3", "1", "9")):
        assert holds(AXIOMS[name](*terms), {"x": x, "y": y, "u": "[1, 2]"}) is True, (x, y)


def test_a_sum_has_a_last_term_only_if_its_limit_is_an_integer():
    total = term("sum(1, k, 0, x)")
    peeled = Term("==", total, term("sum(1, k, 0, x - 1) + 1"))
    assert not Context(Algebra(Fuel())).supposing(X >= 0, AXIOMS["definition"](total)).knows(peeled)


def test_induction_supposes_the_range_and_the_body_at_the_index_before():
    hypotheses = all_of(*induction_hypotheses(parse("forall(a[k] > 0, k, 1, 3)", SCOPE, TRUTH)))
    for k, failing in product(range(-1, 6), range(-1, 6)):
        point = {"k": k} | {f"a[{i}]": int(i != failing) for i in range(-2, 7)}
        assert holds(hypotheses, point) == (k == 1 or (k in (2, 3) and failing != k - 1)), (k, failing)


@pytest.mark.parametrize(
    ("function", "smooth", "not_smooth"),
    [
        (term("(3*x)^2 + (2*x)^1"), ["0", "-1"], []),
        (term("(3*x)^1.5"), ["1/9"], ["0", "-1/9"]),
        (term("(3*x)^0.5"), ["1/9"], ["0", "-1/9"]),
        (term("(3*x)^(x + 2)"), ["1/9"], ["0", "-1/9"]),
        (X ** lift(-1), ["1/2"], ["0"]),
        (X ** lift(0), ["1/2"], []),
        (term("1/x"), ["1", "-1"], ["0"]),
        (term("sqrt(3*x)"), ["1/9"], ["0", "-1/9"]),
        (term("log(3*x)"), ["1/9"], ["0", "-1/9"]),
        *[
            (term(outer.replace("@", "(sqrt(x^2) + 1)")), ["-1/2"], ["0"])
            for outer in ("-@", "@*x", "1/@", "@^2", "@^x", "sqrt(@)", "exp(@)", "log(@)")
        ],
    ],
)
def test_the_conditions_of_a_derivative_hold_only_where_it_exists(function, smooth, not_smooth):
    slope, conditions = derivative(function, X)
    for x in smooth:
        rise = evaluate(show(function), {"x": f"{x} + 1e-40"}) - evaluate(show(function), {"x": x})
        assert abs(evaluate(show(slope), {"x": x}) - rise * mp.mpf(10) ** 40) < 1e-30
        assert holds(all_of(*conditions), {"x": x})
    assert {holds(all_of(*conditions), {"x": x}) for x in not_smooth} <= {False}
