"""The table of mathematical operators: one trusted record for each. `terms` declares the variables and connectives.

A function of reals needs nothing but its record. The other operators are also cases of the normal form in `algebra`
and of the evaluator in `points`, both of which reject an operator that they do not know.
"""

import math
from fractions import Fraction

from . import intervals
from .terms import (
    NUMBER,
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
    implies,
    instance,
    integer,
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


def _summands(sorts: Sorts) -> str | None:
    return sorts[0] if set(sorts) in ({NUMBER}, {VECTOR}) else None


def _factors(sorts: Sorts) -> str | None:
    if not sorts or not set(sorts) <= {NUMBER, VECTOR} or sorts.count(VECTOR) > 1:
        return None
    return VECTOR if VECTOR in sorts else NUMBER


def _linear_rule(t: Term, *slopes: Term) -> Derivative:
    return t.with_args(*slopes), []


def _product_rule(t: Term, *slopes: Term) -> Derivative:
    return Term("+", *(Term("*", *t.args[:i], slope, *t.args[i + 1 :]) for i, slope in enumerate(slopes))), []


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
    Operator("-", takes({(NUMBER,): NUMBER, (VECTOR,): VECTOR}), everywhere, derivative=_linear_rule),
    Operator("*", _factors, everywhere, derivative=_product_rule),
    Operator(
        "/",
        takes({(NUMBER, NUMBER): NUMBER, (VECTOR, NUMBER): VECTOR}),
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
    Operator("dot", takes({(VECTOR, VECTOR): NUMBER}), everywhere),
    Operator(
        "norm",
        takes({(VECTOR,): NUMBER}),
        everywhere,
        definition=lambda t, u: all_of(t >= 0, equal(t * t, dot(u, u))),
    ),
)

# Functions of reals

_ONE_NUMBER = takes({(NUMBER,): NUMBER})


def _several_numbers(sorts: Sorts) -> str | None:
    return NUMBER if len(sorts) >= 2 and set(sorts) == {NUMBER} else None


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
        enclosure=lambda _, x: abs(x),
        exact=abs,
        values=Values.RATIONAL,
    ),
    Operator(
        "max",
        _several_numbers,
        everywhere,
        definition=lambda t, *xs: all_of(*(t >= x for x in xs), any_of(*(equal(t, x) for x in xs))),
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

# Binders over a range of integers


def _whole_limits(_body: Term, _index: Term, first: Term, last: Term) -> list[Term]:
    return [integer(first), integer(last)]


def _last_term(t: Term, body: Term, index: Term, first: Term, last: Term) -> Term:
    shorter = Term("sum", body, index, first, last - 1)
    return all_of(
        implies(last < first, equal(t, t * 0)),
        implies(all_of(integer(last), first <= last), equal(t, shorter + instance(t, last))),
    )


declare(
    Operator(
        "sum",
        takes({(sort, NUMBER, NUMBER, NUMBER): sort for sort in (NUMBER, VECTOR)}),
        domain=_whole_limits,
        definition=_last_term,
        binds=("int",),
        throughout="forall",
    ),
    Operator(
        "forall",
        takes({(TRUTH, NUMBER, NUMBER, NUMBER): TRUTH}),
        domain=_whole_limits,
        binds=("int",),
        throughout="forall",
    ),
)
