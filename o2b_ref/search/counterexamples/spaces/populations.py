"""Models on one layout, with one choice of closed forms and integers. Their numbers are drawn, and then evolve."""

from __future__ import annotations

import math
import random
from collections.abc import Callable, Iterator, Sequence
from contextlib import nullcontext
from decimal import ROUND_CEILING, ROUND_FLOOR
from fractions import Fraction
from typing import Any

import numpy as np

from ....claims.example_spaces import as_one_form
from ....kernel.models import Model, Point
from ....kernel.spaces import Space
from ....kernel.terms import BOUND, VECTOR, ZERO, Term, all_of, lift
from ....language.printing import rounded
from ....language.randomness import LAWS, OMEGA, indices_of, is_random, is_sure, opened
from ...branch import INEQUALITIES
from ...clock import Clock
from ...evaluation import NoEstimate
from ...tactics.both_sides import sides
from ..batches import TIE, Name, Value
from ..exact_values import closed_form, exact_value, is_simple
from ..families import is_parameter, is_size
from ..local_search import rational
from ..populations import intricacy, is_about_integers
from .batches import MODULI, OutcomeBatch
from .genes import Genes
from .layouts import Layout, random_layout
from .rules import Formula, Root, Rule, Rules, Summit, Tight
from .views import Views

_SIZE, _SAMPLES, _FINAL_SAMPLES = 240, 60, 2000
_SOLVED = (*MODULI, "minimises")  # with a rule they hold, and they are slow to test
_UNMET = 10.0  # a model that breaks an assumption scores above this, and a counterexample below 0


class SpacePopulation:
    """The `example` fixes some values, and the space too if it has several outcomes."""

    def __init__(self, example: Model, dimension: int, highest: int, chance: random.Random, clock: Clock) -> None:
        """Integers are at most `highest`, if the assumptions allow that."""
        self.example, self.dimension, self.highest, self.chance, self.clock = example, dimension, highest, chance, clock
        self.genes = Genes(_SIZE, chance.getrandbits(32))
        self.layout, self.chances = Layout.tree([]), np.ones((1, 1))
        self.lowest = chance.choice((1, 1, 1, 1, 0, 0, -1))
        self.softness = float(
            chance.random() < 0.15
        )  # with 1, a small gap counts as it is, and not relative to its sides
        self.integers: dict[Name, Value] = {}
        self.given: dict[Name, Any] = {}  # like `values`, an array of coordinates by outcomes by models
        self.values: dict[Name, Any] = {}
        self._names: dict[Term, Name] = {}
        self.random: set[Term] = set()
        self.facts: list[Term] = []
        self.watched: list[Term] = []  # the facts that do not hold by construction
        self.is_feasible = False  # whether some model has met the assumptions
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
            if not hasattr(self, "views"):  # a limit or a time is a real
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

    def _scores(self, facts: Sequence[Term], samples: int = _SAMPLES) -> Any:
        self._reset()
        batch, faults = self._batch(samples), np.zeros(self.genes.size)
        for fact in facts:
            margins = batch.table(fact)[0]
            faults += np.where(margins >= 0, 0, np.where(np.isnan(margins), 1.5, 0.3 - margins)).mean(axis=0)
        leads = np.min([self._leads(batch, goal) for goal in self.goals] or [faults - 1], axis=0)
        for name in self.rules.of:
            self._look_up(name)
            faults += ~(abs(self.values[name]) < 1e9).all(axis=(0, 1))
        return np.where((faults > 0) | batch.doubtful, _UNMET + faults, leads)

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

    def _generation(self, scores: Any, change: Callable[[], None], score: Callable[[], Any], islands: int) -> Any:
        """On each island the best models replace the others. Each is then changed, and stays so unless it is worse."""
        ranks = np.argsort((scores + 1e-12 * self.genes.chance.random(_SIZE)).reshape(islands, -1))
        order = (ranks[:, np.arange(ranks.shape[1]) // 6] + np.arange(0, _SIZE, ranks.shape[1])[:, None]).ravel()
        self.genes.values = before = self.genes.values[:, order]
        change()
        new = score()
        is_kept = new <= scores[order]
        self.genes.values[: len(before)] = np.where(is_kept, self.genes.values[: len(before)], before)
        return np.where(is_kept, new, scores[order])

    def is_as_wanted(self) -> bool:
        """For an example that leaves nothing open."""
        return bool(self._scores(self.facts).max() < 0)

    def evolve(self, patience: int) -> bool:
        """Until some model is as wanted, or this many generations bring no progress."""
        scores, stalled, islands = self._scores(self.watched), 0, self.chance.choice((1, 4, 10))
        for _ in range(5 * patience if len(self.genes.values) else 0):
            before = scores.reshape(islands, -1).min(axis=1)
            if before.min() < 0 or stalled >= patience:
                break
            scores = self._generation(scores, self.genes.vary, lambda: self._scores(self.watched), islands)
            gains, left = before - scores.reshape(islands, -1).min(axis=1), before % _UNMET
            stalled = 0 if ((gains > 0.03 * left) & (left > 2e-3)).any() else stalled + 1
        self.is_feasible = bool(scores.min() < _UNMET)
        return self._keep(scores < 0)

    def _keep(self, is_kept: Any) -> bool:
        self.genes.values = self.genes.values[:, is_kept]
        return bool(is_kept.any())

    def _intricacies(self) -> Any:
        """Infinite for a model that is not as wanted."""
        fits = self._scores(self.watched) < 0
        total = intricacy(self.chances / self.chances.min(axis=0)).sum(axis=0)
        for value in self.values.values():
            total = total + intricacy(value).sum(axis=(0, 1))
        return np.where(fits, total, np.inf)

    def _polish(self, patience: int) -> None:
        self.genes.values = self.genes.values[:, np.arange(_SIZE) % self.genes.size]
        scores, stalled = self._intricacies(), 0
        for _ in range(8 * patience if len(self.genes.values) else 0):
            best, scores = scores.min(), self._generation(scores, self.genes.simplify, self._intricacies, 1)
            if (stalled := 0 if scores.min() < best else stalled + 1) >= patience:
                break
        self.genes.values = self.genes.values[:, np.argsort(scores, kind="stable")[:4]]

    def settle(self) -> bool:
        """Make the numbers plain, and keep the models that pass a closer test."""
        self._polish(3 if self.goals else 1)
        if self._loosen():
            self._polish(2)
        if not self._keep(self._scores(self.facts, _FINAL_SAMPLES) < 0):
            return False
        self._scores(self.facts)
        return True

    def _loosen(self) -> bool:
        """Round each tight constant outwards, and let it vary like the others, unless all are plain as they are."""
        self._scores(self.facts)
        tight = {name: rule for name, rule in self.rules.of.items() if isinstance(rule, Tight) and name in self.values}
        if not all(np.isfinite(self.values[name]).all() for name in tight):
            return False
        if all(intricacy(self.values[name][0, 0, 0]) < 4 for name in tight):
            return False
        for name, rule in tight.items():
            way = ROUND_CEILING if rule.is_greatest else ROUND_FLOOR
            row = [x if is_simple(x) else float(rounded(Fraction(x), 6, way)) for x in self.values[name][0, 0].tolist()]
            self.genes.values[self.genes.rows(name)] = row
            del self.rules.of[name]
        self.watched = [fact for fact in self.facts if fact in self.watched or fact.op in (*MODULI, *INEQUALITIES)]
        return True

    def model(self, forms: dict[Term, Term], variables: frozenset[Term]) -> Model:
        """The first model, in exact numbers."""
        weights = [rational(float(x)) for x in self.weights[:, 0]]
        space = Space([lift(x / sum(weights)) for x in weights], list(map(lift, self.layout.splits)))
        point: dict[Term, tuple[Term, ...]] = {x: (lift(0),) for x in variables if x.op in BOUND}
        point |= {x.with_args(*map(lift, at)): (lift(int(k)),) for (x, at), (k,) in self.integers.items()}
        for name, table in self.values.items():
            for k, outcome in enumerate(space.outcomes if name[0] in self.random else space.outcomes[:1]):
                key = name[0].with_args(*map(lift, name[1]), *[outcome] * (name[0] in self.random))
                numbers, rule = table[:, min(k, table.shape[1] - 1), 0].tolist(), self.rules.of.get(name)
                point[key] = tuple(lift(_fraction(x)) for x in numbers)
                if isinstance(rule, Formula) and not all(map(is_simple, numbers)):
                    term = space.grounded(rule.term, {OMEGA: outcome})
                    point[key] = exact_value(term, point, self.dimension) or point[key]
        point |= self.example.point
        closed = dict(self._closed_form(key, form, point, space) for key, form in forms.items())
        named = {key: value for key, value in point.items() if not is_parameter(key)}
        return Model(named, self.dimension, {**closed, **self.example.forms}, space=space)

    def _closed_form(self, key: Term, form: Term, point: Point, space: Space) -> tuple[Term, Term]:
        """That of a random name has a case for each outcome."""
        if OMEGA not in key.inputs:
            return closed_form(key, form, point, self.dimension)
        pairs = []
        for k in space.outcomes:
            tables = {x: value for x, value in point.items() if x.with_args() in self.random}
            here = {x.with_args(*x.args[:-1]): value for x, value in tables.items() if x.args[-1] == k}
            fixed = {x: value for x, value in point.items() if x not in tables}
            pairs.append(closed_form(key, _without_outcome(form), fixed | here, self.dimension))
        return as_one_form(pairs)


def _without_outcome(term: Term) -> Term:
    return term.with_args(*(_without_outcome(arg) for arg in term.args if term.op not in BOUND or arg != OMEGA))


def _has_outcome(name: Term) -> bool:
    return len(indices_of(name)) < len(name.args)


def _always(margins: Any) -> bool:
    """It holds wherever it has a value, and it has one somewhere."""
    return bool((margins >= 0).any() and not (margins < 0).any())


def _fraction(x: float) -> Fraction:
    near = Fraction(x).limit_denominator(10**6)
    return near if abs(near - Fraction(x)) < 1e-13 * (1 + abs(x)) else rational(x)
