"""Sequences with a hypothesis about neighbouring elements: the sign of all of them, and the order of any two."""

from __future__ import annotations

from itertools import permutations

from ...kernel.terms import NUMBER, ZERO, Term
from ..branch import INEQUALITIES, Branch, excess, names_in, subterms
from ..proving import Proving
from ..shapes import normalised, offset
from ..theories.sums import SumInstantiator, known_foralls, relations_in
from .increments import Total, by_increments


def recurring(statement: Term) -> list[Term]:
    """The elements of those sequences that a `forall` has at more than one index."""
    elements = list(dict.fromkeys(part for part in statement.args[0].walk() if part.is_element))
    return [x for x in elements if sum(other.name == x.name for other in elements) > 1]


def add_invariant_signs(prover: Proving, branch: Branch, goal: Term) -> None:
    """Show by induction that a sequence of the goal stays above 0, or at least 0, as far as its recursion goes."""
    for statement in known_foralls(branch):
        (k, first, last), elements = statement.args[1:], recurring(statement)
        for element in {x.name: x for x in elements if x.sort == NUMBER and x.name in names_in(goal)}.values():
            shifts = [
                shift
                for x in elements
                if x.name == element.name and (shift := offset(branch, x.args[0], k)) is not None
            ]
            if not shifts or not branch.first_time(("invariant", statement, element.name)):
                continue
            limits = [normalised(branch, end) for end in (first + min(shifts), last + max(shifts))]
            for op in (">", ">="):
                fact = Term("forall", Term(op, element.with_args(k), ZERO), k, *limits)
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
            if relation.op not in INEQUALITIES or not all(side.is_element for side in relation.args):
                continue
            high, minus_low = excess(relation)[0].args
            low, index = minus_low.args[0], statement.args[1]
            rise, shift = offset(branch, high.args[0], low.args[0]), offset(branch, low.args[0], index)
            if high.name != low.name or rise not in (1, -1) or shift is None:
                continue
            own = [
                x.args[0]
                for x in dict.fromkeys(subterms(goal))
                if x.is_element and x.name == high.name and x.sort == NUMBER
            ]
            start = min(shift, shift + rise)
            ends = [normalised(branch, end) for end in (statement.args[2] + start, statement.args[3] + start + 1)]
            for a, b in permutations([*own[:3], *ends], 2) if own else ():
                wanted = (a in own or b in own) and offset(branch, a, b) is None
                if wanted and branch.first_time(("order", statement, a, b)) and easy(branch, a <= b):
                    n = prover.new_index()
                    total, limits = Total(n, (), high.with_args(n) * rise), (normalised(branch, a + 1), b)
                    if (gain := by_increments(prover, branch, total, limits, ">=", by_hypothesis)) is not None:
                        branch.stated.append((gain >= ZERO, False))
