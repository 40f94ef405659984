"""Meanings, derivatives, normal forms, domains and evaluation agree with the oracle in seeded concrete models."""

from contextlib import suppress
from random import Random

import pytest

from o2b_ref.kernel.algebra import Algebra
from o2b_ref.kernel.calculus import directional
from o2b_ref.kernel.formulas import Literal
from o2b_ref.kernel.limits import Fuel, Rejected
from o2b_ref.kernel.models import Undecided
from o2b_ref.kernel.points import PRECISIONS, Evaluator, Undefined
from o2b_ref.kernel.terms import OPERATORS, TRUTH, VECTOR, Term, all_of
from o2b_ref.kernel.validity import domain, valid
from o2b_ref.kernel.verdicts import read_model
from tests.oracle import NoValue, mp

from .concrete import Concrete, agree, random_text, read
from .test_expectation import SHORT_FORMS
from .test_numbers import real

MODELS = [Concrete(seed) for seed in range(21)]
IN_THREE_DIMENSIONS = [Concrete(seed, (2, 3, 1)) for seed in range(12)]

MEANINGS = [
    *("cases(x < y, x, c)", "cases(n > 1, u, v)", "implies(x < y, y < c)", "min_over(a[k]*x, k, 0, n)"),
    *("exists(a[k] > x, k, m, n)", "coord(u, d)", "inf((r - x)^2 + y, r)", "inf(dot(z, z) + x, z, ball(0, 1))"),
    *("(A + B)*u", "(-A)*u", "(x*A)*u", "(A/2)*u", "cases(n > 1, A, B)*u", "A*B*u", "outer(u, v)*unit(1)"),
    *("transpose(A - B)*u", "transpose(A*B)*u", "transpose(transpose(A))*u", "transpose(outer(u, v))*unit(1)"),
    *("sum(n*A, n, 1, m)*(n*u)", "transpose(sum(k*A, k, m, n))*u"),
    *(
        "u in space",
        "u in ball(v, 3*x)",
        "u in halfspace(v, unit(1))",
        "proj(space, u)",
        "proj(ball(v, x), u + unit(1)/3)",
    ),
    *("proj(halfspace(v, unit(1) - 3*unit(d)), u)", "l1(2)(u)", "l2(2)(u)", "linf(2)(u)"),
    *("dual(l1(2), u)", "dual(l2(2), u)", "dual(linf(2), u)"),
]
PROPERTIES = [
    *("convex(f)", "convex(h)", "concave(f, K)", "concave(h)", "strongly_convex(h, 2)", "strongly_convex(h, 2*x + 1)"),
    *("strongly_convex(f, 1/2, K, N)", "lipschitz(f, 2, N)", "lipschitz(f, 1, K)", "lipschitz(h, 1)"),
    *("differentiable(f)", "differentiable(h)", "smooth(h, 2)", "smooth(h, 1)", "smooth(fn(dot(z, z)/2, z), 1/2, N)"),
    *("subgradient(x, h, 0)", "subgradient(v, f, u)", "subgradient(0, f, unit(1), K)", "minimises(0, h)"),
    *("minimises(0, f, K)", "symmetric(A)", "psd(A)", "psd(A + transpose(A))"),
]


def term_of(text):
    """The closed form of a norm is applied through its name, which the core syntax lacks."""
    norm, called, x = text.partition(")(")
    return Term("length", read(norm + ")"), read(x[:-1])) if called else read(text)


def test_every_meaning_is_covered():
    covered = {term_of(text).op for text in MEANINGS + PROPERTIES} | {"at", *SHORT_FORMS}
    assert covered == {name for name, operator in OPERATORS.items() if operator.meaning}


@pytest.mark.parametrize("text", MEANINGS)
def test_a_term_has_the_value_of_its_meaning(text):
    meaning = term_of(text).meaning
    for model in MODELS[:12]:
        assert agree(model.value(meaning), model.of_text(text)), model


@pytest.mark.slow
@pytest.mark.parametrize("text", PROPERTIES)
def test_a_property_holds_just_where_its_meaning_does(text):
    models = [Concrete(seed, fine=True) for seed in range(8)]
    truths = [model.of_text(text) for model in models]
    assert [model.value(read(text).meaning) for model in models] == truths
    assert set(truths) == {True, False}


OF_A_VECTOR = [
    *("dot(z, A*z)", "dot(transpose(A)*B*z, u)", "dot(outer(z, u)*z, v)", "norm(z - v)", "norm(z - v)^2", "norm(z)^3"),
    *("norm(z, 1)", "coord(z, d)*coord(z, 1)", "max(dot(z, v), 0)^2", "min(0, coord(z, 1))^2", "max(coord(z, 1), 1)^2"),
    *("max(coord(z, 1), 0, -coord(z, d))^2", "max(coord(z, 1), 0)^1", "min(dot(z, v), coord(z, 1), 1)"),
    *("sum(abs(coord(z, 1) - k), k, 1, n)", "norm(sum(k*z, k, 1, n)/(1 + dot(z, z)))^2", "cases(n > 1, dot(z, z), x)"),
    *("dot(coord(z, 1)*A*u, z) + f(u)", "max(abs(coord(z, 1)), 0)^2"),
]
OF_A_NUMBER = ["norm(u + r*v)", "dot((r*A)*u, v)", "max(r, y)", "min(r, -r, 1)", "max(r, r)^2 + min(r, 0)^2"]


def along(outer, inner, variable):
    """A function of a function, which only a proof can write."""
    return Term("fn", Term("at", read(outer), read(inner)), read(variable))


FUNCTIONS = [*(read(f"fn({text}, z)") for text in OF_A_VECTOR), *(read(f"fn({text}, r)") for text in OF_A_NUMBER)]
FUNCTIONS += [along("fn(f(z), z)", "u + r*v", "r"), along("fn(h(r), r)", "abs(coord(z, 1) - 1)", "z")]
FUNCTIONS += [along("fn(r*y*y, y)", "r + 1", "r"), along("fn(h(y), y)", "r", "r")]


@pytest.mark.parametrize("function", FUNCTIONS, ids=range(len(FUNCTIONS)))
def test_where_its_conditions_hold_a_derivative_exists_and_is_right(function):
    point, direction = map(read, ("u", "v + unit(1)/2") if function.args[1].sort == VECTOR else ("x", "3"))
    slope, needs = directional(function, point, direction)
    gradient = Term("grad", function, point)
    numeric = Term("dot", gradient, direction) if point.sort == VECTOR else gradient * direction
    models = [model for model in MODELS if model.value(all_of(*needs))]
    assert [model for model in models if not agree(model.value(slope), model.value(numeric))] == []
    assert models or "['max', 'r', 'r']" in repr(function)


@pytest.mark.parametrize(
    "body",
    [
        *("h(r)", "f(r*u)", "N(r*u)", "dual(N, r*u)", "norm(r*u, inf)", "dot(proj(K, r*u), v)", "indicator(r > 0)"),
        *("cases(r > 0, 1, 0)", "sum(1, k, 1, floor(r))", "sum(1, k, floor(r), 1)", "prod(r, k, 1, n)", "a[r]"),
        *("max_over(r*k, k, -1, 1)", "sup(r*y, y)", "dot(A[r]*u, v)", "coord(u, r)", "grad(h, r)"),
    ],
)
def test_no_derivative_is_made_up(body):
    with pytest.raises(Rejected, match="cannot be differentiated"):
        directional(read(f"fn({body}, r)"), read("x"), read("1"))


def drawn(seed, count):
    random = Random(seed)
    return [random_text(random, sort, 1 + at % 3) for at in range(count) for sort in "RVS"]


class NormalForms:
    """The value of a normal form, with each atom at that of the first term that it was made for."""

    def __init__(self, model, dimension):
        self.model, self.algebra, self.atoms = model, Algebra(Fuel(), dimension=dimension), {}

    def of(self, term):
        return self._truth(self.algebra.formula(term)) if term.sort == TRUTH else self._value(self.algebra.poly(term))

    def _atom(self, number):
        if number not in self.atoms:
            self.atoms[number] = mp.zero
            with suppress(NoValue):
                self.atoms[number] = self.model.value(self.algebra.atoms[number]) * mp.one
        return self.atoms[number]

    def _value(self, poly):
        return sum((mp.fprod(map(self._atom, m)) * real(c) for m, c in poly.terms.items()), mp.zero)

    def _truth(self, formula):
        if isinstance(formula, Literal):
            value = self._value(formula.poly)
            return (0 if agree(value, 0) else mp.sign(value)) in formula.signs
        return (all if formula.every else any)(map(self._truth, formula.parts))


# Terms that differ in one place, which one algebra must not take for the same atom.
LOOKALIKES = [
    *("A*u", "B*u", "A*v", "transpose(A)*u", "A*B*u", "B*A*u", "dot(u, A*v)", "dot(v, A*u)", "f(u)", "f(v)", "F(u)"),
    *("N(u)", "M(u)", "dual(N, u)", "norm(u)", "proj(K, 3*u)", "proj(C, 3*u)", "u in K", "u in C", "v in K"),
    *("sum(k, k, 1, 3)/7", "prod(k, k, 1, 2)", "sum(k, k, 1, 2)", "max_over(k, k, 1, 3)", "min_over(k, k, 1, 3)"),
    *("all(m^2 >= m, m)", "all(r^2 >= r, r)", "sup(-(m - 1/2)^2, m)", "sup(-(r - 1/2)^2, r)", "grad(h, 3)", "h(3)"),
    *("all(not(all(r < y, y)), r)", "all(not(all(y <= y + 0*r, y)), r)", "forall(exists(j > k, j, 1, 2), k, 1, 2)"),
    *("forall(exists(k >= j, j, 1, 2), k, 1, 2)", "floor(prod(k/3, k, 1, 2))", "floor(sup(1/2 + 0*m, m))"),
    *("indicator(1 > 0)", "indicator(1 < 0)", "indicator(x < y)", "indicator(y < x)", "floor(dot(u, v)/3)"),
]


@pytest.mark.parametrize("seed", range(len(IN_THREE_DIMENSIONS)))
def test_a_normal_form_has_the_value_of_its_term(seed):
    model = IN_THREE_DIMENSIONS[seed]
    algebras = NormalForms(model, 0), NormalForms(model, model.dimension)
    expected = {text: model.of_text(text) for text in [*LOOKALIKES, *drawn(seed, 12)]}
    defined = {text: value for text, value in expected.items() if value is not None}
    assert len(defined) > len(LOOKALIKES) + 18
    for algebra in algebras:
        assert [text for text, value in defined.items() if not agree(algebra.of(read(text)), value)] == [], model


@pytest.mark.parametrize("seed", range(len(IN_THREE_DIMENSIONS)))
def test_the_domain_and_the_value_in_a_model_are_the_oracles(seed):
    model, undecided = IN_THREE_DIMENSIONS[seed], 0
    evaluator = Evaluator(read_model(model.data, Fuel()), PRECISIONS[0], Fuel())
    for text in drawn(100 + seed, 15):
        term, expected = read(text), model.of_text(text)
        assert model.value(all_of(*domain(term))) is (expected is not None), (text, model)
        try:
            if term.sort == TRUTH:
                assert model.value(valid(term)) is bool(expected), (text, model)
                assert evaluator.truth(term) is expected, (text, model)
            else:
                found = [real(x.low) for x in evaluator.coordinates(term)]
                found += [0] * (model.dimension - len(found)) * (term.sort == VECTOR)
                assert mp.norm(mp.matrix(found) - expected) < 1e-20, (text, model)
        except Undefined:
            assert expected is None, (text, model)
        except Undecided:
            undecided += 1
    assert undecided < 5
