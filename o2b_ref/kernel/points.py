"""Evaluation at a point, with the ordinary, partial meaning of each operation. Nothing is decided on an estimate."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from fractions import Fraction
from functools import reduce
from itertools import zip_longest

from . import intervals
from .calculus import derivative, directional
from .formulas import ANY_SIGN, SIGNS_OF, Signs, sign
from .intervals import Interval
from .limits import MAX_WORK, Fuel, LimitExceeded, Rejected, size_in_bits
from .models import Model, Undecided
from .terms import NUMBER, ONE, OPERATORS, RELATIONS, VECTOR, ZERO, Term, Values, instance, lift
from .validity import domain

PRECISIONS = (96, 384, 1536)
LONGEST_PLAIN_SUM = 1000

_Coordinates = list[Interval]
_NOUGHT = Interval.of(0)
_KINKS = ("abs", "max", "min")
_IRRATIONAL = (Values.ALGEBRAIC, Values.TRANSCENDENTAL)


class Undefined(Rejected):
    """The term has no value at the point."""

    def __init__(self, term: Term) -> None:
        super().__init__("a term has no value at the point")
        self.term = term


class Evaluator:
    """Evaluates terms in one model at one precision. Its proofs settle ties, and statements about all values."""

    def __init__(self, model: Model, bits: int, fuel: Fuel) -> None:
        self.model, self.bits, self.fuel = model, bits, fuel
        self._values: dict[Term, _Coordinates] = {}
        self._known: dict[Term, _Coordinates] = {}
        try:
            self._values = {key: [self.number(term) for term in value] for key, value in model.point.items()}
        except Undefined:
            raise Rejected("a value of the point is undefined") from None
        for key, value in self._values.items():
            if key.op == "int" and not (value[0].is_exact and value[0].low.denominator == 1):
                raise Rejected(f"{key.name[:40]!r} must be an integer")

    def truth(self, statement: Term) -> bool:
        """True or false only if every part that counts is defined."""
        match statement.op, statement.args:
            case op, (left, right) if op in RELATIONS:
                difference = left if right == ZERO else left - right
                if difference.sort == VECTOR:
                    difference = Term("dot", difference, difference)
                signs, wanted = _signs(self._operand(difference)), SIGNS_OF[op]
                if signs <= wanted or not signs & wanted:
                    return signs <= wanted
                raise Undecided(difference)
            case "if", (condition, consequence):
                with suppress(Undefined, Undecided):
                    if self.truth(consequence):
                        return True
                try:
                    applies = self.truth(condition)
                except Undefined:
                    applies = False
                return not applies or self.truth(consequence)
            case "implies", (condition, consequence):
                return not self.truth(condition) or self.truth(consequence)
            case "not", (part,):
                return not self.truth(part)
            case (("and" | "forall" | "or" | "exists") as op, parts):
                truths = {self.truth(part) for part in (self.instances(statement) if statement.is_binder else parts)}
                return False not in truths if op in ("and", "forall") else True in truths
        self._require(statement)
        if statement.op == "in":
            with _as_defined():
                return self.truth(self._meaning(statement))
        if statement.op == "differentiable_at" and self._gradient(*statement.args) is not None:
            return True
        return self.model.truth(statement)

    def number(self, term: Term) -> Interval:
        return self.coordinates(term)[0]

    def coordinates(self, term: Term) -> _Coordinates:
        if term not in self._known:
            self._known[term] = [self._rounded(x) for x in self._coordinates(term)] or [_NOUGHT]
        return self._known[term]

    def varying(self, x: Term, low: Fraction | int, high: Fraction | int) -> "Evaluator":
        """The same point, but for x, which ranges over the reals from `low` to `high`. What it finds holds for all."""
        inner = Evaluator(Model({}, self.model.dimension, self.model.forms), PRECISIONS[0], self.fuel)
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

    def _require(self, term: Term) -> None:
        """Raise `Undefined` unless the term's domain holds."""
        evaluated = [operand for operand in term.operands if operand.sort in (NUMBER, VECTOR)]
        for operand in evaluated:
            self.coordinates(operand)
        met = {condition for operand in evaluated for condition in domain(operand)}
        self.fuel.spend(term.nodes)
        # Nothing can be proved of a supremum whose body has no value, so the body's condition is asked for first.
        for condition in reversed(domain(term)) if term.op in ("sup", "inf") else domain(term):
            if condition not in met and not (self.model.truth if condition.op == "all" else self.truth)(condition):
                raise Undefined(term)

    def _meaning(self, term: Term) -> Term:
        """The same value in plainer terms: by the model's closed forms, or else by the operator's meaning."""
        unfolded = self.model.unfolded(term)
        if (meaning := unfolded.meaning if unfolded == term else unfolded) is None:
            raise Rejected(f"{term.op!r} cannot be evaluated in this model")
        self.fuel.spend(meaning.nodes)
        return meaning

    def _gradient(self, function: Term, point: Term) -> _Coordinates | None:
        """By the chain rule, if that applies here."""
        basis = [Term("unit", lift(i + 1)) for i in range(self.model.dimension)] if point.sort == VECTOR else [ONE]
        try:
            slopes = [directional(self.model.unfolded(function), point, direction) for direction in basis]
            if slopes and all(map(self.truth, slopes[0][1])):
                return [self.number(slope) for slope, _ in slopes]
        except (LimitExceeded, Undecided):
            raise
        except Rejected:
            pass
        return None

    def _coordinates(self, term: Term) -> _Coordinates:
        if term.is_variable:
            if term not in self._values:
                raise Rejected(f"the point has no value for {term.name[:40]!r}")
            return self._values[term]
        if term.is_element:
            element = term.with_args(*(lift(self._integer(index, term)) for index in term.args))
            form = self.model.unfolded(element)
            return self._values.get(element, []) if form == element else self.coordinates(form)
        match term.op, term.args:
            case "num", _:
                return [Interval.of(term.value)]
            case "origin", _:
                return []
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
            case "prod", _:
                return reduce(self._times, map(self.coordinates, self.instances(term)), [Interval.of(1)])
            case (("max_over" | "min_over"), _):
                if not (values := list(map(self.number, self.instances(term)))):
                    raise Undefined(term)
                return [self._apply(term.op[:3], values[0], *values)]
            # An `if` holds where its condition is undefined, which proofs read otherwise. No claim has one here.
            case (("indicator" | "cases"), (test, *branches)) if not any(part.op == "if" for part in test.walk()):
                return self.coordinates((branches or [ONE, ZERO])[not self.truth(test)])
            case "dimension", _ if self.model.dimension:
                return [Interval.of(self.model.dimension)]
        if not term.operator.is_function:
            self._require(term)
            with _as_defined():
                return self._of_a_defined(term)
        conditions = term.operator.domain(*term.args)
        if not all(map(self.truth, conditions)):
            raise Undefined(term)
        return [self._apply(term.op, *map(self._operand if conditions else self.number, term.args))]

    def _of_a_defined(self, term: Term) -> _Coordinates:
        if term.op == "unit":
            return [_NOUGHT] * (self._integer(term.args[0], term) - 1) + [Interval.of(1)]
        if term.op == "grad" and (gradient := self._gradient(*term.args)) is not None:
            return gradient
        return self.coordinates(self.model.supremum(term) if term.op == "sup" else self._meaning(term))

    def _long_sum(self, total: Term) -> Interval | None:
        """Sum a smooth term by blocks. By Taylor's theorem, n terms around m give n·f(m) + n(n² − 1)/24·f″(somewhere).

        The size of the blocks affects only the width of the result. None means that the sum is short or not smooth.
        """
        body, k = total.args[:2]
        first, last = (self._integer(limit, total) for limit in total.args[2:])
        curves = (p.operator.values in _IRRATIONAL or (p.op == "^" and p.args[1].op != "num") for p in body.walk())
        exact = self.bits > PRECISIONS[0] and not any(curves)
        nested = any(k in p.free and (p.is_binder or p.sort != NUMBER or p.op in _KINKS) for p in body.walk())
        if last - first < LONGEST_PLAIN_SUM * (5 if exact else 1) or body.sort == VECTOR or nested:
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
        if len(_signs(value)) > 1 and self.model.is_zero(term):
            return _NOUGHT
        return value

    def _within(self, term: Term, relation: str, whole: Term, certain: bool = True) -> Interval:
        """The value of `term`, which must stand in this relation to 0. If not, `whole` is `certain`ly undefined."""
        value = self._operand(term)
        if _signs(value) <= SIGNS_OF[relation]:
            return value
        if certain and not _signs(value) & SIGNS_OF[relation]:
            raise Undefined(whole)
        raise Undecided(term)

    def _integer(self, term: Term, whole: Term) -> int:
        value = self.number(term)
        candidate = value.high // 1
        if candidate < value.low:
            raise Undefined(whole)
        if self._operand(term - candidate) != _NOUGHT:
            raise Undecided(term - candidate)
        return candidate


@contextmanager
def _as_defined() -> Iterator[None]:
    """Around the evaluation of a term that is known to have a value, by way of other terms."""
    try:
        yield
    except Undefined:
        raise Rejected("a term cannot be evaluated in this model") from None


def _signs(value: Interval) -> Signs:
    return frozenset(s for s in ANY_SIGN if sign(value.low) <= s <= sign(value.high))


def is_positive_between(term: Term, x: Term, low: Fraction, high: Fraction, fuel: Fuel) -> bool:
    """Is a term in x alone certainly defined and above 0 on [low, high]? It tries the mean value form too."""
    if any(part.is_element for part in term.walk()):
        raise Rejected("a sequence cannot be enclosed")
    fuel.spend(term.nodes)
    origin = Evaluator(Model({}), PRECISIONS[0], fuel)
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
    return Evaluator(Model({}), PRECISIONS[1], fuel).number(term)
