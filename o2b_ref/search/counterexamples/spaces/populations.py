"""Models on one layout, with one choice of closed forms and integers. Genes and rules give their values."""

from __future__ import annotations

import math
import random
from collections.abc import Iterator, Sequence
from contextlib import nullcontext
from typing import Any

import numpy as np

from ....kernel.models import Model
from ....kernel.terms import BOUND, VECTOR, ZERO, Term, all_of
from ....language.randomness import LAWS, OMEGA, indices_of, is_random, is_sure, opened
from ...branch import INEQUALITIES
from ...clock import Clock
from ...evaluation import NoEstimate
from ...tactics.both_sides import sides
from ..batches import TIE, Name, Value
from ..families import is_parameter, is_size
from ..populations import is_about_integers
from .batches import MODULI, OutcomeBatch
from .genes import Genes
from .layouts import Layout, random_layout
from .rules import Formula, Root, Rule, Rules, Summit, Tight
from .views import Views

SIZE, _SAMPLES = 240, 60
_SOLVED = (*MODULI, "minimises")  # with a rule they hold, and they are slow to test
UNMET = 10.0  # a model that breaks an assumption scores above this, and a counterexample below 0


class SpacePopulation:
    """The `example` fixes some values, and the space too if it has several outcomes."""

    def __init__(self, example: Model, dimension: int, highest: int, chance: random.Random, clock: Clock) -> None:
        """Integers are at most `highest`, if the assumptions allow that."""
        self.example, self.dimension, self.highest, self.chance, self.clock = example, dimension, highest, chance, clock
        self.genes = Genes(SIZE, chance.getrandbits(32))
        self.layout, self.chances = Layout.tree([]), np.ones((1, 1))
        self.lowest = chance.choice((1, 1, 1, 1, 0, 0, -1))
        self.softness = float(
            chance.random() < 0.15
        )  # with 1, a small gap counts as it is, and not relative to its sides
        self.integers: dict[Name, Value] = {}
        self.given: dict[Name, Any] = {}  # like `values`, an array of coordinates by outcomes by models
        self.values: dict[Name, Any] = {}
        self._is_laid_out = False
        self._names: dict[Term, Name] = {}
        self.random: set[Term] = set()
        self.facts: list[Term] = []
        self.watched: list[Term] = []  # the facts that do not hold by construction
        self.goals: list[Term] = []  # the parts of the conclusion

    def prepare(self, assumptions: Sequence[Term], conclusion: Term | None, most: int) -> None:
        """Choose the integers, a layout of at most so many outcomes, and the rules."""
        whole = all_of(*assumptions, *([] if conclusion is None else [conclusion]), all_of())
        self.random = {part.with_args() for part in whole.walk() if part.op in BOUND and _has_outcome(part)}
        self._read_example()
        self._choose_integers([part for fact in assumptions for part in self._conjuncts(fact, ranges=False)])
        self.facts = list(dict.fromkeys(part for fact in assumptions for part in self._conjuncts(fact)))
        self.goals = [] if conclusion is None else list(self._conjuncts(conclusion))
        batch = self._batch()
        self.rules = Rules(batch, self.given, self.chance)
        self.rules.add(self.facts)
        self._choose_layout(whole, most)
        self._is_laid_out = True
        self._reset()
        batch = self._batch()
        sure = (fact for fact in self.facts if fact in self.rules.used or fact.op in LAWS)
        met = {x for x in sure if x.op in _SOLVED or (x.op != "subgradient" and _always(batch.table(x)))}
        self.watched = [fact for fact in self.facts if fact not in met]

    def _choose_layout(self, whole: Term, most: int) -> None:
        """One that leaves no room for noise is mostly drawn again."""
        batch, times, sources = self._batch(), sorted(set(self._times(whole))), self._count_sources()
        for _ in range(self.chance.choice((1, 4, 4, 4, 4))):
            if self.example.space.splits:
                self.layout = Layout.tree([int(time.value) for time in self.example.space.splits])
            else:
                self.layout = random_layout(times, sources, most, self.chance)
            self.views = Views(self.layout, self.rules.sources, self.chance)
            self.views.meet(self.facts, batch)
            if self.views.has_noise(self.rules.centred):
                return

    def _read_example(self) -> None:
        batch = self._batch()
        for key, value in self.example.point.items():
            padding = [0.0] * (self.dimension - len(value) if key.sort == VECTOR else 0)
            numbers, stem = np.array([*map(batch.number, value), *padding]), key.with_args()
            indices = tuple(int(k.value) for k in key.args)
            if stem in self.random:
                empty = np.zeros((len(numbers), len(self.example.space.outcomes), 1))
                self.given.setdefault((stem, indices[:-1]), empty)[:, indices[-1] - 1, 0] = numbers
            elif key.op == "int":
                self.integers[stem, indices] = list(numbers)
            else:
                self.given[stem, indices] = numbers[:, None, None]

    def _choose_integers(self, facts: list[Term]) -> None:
        plain = all_of(*filter(is_about_integers, facts), all_of())
        unknown = sorted((x for x in plain.free if (x, ()) not in self.integers), key=lambda x: x.name)
        for highest in (self.highest, self.highest + 1, 6, 12, 40) if unknown else ():
            rows = self.genes.chance.integers(
                min(self.lowest, 0 if highest > 5 else 1), highest + 1, (len(unknown), 300)
            )
            values = {(x, ()): [row.astype(float)] for x, row in zip(unknown, rows, strict=True)}
            batch = OutcomeBatch(
                (self.integers | values).__getitem__, self.layout, np.ones((1, 300)), self.dimension, 1
            )
            if (places := np.flatnonzero(batch.margins(plain) >= 0)).size:
                sizes = abs(rows[:, places]).sum(axis=0)
                place = places[sizes[:3].argmax() if highest == self.highest else sizes.argmin()]
                self.integers |= {name: [row[place]] for name, (row,) in values.items()}
                return

    def _conjuncts(self, fact: Term, *, ranges: bool = True) -> Iterator[Term]:
        """Each at the outcome ω."""
        is_range = fact.op == "forall" and ranges and not any(map(is_random, fact.operands))
        if is_sure(fact):
            yield from self._conjuncts(opened(fact), ranges=ranges)
        elif is_range or fact.op == "and":
            for part in self._batch().instances(fact) if is_range else fact.args:
                yield from self._conjuncts(part, ranges=ranges)
        elif fact.op in ("if", "implies") and ranges and is_about_integers(fact.args[0]):
            yield from self._conjuncts(fact.args[1]) if self._batch().number(fact.args[0]) >= 0 else ()
        else:
            yield fact

    def _times(self, term: Term) -> Iterator[int]:
        if term.op == "past":
            if np.isfinite(time := float(np.ravel(self._batch().number(term.args[0]))[0])):
                yield round(time)
        elif any(part.op == "past" for part in term.walk()):
            is_range = term.is_binder and len(term.operands) == 2 and not any(map(is_random, term.operands))
            for part in self._batch().instances(term) if is_range else term.args:
                yield from self._times(part)

    def _count_sources(self) -> int:
        """About how many independent draws the facts speak of."""
        batch, parts = self._batch(), set[object]()
        for fact in (fact for fact in self.facts if fact.op in ("independent", "mutually_independent")):
            each = batch.instances(fact) if fact.is_binder else fact.args
            bodies = (x.args[0] for x in each if x.args[0].op != "past")
            parts.update(x if x.op not in BOUND or any(map(is_random, x.args[:-1])) else batch.name(x) for x in bodies)
        return len(parts)

    def _batch(self, samples: int = _SAMPLES) -> OutcomeBatch:
        batch = OutcomeBatch(self._look_up, self.layout, self.chances, self.dimension, samples)
        batch.names = self._names
        return batch

    def _reset(self) -> None:
        """Forget what was worked out from the genes, but for the outcomes' probabilities."""
        self.clock.check()
        self.values, layout, views = {}, self.layout, self.views
        weights = np.ones((layout.count, self.genes.size))
        if self.example.space.splits:
            weights = weights * [[float(p.value)] for p in self.example.space.probabilities]
        elif layout.is_product and not views.is_uniform:
            for j, draw in enumerate(layout.draws):
                weights = weights * self._weights(0 if views.is_symmetric else j, draw.max() + 1)[draw]
        elif not views.is_uniform and layout.count > 1:
            weights = self._weights(0, layout.count)
        self.weights, self.chances = weights, weights / weights.sum(axis=0)

    def _weights(self, draw: int, count: int) -> Any:
        rows = self.genes.rows(draw) or self.genes.add(draw, count, "weight")
        return self.genes.values[rows]

    def _look_up(self, name: Name) -> Value:
        if name[0].op == "int" and name[0] not in self.random:
            return self.integers.setdefault(name, [np.float64(self.chance.randint(min(self.lowest, 1), self.highest))])
        if name not in self.values:
            if not self._is_laid_out:  # a limit or a time is a real
                raise NoEstimate
            self.values[name] = self.given[name] if name in self.given else self._drawn(name)
            if (rule := self.rules.of.get(name)) is not None:
                value = self._by_rule(name, rule)
                del self.values[name]  # so that it comes after all that it rests on
                self.values[name] = value
        return list(self.values[name] if name[0] in self.random else self.values[name][:, 0])

    def _drawn(self, name: Name) -> Any:
        stem, width = name[0], self.dimension if name[0].sort == VECTOR else 1
        is_table = stem in self.random
        classes = self.views.classes(name) if is_table else np.zeros(1, int)
        if (rows := self.genes.rows(key := self.views.table_of(name) if is_table else name)) is None:
            low, high = self.rules.ranges.get(name, (1 / 8 if is_size(stem) else -math.inf, math.inf))
            if stem.op == "int":
                low = low if math.isfinite(low) else min(self.lowest, high - 1)
                high = min(high, max(low + 2, self.highest, *(float(x[0]) for x in self.integers.values())))
            kind = "int" if stem.op == "int" else "table" if is_table or is_parameter(stem) else "real"
            rows = self.genes.add(key, width * (classes.max() + 1), kind, (low, high))
        return self.genes.values[rows].reshape(width, -1, self.genes.size)[:, classes]

    def _by_rule(self, name: Name, rule: Rule) -> Any:
        drawn, batch = self.values[name], self._batch()
        match rule:
            case Formula(term):
                return np.broadcast_to(batch.table(term), drawn.shape)
            case Summit(top, start):
                with batch.at_each(OMEGA) as shape:
                    point = np.array([np.broadcast_to(x, shape) for x in batch.greatest(top, batch.value(start))[1]])
                return np.where(batch.doubtful, np.nan, point[:, : drawn.shape[1]])
            case Root(gap, as_a_whole):
                return self._root(name, gap, 1 if as_a_whole else (self.views.classes(name) == 0)[:, None])
        return self._tight(name, rule)

    def _root(self, name: Name, gap: Term, way: Any) -> Any:
        """One step of the secant method."""
        start, before, gaps = self.values[name], dict(self.values), []
        for step in (0, 1):
            self.values = before | {name: start + step * way}
            gaps.append(self._batch().table(gap))
            before |= {key: x for key, x in self.values.items() if isinstance(self.rules.of.get(key), Root | None)}
        self.values = before
        slope = gaps[1] - gaps[0]
        return start - way * np.where(abs(slope) > TIE, gaps[0] / slope, 0)[: len(start)]

    def _tight(self, name: Name, rule: Tight) -> Any:
        batch, bounds = self._batch(), []
        for bound in rule.bounds:
            with batch.at_each(OMEGA) if is_random(bound) else nullcontext((1, self.genes.size)) as shape:
                bounds += list(
                    np.broadcast_to(batch.modulus(bound) if bound.op in MODULI else batch.number(bound), shape)
                )
        best = np.max(bounds, axis=0) if rule.is_greatest else np.min(bounds, axis=0)
        if rule.is_strict:
            best = best + (abs(best) + 0.01) / (64 if rule.is_greatest else -64)
        low, high = self.rules.ranges.get(name, (-math.inf, math.inf))
        is_slack = best < low if rule.is_greatest else best > high
        return np.where(is_slack, self.values[name], best)

    def scores(self, facts: Sequence[Term], samples: int = _SAMPLES) -> Any:
        """For each model, how far it is from meeting these facts, and then from breaking the conclusion."""
        self._reset()
        batch, faults = self._batch(samples), np.zeros(self.genes.size)
        for fact in facts:
            margins = batch.table(fact)[0]
            faults += np.where(margins >= 0, 0, np.where(np.isnan(margins), 1.5, 0.3 - margins)).mean(axis=0)
        leads = np.min([self._leads(batch, goal) for goal in self.goals] or [faults - 1], axis=0)
        for name in self.rules.of:
            self._look_up(name)
            faults += ~(abs(self.values[name]) < 1e9).all(axis=(0, 1))
        return np.where((faults > 0) | batch.doubtful, UNMET + faults, leads)

    def _leads(self, batch: OutcomeBatch, goal: Term) -> Any:
        """How far each model is from breaking this: below 0 if it does. A tie leads nowhere, so it is far."""
        if goal.op in INEQUALITIES:
            low, high = (batch.table(side)[0] for side in sides(goal)[:2])
            scale = abs(low) + abs(high)
            is_tie = abs(high - low) < 1e-8 * (scale + 0.1)
            margins = (high - low) / (scale + (1.0 if ZERO in goal.args else self.softness))
            margins = np.where(is_tie, 2.0 if len(goal.op) == 2 else -1.0, margins)
        else:
            margins = batch.table(goal)[0]
            margins = np.where((margins >= 0) & (margins < 4 * TIE), 2.0, margins)
        return np.where(np.isnan(margins), -1.0, margins).min(axis=0)


def _has_outcome(name: Term) -> bool:
    return len(indices_of(name)) < len(name.args)


def _always(margins: Any) -> bool:
    """It holds wherever it has a value, and it has one somewhere."""
    return bool((margins >= 0).any() and not (margins < 0).any())
