"""Assumptions as rules for names: an equation fixes one, and a bound is made tight, as counterexamples tend to need."""

from __future__ import annotations

import math
import random
from collections import defaultdict
from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass, field

from ....kernel.operators import exp, log
from ....kernel.terms import BOUND, NUMBER, Term
from ....language.randomness import has_probability, indices_of, is_random, time_of
from ...branch import INEQUALITIES
from ...tactics.both_sides import sides
from ..batches import Name, gradient_terms
from ..exact_values import combination
from ..families import is_parameter
from .batches import MODULI, OutcomeBatch


@dataclass(frozen=True)
class Formula:
    """The name is this term. Where the term has the name, that stands for the value which was drawn."""

    term: Term


@dataclass(frozen=True)
class Root:
    """The name is moved until a gap that is linear in it is 0: as a whole, or at one outcome."""

    gap: Term
    as_a_whole: bool


@dataclass(frozen=True)
class Summit:
    """The name is where a supremum is attained."""

    top: Term
    start: Term


@dataclass(frozen=True)
class Tight:
    """The name is the greatest of its lower bounds, or else the least of its upper ones. A property gives one too."""

    is_greatest: bool
    is_strict: bool
    bounds: list[Term] = field(default_factory=list)


Rule = Formula | Root | Summit | Tight


class Rules:
    """One way to read the facts, among several. The `fixed` names get no rule."""

    def __init__(self, batch: OutcomeBatch, fixed: Container[Name], chance: random.Random) -> None:
        self.batch, self.fixed = batch, fixed
        self.of: dict[Name, Rule] = {}
        self.ranges: dict[Name, tuple[float, float]] = {}  # from bounds that are numerals
        self.used: set[Term] = set()  # the facts that have a rule
        self.centred: dict[Name, int] = {}  # the names whose conditional mean is set, each with the time
        # One number for each name and purpose, so that all the instances of an assumption are read alike.
        self._luck: dict[object, float] = defaultdict(chance.random)

    def add(self, facts: Sequence[Term]) -> None:
        for method in (self._by_a_formula, self._by_a_root, self._by_a_bound, self._by_a_projection):
            self.used.update([fact for fact in facts if fact not in self.used and method(fact)])

    def names(self, term: Term, *, within_means: bool = False) -> Iterator[Name]:
        """The random names of a term, but for those at an index that is not fixed."""
        if within_means or is_random(term):
            if term.op in BOUND and is_random(term) and self._name(term) is not None:
                yield self.batch.name(term)
            elif term.op != "E" or within_means:
                is_range = term.is_binder and len(term.operands) == 2 and not any(map(is_random, term.operands))
                for part in self.batch.instances(term) if is_range else term.args:
                    yield from self.names(part, within_means=within_means)

    def sources(self, term: Term) -> list[Name]:
        """The names whose drawn values decide a term at an outcome."""
        seen: dict[Name, None] = {}
        pending = list(self.names(term))
        while pending:
            if (name := pending.pop()) not in seen:
                seen[name] = None
                if isinstance(rule := self.of.get(name), Formula | Root):
                    pending += self.names(rule.term if isinstance(rule, Formula) else rule.gap)
        return list(seen)

    def _name(self, term: Term) -> Name | None:
        is_plain = term.op in BOUND and all(x.op == "int" for index in indices_of(term) for x in index.free)
        return self.batch.name(term) if is_plain else None

    def _open(self, term: Term) -> Name | None:
        name = self._name(term)
        is_fixed = name in self.fixed or (term.op == "int" and not is_random(term))
        return None if is_fixed or name in self.of else name

    def _by_a_formula(self, fact: Term) -> bool:
        if fact.op == "minimises" and (name := self._open(fact.args[0])) is not None:
            point, function, region = fact.args
            self.of[name] = Summit(Term("sup", -function.args[0], function.args[1], region), point)
            return True
        if (pair := self._as_equation(fact)) is None:
            return False
        options = [(x, term) for a, b in (pair, pair[::-1]) for x, term, _ in _isolated(a, b)]
        has_mean = any(side.op == "E" and side.args[0].args[0].op != "indicator" for side in pair)
        for x, term in sorted(options, key=lambda option: (not is_random(option[0]), option[0] not in pair)):
            is_left_to_a_root = has_mean and (is_random(x) or is_parameter(x) or self._luck["shift", x.name] < 0.4)
            if is_left_to_a_root or (is_random(term) and not is_random(x)):
                continue
            if (name := self._open(x)) is not None and name not in self.names(term, within_means=True):
                self.of[name] = Formula(term)
                return True
        return False

    def _as_equation(self, fact: Term) -> tuple[Term, ...] | None:
        if fact.op == "subgradient":
            slope, function, point, _ = fact.args
            dimension = self.batch.dimension
            return slope, combination(slope, gradient_terms(function, point, dimension)[0], dimension)
        return fact.args if fact.op == "==" else None

    def _by_a_root(self, fact: Term) -> bool:
        """An inequality for a conditional mean, as of a supermartingale, is often made an equation too."""
        pair = self._as_equation(fact)
        if fact.op in ("<=", ">=") and all(map(is_random, fact.args)) and self._luck["drift"] < 0.6:
            pair = fact.args
        if pair is None:
            return False
        means = [part for side in pair for part in side.walk() if part.op == "E"]
        for mean in means:
            names = list(self.names(body := mean.args[0].args[0]))
            for name in sorted(names, key=lambda name: (self._luck["root", name[0].name], name[1]), reverse=True):
                if name not in self.of and name not in self.fixed and name[0].op != "int":
                    gap = pair[0] - pair[1]
                    is_shifted = body.op in BOUND and len(means) == 1
                    self.of[name] = Root(gap, is_random(gap) or is_shifted or self._luck["whole"] < 0.3)
                    if mean.args[1:] and (time := time_of(mean.args[1])) is not None:
                        self.centred[name] = self.batch.integer(time)
                    return True
        return False

    def _by_a_bound(self, fact: Term) -> bool:
        if fact.op in MODULI:
            options = [(fact.args[1], fact, MODULI[fact.op] is max)]
        elif fact.op in INEQUALITIES:
            low, high = sides(fact)[:2]
            self._note_range(low, high, is_strict=len(fact.op) == 1)
            options = [*_isolated(high, low), *((x, term, not rises) for x, term, rises in _isolated(low, high))]
            if len(options) == 1 and not options[0][1].free and not has_probability(options[0][1]):
                return False
        else:
            return False
        for x, bound, is_lower in sorted(options, key=lambda option: self._luck["tight", option[0].name]):
            if is_random(x) or is_parameter(x) or self._luck["loose", x.name] < (0.1 if _is_rich(fact) else 0.6):
                continue
            if x.op == "real" and (name := self._open(x)) is not None:
                self.of[name] = Tight(is_lower, len(fact.op) == 1)
            rule = self.of.get(self.batch.name(x)) if x.op == "real" else None
            if isinstance(rule, Tight) and rule.is_greatest == is_lower:
                rule.bounds.append(bound)
                return True
        return False

    def _note_range(self, low: Term, high: Term, *, is_strict: bool) -> None:
        limits = []
        if (top := _numeral(high)) is not None:
            top -= 1e-6 * is_strict
            limits = [(low.args[0], -top, top)] if low.op in ("abs", "norm") else [(low, -math.inf, top)]
        elif (bottom := _numeral(low)) is not None:
            limits = [(high, bottom + 1e-6 * is_strict, math.inf)]
        for x, least, greatest in limits:
            if (name := self._name(x)) is not None:
                before = self.ranges.get(name, (-math.inf, math.inf))
                self.ranges[name] = max(least, before[0]), min(greatest, before[1])

    def _by_a_projection(self, fact: Term) -> bool:
        if fact.op != "in" or (name := self._open(fact.args[0])) is None:
            return False
        self.of[name] = Formula(Term("proj", *fact.args[::-1]))
        return True


def _is_rich(fact: Term) -> bool:
    return fact.op in MODULI or has_probability(fact)


def _numeral(term: Term) -> float | None:
    match term.op, list(map(_numeral, term.args)):
        case "num", _:
            return float(term.value)
        case "-", [float(x)]:
            return -x
        case "/", [float(x), float(y)] if y:
            return x / y
    return None


def _isolated(side: Term, value: Term, rises: bool = True) -> Iterator[tuple[Term, Term, bool]]:
    """Each name for which `side == value` can be solved, its solution, and whether the side rises with it.

    Factors are taken to be positive.
    """
    args = side.args
    if side.op in BOUND:
        if not any(part == side for part in value.walk()):
            yield side, value, rises
    elif side.op == "-":
        yield from _isolated(args[0], -value, not rises)
    elif side.op in ("+", "*"):
        for i, part in enumerate(args):
            rest = args[:i] + args[i + 1 :]
            if side.op == "+" and rest:
                yield from _isolated(part, value - Term("+", *rest), rises)
            elif rest and all(x.sort == NUMBER for x in rest):
                yield from _isolated(part, value / Term("*", *rest), rises)
    elif side.op == "/" and side.sort == NUMBER:
        yield from _isolated(args[0], value * args[1], rises)
        yield from _isolated(args[1], args[0] / value, not rises)
    elif side.op == "^" and args[1].op == "num" and args[1].value == 2 and not is_random(side):
        yield from _isolated(args[0], Term("sqrt", value), rises)
    elif side.op in ("exp", "log", "sqrt"):
        yield from _isolated(args[0], {"exp": log(value), "log": exp(value), "sqrt": value**2}[side.op], rises)
