"""The operators beyond arithmetic go through every stage too, in one model with a closed form for each name.

`test_spaces` has those of probability, and `test_operators` the others. A new operator must be in one of the three.
"""

from contextlib import suppress
from fractions import Fraction
from functools import cache
from math import inf

import numpy as np
import pytest

from o2b_ref.errors import InputError
from o2b_ref.kernel.axioms import definition
from o2b_ref.kernel.limits import Fuel
from o2b_ref.kernel.models import Unproved
from o2b_ref.kernel.points import PRECISIONS, Evaluator, Undefined
from o2b_ref.kernel.terms import NUMBER, OPERATORS, TRUTH, Term, decode, encode, equal, lift, negation
from o2b_ref.kernel.validity import domain
from o2b_ref.kernel.verdicts import read_model
from o2b_ref.language.elaborator import parse
from o2b_ref.language.printing import show
from o2b_ref.language.scope import Scope, Signature
from o2b_ref.language.typesetting.terms import Typesetter
from o2b_ref.search.arithmetic import FLOATS
from o2b_ref.search.branch import branch_of
from o2b_ref.search.clock import Clock
from o2b_ref.search.counterexamples.batches import Batch
from o2b_ref.search.counterexamples.ties import TieProver
from o2b_ref.search.evaluation import ApproximatePoint, NoEstimate, is_pointwise
from o2b_ref.search.smt import SmtProblem
from o2b_ref.search.symbolic import simplifications
from tests import oracle

from . import test_spaces
from .test_operators import OF_ALGEBRA

VECTORS = frozenset("uvzw")
SCOPE = Scope(
    integers=frozenset({"n", "arm"}),
    vectors=VECTORS,
    functions={"f": Signature(("vector",), "real"), "F": Signature(("vector",), "vector")},
    sets=frozenset("K"),
    norms=frozenset("N"),
    matrices=frozenset("A"),
    dimension="d",
)
POINT = {"c": [2], "n": [2], "u": [3, -4], "v": [1, 2], "arm[1]": [2], "arm[2]": [1], "a[1, 2]": [5], "a[2, 1]": [-3]}
FORMS = {
    "f(z)": "dot(z, z)/2 - coord(z, 1)",
    "F(z)": "coord(z, 2)*unit(1) - coord(z, 1)*unit(2)",
    "K": "ball(unit(1), 2)",
    "N": "l1(2)",
    "A": "outer(unit(1), unit(2)) + 2*outer(unit(2), unit(2))",
}
TEXTS = {**{name: str(value if name in VECTORS else value[0]) for name, value in POINT.items()}, **FORMS, "d": "2"}
EXAMPLES = [
    *("a[1, arm[1]] + d", "indicator(c > 1)", "indicator(1/(c - 2) > 0)", "cases(c > 1, c, 1/(c - 2))"),
    *("cases(c < 1, c, 1/(c - 2))", "implies(c < 1, 1/(c - 2) > 0)", "implies(c > 1, c > 3)"),
    *("or(c < 1, not(c > 3))", "or(c > 1, 1/(c - 2) > 0)", "and(c > 1, not(c > 1))"),
    *("prod(c + i, i, 1, n)", "prod(c, i, 1, 0)", "max_over(a[i, arm[i]], i, 1, n)", "max_over(c, i, 1, 0)"),
    *("min_over(a[i, arm[i]], i, 1, n)", "min_over(c*i, i, 1, 1)", "exists(i >= c, i, 1, n)", "exists(c > 0, i, 1, 0)"),
    *("coord(u, n)", "coord(u, n + 1)", "dot(u, unit(2))", "u == 0", "norm(u, 1)", "norm(u, inf)"),
    *("f(u)", "dot(F(u), v)", "N(u)", "dual(N, u)", "dual(l2(2), u)", "dual(linf(1), u)"),
    *("dot(A*u, v)", "dot(transpose(A)*A*u, v)", "dot(outer(u, v)*u, v)"),
    *("u in K", "v in K", "u in halfspace(v, v)", "dot(proj(K, u - 2*unit(1)), v)", "dot(proj(halfspace(v, u), u), v)"),
    *("dot(grad(f, u), v)", "grad(fn(x^3, x), c)", "grad(fn(abs(x - 2), x), c)"),
    *("sup(-f(z), z)", "sup(f(z), z)", "inf(f(z), z, K)", "inf(x, x)"),
    *("all(dot(F(z), z) == 0, z)", "all(x^2 >= x, x)", "all(1/x^2 > 0, x)"),
    *("convex(f)", "concave(f, K)", "strongly_convex(f, 1)", "strongly_convex(f, 1, N)"),
    *("lipschitz(f, 1, K)", "lipschitz(fn(abs(x), x), 1)", "differentiable(f)", "differentiable(fn(abs(x), x))"),
    *("smooth(f, 1)", "smooth(f, 1/8, N)", "subgradient(v - unit(1), f, v)", "subgradient(v, f, v)"),
    *("minimises(unit(1), f, K)", "minimises(v, f)", "symmetric(A)", "psd(transpose(A)*A)", "psd(A)"),
]
# They come with a gradient's domain, a kink, a table, and mutual independence.
ONLY_IN_PROOFS = {"at", "differentiable_at", "origin", "jointly"}


def key_of(name):
    return parse("N(z)", SCOPE).args[0] if name == "N" else parse(name, SCOPE)


DATA = {
    "dimension": 2,
    "values": [[encode(key_of(name)), *map(str, value)] for name, value in POINT.items()],
    "forms": [[encode(key_of(name)), encode(parse(text, SCOPE, key_of(name).sort))] for name, text in FORMS.items()],
}
MODEL = read_model(DATA, Fuel())


@cache
def expected(text):
    """The oracle's value as a truth or a rational, or None."""
    value = oracle.truth(text, TEXTS, VECTORS, 2)
    return value if value is None or isinstance(value, bool) else Fraction(float(value)).limit_denominator(10**4)


def read(text):
    with suppress(InputError):
        return parse(text, SCOPE)
    return parse(text, SCOPE, TRUTH)


def kernel_value(term):
    """The kernel's evaluation, with the proofs that it asks for."""
    prover = TieProver(2, Clock(inf))
    for _ in range(10):
        data = DATA | {"ties": prover.proof, "suprema": list(map(encode, prover.suprema.values()))}
        evaluator = Evaluator(read_model(data, Fuel()), PRECISIONS[0], Fuel())
        try:
            return evaluator.truth(term) if term.sort == TRUTH else evaluator.number(term).low
        except Unproved as lacking:
            assert prover.decide(lacking.term)  # noqa: PT017
        except Undefined:
            return None
    raise AssertionError("the kernel asks for proofs without end")


def look_up(name):
    key = name[0].with_args(*map(lift, name[1]))
    return [np.float64(x.value) for x in MODEL.point.get(key, [lift(0)])]


def encoding(term, _):
    assert decode(encode(term)) == term


def printed_and_parsed(term, value):
    if term.op not in ("and", "or"):  # a whole statement has these between its parts, as prose does
        assert parse(show(term), SCOPE, term.sort) == term
        assert expected(show(term)) == value


def typeset(term, _):
    assert Typesetter([term]).row(term)


def point_evaluation(term, value):
    assert kernel_value(term) == value


def domain_conditions(term, value):
    """Each is read as a proof reads it, and may rest on those before."""
    prover = TieProver(2, Clock(inf))
    for condition in map(MODEL.closed, domain(term)):
        assert prover.decide(condition)
        if not read_model(DATA | {"ties": prover.proof}, Fuel()).truth(condition):
            assert value is None
            return
    assert value is not None


def normal_form(term, value):
    """The axioms give the closed term its value, and the kernel accepts the proof."""
    if value is not None:
        closed, prover = MODEL.closed(term), TieProver(2, Clock(inf))
        fact = equal(closed, value) if term.sort == NUMBER else closed if value else negation(closed)
        assert prover.establish(fact)
        assert read_model(DATA | {"ties": prover.proof}, Fuel()).ties.knows(fact)


def defining_fact(term, value):
    for part in term.walk() if value is not None else ():
        if part.operator.definition and part.op not in OF_ALGEBRA and part.free <= term.free:
            assert Batch(look_up, 1, 2, 100).margins(MODEL.unfolded(definition(part)))[0] >= 0


def floats(term, value):
    """What the evaluator cannot estimate, it calls neither true, nor false, nor undefined."""
    point = ApproximatePoint(FLOATS, lambda cell: float(look_up(cell)[cell[2]]), dimension=2)
    statement = term if term.sort == TRUTH else equal(term, value or 0)
    residuals = point.residuals(statement)
    if not is_pointwise(term):
        assert all(np.isnan(residual.gap) for residual in residuals)
    elif value is None:
        assert None in [residual.gap for residual in residuals]
    else:
        assert all(residual.holds for residual in residuals) is (value is not False)
    if term.sort == NUMBER and (value is None or not is_pointwise(term)):
        with pytest.raises(NoEstimate):
            point.value(term)


def batches(term, value):
    found = Batch(look_up, 1, 2, 1000).margins(MODEL.unfolded(term))[0]
    if value is None or term.sort == TRUTH:
        assert (None if np.isnan(found) else bool(found >= 0)) is value
    else:
        assert found == pytest.approx(value)


def smt(term, value):
    """z3 allows the true value, and its models are not taken for real ones where atoms have a hidden meaning."""
    if value is not None:
        branch = branch_of(equal(term, value) if term.sort == NUMBER else term if value else negation(term))
        problem = SmtProblem(branch, Clock(inf))
        assert problem.solve(60)[0] == "sat"
        assert not problem.is_exact or all(problem.atoms[x].op in OF_ALGEBRA for x in problem.unknowns)


def sympy(term, value):
    if term.sort == NUMBER and value is not None:
        (equation,) = simplifications(term + term)
        assert kernel_value(equation.args[1]) == 2 * value


STAGES = [
    encoding,
    printed_and_parsed,
    typeset,
    point_evaluation,
    domain_conditions,
    normal_form,
    defining_fact,
    floats,
    batches,
    smt,
    sympy,
]


def test_each_operator_has_an_example():
    used = {part.op for text in EXAMPLES for part in read(text).walk()}
    used |= {part.op for form in MODEL.forms.values() for part in form.walk()}
    used |= {part.op for text in test_spaces.EXAMPLES for part in test_spaces.read(text).walk()}
    assert used | ONLY_IN_PROOFS | set(OF_ALGEBRA) == set(OPERATORS)


@pytest.mark.parametrize("stage", STAGES)
def test_the_stage_knows_the_operators(stage):
    faults = {}
    for text in EXAMPLES:
        try:
            with np.errstate(all="ignore"):
                stage(read(text), expected(text))
        except AssertionError as fault:
            faults[text] = str(fault)
    assert not faults, "\n".join(f"{text}: {fault}" for text, fault in faults.items())


def test_a_gradient_of_a_function_at_a_point_has_the_chain_rule():
    x = Term("real", name="x")
    square = Term("fn", x * x, x)
    assert kernel_value(Term("grad", Term("fn", Term("at", square, x * 3), x), lift(1))) == 18
