"""Proof by refutation: a branch is closed by axiom instances, then polynomial identities, then case splits."""

from __future__ import annotations

from ..kernel.formulas import SIGNS_OF, Formula, Literal, opposite
from ..kernel.terms import ONE, RELATIONS, VECTOR, ZERO, Term, all_of, any_of, negation
from .branch import Branch, conclude, excess, unknowns_of, uses_goal
from .clock import Clock
from .polynomial.cancellation import cancelling
from .polynomial.elimination import NONNEGATIVE, NONZERO, POSITIVE, System
from .polynomial.positivstellensatz import Effort, IdentitySearch
from .polynomial.squares import complete_squares
from .shapes import factors, multiplied
from .theories.selection import instantiate
from .theories.sums import known_relations, relations_in

_SHORT = Effort(40)
_EFFORTS = (
    [Effort(), _SHORT],
    [Effort(250), Effort(400, pairs=True, squares=True)],
    [Effort(1500, pairs=True, squares=True), Effort(1000, pairs=True, squares=True, shifted=True)],
    [Effort(8000, pairs=True, squares=True), Effort(5000, pairs=True, squares=True, shifted=True)],
)
_MAX_SPLITS = 12
_MAX_OPTIONAL_SPLITS = 3


class Refuter:
    """Derives a contradiction from the negation of a goal, and remembers the attempts that failed."""

    def __init__(self, clock: Clock) -> None:
        self.clock = clock
        self._failed: set[object] = set()

    def by_contradiction(self, branch: Branch, goal: Term, level: int, *, narrow: bool = False) -> bool:
        """With `narrow`, use only the facts about the goal's own names."""
        attempt = (tuple(branch.stated), goal, level, narrow)
        if attempt in self._failed and branch.conflict is None:
            return False
        inner = branch.narrowed(goal) if narrow else branch.child()
        if inner is None:
            return False
        inner.assume(negation(goal), from_goal=True)
        if not self.close(inner, level):
            self._failed.add(attempt)
        return conclude(branch, inner, goal)

    def linear(self, branch: Branch, goal: Term) -> bool:
        """Does the goal follow from the known facts by adding them up?"""
        if (truth := branch.truth(branch.algebra.formula(goal))[0]) is not None or branch.conflict is not None:
            return bool(truth) or branch.conflict is not None
        self.clock.check()
        inner = branch.child()
        inner.assume(negation(goal), from_goal=True, stated=False)
        while inner.conflict is None and self._added_up(inner):
            self.clock.check()
        return conclude(branch, inner, goal)

    def easy(self, branch: Branch, goal: Term) -> bool:
        """Try a side condition by signs and by a little algebra, with no new axioms and no cases."""
        if branch.knows(goal):
            return True
        self.clock.check()
        if goal.op in ("and", "or"):
            return (all if goal.op == "and" else any)(self.easy(branch, part) for part in goal.args)
        formula = branch.algebra.formula(goal)
        if goal.op not in RELATIONS or branch.truth(formula)[0] is False or not isinstance(formula, Literal):
            return False
        if goal.args[0].sort != VECTOR:
            branch.sign(goal.args[0] - goal.args[1])
            branch.sign(branch.term_of(formula.poly))
        if branch.truth(formula)[0] is None and goal.args[0].sort != VECTOR and ZERO in goal.args:
            self._sign_of_product(branch, goal.args[goal.args[0] == ZERO])
        if branch.truth(formula)[0] is not None or branch.conflict is not None:
            return branch.knows(goal)
        if goal.op in ("==", "!="):
            term = branch.term_of(formula.poly)
            return self.easy(branch, all_of(term <= 0, term >= 0) if goal.op == "==" else any_of(term > 0, term < 0))
        # A failure is remembered until the branch has new hypotheses.
        if not branch.first_time(("easy", formula, len(branch.stated))):
            return False
        inner = branch.child()
        inner.assume(negation(goal), from_goal=True, stated=False)
        is_whole = goal.op in ("<=", ">=") and branch.algebra.is_integer(branch.algebra.poly(excess(goal)[0]))
        if is_whole and not self._added_up(inner):
            inner.axiom("integer_gap", -excess(goal)[0])
        self._added_up(inner)
        return conclude(branch, inner, goal)

    def _sign_of_product(self, branch: Branch, term: Term) -> None:
        """Find the sign of each factor, as it is written. That of a logarithm is by its argument's side of 1."""
        parts = factors(term)
        if term.op == "log":
            for low, high in ((ONE, term.args[0]), (term.args[0], ONE)):
                if (self.easy(branch, low < high) or self.easy(branch, low <= high)) and self.easy(branch, low > 0):
                    branch.sign((high - low) + low)
                    branch.axiom("log_order", low, high)
        elif len(parts) > 1 or _is_natural_power(term):
            for part in parts:
                base = part.args[0] if _is_natural_power(part) else part
                if len(branch.signs_of(branch.algebra.poly(base))) > 1:
                    any(self.easy(branch, Term(op, base, ZERO)) for op in (">", "<", ">=", "<="))
            branch.sign(multiplied(parts))

    def close(self, branch: Branch, level: int, splits: int = 0, optional_splits: int = 0) -> bool:
        """Try to reach a contradiction."""
        while branch.conflict is None:
            self.clock.check()
            if self._added_up(branch):
                continue
            instantiate(branch, level, self.easy)
            cases = _cases(branch, optional=False) if splits < _MAX_SPLITS else []
            efforts = [effort for row in _EFFORTS[: 1 + (min(level, 1) if cases else level)] for effort in row]
            if branch.conflict is not None or self._identities(branch, efforts[:3] if cases else efforts):
                continue
            if not cases and level > 1 and optional_splits < _MAX_OPTIONAL_SPLITS:
                cases, optional_splits, level = _cases(branch, optional=True), optional_splits + 1, 1
            if not cases:
                return False
            splits += 1
            case = branch.fact_of(cases[0])
            inner = branch.child()
            inner.assume(case, from_goal=True)
            if not self.close(inner, level, splits, optional_splits):
                return False
            conclude(branch, inner, branch.fact_of(opposite(cases[0])), from_goal=True)
        return True

    def _added_up(self, branch: Branch) -> bool:
        """Say if a linear combination of the known facts gives a contradiction, or a new fact."""
        if branch.conflict is not None:
            return True
        useful = cancelling(branch.signs)
        if all(len(poly.terms) == 1 == len(max(poly.terms)) or branch.signs[poly] == NONZERO for poly in useful):
            return False
        return self._search(System(branch, useful), Effort())

    def _search(self, system: System, effort: Effort) -> bool:
        attempt = (frozenset((row.poly, row.signs, row.from_goal) for row in system.rows), effort)
        if attempt in self._failed:
            return False
        self.clock.check()
        if IdentitySearch(system, effort, self.clock).run():
            return True
        self.clock.check()  # a search that was cut short has not failed
        self._failed.add(attempt)
        return False

    def _identities(self, branch: Branch, efforts: list[Effort]) -> bool:
        """Say if a contradiction, or a new fact, was found. An identity that needs no elimination is the shortest."""
        if self._search(System(branch), _SHORT):
            return True
        systems: list[System] = []
        for thorough in (False, True):
            system = System(branch)
            system.eliminate(thorough=thorough)
            if system.absurd is not None:
                system.absurd.establish(branch)
                return branch.conflict is not None
            if _against_squares(branch, system):
                return True
            if not systems or system.history != systems[0].history:
                systems.append(system)
        for effort in efforts:
            for system in systems:
                if (system.history or effort.columns) and self._search(system, effort):
                    return True
        return False


def _is_natural_power(term: Term) -> bool:
    return (
        term.op == "^" and term.args[1].op == "num" and term.args[1].value.denominator == 1 and term.args[1].value > 0
    )


def _against_squares(branch: Branch, system: System) -> bool:
    """Does a row from the goal say that a sum of squares is negative?"""
    for row in (row for row in system.rows if row.from_goal and row.signs in (POSITIVE, NONNEGATIVE)):
        if (squares := complete_squares(branch, row.poly.scaled(-1), strict=0 in row.signs)) is not None:
            row.establish(branch)
            branch.sign(squares)
            return branch.conflict is not None
    return False


def _needs_cases(branch: Branch, x: int) -> bool:
    """A maximum is above its arguments in every case. Its cases help only where a stated fact says that it is large."""
    atom, poly = branch.algebra.atoms[x], branch.algebra.poly
    if atom.op not in ("max", "min", "abs"):
        return True
    denied = [fact.args[0] for fact, _ in branch.stated if fact.op == "not"]
    for side, relations in ((1, known_relations(branch)), (-1, [x for fact in denied for x in relations_in(fact)])):
        for relation in (relation for relation in relations if relation.args[0].sort != VECTOR):
            signs = {c * side > 0 for m, c in poly(excess(relation)[0]).terms.items() if x in m}
            if (atom.op != "min") in signs or (signs and relation.op in ("==", "!=")):
                return True
    return False


def _cases(branch: Branch, *, optional: bool) -> list[Formula]:
    """One alternative of each open disjunction, the nearest to the goal first."""
    distance = {x: 0 for poly, why in branch.why.items() if uses_goal(why) for x in poly.unknowns}
    for step in (1, 2):
        distance = {x: step for p in branch.why if not p.unknowns.isdisjoint(distance) for x in p.unknowns} | distance
    ranked: list[tuple[tuple[float, ...], Formula]] = []
    for clause, why in branch.clauses.items():
        parts = [part for part in branch.ordered(clause.parts) if branch.truth(part)[0] is None]
        if (clause in branch.optional) == optional and len(parts) > 1:
            x = max(unknowns_of(clause))
            rank = (not _needs_cases(branch, x), not uses_goal(why), distance.get(x, 3), hash(clause))
            ranked.append((rank, parts[0]))
    for poly, signs in branch.signs.items():
        if signs == NONZERO and uses_goal(branch.why[poly]) != optional:
            ranked.append(((False, optional, 0, hash(poly)), Literal(poly, SIGNS_OF[">"])))
    return [case for _, case in sorted(ranked, key=lambda item: item[0])]
