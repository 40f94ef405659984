"""A sum of nonnegative terms is at least each of them."""

from __future__ import annotations

from functools import partial
from itertools import product

from ...kernel.terms import NUMBER, Term, all_of, instance
from ..branch import INEQUALITIES, Branch
from ..proving import Proving
from ..shapes import offset, sums_in
from ..sums.inequalities import above_a_term
from ..sums.strategy import stated_sums
from ..theories.sums import places_for
from .goals import by_estimating, slopes
from .witnesses import named_indices

_BOUNDING = "bounding a term"  # marks a branch while the signs of the terms are proved


def by_one_term(prover: Proving, branch: Branch, goal: Term, level: int) -> bool:
    """Put one term in the place of a sum that the goal wants large."""
    totals = [total for total in sums_in(goal) if total.sort == NUMBER] if goal.op in INEQUALITIES else []
    for place, total in product(named_indices(branch, goal) if totals else (), totals):
        body, k, first, last = total.args
        justify = partial(above_a_term, prover, total=total, place=place, level=level)
        if (
            all(offset(branch, place, end) is None for end in (first, last))
            and prover.refuter.easy(branch, all_of(first <= place, place <= last))
            and prover.models.suggest(branch, Term("forall", body >= 0, k, first, last))
            and 1 in slopes(prover, branch, goal, total)
            and by_estimating(prover, branch, goal, total, instance(total, place), justify, level)
        ):
            return True
    return False


def by_a_stated_term(prover: Proving, branch: Branch, goal: Term, _level: int) -> bool:
    """A hypothesis that bounds a sum bounds each of its terms that the goal speaks of."""
    if sums_in(goal) or len(branch.indices) > 1 or _BOUNDING in branch.done:
        return False
    terms = [(total, place) for total in stated_sums(branch)[:3] for place in places_for(branch, total, goal)[:2]]
    terms = [term for term in terms if branch.first_time(("stated term", *term))]
    if not (terms and prover.models.suggest(branch, goal)):
        return False
    branch.done.add(_BOUNDING)
    try:
        found = [above_a_term(prover, branch, total, place, 0) for total, place in terms]
    finally:
        branch.done.remove(_BOUNDING)
    return any(found) and (prover.refuter.easy(branch, goal) or prover.refuter.by_contradiction(branch, goal, 0))
