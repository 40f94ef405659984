"""Proof by sums of squares: the negated goal and the hypotheses, times squares, add up to 0 (Positivstellensatz)."""

from __future__ import annotations

from collections import Counter, defaultdict
from contextlib import suppress
from fractions import Fraction
from itertools import islice
from math import inf
from typing import TYPE_CHECKING

from ...kernel.formulas import literal, opposite
from ...kernel.limits import MAX_WORK, LimitExceeded
from ...kernel.operators import dot
from ...kernel.polynomials import Poly
from ...kernel.steps import HaveStep
from ...kernel.terms import FALSE, RELATIONS, VECTOR, Term, all_of, any_of, equal, negation, unequal
from ..branch import INEQUALITIES, Branch, conclude, excess, product
from ..clock import uncounted
from ..polynomial.elimination import Row
from ..polynomial.ideals import null_terms
from ..polynomial.presentations import presentations
from ..polynomial.reduced_systems import ReducedSystem
from ..polynomial.rewriting import TooLarge
from ..ray_points import RaySamples
from ..refuter import Refuter
from ..sample_points import is_scalar_formula
from ..theories.instantiation import is_closed
from ..theories.selection import instantiate
from ..theories.vectors import VectorInstantiator
from .cyclic_sums import by_cyclic_sum, is_cyclic, middle_terms
from .holder import by_holder
from .signs import SignProver, above_zero, is_transcendental

if TYPE_CHECKING:
    from ..polynomial.relaxations import Relaxation, Summand

_SIZES = {
    1: (200, 1500, 4000),
    2: (200, 1500, 4000, 9000),
    3: (200, 1500, 4000, 16000),
}  # rising limits on the unknowns, by effort
_SHARE = 0.7  # of the time that is left
_FIRST_ATTEMPT = 1.5  # seconds, as the search for a counterexample is still to come
_PIECES = 0.7  # seconds for each effort, as the pieces of a cyclic sum are meant to be easy
_EXTRA_DEGREES = 5
_MAX_SPLITS = 5
_MAX_ZEROS = 6
_FEW_VARIABLES = 4
_DEPTH = 3


class SquaresProver(SignProver):
    """A sign prover whose last resort is the semidefinite programme."""

    def __init__(self, refuter: Refuter) -> None:
        super().__init__(refuter, [by_holder])
        self.samples = RaySamples()
        self._effort, self._strict = 1, False  # of the present attempt and its goal
        self._tried: set[object] = set()

    def suits(self, branch: Branch, goal: Term) -> bool:
        """Is it a cyclic algebraic inequality, or a polynomial one in a few variables? Few other methods reach them."""
        if goal.op not in INEQUALITIES or is_transcendental(branch, goal):
            return False
        gap = excess(goal)[0]
        atoms = branch.atoms_of(branch.algebra.poly(gap))
        return (
            len(atoms) <= _FEW_VARIABLES and all(atom.op == "real" and not atom.args for atom in atoms)
        ) or is_cyclic(branch, gap)

    def attempt(self, branch: Branch, goal: Term, effort: int) -> bool:
        """Try the goal as it stands, with small programmes, and then with its roots and common factors taken out."""
        is_algebraic = not any(x.is_binder or (x.op in ("exp", "log") and not is_closed(x)) for x in goal.walk())
        if goal.op not in (*RELATIONS, "or") or (effort < 2 and not is_algebraic):
            return False
        if (attempt := (tuple(branch.stated), goal, effort)) in self._tried:
            return False
        self._effort = effort
        self._failed.clear()
        clock = self.refuter.clock
        seconds = _SHARE * clock.left
        if effort == 1 and not (goal.op in INEQUALITIES and is_cyclic(branch, excess(goal)[0])):
            seconds = min(seconds, _FIRST_ATTEMPT)
        with clock.at_most(seconds), suppress(LimitExceeded, TooLarge):
            if goal.op in INEQUALITIES and is_scalar_formula(goal):
                gap, self._strict = excess(goal)
                if not self.plausible(branch, gap, self._strict):
                    return False
                if not is_transcendental(branch, gap) and self._by_algebra(branch, gap):
                    return True
            if not self._by_squares(branch, goal, _SIZES[self._effort]):
                self._tried.add(attempt)
        return branch.knows(goal)

    def _by_algebra(self, branch: Branch, gap: Term) -> bool:
        """The devices that leave a smaller programme get a part of the time each."""
        if not any(atom.args for atom in branch.atoms_of(branch.algebra.poly(gap))):
            return False
        self.prepare(branch, gap, 0)
        clock = self.refuter.clock
        for tactic, seconds in ((by_cyclic_sum, _PIECES * self._effort), (by_holder, inf)):
            with clock.at_most(min(seconds, clock.left / 2)), suppress(LimitExceeded):
                if tactic(self, branch, gap, self._strict, _DEPTH):
                    return True
        goal = above_zero(gap, self._strict)
        for gaps in islice(middle_terms(branch, gap), 0 if self._strict else 1):
            with clock.share(0.6):
                if all(self._by_algebra(branch, part) for part in gaps):
                    branch.sign(Term("+", *gaps))
                    return branch.knows(goal)
        return self._by_squares(branch, goal, _SIZES[self._effort][:1]) or self.prove(branch, gap, self._strict, _DEPTH)

    def _last_resort(self, branch: Branch, poly: Poly, strict: bool, depth: int) -> bool:
        goal = above_zero(branch.term_of(poly), strict)
        is_side_condition = strict and not self._strict
        return self.refuter.easy(branch, goal) or self._by_squares(
            branch, goal, _SIZES[self._effort][: 1 if is_side_condition else None]
        )

    def _by_squares(self, branch: Branch, goal: Term, sizes: tuple[int, ...]) -> bool:
        if branch.knows(goal):
            return True
        inner = branch.child()
        inner.assume(negation(goal), from_goal=True)
        self._close(inner, sizes, _MAX_SPLITS)
        return conclude(branch, inner, goal)

    def _close(self, branch: Branch, sizes: tuple[int, ...], splits: int) -> bool:
        """Reach a contradiction in each case of the open disjunctions."""
        vectors = VectorInstantiator(branch, 1, self.refuter.easy)
        instantiate(branch, 0, self.refuter.easy)
        vectors.triangles()
        for fact in vectors.written("==") + vectors.written("!="):
            if fact.args[0].sort == VECTOR:
                branch.axiom("vector_square", fact.args[0] - fact.args[1])
        while branch.conflict is None and splits >= 0:
            splits -= 1
            if cases := [clause for clause in branch.clauses if clause not in branch.optional]:
                parts = branch.ordered(min(cases, key=lambda clause: (len(clause.parts), hash(clause))).parts)
                case, inner = next(part for part in parts if branch.truth(part)[0] is None), branch.child()
                inner.assume(branch.fact_of(case), from_goal=True)
                if not (self.refuter.by_contradiction(inner, FALSE, 0) or self._close(inner, sizes, splits)):
                    return False
                conclude(branch, inner, branch.fact_of(opposite(case)), from_goal=True)
            elif not self._identity(branch, _dependent(branch, vectors.equations()), sizes):
                return False
            self.refuter.by_contradiction(branch, FALSE, 1)
        return branch.conflict is not None

    def _identity(self, branch: Branch, dependent: set[int], sizes: tuple[int, ...]) -> bool:
        """Say if a contradiction, or a new fact, was found."""
        with uncounted():
            from ..polynomial.relaxations import Relaxation

        clock = self.refuter.clock
        forms = {frozenset(literal(row.poly, row.signs) for row in rows): rows for rows in presentations(branch)}
        relaxations = {
            key: Relaxation(ReducedSystem(branch, rows, dependent, clock), clock) for key, rows in forms.items()
        }
        for size in sizes:
            for extra in range(_EXTRA_DEGREES):
                for key, relaxation in relaxations.items():
                    if (key, extra, size) not in self._tried:
                        summands = relaxation.identity(extra, size)
                        if summands is not None and _apply(branch, relaxation, summands):
                            return True
                        self._tried.add((key, extra, size))
        return False


def _dependent(branch: Branch, differences: list[Term]) -> set[int]:
    """For each combination of vectors that is 0, a vector that it gives in terms of the others."""
    found: set[int] = set()
    for poly in map(branch.algebra.poly, differences):
        alone = [m[0] for m in poly.terms if len(m) == 1 and sum(m[0] in n for n in poly.terms) == 1]
        found.update([x for x in alone if x not in found][:1])
    return found


def _apply(branch: Branch, relaxation: Relaxation, summands: list[Summand]) -> bool:
    """Turn the identity into steps. If no summand is known to be above 0, learn that the simplest are 0."""

    def factors(summand: Summand) -> list[Term]:
        root = branch.term_of(summand.root)
        return [dot(root, root) if root.sort == VECTOR else root, *(branch.term_of(row.poly) for row in summand.rows)]

    def possible_zeros(summand: Summand) -> list[Term]:
        return [term for term in factors(summand) if 0 in branch.signs_of(branch.algebra.poly(term))]

    if sum(len(summand.root.terms) ** 2 for summand in summands) > MAX_WORK // 4:
        return False
    for summand in summands:
        if (root := branch.term_of(summand.root)).sort == VECTOR:
            branch.axiom("vector_square", root)
        elif len({c > 0 for c in summand.root.terms.values()}) == 1:
            branch.sign(root)
    for row in dict.fromkeys(row for summand in summands for row in summand.rows):
        row.establish(branch)
    multiples, _ = relaxation.system.ideal.divide(branch.algebra.poly(_sum(branch, summands)).scaled(-1))
    for _, row in multiples:
        row.establish(branch)
    nulls = null_terms(branch, multiples)
    if not all(map(possible_zeros, summands)):
        branch.sign(Term("+", _sum(branch, summands), *nulls))
    if branch.conflict is not None:
        return True
    new = [s for s in summands if not branch.knows(any_of(*(equal(term, 0) for term in possible_zeros(s))))]
    new.sort(key=lambda s: (len(possible_zeros(s)), sum(term.nodes for term in possible_zeros(s))))
    simplest = [s for s in new if len(possible_zeros(s)) == 1][:_MAX_ZEROS] or new[:1]
    branch.sign(Term("+", _sum(branch, [s for s in summands if s not in simplest]), *nulls))
    learnt = False
    for terms in map(possible_zeros, simplest):
        inner = branch.child()
        inner.assume(all_of(*(unequal(term, 0) for term in terms)), stated=False)
        inner.sign(_sum(branch, simplest))
        if inner.conflict is not None and not branch.knows(zero := any_of(*(equal(term, 0) for term in terms))):
            steps, needs, _ = inner.proof(inner.conflict)
            branch.infer(HaveStep(zero, steps), zero, needs)
            learnt = True
            if len(terms) == 1 and terms[0].op in ("dot", "norm") and len(set(terms[0].args)) == 1:
                branch.stated.append((equal(vector := terms[0].args[0], vector * 0), True))
    return learnt


def _sum(branch: Branch, summands: list[Summand]) -> Term:
    """The summands, with those of the same rows in one bracket."""
    groups: dict[tuple[Row, ...], list[Term]] = defaultdict(list)
    for summand in summands:
        root = branch.term_of(summand.root)
        square = (dot(root, root), 1) if root.sort == VECTOR else (root, 2 * (summand.root != Poly.of(1)))
        groups[summand.rows].append(product(summand.weight, [square]))
    parts = [
        product(
            Fraction(1),
            [
                (Term("+", *squares) if squares[1:] else squares[0], 1),
                *((branch.term_of(row.poly), n) for row, n in Counter(rows).items()),
            ],
        )
        for rows, squares in groups.items()
    ]
    return Term("+", *parts) if parts else branch.term_of(Poly())
