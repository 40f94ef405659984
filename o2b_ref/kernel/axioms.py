"""Everything that the kernel takes for granted about its functions. Each axiom holds for all values of its terms."""

from collections.abc import Callable

from .limits import Rejected
from .operators import dot, exp, log
from .terms import NUMBER, ONE, VECTOR, Term, all_of, any_of, equal, implies, instance, integer, substitute, unequal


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


def congruence(f: Term, x: Term, a: Term, b: Term) -> Term:
    """Equals may replace equals: `f` is a number or a vector in which the variable `x` occurs."""
    if not x.is_variable or not x.sort == a.sort == b.sort or f.sort not in (NUMBER, VECTOR):
        raise Rejected("congruence takes a term, a variable and two values of the variable's sort")
    return implies(equal(a, b), equal(substitute(f, {x: a}), substitute(f, {x: b})))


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
    congruence,
]
AXIOMS = {axiom.__name__: axiom for axiom in _ALL}
