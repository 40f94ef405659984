"""Everything that the kernel takes for granted about its functions. Each axiom holds for all values of its terms."""

from collections.abc import Callable

from . import expectation
from .calculus import directional
from .functions import bounds_above, given, inner
from .geometry import DIMENSION, is_coordinate, within
from .limits import Rejected
from .operators import dot, exp, log
from .terms import (
    NUMBER,
    OF_NUMBER,
    ONE,
    TRUTH,
    VECTOR,
    ZERO,
    Term,
    all_of,
    any_of,
    equal,
    for_all,
    fresh,
    implies,
    instance,
    integer,
    substitute,
    unequal,
)


def definition(t: Term) -> Term:
    """What the outermost operator of a term means, as its record says."""
    if t.operator.definition is None:
        raise Rejected(f"{t.op!r} has no definition")
    return t.operator.definition(t, *t.args)


def root(x: Term, y: Term) -> Term:
    """A power with the rational exponent p/q is the q-th root of the p-th power."""
    if y.op != "num":
        raise Rejected("the exponent must be a rational number")
    p, q = y.value.numerator, y.value.denominator
    return implies(any_of(x > 0, all_of(x >= 0, y > 0)), all_of(x**y >= 0, equal((x**y) ** q, x**p)))


def power_step(x: Term, y: Term) -> Term:
    defined = any_of(x > 0, all_of(integer(y), any_of(unequal(x, 0), y >= 0)))
    return implies(defined, equal(x ** (y.value + 1 if y.op == "num" else y + 1), x * x**y))


def exp_sum(x: Term, y: Term) -> Term:
    return equal(exp(x + y), exp(x) * exp(y))


def log_tangent(x: Term, a: Term) -> Term:
    gap = x - a - a * (log(x) - log(a))
    return implies(all_of(x > 0, a > 0), all_of(gap >= 0, implies(unequal(x, a), gap > 0)))


def log_product(x: Term, y: Term) -> Term:
    return implies(all_of(x > 0, y > 0), equal(log(x * y), log(x) + log(y)))


def log_order(x: Term, y: Term) -> Term:
    same = all_of(implies(x <= y, log(x) <= log(y)), implies(x < y, log(x) < log(y)))
    return implies(all_of(x > 0, y > 0), same)


def integer_gap(x: Term) -> Term:
    return implies(all_of(integer(x), x > 0), x >= 1)


def basel(n: Term) -> Term:
    """The sum of 1/k² falls short of its limit. The index is not bound in `n`, and an empty sum is 0."""
    k = Term("int", name="k")
    return Term("sum", ONE / k**2, k, ONE, n) < Term("pi") ** 2 / 6


def vector_square(u: Term) -> Term:
    return dot(u, u) >= 0


def cauchy_schwarz(u: Term, v: Term) -> Term:
    product = Term("norm", u) * Term("norm", v)
    return all_of(dot(u, v) <= product, -dot(u, v) <= product)


def forall_instance(statement: Term, k: Term) -> Term:
    if statement.op != "forall":
        raise Rejected("only a 'forall' has instances")
    first, last = statement.args[2:]
    return implies(all_of(statement, integer(k), first <= k, k <= last), instance(statement, k))


def all_instance(statement: Term, x: Term) -> Term:
    if statement.op != "all" or statement.args[1].sort != x.sort:
        raise Rejected("an 'all' has instances at values of its variable's sort")
    return given([statement, *([integer(x)] if statement.args[1].op == "int" else [])], instance(statement, x))


def congruence(f: Term, x: Term, a: Term, b: Term) -> Term:
    """Equals may replace equals: `f` is a number, a vector or a statement in which the variable `x` occurs."""
    if not x.is_variable or not x.sort == a.sort == b.sort or f.sort not in (NUMBER, VECTOR, TRUTH):
        raise Rejected("congruence takes a term, a variable and two values of the variable's sort")
    return implies(equal(a, b), (implies if f.sort == TRUTH else equal)(substitute(f, {x: a}), substitute(f, {x: b})))


def parseval(u: Term, v: Term) -> Term:
    i = fresh("int", "i", u, v)
    return equal(dot(u, v), Term("sum", Term("coord", u, i) * Term("coord", v, i), i, ONE, DIMENSION))


def orthonormal(i: Term, j: Term) -> Term:
    product = dot(Term("unit", i), Term("unit", j))
    return given([*is_coordinate(i), *is_coordinate(j)], equal(product, Term("indicator", equal(i, j))))


def adjoint(matrix: Term, u: Term, v: Term) -> Term:
    return equal(dot(u, Term("@", matrix, v)), dot(Term("@", Term("transpose", matrix), u), v))


def convex_set(region: Term, x: Term, y: Term, theta: Term) -> Term:
    between = Term("in", theta * x + (ONE - theta) * y, region)
    return given([*within(region, x, y), theta >= 0, theta <= 1], between)


def nearest_point(region: Term, y: Term, u: Term) -> Term:
    p = Term("proj", region, y)
    return given(within(region, u), dot(y - p, y - p) <= dot(y - u, y - u))


def norm_scaling(norm: Term, c: Term, x: Term) -> Term:
    return equal(Term("length", norm, c * x), Term("abs", c) * Term("length", norm, x))


def norm_triangle(norm: Term, x: Term, y: Term) -> Term:
    return Term("length", norm, x + y) <= Term("length", norm, x) + Term("length", norm, y)


def least_bound(least: Term, c: Term) -> Term:
    """A `sup` that has an upper bound c is the least one. A `dual` always has one."""
    if least.op not in ("sup", "dual"):
        raise Rejected("only a 'sup' or a 'dual' is a least upper bound")
    is_bound, is_least = bounds_above(least, least), implies(bounds_above(least, c), least <= c)
    return all_of(is_least, is_bound if least.op == "dual" else implies(bounds_above(least, c), is_bound))


def gradient(f: Term, formula: Term, x: Term, v: Term) -> Term:
    """A function that is everywhere equal to a formula has the derivative that the chain rule gives for that."""
    along = inner(Term("grad", f, x), v)
    if formula.sort != f.sort or v.sort != x.sort:
        raise Rejected("'gradient' takes two functions of one sort, a point and a direction")
    z, (slope, needs) = fresh(f.args[1].op, "z", f, formula), directional(formula, x, v)
    same = for_all(equal(instance(f, z), instance(formula, z)), z)
    return given([same, *needs], all_of(Term("differentiable_at", f, x), equal(along, slope)))


def fermat(f: Term) -> Term:
    """A function whose least value on [0, 1] is at 0 does not fall there."""
    if f.sort != OF_NUMBER:
        raise Rejected("'fermat' takes a function of a number")
    s = fresh("real", "s", f)
    least = for_all(given([s > 0, s <= 1], instance(f, s) >= instance(f, ZERO)), s)
    return given([Term("differentiable_at", f, ZERO), least], Term("grad", f, ZERO) >= 0)


_ALL: list[Callable[..., Term]] = [
    definition,
    root,
    power_step,
    exp_sum,
    log_tangent,
    log_product,
    log_order,
    integer_gap,
    basel,
    vector_square,
    cauchy_schwarz,
    forall_instance,
    all_instance,
    congruence,
    parseval,
    orthonormal,
    adjoint,
    convex_set,
    nearest_point,
    norm_scaling,
    norm_triangle,
    least_bound,
    gradient,
    fermat,
    *expectation.AXIOMS,
]
AXIOMS = {axiom.__name__: axiom for axiom in _ALL}
