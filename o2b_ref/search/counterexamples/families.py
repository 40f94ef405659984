"""Families of closed forms for functions, sets, norms, matrices and sequences, with parameters for a search to set."""

from __future__ import annotations

import random
from collections.abc import Callable, Sequence
from fractions import Fraction
from itertools import combinations_with_replacement, count

from ...kernel.functions import inner
from ...kernel.geometry import ORIGIN, SPACE
from ...kernel.terms import MATRIX, NORM, NUMBER, ONE, OUTCOME, SET, VECTOR, ZERO, Term, equal, is_pattern, lift
from ...language.randomness import OMEGA, indices_of
from .batches import basis

_SCALES = (2, Fraction(1, 2), 1)
_MOST_POINTS = 5


def is_parameter(name: Term) -> bool:
    return name.name.endswith(("'p", "'s"))


def is_size(name: Term) -> bool:
    """Is it a parameter such as a radius, which is best above 0?"""
    return name.name.endswith("'s")


def patterns_in(term: Term) -> list[Term]:
    """Each name that needs a closed form, with a variable for each index and argument, such as f[t](x)."""
    unbounded = {part.args[1] for part in term.walk() if part.is_binder and len(part.operands) < 2}
    unbounded = {x for x in unbounded if x.sort != OUTCOME}
    found: dict[object, Term] = {}
    for part in term.walk():
        is_abstract = part.op in ("call", "set", "any_norm", "matrix")
        if is_abstract or (part.is_element and part.sort in (NUMBER, VECTOR) and part.free & unbounded):
            found.setdefault(part.family, _pattern(part))
    return list(found.values())


def arguments_of(pattern: Term, term: Term) -> list[Term]:
    """The free variables at which a term calls a function of one argument: the points to interpolate at."""
    calls = (part for part in term.walk() if part.op == "call" and part.family == pattern.family)
    return list(dict.fromkeys(call.args[1] for call in calls if len(call.args) == 2 and call.args[1] in term.free))


def definitions_in(assumptions: Sequence[Term], patterns: Sequence[Term]) -> dict[Term, Term]:
    """The formulas that assumptions such as all(f(z) == ..., z) give to names. Outside a condition the value is 0."""
    found: dict[Term, Term] = {}
    for fact in assumptions:
        body, variables = fact, set[Term]()
        while body.op == "all":
            body, variables = body.args[0], {*variables, body.args[1]}
        *condition, equation = body.args if body.op == "implies" else (body,)
        if equation.op == "==" and is_pattern(key := equation.args[0]) and set(key.inputs) == variables:
            formula = Term("cases", *condition, equation.args[1], _nought(key)) if condition else equation.args[1]
            earlier = (part for each in (formula, *found.values()) for part in each.walk())
            taken = {part.family for part in (*found, *earlier)}
            if key.family in {each.family for each in patterns} - taken:
                found[key] = formula
    return found


def _nought(like: Term) -> Term:
    return ORIGIN if like.sort == VECTOR else ZERO


def _pattern(part: Term) -> Term:
    name, *arguments = part.args if part.op == "call" else (part,)
    indices = [Term("int", name=each) for each in _letters("tij", len(indices_of(name)))]
    name = name.with_args(*indices, *[OMEGA] * (len(name.args) - len(indices)))
    letters = (f"{letter}'" for letter in _letters("xyz", len(arguments)))  # a form may also name the claim's x
    variables = (
        Term("vector" if x.sort == VECTOR else "real", name=z) for x, z in zip(arguments, letters, strict=True)
    )
    return Term("call", name, *variables) if arguments else name


def _letters(letters: str, number: int) -> list[str]:
    return list(letters[:number]) if number <= len(letters) else [f"{letters[0]}{i + 1}" for i in range(number)]


class Family:
    """Makes a closed form for one name. The `daring`, from 0 to 1, is the chance of one beyond the dullest."""

    def __init__(self, pattern: Term, points: list[Term], dimension: int, daring: float, chance: random.Random) -> None:
        self.points = points[:_MOST_POINTS]
        self.pattern, self.dimension, self.daring, self.chance = pattern, dimension, daring, chance
        self.name = pattern.args[0] if pattern.op == "call" else pattern
        self.varies = chance.random() < daring  # with the indices
        self._numbers = count()

    def form(self) -> Term:
        if self.pattern.op == "call":
            return self._function() if self.pattern.sort == NUMBER else self._field()
        return {SET: self._set, NORM: self._norm, MATRIX: self._matrix}.get(self.pattern.sort, self._sequence)()

    def _new(self, kind: str = "real", mark: str = "p") -> Term:
        indices = indices_of(self.name) if self.varies and self.name.sort not in (NUMBER, VECTOR) else ()
        if OMEGA in self.name.args and self.chance.random() < 0.8:
            indices = (*indices, OMEGA)
        return Term(kind, *indices, name=f"{self.name.name}_{next(self._numbers)}'{mark}")

    def _size(self) -> Term:
        return Term("abs", self._new(mark="s"))

    def _pick(self, dull: Callable[[], Term], *others: Callable[[], Term]) -> Term:
        return (self.chance.choice(others) if self.chance.random() < self.daring else dull)()

    @property
    def _coordinates(self) -> list[Term]:
        def of(x: Term) -> list[Term]:
            return [x] if x.sort == NUMBER else [Term("coord", x, lift(i + 1)) for i in range(self.dimension)]

        return [each for x in self.pattern.args[1:] for each in of(x)]

    def _linear(self) -> Term:
        return Term("+", *(self._new() * x for x in self._coordinates))

    def _ridge(self) -> Term:
        """A linear form, which a function of one variable is applied to."""
        first, *rest = self._coordinates
        return self._linear() if rest and self.chance.random() < 0.6 else first

    def _affine(self) -> Term:
        return self._linear() + self._new()

    def _round_quadratic(self) -> Term:
        return self._new() * Term("+", *(x**2 for x in self._coordinates)) / 2 + self._affine()

    def _quadratic(self) -> Term:
        pairs = combinations_with_replacement(self._coordinates, 2)
        return Term("+", *(self._new() * (x**2 / 2 if x == y else x * y) for x, y in pairs), self._affine())

    def _function(self) -> Term:
        u, new = self._ridge(), self._new

        def beyond(x: Term) -> Term:
            return Term("max", x, ZERO) ** 2 / 2

        def huber() -> Term:
            width = self._size()
            return new() * (u**2 / 2 - beyond(u - width) - beyond(-u - width)) + self._affine()

        def clipped() -> Term:
            width = self._size()
            return new() * Term("max", -width, Term("min", width, u)) + new()

        return self._pick(
            self._round_quadratic,
            self._quadratic,
            self._quadratic,
            lambda: new() * Term("abs", u - new()) + self._affine(),
            lambda: new() * Term("abs", u) + self._round_quadratic(),
            lambda: new() * beyond(u - new()) + self._round_quadratic(),
            lambda: new() * u**4 + self._round_quadratic(),
            lambda: new() * u**3 + self._round_quadratic(),
            lambda: new() * Term("abs", Term("abs", u) - self._size()) + self._affine(),
            lambda: Term("cases", self.chance.choice((equal, Term.__le__))(u, new()), new(), new()),
            lambda: Term("max", *(new() * u + new() for _ in range(3))),
            lambda: new() * beyond(u - new()) + new() * beyond(new() - u) + self._round_quadratic(),
            lambda: new() * Term("abs", u) + self._affine(),
            huber,
            clipped,
            *([self._table, self._tangents] if self.points[1:] else []),
        )

    def _table(self) -> Term:
        """Any values at the claim's own points, and a default."""
        table = self._new()
        for point in self.points:
            table = Term("cases", equal(self.pattern.args[1], point), self._new(), table)
        return table

    def _tangents(self) -> Term:
        """The least convex function with given values and subgradients at the claim's own points."""
        x = self.pattern.args[1]
        return Term("max", *(self._new() + inner(self._new(x.op), x - point) for point in self.points))

    def _field(self) -> Term:
        vectors = [x for x in self.pattern.args[1:] if x.sort == VECTOR]
        units = basis(self.pattern, self.dimension)

        def by_coordinates(each: Callable[[], Term]) -> Term:
            return Term("+", *(each() * unit for unit in units))

        def scaling() -> Term:
            if not vectors:
                return by_coordinates(self._affine)
            return Term("+", *(self._new() * x for x in vectors), self._new("vector"))

        def rotation() -> Term:
            if not vectors or self.dimension != 2:
                return scaling()
            a, b = (Term("coord", vectors[0], lift(i)) for i in (1, 2))
            return self._new() * vectors[0] + self._new() * (b * units[0] - a * units[1])

        return self._pick(
            scaling, rotation, lambda: by_coordinates(self._affine), lambda: by_coordinates(self._function)
        )

    def _set(self) -> Term:
        def ball() -> Term:
            return Term("ball", self._new("vector"), self._size())

        return self._pick(
            lambda: SPACE, ball, ball, lambda: Term("halfspace", self._new("vector"), self._new("vector"))
        )

    def _norm(self) -> Term:
        kind = self.chance.choice(("l1", "l2", "linf")) if self.dimension > 1 else "l2"
        return self._pick(
            lambda: Term("l2", ONE), lambda: Term(kind, lift(self.chance.choice(_SCALES[: 2 + (kind != "l2")])))
        )

    def _matrix(self) -> Term:
        units = basis(ORIGIN, self.dimension)

        def multiple() -> Term:
            return self._new() * Term("+", *(Term("outer", a, a) for a in units))

        def symmetric() -> Term:
            pairs = combinations_with_replacement(units, 2)
            entries = (Term("outer", a, b) if a == b else Term("outer", a, b) + Term("outer", b, a) for a, b in pairs)
            return Term("+", *(self._new() * entry for entry in entries))

        def general() -> Term:
            return Term("+", *(self._new() * Term("outer", a, b) for a in units for b in units))

        return self._pick(multiple, symmetric, general)

    def _sequence(self) -> Term:
        kind, t = self.pattern.op, self.chance.choice(indices_of(self.pattern))

        def affine() -> Term:
            return self._new(kind) + t * self._new(kind)

        def step() -> Term:
            return Term("cases", t <= self._new("int"), self._new(kind), self._new(kind))

        def geometric() -> Term:
            return affine() if kind == "int" else lift(self.chance.choice((Fraction(1, 2), 2))) ** t * self._new(kind)

        return self._pick(lambda: self._new(kind), affine, step, geometric)


def tidied(term: Term) -> Term:
    """The same term with its constants worked out, and without summands 0 and factors 1."""
    args = [tidied(arg) for arg in term.args]
    numbers = [arg.value for arg in args if arg.op == "num"]
    rest = [arg for arg in args if arg.op not in ("num", "origin")]
    nought = {NUMBER: ZERO, VECTOR: ORIGIN}.get(term.sort)
    match term.op:
        case "+":
            parts = [each for part in rest for each in (part.args if part.op == "+" else [part])]
            parts = [part for part in parts if not (part.op == "*" and ZERO in part.args)] or parts[:1]
            parts += [_signed(sum(numbers), lift) if parts else lift(sum(numbers))] if sum(numbers) else []
            return Term("+", *parts) if parts[1:] else parts[0] if parts else args[0] if nought is None else nought
        case "-" if numbers or not rest:
            return lift(-numbers[0]) if numbers else args[0]
        case "-" if args[0].op == "-":
            return args[0].args[0]
        case "*" if len(args) == 2 and args[0].op == "num" and args[1].op == "/" and args[1].args[1].op == "num":
            return _scaled(args[0].value / args[1].args[1].value, args[1].args[0])
        case "*" if len(args) == 2 and args[0].op == "num":
            return _scaled(args[0].value, args[1])
        case "*" if nought is not None and (ZERO in args or nought in args):
            return nought
        case "/" if args[1].op == "num" and args[1].value:
            return _scaled(1 / args[1].value, args[0])
        case "dot" if ORIGIN in args:
            return ZERO
        case "max" if len(distinct := [*dict.fromkeys(args)]) < len(args):
            return Term("max", *distinct) if distinct[1:] else distinct[0]
        case "cases" if args[1] == args[2]:
            return args[1]
        case "abs" | "max" | "min" if not rest and term.operator.exact:
            return lift(term.operator.exact(*numbers) or 0)
        case "^" if args[0].op == "num" and args[1] == lift(2):
            return lift(args[0].value ** 2)
    return term.with_args(*args)


def _signed(value: Fraction | int, make: Callable[[Fraction | int], Term]) -> Term:
    return make(value) if value >= 0 else -make(-value)


def _scaled(factor: Fraction, term: Term) -> Term:
    """Such as 3*x/2, or -x."""
    if term.op == "num":
        return lift(factor * term.value)
    if term.op == "-":
        return _scaled(-factor, term.args[0])
    if term.op in ("*", "/") and len(term.args) == 2 and (number := term.args[term.op == "/"]).op == "num":
        if term.op == "*" and term.sort != MATRIX:
            return _scaled(factor * number.value, term.args[1])
        if term.op == "/" and number.value:
            return _scaled(factor / number.value, term.args[0])
    if term.op == "origin" or not factor:
        return {NUMBER: ZERO, VECTOR: ORIGIN}.get(term.sort, ZERO * term)

    def make(size: Fraction | int) -> Term:
        top = term if size.numerator == 1 else lift(size.numerator) * term
        return top if size.denominator == 1 else top / size.denominator

    return _signed(factor, make)
