"""Random kernel terms about probability, and their exact values in a drawn space.

A proof can speak of what no claim can: several outcomes at once, and the information that any variables give. So this
reads terms and not text. It looks variables up and substitutes nothing, and it uses no operator's `meaning`.
"""

import operator
from fractions import Fraction
from functools import reduce
from itertools import product
from math import floor

from o2b_ref.kernel.terms import Term, lift

# These are the names that the kernel tries first for a new variable, so a capture would show.
OUTCOMES = [Term("outcome", name=name) for name in ("ω", "ω'", "ω''")]
INTEGERS = [Term("int", name=name) for name in ("k", "k'", "t")]
R, Z = Term("real", name="r"), Term("vector", name="z")


class Vector(tuple):
    def __add__(self, other):
        return Vector(map(operator.add, self, other)) if other != 0 else self

    def __mul__(self, factor):
        return Vector(x * factor for x in self)

    def __neg__(self):
        return self * -1

    __radd__, __rmul__ = __add__, __mul__


def _dot(u, v):
    return sum(map(operator.mul, u, v))


_PLAIN = {
    "+": lambda *terms: sum(terms),
    "-": operator.neg,
    "*": lambda *factors: reduce(operator.mul, factors),
    "^": operator.pow,
    "dot": _dot,
    "abs": abs,
    "max": max,
    "floor": floor,
    "indicator": int,
    "not": operator.not_,
    "and": lambda *parts: all(parts),
    "or": lambda *parts: any(parts),
    "at": lambda f, x: f(x),
    "in": lambda x, region: region(x),
    "space": lambda: lambda _: True,
    "halfspace": lambda point, normal: lambda x: _dot(normal, x + -point) <= 0,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "==": operator.eq,
    "!=": operator.ne,
}
_LINE = [Fraction(x, 2) for x in (-9, -2, -1, 0, 1, 2, 9)]
_PLANE = [Vector(point) for point in product((-2, 0, 1, 3), repeat=2)]


class Reading:
    """A random variable is the list of its values. Given an event of probability 0, its outcomes are equally likely.

    Two variables are independent if each has its own law given any value of the other. With `loosely` that is asked
    only of values that have a positive probability, which is the usual definition.
    """

    def __init__(self, space, loosely=False):
        self.space, self.loosely, self.outcomes = space, loosely, range(len(space.chances))
        self._known = {}

    def weights(self, information=None, at=0):
        alike = [information is None or information[k] == information[at] for k in self.outcomes]
        weights = [p * is_alike for p, is_alike in zip(self.space.chances, alike, strict=True)]
        return [Fraction(w, sum(each)) for each in [weights if any(weights) else alike] for w in each]

    def mean(self, values, *condition):
        return sum(map(operator.mul, values, self.weights(*condition)))

    def law(self, values, *condition):
        chances = {x: self.mean([int(x == y) for y in values], *condition) for x in set(values)}
        return {x: p for x, p in chances.items() if p}

    def independent(self, x, y):
        outcomes = [k for k in self.outcomes if self.space.chances[k] or not self.loosely]
        return all(self.law(x, y, k) == self.law(x) and self.law(y, x, k) == self.law(y) for k in outcomes)

    def __call__(self, term, at):
        """`at` has the value of each free variable that the space does not fix."""
        key = term, frozenset((x, at[x]) for x in term.free if x in at)
        if key not in self._known:
            self._known[key] = self._bound(term, at) if term.is_binder else self._value(term, at)
        return self._known[key]

    def _bound(self, term, at):
        body, variable, *limits = term.args
        if term.op == "fn":
            return lambda x: self(body, at | {variable: x})
        over = range(int(self(limits[0], at)), int(self(limits[1], at)) + 1) if limits else self.outcomes
        values = [self(body, at | {variable: x}) for x in over]
        match term.op:
            case "random":
                return values
            case "jointly":
                return [tuple(x[k] for x in values) for k in self.outcomes]
            case "mutually_independent":
                choices = product(*(self.law(x).items() for x in values))
                joint = {tuple(x for x, _ in each): reduce(operator.mul, (p for _, p in each), 1) for each in choices}
                return joint == self.law(self(Term("jointly", *term.args), at))
            case "sum":
                return sum(values, Vector((0, 0)) if term.sort == "vector" else 0)
        assert term.op == "forall" or variable.op == "outcome"
        return all(values)

    def _value(self, term, at):
        if term in at:
            return at[term]
        if term.op == "if":
            return not self(term.args[0], at) or self(term.args[1], at)
        match term.op, [self(arg, at) for arg in term.args]:
            case "num", _:
                return term.value
            case (("real" | "int" | "vector" | "function"), indices):
                is_random = bool(indices) and term.args[-1].op == "outcome"
                name = (term.name, indices[0]) if len(indices) > is_random else term.name
                if is_random:
                    value = self.space.tables.get(name, [0] * len(self.outcomes))[indices[-1]]
                else:
                    value = self.space.fixed.get(name, 0)
                return Vector(value) if isinstance(value, tuple) else value
            case "call", [coefficients, r]:
                return _dot(coefficients, (r * r, r))
            case "past", [time, outcome]:
                return self.space.shown(outcome, time)
            case (("E" | "P"), [x, *condition]):
                return self.mean(x, *condition)
            case "Var", [x, *condition]:
                return self.mean([value**2 for value in x], *condition) - self.mean(x, *condition) ** 2
            case "known", [x, information]:
                return len(set(zip(x, information, strict=True))) == len(set(information))
            case "independent", [x, y]:
                return self.independent(x, y)
            case "same_law", [x, y]:
                return self.law(x) == self.law(y)
            case "convex", [f, region]:  # on a grid, which shows each fault of the functions that are drawn here
                points = list(filter(region, _LINE if term.args[0].args[1].op == "real" else _PLANE))
                return all(2 * f((x + y) * Fraction(1, 2)) <= f(x) + f(y) for x, y in product(points, repeat=2))
            case op, args:
                return _PLAIN[op](*args)


class Drawing:
    """Terms in which the `OUTCOMES` and `INTEGERS` may be free or bound. Most names are at the outcome `w`."""

    def __init__(self, random):
        self.random, self.pick = random, random.choice

    def _one_of(self, leaves, others, depth):
        return self.pick(others if depth > 0 and self.random.random() < 0.8 else leaves)()

    def values(self, space):
        """For the variables."""
        at = {w: self.random.randrange(len(space.chances)) for w in OUTCOMES} | {R: Fraction(3, 2), Z: Vector((1, -2))}
        return at | {k: self.random.randint(0, 3) for k in INTEGERS}

    def outcome(self, w=None):
        return w if w is not None and self.random.random() < 0.75 else self.pick(OUTCOMES)

    def integer(self, w=None):
        return self.pick([*INTEGERS, lift(1), lift(2), self.pick(INTEGERS) - 1, Term("int", self.outcome(w), name="J")])

    def over_a_range(self, op, body, w=None):
        return Term(op, body, self.pick(INTEGERS), self.pick([lift(1), self.integer(w)]), self.integer(w))

    def number(self, w, depth):
        def part():
            return self.number(w, depth - 1)

        leaves = [
            lambda: Term("real", self.outcome(w), name=self.pick("XYZ")),
            lambda: Term("real", self.outcome(w), name="X"),
            lambda: Term("real", self.integer(w), self.outcome(w), name="x"),
            lambda: self.pick([self.integer(w), Term("real", self.integer(w), name="a"), R]),
        ]
        others = [
            lambda: part() + part(),
            lambda: part() - part(),
            lambda: Term("*", *(part() for _ in range(self.pick([2, 2, 3])))),
            lambda: self.pick([Term("abs", part()), part() ** 2, Term("indicator", part() <= part())]),
            lambda: Term("call", Term("function", self.outcome(w), name="loss"), part()),
            lambda: Term("dot", self.vector(w, depth - 1), self.vector(w, depth - 1)),
            lambda: self.over_a_range("sum", part(), w),
            lambda: self.over_a_range("sum", part(), w),
            lambda: self.mean("number", depth - 1, w),
        ]
        return self._one_of(leaves, others, depth)

    def vector(self, w, depth):
        leaves = [lambda: Term("vector", self.outcome(w), name=self.pick("GH"))] * 2 + [lambda: Z]
        others = [
            lambda: self.vector(w, depth - 1) - self.vector(w, depth - 1),
            lambda: self.number(w, depth - 1) * self.vector(w, depth - 1),
            lambda: self.over_a_range("sum", self.number(w, 0) * self.vector(w, depth - 1), w),
            lambda: self.mean("vector", depth - 1, w),
        ]
        return self._one_of(leaves, others, depth)

    def sort(self):
        return self.pick(["number", "number", "vector"])

    def variable(self, sort=None, depth=1):
        """A random one."""
        w = self.outcome()
        return Term("random", getattr(self, sort or self.sort())(w, depth), w)

    def information(self, depth=1):
        w = self.outcome()
        choices = [
            lambda: Term("random", Term("past", self.pick([*INTEGERS, lift(1)]), w), w),
            lambda: self.variable(None, depth),
            lambda: self.over_a_range("jointly", self.variable(None, depth)),
        ]
        return self.pick(choices)()

    def condition(self, w=None):
        return self.pick([(), (self.information(0), self.outcome(w)), (self.information(0), self.outcome(w))])

    def mean(self, sort=None, depth=1, w=None):
        return Term("E", self.variable(sort, depth), *self.condition(w))
