"""Proving a goal by its shape: conjunctions, conditions, quantifiers, induction over sums, signs of derivatives."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from itertools import count

from ...kernel.calculus import derivative
from ...kernel.limits import LimitExceeded, Rejected
from ...kernel.polynomials import Poly
from ...kernel.proofs import induction_hypotheses
from ...kernel.terms import NUMBER, RELATIONS, TRUE, Term, all_of, implies, instance, lift, substitute
from ...kernel.validity import domain
from .branch import Branch, subterms
from .clock import Clock
from .instances import define_atoms
from .refuter import Refuter
from .rows import split

_MAX_DERIVATIVES = 2


class Prover:
    def __init__(self, clock: Clock) -> None:
        self.refuter = Refuter(clock)
        self._fresh = count(1)

    def prove(self, branch: Branch, goal: Term, level: int, derivatives: int = _MAX_DERIVATIVES) -> bool:
        """Make the goal known in the branch, trying each level of effort up to `level`."""
        if branch.knows(goal):
            return True
        if goal.op == "and":
            return all(self.prove(branch, part, level, derivatives) for part in goal.args)
        if goal.op == "if":
            condition, fact = goal.args
            return suppose(branch, condition, fact, lambda inner: self.prove(inner, fact, level, derivatives))
        if goal.op == "forall":
            return self._forall(branch, goal, level)
        define_atoms(branch, self.refuter.easy)
        if self.refuter.easy(branch, goal):
            return True
        if goal.op == "==" and goal.args[0].sort == NUMBER:
            return self.prove(branch, all_of(Term("<=", *goal.args), Term(">=", *goal.args)), level, derivatives)
        for effort in range(level + 1):
            if (
                (effort < 2 and self.refuter.by_contradiction(branch, goal, effort, narrow=True))
                or (not effort and self.refuter.by_contradiction(branch, goal, effort))
                or (not branch.indices and self._by_induction(branch, goal, effort))
                or (effort and self.refuter.by_contradiction(branch, goal, effort))
                or (effort and derivatives and self._by_derivative(branch, goal, effort, derivatives - 1))
            ):
                return True
        return False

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
        branch.infer({"rule": "induction", "fact": fact, "proof": steps}, fact, needs)
        return True

    def _forall(self, branch: Branch, goal: Term, level: int) -> bool:
        def directly(effort: int) -> bool:
            return self.for_each(branch, goal, lambda inner, k: self.prove(inner, instance(goal, k), effort))

        return any(directly(effort) or self._induct(branch, goal, effort) for effort in range(level + 1))

    def _induct(self, branch: Branch, goal: Term, level: int) -> bool:
        first = goal.args[2]

        def base_and_step(inner: Branch, k: Term) -> bool:
            body = instance(goal, k)
            if not self.prove(inner, instance(goal, first), level, 0):
                return False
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
        """Generalise the upper limit of a sum in the goal, and induct on it."""
        k = Term("int", name=f"k'{next(self._fresh)}")
        tried = set()
        for total in [part for part in subterms(goal) if part.op == "sum"]:
            first, last = total.args[2:]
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
                    if not self._induct(inner, general, level):
                        return False
                    inner.axiom("forall_instance", general, n)
                    return self.prove(inner, goal, 0)

                if suppose(branch, TRUE, goal, method):
                    return True
        return False

    def _by_derivative(self, branch: Branch, goal: Term, level: int, derivatives: int) -> bool:
        """The goal holds at some point, and only gets truer as one variable moves away from there."""
        if goal.op not in ("<=", "<", ">=", ">"):
            return False
        gap = goal.args[1] - goal.args[0] if goal.op[0] == "<" else goal.args[0] - goal.args[1]
        curved = [p for p in subterms(gap) if p.op in ("exp", "log") or (p.op == "^" and p.args[1].op != "num")]
        for x in dict.fromkeys(x for part in curved for x in subterms(part) if x.is_variable and x.op == "real"):
            for anchor in _anchors(branch, gap, x):

                def method(inner: Branch, x: Term = x, anchor: Term = anchor) -> bool:
                    return (
                        self.prove(inner, substitute(goal, {x: anchor}), min(level, 1), 0)
                        and self._monotone(inner, gap, x, anchor, x, level, derivatives)
                        and self._monotone(inner, -gap, x, x, anchor, level, derivatives)
                        and self._either_side(inner, goal, gap, x, anchor)
                    )

                if suppose(branch, TRUE, goal, method):
                    return True
        return False

    def _monotone(self, branch: Branch, f: Term, x: Term, a: Term, b: Term, level: int, derivatives: int) -> bool:
        """If a < b can happen, show that f does not fall as x goes from a to b."""
        if self.refuter.easy(branch, b <= a):
            return True
        between = Term("real", name=f"{x.name.partition(chr(39))[0]}'{next(self._fresh)}")
        f = substitute(f, {x: between})
        try:
            slope, conditions = derivative(f, between)
        except LimitExceeded:
            raise
        except Rejected:
            return False
        goal, inner = all_of(*conditions, slope >= 0), branch.child()
        inner.assume(all_of(a <= between, between <= b))
        if not self.prove(inner, goal, level, derivatives) or (why := inner.because(goal)) is None:
            return False
        steps, needs, _ = inner.proof(why)
        step = {"rule": "monotone", "function": f, "variable": between.name, "from": a, "to": b, "proof": steps}
        branch.infer(step, implies(a <= b, substitute(f, {between: a}) <= substitute(f, {between: b})), needs)
        return True

    def _either_side(self, branch: Branch, goal: Term, gap: Term, x: Term, anchor: Term) -> bool:
        branch.axiom("congruence", gap, x, x, anchor, optional=False)
        return self.prove(branch, goal, 0)


def suppose(branch: Branch, condition: Term, goal: Term, method: Callable[[Branch], bool]) -> bool:
    """Work under a condition, in a scope of its own. Of all that `method` derives there, only the goal comes out."""
    inner = branch.child()
    inner.assume(condition)
    if not method(inner) or (why := inner.because(goal)) is None:
        return False
    steps, needs, _ = inner.proof(why)
    step = {"rule": "suppose", "condition": condition, "fact": goal, "proof": steps}
    branch.infer(step, implies(condition, goal), needs, stated=True)
    return True


def _anchors(branch: Branch, gap: Term, x: Term) -> list[Term]:
    """Values of x to start from: those where the two sides visibly meet, and otherwise 0, 1 and the bounds on x."""
    poly = branch.algebra.poly
    usual = [lift(0), lift(1), *_bounds(branch, x)]
    others = sorted((other for other in gap.free if other.sort == NUMBER), key=lambda other: other.name)

    def usable(anchor: Term) -> bool:
        needs = all_of(*domain(substitute(gap, {x: anchor})))
        return x not in anchor.free and branch.truth(branch.algebra.formula(needs))[0] is not False

    tight = [anchor for anchor in usual + others if usable(anchor) and not poly(substitute(gap, {x: anchor})).terms]
    return list({poly(anchor): anchor for anchor in [*tight, *filter(usable, usual)]}.values())[:5]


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
