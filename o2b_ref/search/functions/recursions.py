"""Equations that take a sum or a power back by one round, and that bring different spellings of a sum together."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from ...kernel.terms import MATRIX, NUMBER, Term, equal
from ..branch import Branch, subterms
from ..proving import Proving
from ..sums.linearity import normal_forms
from .ground import GROUND
from .laws import parts_of
from .spans import distinct

_MAX_SUMS = 6


def recursions(prover: Proving, branch: Branch, goal: Term, relations: Sequence[Term]) -> Iterator[Term]:
    """Each is made known."""
    poly, easy = branch.algebra.poly, prover.refuter.easy
    own = distinct(
        branch, (x for x in subterms(goal) if (x.op == "sum" and x.sort != MATRIX) or (x.op == "^" and x.args[1].free))
    )
    stated = distinct(branch, (x for fact in (goal, *relations) for x in subterms(fact) if x.op in ("sum", "^")))
    present = set(map(poly, stated))
    for term in own:
        shorter = term.with_args(*term.args[:-1], term.args[-1] - 1)
        if term.op == "^":
            if poly(shorter) in present:
                fact = branch.axiom("power_step", *shorter.args)
                if easy(branch, fact.args[0]):
                    yield fact.args[1]
        elif poly(shorter) in present or easy(branch, term.args[3] <= term.args[2]):
            for conditions, fact in parts_of(branch.axiom("definition", term)):
                if all(easy(branch, condition) for condition in conditions):
                    yield fact
                    if len(conditions) > 1 and poly(shorter) not in present:
                        own.append(shorter)


def linearity(prover: Proving, branch: Branch, goal: Term, relations: Sequence[Term]) -> list[Term]:
    """For a goal and hypotheses with sums that may be the same but for their spelling. Each is made known."""
    sums = [x for fact in (goal, *relations) for x in subterms(fact) if x.op == "sum" and x.sort == NUMBER]
    if branch.indices or GROUND in branch.done or not 1 < len(sums := distinct(branch, sums)) <= _MAX_SUMS:
        return []
    branch.done.add(GROUND)
    try:
        return [equal(total, value) for total, value in normal_forms(prover, branch, sums).items()]
    finally:
        branch.done.remove(GROUND)
