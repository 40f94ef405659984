"""The search for points that the kernel accepts: one where the assumptions hold, or a small counterexample."""

from __future__ import annotations

from collections.abc import Container, Iterator
from dataclasses import dataclass
from decimal import ROUND_CEILING, ROUND_FLOOR
from fractions import Fraction
from typing import Any

from ...claims.used_elements import used_part
from ...kernel.limits import MAX_WORK, Fuel, Rejected
from ...kernel.models import Model as ExactModel
from ...kernel.models import Point, Undecided
from ...kernel.points import PRECISIONS, Evaluator
from ...kernel.proofs import Statement
from ...kernel.terms import (
    NUMBER,
    TRUE,
    VECTOR,
    ZERO,
    Term,
    all_of,
    encode,
    equal,
    instance,
    lift,
    negation,
    substitute,
)
from ...kernel.validity import valid
from ...kernel.verdicts import Observation, observe
from ...language.printing import number, rounded, show
from ..branch import branch_of
from ..clock import Clock, uncounted
from ..encoding import encode_proof
from ..evaluation import Cell
from ..models import Model
from ..prover import Prover
from ..theories.selection import define_atoms
from .extremes import exact_form, extremes
from .local_search import LocalSearch, rational
from .worst_cases import worst_cases

_TIE_SECONDS, _PLAIN_TIE = 0.4, 12
_SIMPLEST = [Fraction(x) for x in ("0", "1", "-1", "2", "1/2", "3", "-2", "4", "10", "1/10")]


@dataclass(frozen=True)
class ConfirmedPoint:
    """A point that the kernel has accepted, with what it found there."""

    point: Point
    data: dict[str, Any]  # the point as the certificate holds it
    observation: Observation

    @property
    def extra_characters(self) -> int:
        """How many more characters its values take than one each."""
        return sum(len(show(term)) - 1 for value in self.point.values() for term in value)


class PointFinder:
    """Finds points where the assumptions hold. With `refuting`, the conclusion must be false or undefined there."""

    def __init__(self, statement: Statement, example: Point, clock: Clock, *, refuting: bool) -> None:
        self.statement = statement if refuting else Statement(statement.assumptions, TRUE)
        self.example, self.clock, self.refuting = example, clock, refuting
        self.variables = all_of(*self.statement.assumptions, self.statement.conclusion).free
        self.solved, assumptions = _solve_equations(statement.assumptions, set(example))
        fixed = {key: value[0] for key, value in example.items() if key.is_variable and key.sort == NUMBER}
        conclusion = substitute(substitute(statement.conclusion, self.solved), fixed) if refuting else None
        cells = {
            (key.with_args(), int(key.args[0].value) if key.args else None, i): float(value.value)
            for key, values in example.items()
            for i, value in enumerate(map(_folded, values))
            if key not in fixed and abs(value.value) < 10**300
        }
        self.search = LocalSearch([substitute(a, fixed) for a in assumptions], conclusion, cells, clock)

    def by_example(self) -> ConfirmedPoint | None:
        return self.confirm(self._completed({})) if self.example or not self.variables else None

    def by_models(self, models: list[Model]) -> ConfirmedPoint | None:
        """Among points where the assumptions hold, one where the conclusion clearly fails."""
        for model in models:
            if not model.allows(self.statement.conclusion):
                cells = {cell: rational(value) for cell, value in model.values.items()}
                if (witness := self.confirm(self._completed(_as_point(cells)), ties=False)) is not None:
                    return self._simplified(witness)
        return None

    def by_local_search(self, seconds: float) -> ConfirmedPoint | None:
        for attempt, cells in enumerate(self.search.points(seconds)):
            if (witness := self.confirm(self._completed(_as_point(cells)), ties=attempt % 4 == 3)) is not None:
                return self._simplified(witness)
        return None

    def by_extremes(self, seconds: float) -> ConfirmedPoint | None:
        """Where the conclusion is nearest to failing. If its sides meet there, try exact values such as e."""
        for cells, tight in extremes(self.search, seconds):
            point = exact_form(_as_point(cells)) if tight else _as_point(cells)
            if (witness := self.confirm(self._completed(point), ties=tight)) is not None:
                return self._simplified(witness)
        return None

    def by_z3(self, seconds: float) -> ConfirmedPoint | None:
        """For vectors a numerical worst case comes first, as z3 is slow on many coordinates."""
        if (witness := self._by_worst_cases(seconds)) is not None:
            return witness
        with uncounted():
            from ..smt import SmtProblem

        whole = all_of(*map(valid, self.statement.assumptions), TRUE)
        whole = all_of(whole, negation(valid(self.statement.conclusion))) if self.refuting else whole
        limits = {x for part in whole.walk() if part.is_binder for end in part.args[2:] for x in end.free}
        vectors = len({part.name for part in whole.walk() if part.op == "vector"})
        sizes = range(1, 4) if limits else range(1, 1 + max(1, min(vectors, 3)))
        for size in sizes:  # the number of coordinates, and the value of each name that decides a range
            fixed = {x: self.example.get(x, (lift(size),)) for x in limits & self.variables}
            try:
                branch = branch_of(_unrolled(substitute(whole, {x: value[0] for x, value in fixed.items()})))
            except Rejected:
                continue
            define_atoms(branch, Prover(self.clock).refuter.easy)
            for point in SmtProblem(branch, self.clock, size).points(seconds / len(sizes)):
                plain = dict.fromkeys(self.variables, (ZERO,)) | point | fixed
                for candidate in (self._completed(plain, keep=False), plain, _on_rational_spheres(plain)):
                    if (witness := self.confirm(candidate)) is not None:
                        return self._simplified(witness)
        return None

    def _by_worst_cases(self, seconds: float) -> ConfirmedPoint | None:
        assumptions, conclusion, witness = self.search.assumptions, self.search.conclusion, None
        sides = (side for fact in assumptions if fact.op == "==" for side in fact.args)
        on_spheres = {x for side in sides if len(side.free) == 1 for x in side.free}
        with self.clock.at_most(2 * seconds):
            for cells in () if conclusion is None else worst_cases(assumptions, conclusion, self.clock):
                point = _on_rational_spheres(_as_point(cells), on_spheres)
                if (witness := self.confirm(self._completed(point), ties=False)) is not None:
                    break
        return witness and self._simplified(witness)

    def confirm(self, point: Point, *, ties: bool = True) -> ConfirmedPoint | None:
        """Ask the kernel. Where it cannot tell a tie from a near miss, try to prove the tie."""
        values = sorted(point.items(), key=lambda item: (item[0].name, item[0].args[0].value if item[0].args else 0))
        data: dict[str, Any] = {"values": _rows(dict(values))}
        for _ in range(12):
            self.clock.check()
            try:
                observation = observe(self.statement, data, Fuel())
            except Undecided as tie:
                if tie.term.sort != NUMBER:
                    return None
                branch, goal = branch_of(), equal(term := ExactModel(point).with_numbers(tie.term), 0)
                if ties or term.nodes < _PLAIN_TIE:
                    with self.clock.at_most(_TIE_SECONDS):
                        Prover(self.clock).prove(branch, goal, int(ties))
                if (why := branch.because(goal)) is None:
                    return None
                data["ties"] = [*data.get("ties", []), *encode_proof(branch.proof(why)[0])]
            except Rejected:
                return None
            else:
                if self.refuting and observation.truth:
                    return None
                used = used_part(dict(values), self.statement, observation.evaluator)
                return ConfirmedPoint(used, data | {"values": _rows(used)}, observation)
        return None

    def _completed(self, point: Point, *, keep: bool = True) -> Point:
        """Add the author's values, 0 for a variable that plays no part, and the values that equations dictate."""
        full = {**dict.fromkeys(self.variables, (ZERO,)), **point, **(self.example if keep else {})}
        numbers = {key: value[0] for key, value in full.items() if key.is_variable and key.sort == NUMBER}
        for variable, term in self.solved.items():
            try:
                value = Evaluator(ExactModel(full), PRECISIONS[0], Fuel()).coordinates(term)
            except Rejected:
                continue
            if all(coordinate.is_exact for coordinate in value):
                full[variable] = tuple(lift(coordinate.low) for coordinate in value)
            elif variable.sort == NUMBER:
                full[variable] = (substitute(term, numbers),)
        return {key: value for key, value in full.items() if key.args or key in self.variables}

    def _simplified(self, witness: ConfirmedPoint) -> ConfirmedPoint:
        """Replace each number by the simplest one that shows the same thing."""
        if not self.refuting or witness.observation.evaluator.fuel.left < MAX_WORK - 100_000:  # too costly to vary
            return witness
        budget = Clock(min(1.0, self.clock.left / 3))
        keys = [key for key in witness.point if key not in self.example and key not in self.solved]
        for key in keys * 2:
            for i, old in enumerate(witness.point.get(key, ())):  # a shorter range may have left an element out
                for value in _simpler(old) if key in witness.point else ():
                    if budget.left <= 0:
                        return witness
                    coordinates = (*witness.point[key][:i], lift(value), *witness.point[key][i + 1 :])
                    other = self.confirm(self._completed({**witness.point, key: coordinates}, keep=False))
                    if other is not None and other.observation.truth == witness.observation.truth:
                        witness = other
                        break
        return witness


def _rows(point: Point) -> list[list[Any]]:
    return [[encode(key), *map(encode, value)] for key, value in point.items()]


def _unrolled(term: Term) -> Term:
    """Write out each sum and `forall`, all of whose limits are constant."""
    if not term.is_binder:
        return term.with_args(*map(_unrolled, term.args))
    parts = [_unrolled(part) for part in Evaluator(ExactModel({}), PRECISIONS[0], Fuel(5000)).instances(term)]
    if term.op == "forall":
        return all_of(*parts)
    return Term("+", *parts) if parts else _unrolled(instance(term, ZERO)) * 0


def _folded(term: Term) -> Term:
    """A rational at or near the value of a constant term."""
    try:
        return lift(Evaluator(ExactModel({}), PRECISIONS[0], Fuel()).number(term).low)
    except Rejected:
        return ZERO


def _on_rational_spheres(point: Point, also: Container[Term] = ()) -> Point:
    """Move each vector that is irrational, or in `also`, stereographically to a rational one of rational length."""
    moved = dict(point)
    for key, terms in point.items():
        if key.sort == VECTOR and (key in also or any(term.op != "num" for term in terms)):
            xs = [_folded(term).value for term in terms]
            length = Fraction(sum(x * x for x in xs) ** 0.5).limit_denominator(1000)
            pole = 1 if xs[0] >= 0 else -1
            if length:
                ts = [Fraction(f"{float(x / (length + pole * xs[0])):.9g}") for x in xs[1:]]
                size = sum(t * t for t in ts)
                moved[key] = tuple(lift(length * x / (1 + size)) for x in (pole * (1 - size), *(2 * t for t in ts)))
    return moved


def _simpler(term: Term) -> Iterator[Fraction]:
    value = _folded(term).value
    digits = (1, 2, 3, 4, 6, 8, 11, 14, 20)
    near = [Fraction(rounded(value, n, way)) for n in digits for way in (ROUND_FLOOR, ROUND_CEILING)]
    for candidate in dict.fromkeys([*_SIMPLEST, *near]):
        if term.op == "num" and (candidate == value or len(number(candidate)) > len(number(value)) + 2):
            return
        yield candidate


def _as_point(cells: dict[Cell, Fraction]) -> Point:
    point: dict[Term, tuple[Term, ...]] = {}
    dimension = 1 + max((coordinate for _, _, coordinate in cells), default=0)
    for name, index, _ in cells:
        coordinates = range(dimension if name.sort == VECTOR else 1)
        key = name if index is None else name.with_args(lift(index))
        point[key] = tuple(lift(cells.get((name, index, i), 0)) for i in coordinates)
    return point


def _solve_equations(assumptions: tuple[Term, ...], given: set[Term]) -> tuple[dict[Term, Term], list[Term]]:
    """Where an assumption says `x == term`, let the term decide x: no search would hit an irrational value."""
    solved: dict[Term, Term] = {}
    rest = [
        part for assumption in assumptions for part in (assumption.args if assumption.op == "and" else [assumption])
    ]
    for i in range(len(rest)):
        for x, term in (rest[i].args, rest[i].args[::-1]) if rest[i].op == "==" else ():
            if x.is_variable and x.op != "int" and x not in term.free | given and term.nodes < 200:
                solved = {y: substitute(value, {x: term}) for y, value in solved.items()} | {x: term}
                rest = [substitute(part, {x: term}) for part in rest]
                break
    return solved, rest
