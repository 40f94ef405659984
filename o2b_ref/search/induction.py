"""Induction: on the index of a `forall`, on the upper limit of a sum, or on the index of a recursion."""

from __future__ import annotations

from collections.abc import Iterator

from ..kernel.polynomials import Poly
from ..kernel.terms import NUMBER, RELATIONS, TRUE, Term, equal, implies, instance, lift, substitute
from .branch import Branch, subterms, suppose
from .polynomial.elimination import split
from .proving import Proving


class Induction:
    def __init__(self, prover: Proving) -> None:
        self.prover, self._began = prover, False
        self.base_cases: dict[Term, Term] = {}  # a goal, and where an induction for it is known to start

    def forall(self, branch: Branch, goal: Term, level: int) -> bool:
        def directly(effort: int) -> bool:
            return self.prover.for_each(
                branch, goal, lambda inner, k: self.prover.prove(inner, instance(goal, k), effort)
            )

        return any(directly(effort) or self._induct(branch, goal, effort) for effort in range(level + 1))

    def _induct(self, branch: Branch, goal: Term, level: int, origin: Term | None = None) -> bool:
        """`origin` is the goal of which this `forall` is the general form."""
        first, varying = goal.args[2], goal.args[1 if origin is None else 3]

        def base_and_step(inner: Branch, k: Term) -> bool:
            body, inner.inducting = instance(goal, k), True
            if not self.prover.prove(inner, instance(goal, first), level):
                return False
            self._began = True
            if origin is None or not self.prover.refuter.easy(branch, varying > first):  # a case that can occur
                self.base_cases.setdefault(goal if origin is None else origin, equal(varying, first))
            if not self.prover.prove(inner, implies(first <= k - 1, body), level):
                return False
            for relation in subterms(body):
                if relation.op in RELATIONS:
                    difference = relation.args[0] - relation.args[1]
                    difference = difference if difference.sort == NUMBER else Term("dot", difference, difference)
                    inner.axiom("congruence", difference, k, k, first)
            inner.axiom("integer_gap", k - first)
            return self.prover.prove(inner, implies(k <= first, body), 0) and self.prover.prove(inner, body, 0)

        return self.prover.for_each(branch, goal, base_and_step, induct=True)

    def on_a_limit(self, branch: Branch, goal: Term, level: int) -> bool:
        """Generalise a sum's upper limit in the goal, or the index of a sequence with a recursion, and induct on it."""
        k, tried = self.prover.new_index(), set()
        ranges = [part.args[2:] for part in subterms(goal) if part.op == "sum"]
        if level and any(fact.op == "forall" for whole, _ in branch.stated for fact in subterms(whole)):
            ranges += [(lift(1), index) for part in subterms(goal) if part.is_element for index in part.args]
        for first, last in ranges:
            integers = [x for x in last.free if x.op == "int" and branch.algebra.poly(last - x).constant is not None]
            n = integers[0] if integers else last
            if not n.free:
                continue
            start = branch.term_of(branch.algebra.poly(first + n - last))
            bounds = [bound for bound in compared_with(branch, n) if not bound.free and bound.value.denominator == 1]
            for begin in [*bounds, start, start - 1]:
                key = (branch.algebra.poly(n), branch.algebra.poly(begin))
                if key in tried or not self.prover.refuter.easy(branch, begin <= n):
                    continue
                tried.add(key)
                general = Term("forall", replace_throughout(goal, n, k), k, begin, n)

                def method(inner: Branch, general: Term = general, n: Term = n) -> bool:
                    if not self._induct(inner, general, level, goal):
                        return False
                    inner.axiom("forall_instance", general, n)
                    return self.prover.prove(inner, goal, 0)

                self._began = False
                if suppose(branch, TRUE, goal, method):
                    return True
                if self._began:  # then the step failed, and would from an earlier start too
                    break
        return False


def compared_with(branch: Branch, x: Term) -> Iterator[Term]:
    """The terms with which a known linear fact compares x."""
    unknowns = branch.algebra.poly(x).unknowns
    for poly in list(branch.signs) if x.is_variable else ():
        if unknowns <= poly.unknowns:
            powers = split(poly, min(unknowns))
            if len(powers) == 2 and (slope := powers[1].constant) is not None:
                bound: Poly = powers[0].scaled(-1 / slope)
                yield branch.term_of(bound) if bound.constant is None else lift(bound.constant)


def replace_throughout(term: Term, old: Term, new: Term) -> Term:
    if old.is_variable:
        return substitute(term, {old: new})
    return new if term == old else term.with_args(*(replace_throughout(arg, old, new) for arg in term.args))
