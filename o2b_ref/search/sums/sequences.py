"""Sequences with a hypothesis about neighbouring elements: the sign of all of them, and the order of any two."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import permutations, product

from ...kernel.terms import NUMBER, ZERO, Term, substitute
from ..branch import INEQUALITIES, Branch, excess, names_in, subterms
from ..proving import Proving
from ..shapes import normalised, offset
from ..theories.sums import SumInstantiator, known_foralls, places_for, relations_in
from .increments import Total, by_increments


@dataclass(frozen=True)
class Recursion:
    """A hypothesis that links an `element` to its neighbours in one of its indices, from `first` to `last`."""

    element: Term
    position: int
    first: Term
    last: Term
    others: tuple[Term, ...]  # the `forall` of each other index

    def everywhere(self, op: str) -> Term:
        """That each element is `op` 0."""
        k, indices = Term("int", name="t'"), list(self.element.args)
        indices[self.position] = k
        fact = Term("forall", Term(op, self.element.with_args(*indices), ZERO), k, self.first, self.last)
        for binder in self.others:
            fact = binder.with_args(fact, *binder.args[1:])
        return fact


def quantified(statement: Term, binders: tuple[Term, ...] = ()) -> Iterator[tuple[tuple[Term, ...], Term]]:
    """The innermost bodies of a `forall`, each with the binders around it."""
    if statement.op == "forall":
        inner = [part for part in subterms(statement.args[0]) if part.op == "forall"]
        for part in inner or [statement.args[0]]:
            yield from quantified(part, (*binders, statement)) if inner else [((*binders, statement), part)]


def recursions(branch: Branch) -> list[Recursion]:
    found = []
    for binders, body in (each for statement in known_foralls(branch) for each in quantified(statement)):
        elements = list(dict.fromkeys(part for part in body.walk() if part.is_element))
        for element, binder in product({x.family: x for x in elements}.values(), binders):
            (k, first, last), alike = binder.args[1:], [x for x in elements if x.family == element.family]
            others = tuple(x for x in binders if x != binder and x.args[1] in element.free)
            for position in range(len(element.args)) if len(alike) > 1 else ():
                shifts = {offset(branch, x.args[position], k) for x in alike}
                if len(near := [shift for shift in shifts if shift is not None]) > 1:
                    ends = (normalised(branch, end) for end in (first + min(near), last + max(near)))
                    found.append(Recursion(element, position, next(ends), next(ends), others))
    return found


def add_invariant_signs(prover: Proving, branch: Branch, goal: Term) -> None:
    """Show by induction that a sequence of the goal stays above 0, or at least 0, as far as its recursion goes."""
    for recursion in recursions(branch):
        element = recursion.element
        if element.sort == NUMBER and element.name in names_in(goal) and branch.first_time(recursion):
            for fact in map(recursion.everywhere, (">", ">=")):
                if branch.knows(fact) or (prover.models.suggest(branch, fact) and prover.prove(branch, fact, 0)):
                    break


def add_orders(prover: Proving, branch: Branch, goal: Term) -> None:
    """Compare the goal's elements of each monotone sequence with each other, and with the ends of that sequence."""
    easy = prover.refuter.easy

    def by_hypothesis(inner: Branch, step: Term) -> bool:
        SumInstantiator(inner, 0, easy).instances_for(step)
        return easy(inner, step)

    for statement in known_foralls(branch):
        for relation in relations_in(statement.args[0]):
            if relation.op not in INEQUALITIES or not all(
                side.is_element or side.op == "call" for side in relation.args
            ):
                continue
            high, minus_low = excess(relation)[0].args
            low, index, poly = minus_low.args[0], statement.args[1], branch.algebra.poly
            rise = next((d for d in (1, -1) if poly(substitute(low, {index: index + d})) == poly(high)), 0)
            if not rise or index not in low.free:
                continue
            present = {poly(x) for x in subterms(goal) if x.op == low.op}
            own = [x for x in places_for(branch, statement, goal) if poly(substitute(low, {index: x})) in present]
            start = min(0, rise)
            ends = [normalised(branch, end) for end in (statement.args[2] + start, statement.args[3] + start + 1)]
            for a, b in permutations([*own[:3], *ends], 2) if own else ():
                wanted = (a in own or b in own) and offset(branch, a, b) is None
                if wanted and branch.first_time(("order", statement, a, b)) and easy(branch, a <= b):
                    n = prover.new_index()
                    total, limits = Total(n, (), substitute(low, {index: n}) * rise), (normalised(branch, a + 1), b)
                    if (gain := by_increments(prover, branch, total, limits, ">=", by_hypothesis)) is not None:
                        branch.stated.append((gain >= ZERO, False))
