"""Values for the names and parameters of one choice of closed forms: small numbers are drawn, sifted and varied.

An assumption that fixes a name, such as an update rule, `minimises` or `subgradient`, is solved for it.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np

from ...kernel.models import Model
from ...kernel.terms import BOUND, TRUE, VECTOR, Term, all_of, lift
from ..clock import Clock
from .batches import TIE, Batch, Name, Value, gradient_terms
from .exact_values import closed_form, exact_value, is_simple, nearby_rational
from .families import is_parameter, is_size

PLAINEST = np.array([0, 1, -1, 2, 1 / 2, -2, -1 / 2, 3, 4, -3, -4, 1 / 4, -1 / 4, 3 / 2, -3 / 2, 8, -8, 1 / 8, 10, -10])
_SAMPLES, _FINAL_SAMPLES, _REDRAWS, _MOST_ROUNDS = 60, 4000, 4, 40


class Population:
    """Values for the names in each of many models. The integers are the same in all of them.

    The `reach` is how many of the plainest numbers are drawn from.
    """

    def __init__(self, example: Model, dimension: int, reach: int, seed: int, clock: Clock) -> None:
        self.example, self.dimension, self.size, self.reach, self.clock = example, dimension, 1, reach, clock
        self.chance, self.seed = np.random.default_rng(seed), seed
        self.fixed: dict[Name, Value] = {}
        self.drawn: dict[Name, Any] = {}  # an array of coordinates by models
        self.solved: dict[Name, Value] = {}
        self.rules: dict[Name, Callable[[], Value]] = {}
        self.equations: dict[Name, Term] = {}  # the rules that have a formula
        self.facts: list[Term] = []
        self._solving: set[Name] = set()
        for key, value in example.point.items():
            batch = self._batch()
            padding = [np.float64(0)] * (dimension - len(value) if key.sort == VECTOR else 0)
            self.fixed[batch.name(key)] = [*map(batch.number, value), *padding]

    @property
    def _lowest(self) -> int:
        """Integers mostly start at 1, and now and then at 0 or below."""
        return 1 if self.seed % 7 else 0 if self.seed % 14 else -2

    def _batch(self, samples: int = _SAMPLES) -> Batch:
        self.clock.check()
        return Batch(self._look_up, self.size, self.dimension, samples)

    def _look_up(self, name: Name) -> Value:
        if name[0].op == "int" and name not in self.fixed:
            if name in self.equations:
                self.fixed[name] = [np.ravel(self._batch().number(self.equations.pop(name)))[0].round()]
                return self.fixed[name]
            highest = 1 if self.seed == 1 else 3 + self.seed // 20 % 3
            self.fixed[name] = [np.float64(self.chance.integers(self._lowest, highest + 1))]
        if name in self.fixed:
            return self.fixed[name]
        if name in self.rules and name not in self._solving:
            if name not in self.solved:
                self._solving.add(name)
                self.solved[name] = [np.broadcast_to(x, (self.size,)) for x in self.rules[name]()]
                self._solving.remove(name)
            return self.solved[name]
        if name not in self.drawn:
            self.drawn[name] = self._draw(name)
        return list(self.drawn[name])

    def _draw(self, name: Name) -> Any:
        shape = (self.dimension if name[0].sort == VECTOR else 1, self.size)
        if is_size(name[0]):
            return abs(PLAINEST[self.chance.integers(1, self.reach, shape)])
        values = PLAINEST[self.chance.integers(0, self.reach, shape)]
        return np.where(self.chance.random(shape) < (0.25 if is_parameter(name[0]) else 0.1), 0.0, values)

    def _conjuncts(self, fact: Term) -> Iterator[Term]:
        if fact.op in ("and", "forall"):
            for part in fact.args if fact.op == "and" else self._batch().instances(fact):
                yield from self._conjuncts(part)
        else:
            yield fact

    def _add_rule(self, fact: Term) -> None:
        """Let a fact decide the value of a name that it has on its own."""
        match fact.op, fact.args:
            case "==", (left, right):
                for unknown, value in ((left, right), (right, left)):
                    if unknown.op in BOUND and self._is_open(name := self._batch().name(unknown)):
                        self.equations[name] = value
                        self.rules[name] = partial(self._value, value)
                        return
            case "minimises", (point, function, region) if point.op in BOUND:
                top = Term("sup", -function.args[0], function.args[1], region)
                self.rules.setdefault(self._batch().name(point), partial(self._maximiser, top, point))
            case "subgradient", (slope, *_) if slope.op in BOUND:
                self.rules.setdefault(self._batch().name(slope), partial(self._subgradient, fact))

    def _is_open(self, name: Name) -> bool:
        return name not in self.rules and name not in self.fixed

    def _value(self, term: Term) -> Value:
        return self._batch().value(term)

    def _maximiser(self, top: Term, start: Term) -> Value:
        batch = self._batch()
        return batch.greatest(top, batch.value(start))[1]

    def _subgradient(self, fact: Term) -> Value:
        batch, (slope, function, point, _) = self._batch(), fact.args
        holds, slopes = batch.margins(fact) >= 0, gradient_terms(function, point, self.dimension)[0]
        return [
            np.where(holds, own, batch.number(other)) for own, other in zip(batch.value(slope), slopes, strict=True)
        ]

    def _holds(self, fact: Term, samples: int = _SAMPLES) -> Any:
        batch = self._batch(samples)
        return (batch.margins(fact) >= 0) & ~batch.doubtful

    def _keep(self, rows: Any) -> None:
        """Go on with these models, of which some may be repeated."""
        self.drawn = {name: value[:, rows] for name, value in self.drawn.items()}
        self.solved = {name: [x[rows] for x in value] for name, value in self.solved.items()}
        self.size = len(rows)

    def _choose_integers(self, facts: list[Term]) -> None:
        """Give small values to the integers in the facts that are about nothing else, such as T >= 8."""
        plain = all_of(*filter(is_about_integers, facts))
        unknown = sorted((x for x in plain.free if (x, ()) not in self.fixed), key=lambda x: x.name)
        for highest in (1 if self.seed == 1 else 3, 3 + self.seed // 20 % 3, 6, 12, _MOST_ROUNDS) if unknown else ():
            rows = self.chance.integers(self._lowest if highest < 6 else -2, highest + 1, (len(unknown), 200))
            values = {(x, ()): [row.astype(float)] for x, row in zip(unknown, rows, strict=True)}
            margins = Batch((self.fixed | values).__getitem__, 200, self.dimension, 1).margins(plain)
            if (places := np.flatnonzero(margins >= 0)).size:
                place = places[0 if highest < 6 else abs(rows[:, places]).sum(axis=0).argmin()]
                self.fixed |= {name: [row[place]] for name, (row,) in values.items()}
                return

    def meet(self, assumptions: list[Term], size: int) -> bool:
        """Draw so many models, until each meets the assumptions. Say whether any does."""
        self._choose_integers([part for fact in assumptions for part in (fact.args if fact.op == "and" else [fact])])
        self.size = size
        facts = [part for assumption in assumptions for part in self._conjuncts(assumption)]
        for fact in facts:
            self._add_rule(fact)
        self.facts = sorted(facts, key=self._turn)
        return all(map(self._meet, self.facts))

    def _turn(self, fact: Term) -> tuple[bool, bool]:
        """Constants come first, then the properties of functions, and then the points."""
        names = [part for part in fact.walk() if part.op in BOUND and (part.is_element or part in fact.free)]
        ruled = {name for name, _ in self.rules}
        has_points = any((x.sort == VECTOR and not is_parameter(x)) or x.with_args() in ruled for x in names)
        return has_points, any(map(is_parameter, names))

    def _meet(self, fact: Term) -> bool:
        earlier, solved = set(self.drawn), dict(self.solved)
        holds = self._holds(fact)
        fresh = [name for name in self.drawn if name not in earlier]
        for attempt in range(_REDRAWS if fresh else 0):
            if holds.mean() > 0.6:
                break
            for name in fresh:
                self.drawn[name] = np.where(holds, self.drawn[name], self._draw(name))
            if fact.op == "==":
                self._solve(fact, fresh[-1 - attempt % len(fresh)], holds, solved)
            self.solved = dict(solved)
            holds = self._holds(fact)
        if not holds.all() and holds.any():
            self._keep(np.where(holds, np.arange(self.size), self.chance.choice(np.flatnonzero(holds), self.size)))
        return bool(holds.any())

    def _solve(self, equation: Term, name: Name, holds: Any, solved: dict[Name, Value]) -> None:
        """One step of the secant method in each coordinate of a name."""
        start, gaps = self.drawn[name], []
        for step in (0, 1):
            self.drawn[name], self.solved = start + step, dict(solved)
            gap = self._batch().value(equation.args[0] - equation.args[1])
            gaps.append(np.array([np.broadcast_to(x, (self.size,)) for x in gap])[: len(start)])
        root = start - gaps[0] / (gaps[1] - gaps[0])
        self.drawn[name] = np.where(holds | ~(abs(root) < 100), start, root)

    def _leads(self, conclusion: Term, samples: int = _SAMPLES) -> Any:
        """How far each model is from a counterexample: below 0 if it is one. A tie leads nowhere, so it is far."""
        batch = self._batch(samples)
        margins = batch.margins(conclusion)
        leads = np.where(np.isnan(margins), -1.0, np.where((margins >= 0) & (margins < 4 * TIE), 2.0, margins))
        return np.where(batch.doubtful, 3.0, leads)

    def _vary(self, score: Callable[[], Any], scores: Any, change: Callable[[Name], Any], rate: float) -> Any:
        """Change some numbers of each model, and keep the result where the assumptions hold and the score falls."""
        before = dict(self.drawn)
        for name, value in before.items():
            self.drawn[name] = np.where(self.chance.random(value.shape) < rate, change(name), value)
        self.solved = {}
        new = score()
        better = (new <= scores) & self._holds(all_of(*self.facts))
        self.drawn |= {name: np.where(better, self.drawn[name], value) for name, value in before.items()}
        self.solved = {}
        return np.where(better, new, scores)

    def break_(self, conclusion: Term, climbs: int) -> bool:
        """Keep the models in which the conclusion fails. If there are none, vary those that come nearest."""

        def moved(name: Name) -> Any:
            value = self.drawn[name]
            steps = self.chance.choice((1, -1, 1 / 2, -1 / 2, 1 / 4, -1 / 4, 1 / 8, -1 / 8), value.shape)
            options = [self._draw(name), value + steps, value + steps, value * 2, value / 2]
            return np.choose(self.chance.integers(0, len(options), value.shape), options)

        leads = self._leads(conclusion)
        for _ in range(climbs if self.drawn else 0):
            if not 0 <= (least := leads.min()) < 0.9:
                break
            rows = np.argsort(leads, kind="stable")[np.arange(self.size) // 4]
            self._keep(rows)
            leads = self._vary(lambda: self._leads(conclusion), leads[rows], moved, min(0.5, 2 / len(self.drawn)))
            if leads.min() > 0.97 * least and self.chance.random() < 0.5:
                break
        self._keep(np.flatnonzero(leads < 0))
        return self.size > 0

    def _intricacy(self) -> Any:
        """A measure of how hard each model's numbers are to read."""
        total = np.zeros(self.size)
        rows = [row for name, value in self.drawn.items() if name not in self.rules for row in value]
        for row in (*rows, *(row for value in self.solved.values() for row in value)):
            total += intricacy(row)
        return np.nan_to_num(total, nan=np.inf)

    def settle(self, conclusion: Term | None) -> bool:
        """Make the numbers plain, and keep one model that passes a closer test."""

        def score() -> Any:
            fits = True if conclusion is None else self._leads(conclusion) < 0
            return np.where(fits & self._holds(all_of(*self.facts)), self._intricacy(), np.inf)

        def closely_tested(count: int) -> bool:
            self._keep(np.argsort(self._intricacy(), kind="stable")[:count])
            fits = self._holds(all_of(*self.facts, TRUE), _FINAL_SAMPLES)
            self._keep(
                np.flatnonzero(fits if conclusion is None else fits & (self._leads(conclusion, _FINAL_SAMPLES) < 0))
            )
            return self.size > 0

        if not closely_tested(6):
            return False
        tested, count = (dict(self.drawn), dict(self.solved), self.size), 60
        self._keep(np.arange(count) % self.size)
        scores, self.reach = self._intricacy(), 5
        for _ in range(6 if self.drawn else 0):
            scores = self._vary(score, scores, self._draw, min(0.5, 1.5 / len(self.drawn)))
            self._keep(rows := np.argsort(scores, kind="stable")[np.arange(count) // 3])
            scores = scores[rows]
        score()
        if not closely_tested(3):
            self.drawn, self.solved, self.size = tested
        return True

    def model(self, forms: dict[Term, Term], variables: frozenset[Term]) -> Model | None:
        """The first model, in exact numbers."""
        values: dict[Name, tuple[Term, ...]] = {}
        for name, value in {**self.drawn, **self.solved, **self.fixed}.items():
            numbers = [float(np.ravel(x)[0]) for x in value]
            if not np.isfinite(numbers).all():
                return None
            values[name] = tuple(lift(nearby_rational(x)) for x in numbers)
        point: dict[Term, tuple[Term, ...]] = {x: (lift(0),) for x in variables if x.op in BOUND}
        point |= {x.with_args(*map(lift, at)): value for (x, at), value in values.items()} | {**self.example.point}
        for (x, at), value in self.solved.items():  # each comes after those that it rests on
            if not all(is_simple(float(each[0])) for each in value):
                if (x, at) not in self.equations:  # such as the minimiser of a quartic, which is only an estimate
                    return None
                key = x.with_args(*map(lift, at))
                point[key] = exact_value(self.equations[x, at], point, self.dimension) or point[key]
        closed = dict(closed_form(key, form, point, self.dimension) for key, form in forms.items())
        named = {key: value for key, value in point.items() if not is_parameter(key)}
        return Model(named, self.dimension, {**closed, **self.example.forms}, space=self.example.space)


def intricacy(x: Any) -> Any:
    """A measure of how hard each number is to read."""
    digits = sum(abs(x * scale - np.round(x * scale)) > 1e-9 for scale in (1, 2, 4, 24, 720, 720 * 2**8))
    return (x != 0) + 0.3 * (x < 0) + np.log2(np.maximum(abs(x), 1)) + 1.2 * digits


def is_about_integers(fact: Term) -> bool:
    others = (part.is_element or part.is_binder for part in fact.walk())
    return all(x.op == "int" for x in fact.free) and not any(others)
