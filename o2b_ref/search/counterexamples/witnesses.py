"""The search for points that the kernel accepts: one where the assumptions hold, or a small counterexample."""

from __future__ import annotations

from collections.abc import Callable, Container, Iterator
from dataclasses import dataclass, replace
from decimal import ROUND_CEILING, ROUND_FLOOR
from fractions import Fraction
from functools import partial
from typing import Any

from ...claims.used_elements import used_part
from ...kernel.geometry import DIMENSION
from ...kernel.limits import MAX_WORK, Fuel, Rejected
from ...kernel.models import Model as ExactModel
from ...kernel.models import Point, Undecided, Unproved
from ...kernel.points import PRECISIONS, Evaluator
from ...kernel.proofs import Statement, is_total
from ...kernel.terms import (
    BOUND,
    NUMBER,
    ONE,
    TRUE,
    VECTOR,
    ZERO,
    Term,
    all_of,
    any_of,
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
from ...language.randomness import OUTCOME_NUMBER
from ..branch import branch_of
from ..clock import Clock, uncounted
from ..encoding import encode_proof
from ..evaluation import Cell, is_pointwise
from ..models import Model
from ..prover import Prover
from ..theories.selection import define_atoms
from .extremes import exact_form, extremes
from .family_search import FamilySearch
from .grounding import grounded, space_as_data
from .local_search import LocalSearch, needs_dimension
from .rehearsal import rehearse
from .spaces.search import SpaceSearch
from .ties import TieProver
from .worst_cases import worst_cases

_TIE_SECONDS, _PLAIN_TIE = 0.4, 12
_PROPERTY_SECONDS, _MOST_TIES = 1.5, 60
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

    def __init__(self, statement: Statement, example: ExactModel, clock: Clock, *, refuting: bool) -> None:
        self.statement = statement if refuting else Statement(statement.assumptions, TRUE)
        self.given, self.clock, self.refuting = example, clock, refuting
        self.example = {**example.point, **({DIMENSION: (lift(example.dimension),)} if example.dimension else {})}
        plain = grounded(self.statement, example.space)
        whole = example.unfolded(Term("and", *plain.assumptions, plain.conclusion))
        self.variables = frozenset(x for x in whole.free if x.op in BOUND)
        self.needs_forms, self.has_dimension = not is_pointwise(whole), needs_dimension(whole)
        self.families = FamilySearch(plain, example, clock, refuting=refuting)
        self.spaces: FamilySearch | None = None
        self._has_probability = plain is not self.statement
        if self._has_probability and not any(OUTCOME_NUMBER in key.inputs for key in example.forms):
            self.spaces = SpaceSearch(self.statement, example, clock, refuting=refuting)
        self.unfolded = Statement(whole.args[:-1], whole.args[-1])
        self.solved, assumptions = _solve_equations(self.unfolded.assumptions, set(self.example))
        fixed = {key: value[0] for key, value in example.point.items() if key.is_variable and key.sort == NUMBER}
        conclusion = substitute(substitute(self.unfolded.conclusion, self.solved), fixed) if refuting else None
        cells = {
            (key.with_args(), tuple(int(index.value) for index in key.args), i): float(value.value)
            for key, values in self.example.items()
            for i, value in enumerate(map(_folded, values))
            if key not in fixed and abs(value.value) < 10**300
        }
        self.search = LocalSearch([substitute(a, fixed) for a in assumptions], conclusion, cells, clock)
        self._has_tables = any(_is_a_rule_for_a_table(fact) for fact in self.unfolded.assumptions)
        self._rejected: set[object] = set()

    def by_example(self) -> ConfirmedPoint | None:
        is_given = self.example or self.given.forms or not self.variables
        return self.confirm(self._completed({})) if is_given else None

    def by_models(self, models: list[Model]) -> ConfirmedPoint | None:
        """Among points where the assumptions hold, one where the conclusion clearly fails."""
        for model in models:
            if not model.allows(self.statement.conclusion):
                point = _as_point(self.search.cells_of(model))
                if (witness := self.confirm(self._completed(point), ties=False)) is not None:
                    return self._simplified(witness)
        return None

    def by_local_search(self, seconds: float) -> ConfirmedPoint | None:
        """Names that are not numbers or vectors get closed forms from families, and random names get tables."""
        if self.spaces is None:
            return self._on_one_space(seconds)
        if not (self.refuting or self.needs_forms) and (witness := self._on_one_space(min(0.1, seconds / 6))):
            return witness
        return self._by_families(self.spaces, 0.85 * seconds) or self._on_one_space(0.15 * seconds)

    def _on_one_space(self, seconds: float) -> ConfirmedPoint | None:
        """That of the example, which has one outcome unless it says otherwise."""
        if self.needs_forms:
            return self._by_families(self.families, seconds)
        if self._has_tables and (witness := self._by_families(self.families, seconds := seconds / 2)) is not None:
            return self._simplified(witness)
        for attempt, cells in enumerate(self.search.points(seconds)):
            if (witness := self.confirm(self._completed(_as_point(cells)), ties=attempt % 4 == 3)) is not None:
                return self._simplified(witness)
        return None

    def _by_families(self, search: FamilySearch, seconds: float) -> ConfirmedPoint | None:
        for model in search.models(seconds):
            space = (*model.space.probabilities, *model.space.splits)
            if (key := (*model.point.items(), *model.forms.items(), *space)) not in self._rejected:
                self._rejected.add(key)
                sized = self.needs_forms or self.has_dimension or any(x.sort == VECTOR for x in model.point)
                if (witness := self._confirm(model if sized else replace(model, dimension=0), ties=True)) is not None:
                    return witness
        return None

    def by_extremes(self, seconds: float) -> ConfirmedPoint | None:
        """Where the conclusion is nearest to failing. If its sides meet there, try exact values such as e."""
        if self.needs_forms:
            return None
        for cells, tight in extremes(self.search, seconds):
            point = exact_form(_as_point(cells)) if tight else _as_point(cells)
            if (witness := self.confirm(self._completed(point), ties=tight)) is not None:
                return self._simplified(witness)
        return None

    def by_z3(self, seconds: float) -> ConfirmedPoint | None:
        """For vectors a numerical worst case comes first, as z3 is slow on many coordinates."""
        if self.needs_forms:
            return None
        if (witness := self._by_worst_cases(seconds)) is not None:
            return witness
        with uncounted():
            from ..smt import SmtProblem

        whole = all_of(*map(valid, self.unfolded.assumptions), TRUE)
        whole = all_of(whole, negation(valid(self.unfolded.conclusion))) if self.refuting else whole
        limits = {x for part in whole.walk() if part.is_binder for end in part.args[2:] for x in end.free}
        vectors = len({part.name for part in whole.walk() if part.op == "vector"})
        if self.has_dimension:  # z3 would take the coordinates, or the dimension, for unrelated unknowns
            return None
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
        """Ask the kernel. A point may give the dimension a value, like a variable."""
        values = {key: value for key, value in point.items() if key != DIMENSION}
        dimension = 0
        if self.has_dimension or self.needs_forms or self.given.forms:
            least = max(map(len, values.values()), default=1)
            dimension = int(point[DIMENSION][0].value) if DIMENSION in point else least
        return self._confirm(ExactModel(values, dimension, self.given.forms, space=self.given.space), ties=ties)

    def _confirm(self, model: ExactModel, *, ties: bool) -> ConfirmedPoint | None:
        """Prove what the kernel asks for: a statement about all values, or a tie that it cannot evaluate."""
        point = dict(sorted(model.point.items(), key=lambda item: (item[0].name, [k.value for k in item[0].args])))
        data: dict[str, Any] = {"values": _rows(point)} | ({"dimension": model.dimension} if model.dimension else {})
        data |= {"forms": [[encode(key), encode(form)] for key, form in model.forms.items()]} if model.forms else {}
        data |= space_as_data(model.space)
        prover, equalities = TieProver(model.dimension, self.clock), list[dict[str, Any]]()
        totality = all_of(*(condition for form in model.forms.items() for condition in is_total(*form)))
        if totality != TRUE and not self._in_time(lambda: prover.establish(totality)):
            return None

        def decide(term: Term) -> bool:
            return self._in_time(partial(prover.decide, term))

        if self._has_probability and not rehearse(self.statement, model, prover, decide, refuting=self.refuting):
            return None
        for _ in range(_MOST_TIES if self.needs_forms else 12):
            self.clock.check()
            if proof := [*prover.proof, *equalities]:
                data["ties"] = proof
            if prover.suprema:
                data["suprema"] = [encode(value) for value in dict.fromkeys(prover.suprema.values())]
            try:
                observation = observe(self.statement, data, Fuel())
            except Unproved as lacking:
                if not decide(lacking.term):
                    return None
            except Undecided as tie:
                if (steps := self._equality(model, tie.term, thoroughly=ties)) is None:
                    return None
                equalities += steps
            except Rejected:
                return None
            else:
                if self.refuting and observation.truth:
                    return None
                is_tied = model.dimension and "ties" in data  # a proof may speak of a sequence as a whole
                used = point if is_tied else used_part(point, self.statement, observation.evaluator)
                sized = {**used, **({DIMENSION: (lift(model.dimension),)} if model.dimension else {})}
                return ConfirmedPoint(sized, data | {"values": _rows(used)}, observation)
        return None

    def _in_time(self, attempt: Callable[[], bool]) -> bool:
        with self.clock.at_most(_PROPERTY_SECONDS):
            return attempt()
        return False

    def _equality(self, model: ExactModel, term: Term, *, thoroughly: bool) -> list[dict[str, Any]] | None:
        """A proof that a term is 0 in a model."""
        if term.sort != NUMBER:
            return None
        if model.dimension:
            prover, goal = TieProver(model.dimension, self.clock), equal(model.closed(term), 0)
            with self.clock.at_most(_TIE_SECONDS):
                return prover.proof if prover.establish(goal) else None
            return None
        branch, goal = branch_of(), equal(term := model.with_numbers(term), 0)
        if thoroughly or term.nodes < _PLAIN_TIE:
            with self.clock.at_most(_TIE_SECONDS):
                Prover(self.clock).prove(branch, goal, int(thoroughly))
        return None if (why := branch.because(goal)) is None else encode_proof(branch.proof(why)[0])

    def _completed(self, point: Point, *, keep: bool = True) -> Point:
        """Add the author's values, 0 for a variable that plays no part, and the values that equations dictate."""
        full = {**dict.fromkeys(self.variables, (ZERO,)), **point, **(self.example if keep else {})}
        numbers = {key: value[0] for key, value in full.items() if key.is_variable and key.sort == NUMBER}
        for variable, term in self.solved.items():
            try:
                dimension = int(full[DIMENSION][0].value) if DIMENSION in full else 0
                value = Evaluator(ExactModel(full, dimension), PRECISIONS[0], Fuel()).coordinates(term)
            except Rejected:
                continue
            if all(coordinate.is_exact for coordinate in value):
                full[variable] = tuple(lift(coordinate.low) for coordinate in value)
            elif variable.sort == NUMBER:
                full[variable] = (substitute(term, numbers),)
        return {key: value for key, value in full.items() if key.args or key in self.variables or key == DIMENSION}

    def _simplified(self, witness: ConfirmedPoint) -> ConfirmedPoint:
        """Replace each number by the simplest one that shows the same thing."""
        if not self.refuting or witness.observation.evaluator.fuel.left < MAX_WORK - 100_000:  # too costly to vary
            return witness
        budget = Clock(min(1.0, self.clock.left / 3))
        keys = [key for key in witness.point if key not in {*self.example, *self.solved, DIMENSION}]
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


def _is_a_rule_for_a_table(fact: Term) -> bool:
    """Does it fix a sequence of integers, or one with several indices? Repairs of single numbers seldom meet that."""
    sides = (side for part in fact.walk() if part.op == "==" for side in part.args)
    return fact.op == "forall" and any(x.is_element and (x.op == "int" or len(x.args) > 1) for x in sides)


def _rows(point: Point) -> list[list[Any]]:
    return [[encode(key), *map(encode, value)] for key, value in point.items()]


def _unrolled(term: Term) -> Term:
    """Write out each binder over a range, all of whose limits are constant."""
    if not term.is_binder:
        return term.with_args(*map(_unrolled, term.args))
    parts = [_unrolled(part) for part in Evaluator(ExactModel({}), PRECISIONS[0], Fuel(5000)).instances(term)]
    if term.op in ("forall", "exists"):
        return (all_of if term.op == "forall" else any_of)(*parts)
    if term.op == "prod":
        return Term("*", ONE, *parts)
    if term.op != "sum":  # an empty range has no maximum, and its domain says so
        return Term(term.op[:3], *parts) if parts[1:] else parts[0] if parts else ZERO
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
        key = name.with_args(*map(lift, index))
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
