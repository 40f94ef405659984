"""The prover: it takes a goal apart by its shape, and chooses among refutation, induction and the tactics."""

from __future__ import annotations

from collections.abc import Callable
from math import inf

from ..kernel.geometry import DIMENSION
from ..kernel.proofs import induction_hypotheses
from ..kernel.steps import InductionStep
from ..kernel.terms import MATRIX, NUMBER, RELATIONS, Term, all_of, instance
from .branch import INEQUALITIES, Branch, denial, excess, generalise, subterms, suppose, unfolded
from .clock import Clock
from .functions.explicit_convexity import by_tangents
from .functions.matching import expanded
from .functions.strategy import FunctionProver
from .indices import strategy as indices
from .induction import Induction
from .polynomial.squares import complete_squares
from .refuter import Refuter
from .shapes import has_coordinates, has_elements, sums_in
from .sums.sequences import add_invariant_signs, add_orders, recursions
from .sums.strategy import SUMS_ARE_ATOMS, SumProver, stated_sums
from .tactics.analysis import AnalysisProver
from .tactics.both_sides import BothSides, by_like_atoms, sides
from .tactics.bounding import by_bounding
from .tactics.products import by_expanding_logarithms, by_taking_logarithms
from .tactics.signs import DEPTH, SignProver, above_zero, is_transcendental
from .tactics.substitution import by_substitution
from .tactics.sums_of_squares import SquaresProver
from .theories.powers import square_absolute
from .theories.selection import define_atoms
from .theories.sums import SumInstantiator, known_relations

_COMPARISONS = (*INEQUALITIES, "==")
_FIRST_LOOK = 0.4  # seconds for the rules for sums, before any of their subgoals gets more effort
_SHORT_ATTEMPT = 0.25  # seconds for a short identity, before a long analysis


class Prover:
    """Proves goals in a branch. Each success leaves the goal known there, with its steps."""

    def __init__(self, clock: Clock) -> None:
        self.refuter = Refuter(clock)
        self.signs: SignProver = AnalysisProver(self.refuter, self._by_sums)
        self.squares = SquaresProver(self.refuter)
        self.models, self.sums = self.signs.samples.models, SumProver(self)
        self.induction, self._fresh = Induction(self), self.signs.fresh
        self.functions = FunctionProver(self)

    @property
    def is_inside_a_sum_rule(self) -> bool:
        return self.sums.depth > 0

    def new_index(self) -> Term:
        return Term("int", name=f"k'{next(self._fresh)}")

    def new_variable(self, like: Term) -> Term:
        return Term(like.op, name=f"{like.name.partition(chr(39))[0].replace('#', 'x')}'{next(self._fresh)}")

    def prove(self, branch: Branch, goal: Term, level: int) -> bool:
        """Make the goal known in the branch, trying each level of effort up to `level`."""
        if branch.knows(goal):
            return True
        goal = unfolded(denial(goal.args[0]) if goal.op == "not" else goal)
        if goal.op == "strongly_convex" and by_tangents(self, branch, goal, level):
            return True
        if goal.op != "exists" and (meaning := goal.meaning) is not None:
            return self.prove(branch, meaning, level)
        if goal.op == "all":
            self.functions.add_finiteness(branch, goal, level)
            if branch.knows(goal):
                return True
            x = self.new_variable(goal.args[1])
            return generalise(branch, goal, x, lambda inner, body: self.prove(inner, body, level))
        if goal.op == "and":
            return all(self.prove(branch, part, level) for part in goal.args)
        if goal.op == "if":
            condition, fact = goal.args
            return suppose(branch, condition, fact, lambda inner: self.prove(inner, fact, level))
        if any(total.sort == MATRIX for total in sums_in(goal)):  # the rules for sums know numbers and vectors
            goal = expanded(branch, goal)
        if level and not branch.indices:
            add_invariant_signs(self, branch, goal)
        if goal.op == "forall":
            return self.induction.forall(branch, goal, level)
        easy = self.refuter.easy
        if has_coordinates(goal) or DIMENSION in subterms(goal):
            branch.axiom("definition", DIMENSION)
        self.functions.prepare(branch)
        SumInstantiator(branch, 0, easy).instances_for(goal)
        add_orders(self, branch, goal)
        define_atoms(branch, easy)
        for size in _squared_absolutes(branch, goal):
            square_absolute(branch, size)
        if easy(branch, goal) or _by_completing_squares(branch, goal):
            return True
        if self.functions.prove(branch, goal, level):
            return True
        if (settled := indices.by_its_form(self, branch, goal, level)) is not None:
            return settled
        if goal.op in _COMPARISONS and (self._at_sight(branch, goal) or by_substitution(branch, goal, self._at_sight)):
            return True
        if self._with_sums_as_atoms(branch, goal) or indices.by_a_guess(self, branch, goal, level):
            return True
        if goal.op in RELATIONS and sums_in(goal) and SUMS_ARE_ATOMS not in branch.done:
            return self._with_sums(branch, goal, level)
        return any(
            self._plainly(branch, goal, effort, level) or self._by_induction(branch, goal, effort)
            for effort in range(level + 1)
        )

    def _with_sums_as_atoms(self, branch: Branch, goal: Term) -> bool:
        """For a goal whose sums the hypotheses speak of, or the present index does not change."""
        if goal.op not in RELATIONS or not (own := sums_in(goal)):
            return False
        known = {branch.algebra.poly(total) for each in known_relations(branch) for total in sums_in(each)}
        fixed = branch.indices and not any(branch.indices[-1] in total.free for total in own)
        is_about_atoms = fixed or known.issuperset(map(branch.algebra.poly, own))
        return bool(is_about_atoms) and self.refuter.by_contradiction(branch, goal, 0)

    def _with_sums(self, branch: Branch, goal: Term, level: int) -> bool:
        """The rules for sums prove their own subgoals at each effort in turn, so they are tried just once."""
        own, clock = sums_in(goal), self.refuter.clock
        reduced: list[Term] = []
        with clock.at_most(
            min((0.85 if branch.indices else 0.7) * clock.left, inf if level or self.sums.depth else _FIRST_LOOK)
        ):
            if self._by_parts(branch, goal, level, reduced):
                return True
            if not any(len(sums_in(part)) == len(own) for part in reduced) and self.sums.prove(branch, goal, level):
                return True
        return any(
            self._plainly(branch, goal, effort, level) or (effort == level and self._by_induction(branch, goal, effort))
            for effort in range(level + 1)
        )

    def _at_sight(self, branch: Branch, goal: Term) -> bool:
        """Signs, linear arithmetic and monotonicity: no search, and nothing is multiplied out."""
        define_atoms(branch, easy := self.refuter.easy)
        sizes = {branch.algebra.poly(part) for part in subterms(goal) if part.op == "norm"}
        for part in (part for part in subterms(goal) if part.op == "dot") if sizes else ():
            if sizes.issuperset(branch.algebra.poly(Term("norm", side)) for side in part.args):
                branch.axiom("cauchy_schwarz", *part.args)
                branch.stated.append((part <= Term("norm", part.args[0]) * Term("norm", part.args[1]), False))
        return easy(branch, goal) or BothSides(self, branch, easy).reduce(*sides(goal))

    def _by_parts(self, branch: Branch, goal: Term, level: int, tried: list[Term]) -> bool:
        """Take off what the two sides share, and prove what is left. The parts that are tried go into `tried`."""

        def leaf(inner: Branch, part: Term) -> bool:
            if self.refuter.easy(inner, part):
                return True
            if not self.models.suggest(inner, part):
                return False
            tried.append(part)
            return (bool(sums_in(part)) and self.sums.prove(inner, part, level)) or self.without_sum_rules(
                inner, part, level
            )

        with self.refuter.clock.share(0.9 if sums_in(goal) else 0.4):
            return goal.op in _COMPARISONS and BothSides(self, branch, leaf).reduce(*sides(goal))
        return False

    def without_sum_rules(self, branch: Branch, goal: Term, level: int) -> bool:
        return any(self._plainly(branch, goal, effort, level) for effort in range(level + 1))

    def _plainly(self, branch: Branch, goal: Term, effort: int, level: int) -> bool:
        """The methods for which a sum is an atom, at one effort on the way up to `level`."""
        if goal.op in _COMPARISONS and goal.args[0].sort == NUMBER and self._by_laws(branch, goal, effort):
            return True
        if goal.op == "==" and goal.args[0].sort == NUMBER:
            halves = (Term(op, *goal.args) for op in ("<=", ">="))
            return all(self.refuter.easy(branch, half) or self._general(branch, half, effort, level) for half in halves)
        return self._general(branch, goal, effort, level)

    def _by_laws(self, branch: Branch, goal: Term, effort: int) -> bool:
        """The laws of logarithms and of exponents."""

        def leaf(inner: Branch, part: Term) -> bool:
            define_atoms(inner, self.refuter.easy)
            return self.refuter.easy(inner, part) or (self.models.allow(inner, part) and self.prove(inner, part, 0))

        return not effort and (
            by_expanding_logarithms(self, branch, goal, leaf) or by_taking_logarithms(self, branch, goal, leaf)
        )

    def _general(self, branch: Branch, goal: Term, effort: int, level: int) -> bool:
        refuter, early = self.refuter, effort > 0 and _suits_analysis(branch, goal)
        return (
            (effort == 1 and self.by_a_short_identity(branch, goal))
            or (effort == 1 and self.squares.suits(branch, goal) and self.squares.attempt(branch, goal, effort))
            or (effort == 1 and self._by_bounding(branch, goal, level, early))
            or (early and self._by_analysis(branch, goal, effort))
            or (effort < 2 and refuter.by_contradiction(branch, goal, effort, narrow=True))
            or (not effort and refuter.by_contradiction(branch, goal, effort))
            or (not effort and self._by_hypotheses(branch, goal))
            or (effort > 0 and not sums_in(goal) and self._by_parts(branch, goal, effort, []))
            or (effort > 1 and self.squares.attempt(branch, goal, effort))
            or (effort > 0 and refuter.by_contradiction(branch, goal, effort))
            or (effort > 0 and not early and self._by_analysis(branch, goal, effort))
            or (effort == 1 and self.squares.attempt(branch, goal, effort))
            or (effort > 0 and self._by_stated_sums(branch, goal, effort))
        )

    def _by_hypotheses(self, branch: Branch, goal: Term) -> bool:
        """Bring a hypothesis nearer to the goal: by its functions' arguments, or by the rules for its sums."""
        if goal.op not in RELATIONS or goal.args[0].sort != NUMBER:
            return False
        relations = known_relations(branch)
        differences = (branch.algebra.poly(x.args[0] - x.args[1]) for x in relations if x.args[0].sort == NUMBER)
        atoms = list(dict.fromkeys(atom for poly in differences for atom in branch.atoms_of(poly)))
        if by_like_atoms(self, branch, goal, atoms):
            return True
        unknowns = branch.algebra.poly(goal.args[0] - goal.args[1]).unknowns
        linked = (x for x in relations if sums_in(x) and x.args[0].sort == NUMBER)
        if any(unknowns & branch.algebra.poly(x.args[0] - x.args[1]).unknowns for x in linked):
            with self.refuter.clock.at_most(_FIRST_LOOK):
                self._by_stated_sums(branch, goal, 0)
        return branch.knows(goal)

    def _by_stated_sums(self, branch: Branch, goal: Term, level: int) -> bool:
        """For a goal without sums of its own."""
        if goal.op not in RELATIONS or sums_in(goal) or branch.indices or self.sums.depth or not stated_sums(branch):
            return False
        return self.sums.prove(branch, goal, level)

    def _by_induction(self, branch: Branch, goal: Term, level: int) -> bool:
        """The rules for sums cover the simplest inductions, but for those that follow a recursion."""
        worthwhile = level > 0 or bool(recursions(branch))
        return worthwhile and not (branch.indices or self.sums.depth) and self.induction.on_a_limit(branch, goal, level)

    def _by_sums(self, _: SignProver, branch: Branch, gap: Term, strict: bool, _depth: int) -> bool:
        return bool(sums_in(gap)) and self.sums.prove(branch, above_zero(gap, strict), 1)

    def by_a_short_identity(self, branch: Branch, goal: Term) -> bool:
        clock = self.refuter.clock
        with clock.at_most(_SHORT_ATTEMPT):
            return any(self.refuter.by_contradiction(branch, goal, 1, narrow=narrow) for narrow in (True, False))
        return False

    def _by_bounding(self, branch: Branch, goal: Term, level: int, early: bool) -> bool:
        """Analysis comes first if it suits a smooth goal in two variables at most."""
        rough = any(part.op in ("sqrt", "abs", "max", "min") for part in subterms(goal))
        if goal.op not in INEQUALITIES or level > 2 or (level == 1 and early and not rough and len(goal.free) < 3):
            return False
        clock = self.refuter.clock
        with clock.at_most(min(0.3 * clock.left, 4 * _SHORT_ATTEMPT if early and level == 1 else inf)):
            by_bounding(self.signs, branch, *excess(goal))
        return branch.knows(goal)

    def _by_analysis(self, branch: Branch, goal: Term, effort: int) -> bool:
        """Sums and transcendental functions have few other methods, so they get more of the time."""
        if goal.op not in INEQUALITIES or any(part.op in ("dot", "norm") for part in subterms(goal)):
            return False
        gap, strict = excess(goal)
        sums = [part for part in subterms(gap) if part.op == "sum" and part.free]
        clock = self.refuter.clock
        brief = min(0.3, 2 * _SHORT_ATTEMPT * effort**2 / max(clock.left, _SHORT_ATTEMPT))
        share = 0.75 if sums or is_transcendental(branch, gap) else brief
        with clock.share(share):
            self.signs.prove(branch, gap, strict, DEPTH)
        return branch.knows(goal)

    def for_each(
        self, branch: Branch, goal: Term, method: Callable[[Branch, Term], bool], induct: bool = False
    ) -> bool:
        """Prove a `forall` by applying `method` at an arbitrary index."""
        k = self.new_variable(goal.args[1])
        fact = goal.with_args(instance(goal, k), k, *goal.args[2:])
        inner = branch.child()
        inner.indices.append(k)
        in_range, earlier = induction_hypotheses(fact)
        inner.assume(all_of(in_range, earlier) if induct else in_range)
        if not method(inner, k) or (why := inner.because(fact.args[0])) is None:
            return False
        steps, needs, _ = inner.proof(why)
        branch.infer(InductionStep(fact, steps), fact, needs)
        return True


def _by_completing_squares(branch: Branch, goal: Term) -> bool:
    if goal.op not in INEQUALITIES:
        return False
    gap, strict = excess(goal)
    if (squares := complete_squares(branch, branch.algebra.poly(gap), strict=strict)) is not None:
        branch.sign(squares)
    return branch.knows(goal)


def _squared_absolutes(branch: Branch, goal: Term) -> list[Term]:
    if goal.op not in RELATIONS or goal.args[0].sort != NUMBER:
        return []
    poly, atoms = branch.algebra.poly(goal.args[0] - goal.args[1]), branch.algebra.atoms
    return [atoms[x] for x in sorted(poly.unknowns) if atoms[x].op == "abs" and any(m.count(x) > 1 for m in poly.terms)]


def _suits_analysis(branch: Branch, goal: Term) -> bool:
    """Is it a sum of explicit terms, or transcendental in a few variables? Others tend to follow from hypotheses."""
    if len(goal.free) > 4 or goal.nodes > 50 or has_elements(goal):
        return False
    return any(part.op == "sum" for part in goal.walk()) or (
        is_transcendental(branch, goal) and len(branch.stated) <= 12
    )
