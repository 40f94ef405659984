"""Models of a branch's hypotheses, with short sequences, in floats. They steer the search and decide no verdict."""

from __future__ import annotations

import math
import random
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import lru_cache

from ..kernel.terms import TRUE, VECTOR, Term, all_of, is_integer_by_form
from .arithmetic import FLOATS
from .branch import Branch, names_in
from .counterexamples.local_search import secant_roots
from .evaluation import ApproximatePoint, Cell, NoEstimate, Residual, is_pointwise

_MODELS, _TRIES, _REPAIRS = 8, 12, 60
_COMPARISONS = 12_000  # for one list of models, after which those found so far must do
_LENGTHS = [(3,), (3, 4), (2, 3, 4), (2, 3), (4, 5), (3, 5), (5, 8), (2, 3, 4)]  # by seed: short ones are found soonest
_TOLERANCE = 1e-9


class Model(ApproximatePoint):
    """A point that draws each value when it is first read. The `seed` also sets how large and how often negative."""

    def __init__(self, seed: int, values: dict[Cell, float]) -> None:
        super().__init__(FLOATS, self._draw, 3 if seed % 3 == 2 else 2)
        self.work = 0
        self.seed, self.values, self._chance = seed, dict(values), random.Random(seed + 100 * len(values))

    def _compare(self, relation: Term, read: list[Cell]) -> list[Residual]:
        self.work += 1 + relation.nodes // 8
        left, right = relation.args
        if relation.op == "==" and left.op == "real" and left.args[1:] and not self.tolerance:
            # An equation gives a new entry of a table its value. Repairs would take too long for so many.
            value, known = self._function(right)(self), len(self.values)
            self._function(left)(self)
            if len(self.values) > known and (cell := next(reversed(self.values)))[0].name == left.name:
                self.values[cell] = value
        return super()._compare(relation, read)

    @property
    def is_at_the_edge(self) -> bool:
        """Some models have zeros and ties, which tell a strict inequality from a weak one."""
        return self.seed % 4 == 3

    def _draw(self, cell: Cell) -> float:
        chance = self._chance
        if cell[0].op == "int" and cell[1]:  # few values, so that they often meet each other and an index
            return float(chance.randint(1, 2 + self.seed % 2))
        if cell[0].op == "int":
            return float(chance.randint(0, 6) if "'" in cell[0].name else chance.choice(_LENGTHS[self.seed % 8]))
        if self.is_at_the_edge and chance.random() < (0.4 if cell[1] else 0.1) + 0.6 * (self.seed % 8 == 7):
            return 0.0
        size = chance.uniform(0.03, 0.97) * chance.choice(((1,), (1, 4), (0.2, 1, 5))[self.seed % 3])
        return -size if chance.random() < (0.5 if cell[0].sort == VECTOR else 0.35 * (self.seed % 2)) else size

    def allows(self, statement: Term) -> bool:
        """Is it defined and true here, up to rounding?"""
        self.tolerance = _TOLERANCE
        try:
            return all(r.holds or (r.gap is not None and math.isnan(r.gap)) for r in self.residuals(statement))
        finally:
            self.tolerance = 0.0

    def satisfy(self, facts: Sequence[Term]) -> bool:
        """Make the facts hold, leaving the present values as they are."""
        kept, number, holding, repairs = set(self.values), 0, 0, 0
        while holding < len(facts):
            residuals = self.residuals(fact := facts[number % len(facts)])
            failing = next((i for i, residual in enumerate(residuals) if not residual.holds), None)
            if failing is None:
                number, holding = number + 1, holding + 1
                continue
            cells = [cell for cell in dict.fromkeys(residuals[failing].cells) if cell not in kept]
            if not cells or (repairs := repairs + 1) > _REPAIRS or self.work > _COMPARISONS / 3:
                return False
            self._repair(fact, failing, self._choice(cells), facts)
            holding = 0
        return True

    def _choice(self, cells: list[Cell]) -> Cell:
        """Mostly the latest element of a sequence, so that a recursion is solved forwards."""
        self._chance.shuffle(cells)
        if self._chance.random() < 0.15:
            return cells[0]
        return max(cells, key=lambda cell: (cell[0].op != "int" or bool(cell[1]), cell[1]))

    def _repair(self, fact: Term, place: int, cell: Cell, facts: Sequence[Term]) -> None:
        """Give a cell a value that mends one comparison, and that breaks as few others as can be."""

        def residual(value: float) -> Residual:
            self.values[cell] = value
            found = self.residuals(fact)
            return found[place] if place < len(found) else Residual(True, None, 1.0, [])

        def gap(value: float) -> float:
            return math.nan if (found := residual(value).gap) is None else found

        def candidates(old: float) -> Iterator[float]:
            yield from (self._draw(cell), -old) if old < 0 or self.seed % 2 else ()
            for root in secant_roots(gap, old, [old + 1, old / 2]):
                if cell[0].op == "int":
                    yield from map(float, (math.ceil(root), math.floor(root), root // 1 + 1))
                    continue
                slack = self._chance.random() * (abs(root) or 1)
                near = [root + side * size * slack for size in (0.5, 0.02) for side in (1, -1)]
                yield from [root, *near] if self.is_at_the_edge else [*near, root]
            yield self._draw(cell)

        related, best = [each for each in facts if cell[0].name in names_in(each)], (math.inf, self._draw(cell))
        for value in candidates(self.values[cell]):
            if residual(value).holds:
                broken = sum(not r.holds and cell in r.cells for each in related for r in self.residuals(each))
                if not broken:
                    return
                best = min(best, (broken, value))
        self.values[cell] = best[1]


class Models:
    """Keeps the models of each list of hypotheses. Those of a longer list extend those of its beginning."""

    def __init__(self) -> None:
        self._found: dict[tuple[Term, ...], list[Model]] = {}

    def of(self, branch: Branch) -> list[Model]:
        """There are none if a hypothesis cannot be estimated, for a point that ignored it would mislead."""
        if _is_blind(branch):
            return []
        stated = (fact for fact, from_goal in branch.stated if not (from_goal and fact.op in ("or", "not")))
        facts = tuple(dict.fromkeys(part for fact in stated for part in _parts(fact)))
        if facts not in self._found:
            length = next((n for n in range(len(facts) - 1, 0, -1) if self._found.get(facts[:n])), 0)
            starts = [(model.seed, model.values) for model in self._found[facts[:length]]] if length else []
            found = _extended(starts * 2, facts[length:])
            hopeless = any(self._found.get(facts[:n]) == [] for n in range(1, len(facts)))
            fresh = [] if hopeless else [(seed, dict[Cell, float]()) for seed in range(_TRIES)]
            self._found[facts] = found or _extended(fresh, facts)
        return self._found[facts]

    def allow(self, branch: Branch, statement: Term) -> bool:
        """Is the statement defined and true in each model, up to rounding?"""
        return all(model.allows(statement) for model in self.of(branch))

    def suggest(self, branch: Branch, statement: Term) -> bool:
        """As `allow`, for a guess that is not worth trying where a model was sought in vain."""
        return _is_blind(branch) or (bool(self.of(branch)) and self.allow(branch, statement))

    def each_sign(self, branch: Branch, term: Term) -> Iterator[int]:
        """The term's sign in each model where it is clearly not 0."""
        for model in self.of(branch):
            with suppress(NoEstimate):
                if _TOLERANCE * 100 < abs(value := model.value(term)) < math.inf:
                    yield 1 if value > 0 else -1


def _is_blind(branch: Branch) -> bool:
    return not all(is_pointwise(fact) for fact, _ in branch.stated)


def _extended(starts: list[tuple[int, dict[Cell, float]]], facts: Sequence[Term]) -> list[Model]:
    found, work = list[Model](), 0
    for number, (seed, values) in enumerate(starts):
        if (model := Model(seed + 24 * number, values)).satisfy(facts):
            found.append(model)
        if len(found) == _MODELS or (work := work + model.work) > _COMPARISONS:
            break
    return [] if all(model.is_at_the_edge for model in found) else found


@lru_cache(maxsize=4096)
def _parts(fact: Term) -> tuple[Term, ...]:
    """A fact as statements that the evaluator takes. It leaves out the domains of powers."""
    if fact.op == "and":
        return tuple(dict.fromkeys(part for arg in fact.args for part in _parts(arg)))
    if fact.op == "forall":
        return tuple(fact.with_args(part, *fact.args[1:]) for part in _parts(fact.args[0]))
    if fact.op == "if":
        condition = all_of(*_parts(fact.args[0]))
        return tuple(part if condition == TRUE else fact.with_args(condition, part) for part in _parts(fact.args[1]))
    if fact.op == "or" and len(fact.args) == 3 and fact.args[1].op == "and" and fact.args[1].args:
        return () if _says_integer(fact.args[1].args[0]) else (fact,)
    return () if _says_integer(fact) and is_integer_by_form(fact.args[1]) else (fact,)


def _says_integer(fact: Term) -> bool:
    return fact.op == "==" and fact.args[0].op == "floor" and fact.args[0].args[0] == fact.args[1]
