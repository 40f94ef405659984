"""The order of the search on a goal about functions, sets, norms or matrices.

The hypotheses are instantiated at the points that occur. A numerical programme picks the few instances that are
needed, only those are proved, and the general prover then works from them alone.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from itertools import product

from ...kernel.functions import bounds_above
from ...kernel.operators import dot
from ...kernel.terms import ONE, RELATIONS, TRUE, VECTOR, ZERO, Term, equal
from ..branch import INEQUALITIES, Branch, suppose
from ..clock import uncounted
from ..congruence import same_as
from ..proving import Proving
from ..shapes import pieces_of, replaced, sums_in
from ..theories.sums import relations_in
from .columns import by_monomial
from .constants import add_constant_bounds
from .ground import GROUND, from_only
from .hypotheses import add_instances, is_abstract, is_plain
from .inductions import add_memberships
from .instances import Instances
from .iterations import over_rounds
from .jensen import add_jensen, add_mean_membership
from .laws import Candidate, by_cases, gap_of
from .mean_values import by_mean_value
from .norms import Norms
from .situation import Situation
from .spelt_out import add_smoothness
from .suprema import add_finiteness, add_upper_bound

_GLANCE = -1  # a level of effort with fewer points, and no last resort
_EXACT_ATTEMPT = 0.7  # seconds for the multipliers
_FEW = 8  # so many candidates need no choosing
_FIRST_ATTEMPT = 1.5  # seconds for the algebra


class FunctionProver:
    def __init__(self, prover: Proving) -> None:
        self.prover, self.norms = prover, Norms(prover)
        self._failed: set[object] = set()

    def prepare(self, branch: Branch) -> None:
        """Add what the hypotheses say of their constants, and the properties that they spell out."""
        if self.applies(branch, TRUE) and branch.first_time(("prepared", len(branch.stated))):
            add_smoothness(self.prover, branch)
            add_constant_bounds(self.prover, self.norms, branch)

    def applies(self, branch: Branch, goal: Term) -> bool:
        return GROUND not in branch.done and (is_abstract(goal) or any(is_abstract(x) for x, _ in branch.stated))

    def prove(self, branch: Branch, goal: Term, level: int) -> bool:
        """Try a relation, a membership, or that a function is differentiable at a point."""
        if not self.applies(branch, goal) or is_plain(goal):
            return False
        prover, glance = self.prover, partial(self._attempt, level=_GLANCE)
        is_outermost = not branch.indices and not prover.is_inside_a_sum_rule
        if is_outermost:
            add_memberships(prover, branch, glance)
        if goal.op == "in":
            add_mean_membership(prover, branch, goal)
        if goal.op in RELATIONS:
            add_finiteness(prover, branch, goal, level)
        if goal.op in INEQUALITIES and (mean := add_jensen(prover, branch, goal)) is not None:
            rest = replaced(goal, same_as(branch, mean.args[0]), mean.args[1])
            if rest != goal and prover.prove(branch, rest, level):
                branch.stated.append((rest, False))
        if glance(branch, goal):
            return True
        if goal.op in RELATIONS and add_upper_bound(prover, branch, goal, level):
            return self.prove(branch, goal, level)
        if goal.op in RELATIONS and is_outermost and over_rounds(prover, branch, goal, level, glance):
            return True
        if goal.op in INEQUALITIES and by_mean_value(prover, branch, goal, glance):
            return True
        return (level > 0 or not sums_in(goal)) and self._attempt(branch, goal, level)

    def add_finiteness(self, branch: Branch, statement: Term, level: int) -> None:
        """Try to show that the suprema in a statement are finite. The bounds that it states are the likeliest."""
        if statement.op == "all":  # perhaps it says that a supremum is finite
            for least in (x for x in statement.walk() if x.op == "sup" and x.free <= statement.free):
                if branch.algebra.formula(bounds_above(least, least)) == branch.algebra.formula(statement):
                    add_finiteness(self.prover, branch, equal(least, least), level)
        for relation in relations_in(statement):
            add_finiteness(self.prover, branch, relation, level)

    def contradict(self, branch: Branch, level: int) -> None:
        """Try to show that no function, set, norm or matrix meets the hypotheses."""
        self.prepare(branch)
        if self.applies(branch, TRUE) and branch.conflict is None:
            self._attempt(branch, ONE <= ZERO, level)

    def _attempt(self, branch: Branch, goal: Term, level: int) -> bool:
        if branch.knows(goal):
            return True
        attempt = (tuple(branch.stated), goal, level)
        if attempt in self._failed or goal.op not in (*RELATIONS, "in", "differentiable_at"):
            return False
        expiries = self.prover.refuter.clock.expiries
        if suppose(branch, TRUE, goal, lambda inner: self._prove(inner, goal, level), stated=False):
            return True
        if expiries == self.prover.refuter.clock.expiries:
            self._failed.add(attempt)
        return False

    def _prove(self, branch: Branch, goal: Term, level: int) -> bool:
        add_instances(self.prover, branch, goal, 1 + (level > 1))
        self.prepare(branch)
        situation = Situation(self.prover, self.norms, branch, goal, partial(self._attempt, level=_GLANCE))
        if situation.holds(goal) or goal.op not in RELATIONS:
            return branch.knows(goal)
        if all(self._inequality(situation, part, level) for part in self._inequalities(branch, situation.goal)):
            situation.rewritten.carry_back(branch, goal)
        return branch.knows(goal)

    def _inequalities(self, branch: Branch, goal: Term) -> list[Term]:
        if goal.op in INEQUALITIES:
            return [goal]
        difference = goal.args[0] - goal.args[1]
        if difference.sort == VECTOR:
            branch.axiom("vector_square", difference)
            return [Term("<=" if goal.op == "==" else ">", dot(difference, difference), ZERO)]
        return [Term(op, *goal.args) for op in ("<=", ">=")] if goal.op == "==" else [difference**2 > 0]

    def _inequality(self, situation: Situation, goal: Term, level: int) -> bool:
        branch, plain = situation.branch, [fact for fact in situation.relations if is_plain(fact)]
        if branch.knows(goal):
            return True
        with uncounted():
            from .combination import Combination

        combination, tried = Combination(self.prover, branch, goal, plain), set[frozenset[Term]]()
        instances = Instances(situation)
        for width, lengths in product(range(2 if level < 1 else 3), (False, True)):
            candidates = instances.candidates(width, lengths)
            if (facts := frozenset(each.fact for each in candidates)) not in tried:
                tried.add(facts)
                if (chosen := combination.choose(candidates)) is not None:
                    for candidate in chosen:
                        candidate.argument(branch)
                    if lengths and self._from(
                        branch, goal, chosen, plain, 0
                    ):  # products of lengths leave much to guess
                        return True
                    with self.prover.refuter.clock.at_most(_EXACT_ATTEMPT):
                        if combination.prove(chosen):
                            chosen = [Candidate(combination.gap >= 0)]
                    if self._from(branch, goal, chosen, plain, max(level, 1)):
                        return True
            if not width and lengths and self._by_pieces(situation, goal, level):
                return True
        nearest = instances.candidates(0, True)
        return level >= 0 and len(nearest) <= _FEW * (1 + level) and self._from(branch, goal, nearest, plain, level)

    def _by_pieces(self, situation: Situation, goal: Term, level: int) -> bool:
        """A maximum that the goal bounds from above is one of its pieces, and likewise a minimum."""
        branch, easy = situation.branch, self.prover.refuter.easy
        for monomial, c in sorted(by_monomial(branch, gap_of(goal)).items()):
            for atom in (branch.algebra.atoms[x] for x in monomial):
                if pieces_of(atom) and not easy(branch, branch.term_of(c.scaled(-1 if atom.op == "min" else 1)) >= 0):
                    branch.axiom("definition", atom, optional=False)
                    cases = (equal(atom, piece) for piece in pieces_of(atom))
                    parts = (replaced(goal, same_as(branch, atom), piece) for piece in pieces_of(atom))
                    for case, part in zip(cases, parts, strict=True):
                        if part == goal or not self._attempt(branch, part, level):
                            return False
                        hole = self.prover.new_variable(Term("real", name="h"))
                        branch.axiom("congruence", replaced(goal, same_as(branch, atom), hole), hole, *case.args[::-1])
                    return by_cases(branch, TRUE, goal)
        return False

    def _from(self, branch: Branch, goal: Term, chosen: Sequence[Candidate], plain: list[Term], level: int) -> bool:
        """Prove the chosen facts, and the goal from those and from what is known of plain numbers."""
        for candidate in chosen:
            candidate.argument(branch)
        facts = [candidate.fact for candidate in chosen if branch.knows(candidate.fact)]

        with self.prover.refuter.clock.at_most(_FIRST_ATTEMPT * max(level, 0.3) ** 2):
            from_only(branch, [*plain, *facts], goal, lambda inner: self.prover.prove(inner, goal, level))
        return branch.knows(goal)
