"""The operators on functions: gradients, suprema, and the properties, each of which is short for its definition."""

from collections.abc import Callable, Sequence

from .geometry import EUCLIDEAN, size, within
from .operators import dot
from .terms import (
    BOUND,
    MATRIX,
    NORM,
    NUMBER,
    OF_NUMBER,
    OF_VECTOR,
    ONE,
    SET,
    TRUTH,
    VECTOR,
    ZERO,
    Operator,
    Term,
    all_of,
    declare,
    equal,
    everywhere,
    for_all,
    fresh,
    implies,
    instance,
    takes,
)

_FUNCTIONS = {OF_NUMBER: NUMBER, OF_VECTOR: VECTOR}  # with the sort of the argument


def inner(u: Term, v: Term) -> Term:
    return dot(u, v) if u.sort == VECTOR else u * v


def given(conditions: Sequence[Term], statement: Term) -> Term:
    return implies(all_of(*conditions), statement) if conditions else statement


def throughout(binder: Term, statement: Term) -> Term:
    """That a statement about a binder's variable holds at each value which the binder gives it."""
    _, x, *over = binder.args
    if len(over) == 2:
        return Term("forall", statement, x, *over)
    if not over:
        return for_all(statement, x)
    y = fresh(x.op, x.name, over[0], for_all(statement, x))
    return for_all(given(within(over[0], y), instance(for_all(statement, x), y)), y)


def bounds_above(least: Term, c: Term) -> Term:
    """That c is an upper bound of the values whose least upper bound a `sup` or a `dual` is."""
    if least.op == "dual":
        x, (norm, g) = fresh("vector", "x", least, c), least.args
        return for_all(implies(Term("length", norm, x) <= 1, dot(g, x) <= c), x)
    x = fresh(least.args[1].op, least.args[1].name, least, c)
    return for_all(given(within(least.args[2], x), instance(least, x) <= c), x)


def _finite(*args: Term) -> list[Term]:
    """An infinite supremum stands for 0, which is no upper bound."""
    return [bounds_above(least := Term("sup", *args), least)]


_EXTREMUM = takes({(NUMBER, sort, SET): NUMBER for sort in (NUMBER, VECTOR)})

declare(
    Operator("fn", takes({(NUMBER, x): f for f, x in _FUNCTIONS.items()}), everywhere, binds=("real", "vector")),
    Operator("at", takes(dict.fromkeys(_FUNCTIONS.items(), NUMBER)), everywhere, meaning=instance),
    Operator("differentiable_at", takes(dict.fromkeys(_FUNCTIONS.items(), TRUTH)), everywhere),
    Operator(
        "grad",
        takes({(f, x): x for f, x in _FUNCTIONS.items()}),
        lambda f, x: [Term("differentiable_at", f, x)],
    ),
    Operator("sup", _EXTREMUM, _finite, binds=BOUND),
    Operator(
        "inf",
        _EXTREMUM,
        lambda body, *over: _finite(-body, *over),
        meaning=lambda body, *over: -Term("sup", -body, *over),
        binds=BOUND,
    ),
)

# Properties. Each has its set and its norm, which are the whole space and the Euclidean norm unless they are named.


def _points(f: Term, *others: Term) -> tuple[Term, Term]:
    return fresh(f.args[1].op, "x", f, *others), fresh(f.args[1].op, "y", f, *others)


def _strongly_convex(f: Term, mu: Term, region: Term, norm: Term) -> Term:
    (x, y), theta = _points(f, mu, region, norm), fresh("real", "theta", f, mu, region, norm)
    chord = theta * instance(f, x) + (ONE - theta) * instance(f, y)
    if mu != ZERO:
        chord -= mu * theta * (ONE - theta) * size(norm, x - y) ** 2 / 2
    below = instance(f, theta * x + (ONE - theta) * y) <= chord
    return for_all(given([*within(region, x, y), theta >= 0, theta <= 1], below), x, y, theta)


def _lipschitz(f: Term, constant: Term, region: Term, norm: Term) -> Term:
    x, y = _points(f, constant, region, norm)
    close = Term("abs", instance(f, x) - instance(f, y)) <= constant * size(norm, x - y)
    return for_all(given(within(region, x, y), close), x, y)


def _differentiable(f: Term) -> Term:
    x, _ = _points(f)
    return for_all(Term("differentiable_at", f, x), x)


def _smooth(f: Term, constant: Term, norm: Term) -> Term:
    x, y = _points(f, constant, norm)
    close = size(norm, Term("grad", f, x) - Term("grad", f, y), "dual") <= constant * size(norm, x - y)
    return all_of(Term("differentiable", f), for_all(close, x, y))


def _subgradient(g: Term, f: Term, p: Term, region: Term) -> Term:
    _, y = _points(f, g, p, region)
    above = instance(f, y) >= instance(f, p) + inner(g, y - p)
    return all_of(*within(region, p), for_all(given(within(region, y), above), y))


def _symmetric(matrix: Term) -> Term:
    x, y = fresh("vector", "x", matrix), fresh("vector", "y", matrix)
    return for_all(equal(dot(x, Term("@", matrix, y)), dot(y, Term("@", matrix, x))), x, y)


def _psd(matrix: Term) -> Term:
    x = fresh("vector", "x", matrix)
    return all_of(Term("symmetric", matrix), for_all(dot(x, Term("@", matrix, x)) >= 0, x))


def _property(name: str, sorts: str, meaning: Callable[..., Term]) -> Operator:
    """`sorts` has a letter for each argument: the function, a point of it, a number, a set, a norm or a matrix."""
    named = ({"f": f, "x": x, "c": NUMBER, "K": SET, "N": NORM, "A": MATRIX} for f, x in _FUNCTIONS.items())
    return Operator(
        name, takes({tuple(map(each.__getitem__, sorts)): TRUTH for each in named}), everywhere, meaning=meaning
    )


PROPERTIES = (
    _property("strongly_convex", "fcKN", _strongly_convex),
    _property("convex", "fK", lambda f, region: Term("strongly_convex", f, ZERO, region, EUCLIDEAN)),
    _property("concave", "fK", lambda f, region: Term("convex", f.with_args(-f.args[0], f.args[1]), region)),
    _property("lipschitz", "fcKN", _lipschitz),
    _property("differentiable", "f", _differentiable),
    _property("smooth", "fcN", _smooth),
    _property("subgradient", "xfxK", _subgradient),
    _property("minimises", "xfK", lambda p, f, region: Term("subgradient", p * 0, f, p, region)),
    _property("symmetric", "A", _symmetric),
    _property("psd", "A", _psd),
)
declare(*PROPERTIES)
