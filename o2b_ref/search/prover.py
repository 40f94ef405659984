"""The prover: it takes a goal apart by its shape, and chooses among refutation, induction and the tactics."""

from __future__ import annotations

from collections.abc import Callable, Iterator

from ..kernel.polynomials import Poly
from ..kernel.proofs import induction_hypotheses
from ..kernel.steps import InductionStep
from ..kernel.terms import NUMBER, RELATIONS, TRUE, Term, all_of, equal, implies, instance, lift, substitute
from .branch import INEQUALITIES, Branch, excess, subterms, suppose
from .clock import Clock
from .polynomial.elimination import split
from .polynomial.squares import complete_squares
from .refuter import Refuter
from .tactics.bisection import by_bisection, by_enclosure
from .tactics.derivatives import by_changing_sign, by_clearing, by_slope
from .tactics.ellipsoids import by_ellipsoid
from .tactics.estimates import by_estimate
from .tactics.log_sums import by_log_sum, by_logarithms
from .tactics.merging import by_merging
from .tactics.relaxation import by_relaxation
from .tactics.series import SeriesProver
from .tactics.signs import DEPTH, SignProver, Tactic, is_transcendental
from .tactics.sums_of_squares import SquaresProver
from .theories.selection import define_atoms

_SHORT_ATTEMPT = 0.25  # seconds for a short identity, before a long analysis
_TACTICS: list[Tactic] = [
    by_ellipsoid,
    by_enclosure,
    by_clearing,
    by_log_sum,
    by_logarithms,
    by_merging,
    by_slope,
    by_changing_sign,
    by_estimate,
    by_bisection,
]


class Prover:
    """Proves goals in a branch. Each success leaves the goal known there, with its steps."""

    def __init__(self, clock: Clock) -> None:
        self.refuter = Refuter(clock)
        self.signs = SignProver(self.refuter, _TACTICS)
        self.squares = SquaresProver(self.refuter)
        self._fresh = self.signs.fresh
        self.base_cases: dict[Term, Term] = {}  # a goal, and where an induction for it is known to start

    def prove(self, branch: Branch, goal: Term, level: int) -> bool:
        """Make the goal known in the branch, trying each level of effort up to `level`."""
        if branch.knows(goal):
            return True
        if level and not branch.indices and goal.op in ("and", "forall", *RELATIONS):
            self._signs_of_sums(branch, goal)
        if goal.op == "and":
            return all(self.prove(branch, part, level) for part in goal.args)
        if goal.op == "if":
            condition, fact = goal.args
            return suppose(branch, condition, fact, lambda inner: self.prove(inner, fact, level))
        if goal.op == "forall":
            return self._forall(branch, goal, level)
        define_atoms(branch, self.refuter.easy)
        if self.refuter.easy(branch, goal) or _by_completing_squares(branch, goal):
            return True
        if goal.op == "==" and goal.args[0].sort == NUMBER:
            return self.prove(branch, all_of(Term("<=", *goal.args), Term(">=", *goal.args)), level)
        early = _suits_analysis(branch, goal)
        for effort in range(level + 1):
            if (
                (effort == 1 and self._by_relaxation(branch, goal, level, early))
                or (effort and early and self._by_analysis(branch, goal, effort))
                or (effort < 2 and self.refuter.by_contradiction(branch, goal, effort, narrow=True))
                or (not effort and self.refuter.by_contradiction(branch, goal, effort))
                or (not branch.indices and self._by_induction(branch, goal, effort))
                or (effort > 1 and self.squares.attempt(branch, goal, effort))
                or (effort and self.refuter.by_contradiction(branch, goal, effort))
                or (effort and not early and self._by_analysis(branch, goal, effort))
                or (effort == 1 and self.squares.attempt(branch, goal, effort))
            ):
                return True
        return False

    def _by_relaxation(self, branch: Branch, goal: Term, level: int, early: bool) -> bool:
        """A short identity comes first, and so does analysis if it suits a goal without roots or cases."""
        rough = any(part.op in ("sqrt", "abs", "max", "min") for part in subterms(goal))
        if goal.op not in INEQUALITIES or level > 2 or (level == 1 and early and not rough):
            return False
        clock = self.refuter.clock
        with clock.share(min(0.1, _SHORT_ATTEMPT / max(clock.left, _SHORT_ATTEMPT))):
            if any(self.refuter.by_contradiction(branch, goal, 1, narrow=narrow) for narrow in (True, False)):
                return True
        with clock.share(0.3):
            by_relaxation(self.signs, branch, *excess(goal))
        return branch.knows(goal)

    def _by_analysis(self, branch: Branch, goal: Term, effort: int) -> bool:
        """Sums and transcendental functions have few other methods, so they get more of the time."""
        if goal.op not in INEQUALITIES or any(part.op in ("dot", "norm") for part in goal.walk()):
            return False
        gap, strict = excess(goal)
        sums = [part for part in subterms(gap) if part.op == "sum" and part.free]
        clock = self.refuter.clock
        brief = min(0.3, 2 * _SHORT_ATTEMPT * effort**2 / max(clock.left, _SHORT_ATTEMPT))
        share = 0.75 if sums or is_transcendental(branch, gap) else brief
        with clock.share(min(0.1, _SHORT_ATTEMPT / max(clock.left, _SHORT_ATTEMPT))):
            if not sums and self.refuter.by_contradiction(branch, goal, 1):
                return True
        with clock.share(share):
            if sums and not branch.indices:
                SeriesProver(self, self.signs).prove(branch, gap, strict)
            else:
                self.signs.prove(branch, gap, strict, DEPTH)
        return branch.knows(goal)

    def _signs_of_sums(self, branch: Branch, goal: Term) -> None:
        """Partial sums of a sequence keep the sign of its terms, which roots, logarithms and quotients depend on."""
        for outer in (part for part in goal.walk() if part.is_binder and not part.args[3].free - goal.free):
            inner = [part for part in outer.args[0].walk() if part.op == "sum" and outer.args[1] in part.args[3].free]
            for total in inner:
                (body, index, first, _), last = total.args, outer.args[3]
                k = Term("int", name="k'0")
                partial = total.with_args(body, index, first, k)
                if total.sort == NUMBER and partial.free <= {k, *goal.free}:
                    for lemma in (
                        Term("forall", partial >= 0, k, first - 1, last),
                        Term("forall", partial > 0, k, first, last),
                    ):
                        if branch.first_time(("lemma", branch.algebra.formula(lemma))):
                            self._induct(branch, lemma, 0)

    def for_each(
        self, branch: Branch, goal: Term, method: Callable[[Branch, Term], bool], induct: bool = False
    ) -> bool:
        """Prove a `forall` by applying `method` at an arbitrary index."""
        k = Term("int", name=f"{goal.args[1].name.partition(chr(39))[0]}'{next(self._fresh)}")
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

    def _forall(self, branch: Branch, goal: Term, level: int) -> bool:
        def directly(effort: int) -> bool:
            return self.for_each(branch, goal, lambda inner, k: self.prove(inner, instance(goal, k), effort))

        return any(directly(effort) or self._induct(branch, goal, effort) for effort in range(level + 1))

    def _induct(self, branch: Branch, goal: Term, level: int, origin: Term | None = None) -> bool:
        """`origin` is the goal of which this `forall` is the general form."""
        first, varying = goal.args[2], goal.args[1 if origin is None else 3]

        def base_and_step(inner: Branch, k: Term) -> bool:
            body = instance(goal, k)
            if not self.prove(inner, instance(goal, first), level):
                return False
            self.base_cases.setdefault(goal if origin is None else origin, equal(varying, first))
            if not self.prove(inner, implies(first <= k - 1, body), level):
                return False
            for relation in subterms(body):
                if relation.op in RELATIONS:
                    difference = relation.args[0] - relation.args[1]
                    difference = difference if difference.sort == NUMBER else Term("dot", difference, difference)
                    inner.axiom("congruence", difference, k, k, first)
            inner.axiom("integer_gap", k - first)
            return self.prove(inner, implies(k <= first, body), 0) and self.prove(inner, body, 0)

        return self.for_each(branch, goal, base_and_step, induct=True)

    def _by_induction(self, branch: Branch, goal: Term, level: int) -> bool:
        """Generalise a sum's upper limit in the goal, or the index of a sequence with a recursion, and induct on it."""
        k = Term("int", name=f"k'{next(self._fresh)}")
        tried = set()
        ranges = [part.args[2:] for part in subterms(goal) if part.op == "sum"]
        if level and any(fact.op == "forall" for whole, _ in branch.stated for fact in subterms(whole)):
            ranges += [(lift(1), part.args[0]) for part in subterms(goal) if part.is_element]
        for first, last in ranges:
            integers = [x for x in last.free if x.op == "int" and branch.algebra.poly(last - x).constant is not None]
            n = integers[0] if integers else last
            if not n.free:
                continue
            start = branch.term_of(branch.algebra.poly(first + n - last))
            bounds = [bound for bound in _bounds(branch, n) if not bound.free and bound.value.denominator == 1]
            for begin in [*bounds, start, start - 1]:
                key = (branch.algebra.poly(n), branch.algebra.poly(begin))
                if key in tried or not self.refuter.easy(branch, begin <= n):
                    continue
                tried.add(key)
                general = Term("forall", _replace(goal, n, k), k, begin, n)

                def method(inner: Branch, general: Term = general, n: Term = n) -> bool:
                    if not self._induct(inner, general, level, goal):
                        return False
                    inner.axiom("forall_instance", general, n)
                    return self.prove(inner, goal, 0)

                if suppose(branch, TRUE, goal, method):
                    return True
        return False


def _by_completing_squares(branch: Branch, goal: Term) -> bool:
    if goal.op not in INEQUALITIES:
        return False
    gap, strict = excess(goal)
    if (squares := complete_squares(branch, branch.algebra.poly(gap), strict=strict)) is not None:
        branch.sign(squares)
    return branch.knows(goal)


def _suits_analysis(branch: Branch, goal: Term) -> bool:
    """Is it a sum of explicit terms, or transcendental in a few variables? Others tend to follow from hypotheses."""
    if len(goal.free) > 4 or goal.nodes > 50 or any(part.is_element for part in goal.walk()):
        return False
    return any(part.op == "sum" for part in goal.walk()) or (
        is_transcendental(branch, goal) and len(branch.stated) <= 12
    )


def _bounds(branch: Branch, x: Term) -> Iterator[Term]:
    """The terms with which a known linear fact compares x."""
    unknowns = branch.algebra.poly(x).unknowns
    for poly in list(branch.signs) if x.is_variable else ():
        if unknowns <= poly.unknowns:
            powers = split(poly, min(unknowns))
            if len(powers) == 2 and (slope := powers[1].constant) is not None:
                bound: Poly = powers[0].scaled(-1 / slope)
                yield branch.term_of(bound) if bound.constant is None else lift(bound.constant)


def _replace(term: Term, old: Term, new: Term) -> Term:
    if old.is_variable:
        return substitute(term, {old: new})
    return new if term == old else term.with_args(*(_replace(arg, old, new) for arg in term.args))
