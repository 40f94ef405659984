"""Evaluation at a point, with the ordinary, partial meaning of each operation. Nothing is decided on an estimate."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from fractions import Fraction
from functools import reduce
from itertools import zip_longest

from . import intervals
from .calculus import derivative
from .formulas import ANY_SIGN, SIGNS_OF, Signs, sign
from .intervals import Interval
from .limits import MAX_WORK, Fuel, LimitExceeded, Rejected, size_in_bits
from .terms import OPERATORS, RELATIONS, VECTOR, ZERO, Term, Values, instance, lift, substitute

PRECISIONS = (96, 384, 1536)
LONGEST_PLAIN_SUM = 1000

# A variable, or an element such as a[3], and its coordinates: closed terms, exactly one for a number.
# An element of a sequence that is not listed is 0, and so are the further coordinates of a vector.
Point = Mapping[Term, tuple[Term, ...]]
_Coordinates = list[Interval]
_NOUGHT = Interval.of(0)
_IRRATIONAL = (Values.ALGEBRAIC, Values.TRANSCENDENTAL)


class Undefined(Rejected):
    """The term has no value at the point."""

    def __init__(self, term: Term) -> None:
        super().__init__("a term has no value at the point")
        self.term = term


class Undecided(Rejected):
    """The enclosure of this closed term is too wide to tell its sign."""

    def __init__(self, term: Term) -> None:
        super().__init__("a comparison is too close to decide at the point")
        self.term = term


class Evaluator:
    """Evaluates terms at one point and precision. `is_zero` may settle a tie by other, certain, means."""

    def __init__(self, point: Point, bits: int, fuel: Fuel, is_zero: Callable[[Term], bool] | None = None) -> None:
        self.bits, self.fuel, self.is_zero = bits, fuel, is_zero
        self._numbers = {key: value[0] for key, value in point.items() if key.is_variable and key.sort != VECTOR}
        self._values: dict[Term, _Coordinates] = {}
        self._known: dict[Term, _Coordinates] = {}
        try:
            self._values = {key: [self.number(term) for term in value] for key, value in point.items()}
        except Undefined:
            raise Rejected("a value of the point is undefined") from None
        for key, value in self._values.items():
            if key.op == "int" and not (value[0].is_exact and value[0].low.denominator == 1):
                raise Rejected(f"{key.name[:40]!r} must be an integer")

    def truth(self, statement: Term) -> bool:
        """True or false only if every part is defined."""
        if statement.op in RELATIONS:
            left, right = statement.args
            difference = left if right == ZERO else left - right
            if difference.sort == VECTOR:
                difference = Term("dot", difference, difference)
            signs, wanted = _signs(self._operand(difference)), SIGNS_OF[statement.op]
            if signs <= wanted or not signs & wanted:
                return signs <= wanted
            raise Undecided(substitute(difference, self._numbers))
        if statement.op == "if":
            condition, consequence = statement.args
            with suppress(Undefined, Undecided):
                if self.truth(consequence):
                    return True
            try:
                applies = self.truth(condition)
            except Undefined:
                applies = False
            return not applies or self.truth(consequence)
        if statement.op in ("and", "forall"):
            parts = statement.args if statement.op == "and" else self.instances(statement)
            return False not in {self.truth(part) for part in parts}
        raise Rejected(f"{statement.op!r} cannot stand here in a claim")

    def number(self, term: Term) -> Interval:
        return self.coordinates(term)[0]

    def coordinates(self, term: Term) -> _Coordinates:
        if term not in self._known:
            self._known[term] = [self._rounded(x) for x in self._coordinates(term)] or [_NOUGHT]
        return self._known[term]

    def varying(self, x: Term, low: Fraction | int, high: Fraction | int) -> "Evaluator":
        """The same point, but for x, which ranges over the reals from `low` to `high`. What it finds holds for all."""
        inner = Evaluator({}, PRECISIONS[0], self.fuel)
        inner._values = self._values | {x: [Interval(Fraction(low), Fraction(high))]}
        return inner

    def instances(self, binder: Term) -> Iterator[Term]:
        first, last = (self._integer(limit, binder) for limit in binder.args[2:])
        if (last - first) * binder.args[0].nodes > self.fuel.left:
            raise LimitExceeded(f"a range is too long for the limit of {MAX_WORK:,} operations")
        self.fuel.spend(max(0, last - first + 1) * binder.args[0].nodes)
        return (instance(binder, lift(k)) for k in range(first, last + 1))

    def _rounded(self, x: Interval) -> Interval:
        self.fuel.spend(5 + (size_in_bits(x.low) + size_in_bits(x.high)) // 256)
        return x.rounded(self.bits)

    def _coordinates(self, term: Term) -> _Coordinates:
        if term.is_variable:
            if term not in self._values:
                raise Rejected(f"the point has no value for {term.name[:40]!r}")
            return self._values[term]
        if term.is_element:
            return self._values.get(term.with_args(lift(self._integer(term.args[0], term))), [])
        match term.op, term.args:
            case "num", _:
                return [Interval.of(term.value)]
            case "pi", _:
                self.fuel.spend(self.bits)
                return [intervals.pi(self.bits)]
            case "sum", _ if (total := self._long_sum(term)) is not None:
                return [total]
            case (("+" | "sum"), args):
                return reduce(self._plus, map(self.coordinates, args if term.op == "+" else self.instances(term)), [])
            case "-", (x,):
                return [-value for value in self.coordinates(x)]
            case "*", args:
                return reduce(self._times, map(self.coordinates, args))
            case "/", (x, y):
                return self._times(self.coordinates(x), [self._within(y, "!=", term).inverse()])
            case "^", (x, y):
                return [self._power(x, y, term)]
            case "dot", (u, v):
                pairs = zip(self.coordinates(u), self.coordinates(v), strict=False)
                return reduce(self._plus, ([abs(a) * abs(a) if u == v else a * b] for a, b in pairs), [])
            case "norm", (u,):
                return [self._apply("sqrt", self.number(Term("dot", u, u)))]
        if not term.operator.is_function:
            raise Rejected(f"{term.op!r} cannot be evaluated")
        conditions = term.operator.domain(*term.args)
        if not all(map(self.truth, conditions)):
            raise Undefined(term)
        return [self._apply(term.op, *map(self._operand if conditions else self.number, term.args))]

    def _long_sum(self, total: Term) -> Interval | None:
        """Sum a smooth term by blocks. By Taylor's theorem, n terms around m give n·f(m) + n(n² − 1)/24·f″(somewhere).

        The size of the blocks affects only the width of the result. None means that the sum is short or not smooth.
        """
        body, k = total.args[:2]
        first, last = (self._integer(limit, total) for limit in total.args[2:])
        curves = (p.operator.values in _IRRATIONAL or (p.op == "^" and p.args[1].op != "num") for p in body.walk())
        exact = self.bits > PRECISIONS[0] and not any(curves)
        if last - first < LONGEST_PLAIN_SUM * (5 if exact else 1) or body.sort == VECTOR:
            return None
        try:
            slope, needs = derivative(body, k)
            bend, more_needs = derivative(slope, k)
        except Rejected:
            return None
        self.fuel.spend(bend.nodes)
        result, n, tolerance = _NOUGHT, 1, Fraction(1, 2 ** (4 * self.bits.bit_length() - 14 + self.bits // 384))
        while first <= last:
            n, block = min(n, last - first + 1), None
            if n < 4:
                n, block = 1, self.varying(k, first, first).number(body)
            else:
                over, middle = self.varying(k, first, first + n - 1), first + Fraction(n - 1, 2)
                with suppress(Undefined, Undecided):
                    if all(map(over.truth, [*needs, *more_needs])):
                        rest = over.number(bend) * Interval.of(Fraction(n**3 - n, 24))
                        block = self.varying(k, middle, middle).number(body) * Interval.of(n) + rest
            if block is None or (
                n > 1 and block.high - block.low > tolerance * (abs(block).high + abs(result).low / 32)
            ):
                n = n * 2 // 3
                continue
            result, first = self._rounded(result + block), first + n
            n = n + 1 + n // 6 if n > 1 else 4 if first % 8 == 0 else 1
        return result

    def _plus(self, left: _Coordinates, right: _Coordinates) -> _Coordinates:
        return [self._rounded(a + b) for a, b in zip_longest(left, right, fillvalue=_NOUGHT)]

    def _times(self, left: _Coordinates, right: _Coordinates) -> _Coordinates:
        """At most one of the two is a vector."""
        return [self._rounded(a * b) for a in left for b in right]

    def _apply(self, op: str, *args: Interval) -> Interval:
        function = OPERATORS[op]
        assert function.enclosure is not None
        self.fuel.spend(self.bits * (1 + self.bits // 128) if function.values is Values.TRANSCENDENTAL else 5)
        return function.enclosure(self.bits, *args)

    def _power(self, x: Term, y: Term, whole: Term) -> Interval:
        base, exponent = self._operand(x), self._operand(y)
        if exponent.is_exact and exponent.low.denominator == 1:
            n = exponent.low.numerator
            self.fuel.spend(n.bit_length() * (10 + min(abs(n) * size_in_bits(base.high), 2**15) // 64))
            return intervals.power(base if n >= 0 else self._within(x, "!=", whole).inverse(), abs(n), self.bits)
        if base == _NOUGHT:
            self._within(y, ">=", whole)
            self._within(y, ">", whole, certain=False)
            return base
        if base.high < 0:
            self._integer(y, whole)  # raises: the exponent is not certainly an integer
        base = self._within(x, ">", whole, certain=False)
        if exponent.is_exact and exponent.low.denominator == 2:
            return self._power(Term("sqrt", x), lift(exponent.low.numerator), whole)
        return self._apply("exp", exponent * self._apply("log", base))

    def _operand(self, term: Term) -> Interval:
        value = self.number(term)
        if len(_signs(value)) > 1 and self.is_zero and self.is_zero(substitute(term, self._numbers)):
            return _NOUGHT
        return value

    def _within(self, term: Term, relation: str, whole: Term, certain: bool = True) -> Interval:
        """The value of `term`, which must stand in this relation to 0. If not, `whole` is `certain`ly undefined."""
        value = self._operand(term)
        if _signs(value) <= SIGNS_OF[relation]:
            return value
        if certain and not _signs(value) & SIGNS_OF[relation]:
            raise Undefined(whole)
        raise Undecided(substitute(term, self._numbers))

    def _integer(self, term: Term, whole: Term) -> int:
        value = self.number(term)
        candidate = value.high // 1
        if candidate < value.low:
            raise Undefined(whole)
        if self._operand(term - candidate) != _NOUGHT:
            raise Undecided(substitute(term - candidate, self._numbers))
        return candidate


def _signs(value: Interval) -> Signs:
    return frozenset(s for s in ANY_SIGN if sign(value.low) <= s <= sign(value.high))


def is_positive_between(term: Term, x: Term, low: Fraction, high: Fraction, fuel: Fuel) -> bool:
    """Is a term in x alone certainly defined and above 0 on [low, high]? It tries the mean value form too."""
    if any(part.is_element for part in term.walk()):
        raise Rejected("a sequence cannot be enclosed")
    fuel.spend(term.nodes)
    origin = Evaluator({}, PRECISIONS[0], fuel)
    over, middle = origin.varying(x, low, high), (low + high) / 2
    try:
        if over.number(term).low > 0:
            return True
        slope, needs = derivative(term, x)
        if not all(map(over.truth, needs)):
            return False
        change = over.number(slope) * Interval(low - middle, high - middle)
        return (origin.varying(x, middle, middle).number(term) + change).low > 0
    except LimitExceeded:
        raise
    except Rejected:
        return False


def enclose(term: Term, fuel: Fuel) -> Interval:
    """Bounds on a term without variables or sequences, which must be defined."""
    if any(part.is_element for part in term.walk()):
        raise Rejected("only a constant can be enclosed")
    return Evaluator({}, PRECISIONS[1], fuel).number(term)
