"""The table of mathematical operators: one trusted record for each. `terms` declares the variables and connectives.

A function of reals needs nothing but its record, and nor does an operator that has a `meaning` in terms of others. The
rest are atoms of the normal form unless `algebra` has a case for them, and are evaluated only if `points` has one.
"""

import math
from collections.abc import Callable
from fractions import Fraction

from . import intervals
from .terms import (
    MATRIX,
    NUMBER,
    ONE,
    TRUTH,
    VECTOR,
    Derivative,
    Operator,
    Sorts,
    Term,
    Values,
    all_of,
    any_of,
    declare,
    equal,
    everywhere,
    fresh,
    implies,
    instance,
    integer,
    negation,
    takes,
    unequal,
)


def exp(x: Term) -> Term:
    return Term("exp", x)


def log(x: Term) -> Term:
    return Term("log", x)


def dot(u: Term, v: Term) -> Term:
    return Term("dot", u, v)


# Arithmetic

_LINEAR = (NUMBER, VECTOR, MATRIX)


def _summands(sorts: Sorts) -> str | None:
    return sorts[0] if set(sorts) in ({NUMBER}, {VECTOR}, {MATRIX}) else None


def _factors(sorts: Sorts) -> str | None:
    scaled = [sort for sort in sorts if sort != NUMBER] or sorts[:1]
    return scaled[0] if len(scaled) == 1 and scaled[0] in _LINEAR else None


def _linear_rule(t: Term, *slopes: Term) -> Derivative:
    return t.with_args(*slopes), []


def _product_rule(t: Term, *slopes: Term) -> Derivative:
    return Term("+", *(t.with_args(*t.args[:i], slope, *t.args[i + 1 :]) for i, slope in enumerate(slopes))), []


def _quotient_rule(t: Term, dx: Term, dy: Term) -> Derivative:
    x, y = t.args
    return dx / y - x * dy / y / y, [unequal(y, 0)]


def _power_rule(t: Term, dx: Term, dy: Term) -> Derivative:
    x, y = t.args
    if y.op == "num" and y.value.denominator == 1 and y.value >= 1:
        return y * x ** (y.value - 1) * dx, []
    return t * (dy * log(x) + y * dx / x), [x > 0]


declare(
    Operator("pi", takes({(): NUMBER}), everywhere),
    Operator("+", _summands, everywhere, derivative=_linear_rule),
    Operator("-", takes({(sort,): sort for sort in _LINEAR}), everywhere, derivative=_linear_rule),
    Operator("*", _factors, everywhere, derivative=_product_rule),
    Operator(
        "/",
        takes({(sort, NUMBER): sort for sort in _LINEAR}),
        domain=lambda _, y: [unequal(y, 0)],
        definition=lambda t, x, y: all_of(
            implies(unequal(y, 0), equal(t * y, x)), implies(all_of(x > 0, y > 0), t > 0)
        ),
        derivative=_quotient_rule,
    ),
    Operator(
        "^",
        takes({(NUMBER, NUMBER): NUMBER}),
        domain=lambda x, y: [any_of(x > 0, all_of(integer(y), unequal(x, 0)), all_of(equal(x, 0), y >= 0))],
        definition=lambda t, x, y: all_of(
            implies(x > 0, all_of(t > 0, equal(log(t), y * log(x)))),
            implies(all_of(equal(x, 0), y > 0), equal(t, 0)),
            implies(equal(y, 0), equal(t, 1)),
        ),
        derivative=_power_rule,
    ),
)

# Relations

declare(
    *(Operator(name, takes({(NUMBER, NUMBER): TRUTH}), everywhere) for name in ("<=", "<", ">=", ">")),
    *(Operator(name, takes({(NUMBER, NUMBER): TRUTH, (VECTOR, VECTOR): TRUTH}), everywhere) for name in ("==", "!=")),
)

# Inner products

declare(
    Operator("dot", takes({(VECTOR, VECTOR): NUMBER}), everywhere, derivative=_product_rule),
    Operator(
        "norm",
        takes({(VECTOR,): NUMBER}),
        everywhere,
        definition=lambda t, u: all_of(t >= 0, equal(t * t, dot(u, u))),
        derivative=lambda t, du: (dot(t.args[0], du) / t, [t > 0]),
    ),
)

# Functions of reals

_ONE_NUMBER = takes({(NUMBER,): NUMBER})


def _several_numbers(sorts: Sorts) -> str | None:
    return NUMBER if len(sorts) >= 2 and set(sorts) == {NUMBER} else None


def _slope_of_one(t: Term, *slopes: Term) -> Derivative:
    """Where just one argument of a maximum or a minimum attains it, the slope is that argument's."""
    attains = [Term("indicator", equal(x, t)) for x in t.args]
    return Term("+", *(a * slope for a, slope in zip(attains, slopes, strict=True))), [equal(Term("+", *attains), 1)]


declare(
    Operator(
        "sqrt",
        _ONE_NUMBER,
        domain=lambda x: [x >= 0],
        definition=lambda t, x: all_of(implies(x >= 0, all_of(t >= 0, equal(t * t, x))), implies(x > 0, t > 0)),
        derivative=lambda t, dx: (dx / (t * 2), [t.args[0] > 0]),
        enclosure=intervals.sqrt,
        exact=intervals.rational_root,
        values=Values.ALGEBRAIC,
    ),
    Operator(
        "exp",
        _ONE_NUMBER,
        everywhere,
        definition=lambda t, x: all_of(t > 0, equal(log(t), x)),
        derivative=lambda t, dx: (t * dx, []),
        enclosure=intervals.exp,
        exact={Fraction(0): 1}.get,
        values=Values.TRANSCENDENTAL,
    ),
    Operator(
        "log",
        _ONE_NUMBER,
        domain=lambda x: [x > 0],
        derivative=lambda t, dx: (dx / t.args[0], [t.args[0] > 0]),
        enclosure=intervals.log,
        exact={Fraction(1): 0}.get,
        values=Values.TRANSCENDENTAL,
    ),
    Operator(
        "abs",
        _ONE_NUMBER,
        everywhere,
        definition=lambda t, x: all_of(t >= 0, t >= x, t >= -x, any_of(equal(t, x), equal(t, -x))),
        derivative=lambda t, dx: (Term("cases", t.args[0] > 0, dx, -dx), [unequal(t.args[0], 0)]),
        enclosure=lambda _, x: abs(x),
        exact=abs,
        values=Values.RATIONAL,
    ),
    Operator(
        "max",
        _several_numbers,
        everywhere,
        definition=lambda t, *xs: all_of(*(t >= x for x in xs), any_of(*(equal(t, x) for x in xs))),
        derivative=_slope_of_one,
        enclosure=intervals.nondecreasing(max),
        exact=max,
        values=Values.RATIONAL,
        of_a_set=True,
    ),
    Operator(
        "min",
        _several_numbers,
        everywhere,
        definition=lambda t, *xs: all_of(*(t <= x for x in xs), any_of(*(equal(t, x) for x in xs))),
        derivative=_slope_of_one,
        enclosure=intervals.nondecreasing(min),
        exact=min,
        values=Values.RATIONAL,
        of_a_set=True,
    ),
    Operator(
        "floor",
        _ONE_NUMBER,
        everywhere,
        definition=lambda t, x: all_of(t <= x, x < t + 1),
        enclosure=intervals.nondecreasing(math.floor),
        exact=math.floor,
        values=Values.INTEGER,
        fixes_integers=True,
    ),
    Operator(
        "ceil",
        _ONE_NUMBER,
        everywhere,
        definition=lambda t, x: all_of(t - 1 < x, x <= t),
        enclosure=intervals.nondecreasing(math.ceil),
        exact=math.ceil,
        values=Values.INTEGER,
        fixes_integers=True,
    ),
)

# Statements as numbers. `validity` knows that `cases` and `implies` need only some of their parts to be defined.


def _by_cases(statement: Term, a: Term, b: Term) -> Term:
    return Term("indicator", statement) * a + (ONE - Term("indicator", statement)) * b


declare(
    Operator(
        "indicator",
        takes({(TRUTH,): NUMBER}),
        everywhere,
        definition=lambda t, s: all_of(t >= 0, t <= 1, implies(s, equal(t, 1)), implies(negation(s), equal(t, 0))),
        values=Values.INTEGER,
    ),
    Operator("cases", takes({(TRUTH, sort, sort): sort for sort in _LINEAR}), everywhere, meaning=_by_cases),
    Operator("implies", takes({(TRUTH, TRUTH): TRUTH}), everywhere, meaning=implies),
)

# Binders over a range of integers


def _whole_limits(_body: Term, _index: Term, first: Term, last: Term) -> list[Term]:
    return [integer(first), integer(last)]


def _inhabited(_body: Term, _index: Term, first: Term, last: Term) -> list[Term]:
    return [integer(first), integer(last), first <= last]


def _last_term(t: Term, body: Term, index: Term, first: Term, last: Term) -> Term:
    shorter = t.with_args(body, index, first, last - 1)
    empty, whole = (t * 0, shorter + instance(t, last)) if t.op == "sum" else (ONE, shorter * instance(t, last))
    return all_of(
        implies(last < first, equal(t, empty)), implies(all_of(integer(last), first <= last), equal(t, whole))
    )


def _greatest(t: Term, _body: Term, _index: Term, first: Term, last: Term) -> Term:
    i = fresh("int", "i", t)
    bounds, falls_short = (Term("forall", Term(op, instance(t, i), t), i, first, last) for op in ("<=", "<"))
    return all_of(bounds, implies(all_of(*_inhabited(*t.args)), negation(falls_short)))


def _over_range(*sorts: str) -> Callable[[Sorts], str | None]:
    return takes({(sort, NUMBER, NUMBER, NUMBER): sort for sort in sorts})


declare(
    Operator("sum", _over_range(*_LINEAR), _whole_limits, definition=_last_term, binds=("int",)),
    Operator("prod", _over_range(NUMBER), _whole_limits, definition=_last_term, binds=("int",)),
    Operator("max_over", _over_range(NUMBER), _inhabited, definition=_greatest, binds=("int",)),
    Operator(
        "min_over",
        _over_range(NUMBER),
        _inhabited,
        meaning=lambda body, *over: -Term("max_over", -body, *over),
        binds=("int",),
    ),
    Operator("forall", _over_range(TRUTH), _whole_limits, binds=("int",)),
    Operator(
        "exists",
        _over_range(TRUTH),
        _whole_limits,
        meaning=lambda body, *over: negation(Term("forall", negation(body), *over)),
        binds=("int",),
    ),
)
