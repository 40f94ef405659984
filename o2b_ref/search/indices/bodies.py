"""Replacing the terms of a sum by equal ones."""

from __future__ import annotations

from functools import partial

from ...kernel.terms import NUMBER, ONE, ZERO, Term, equal
from ..branch import Branch
from ..proving import Proving
from ..shapes import normalised, sums_in
from ..sums.increments import Total, by_increments, up_to


def with_body(prover: Proving, branch: Branch, total: Term, body: Term, level: int) -> Term | None:
    """The sum with other terms, which are shown to be equal to its own."""
    n, (first, last) = prover.new_index(), total.args[2:]
    if total.args[1] not in body.free and prover.refuter.easy(branch, first - 1 <= last):
        whole = Total(n, ((ONE, up_to(total, n)),), -body * n)
        value = ZERO if body == ZERO else normalised(branch, last - first + 1) * body
    else:
        value = total.with_args(body, *total.args[1:])
        whole = Total(n, ((ONE, up_to(total, n)), (-ONE, up_to(value, n))))
    by_increments(prover, branch, whole, (first, last), "==", partial(prover.prove, level=level))
    return value if branch.knows(equal(total, value)) else None


def _counted(branch: Branch, term: Term) -> Term:
    """What a term comes to if each sum of a constant is a product. Nothing is proved."""
    if not sums_in(term):
        return term
    term = term.with_args(*(_counted(branch, arg) for arg in term.args))
    is_constant = term.op == "sum" and term.sort == NUMBER and term.args[1] not in term.args[0].free
    return normalised(branch, term.args[3] - term.args[2] + 1) * term.args[0] if is_constant else term


def without_constant_sums(prover: Proving, goal: Term, branch: Branch) -> dict[Term, Term]:
    """The sums whose inner sums are of constants, and within a sum those themselves, as products. That is proved."""
    values: dict[Term, Term] = {}
    for total in (total for total in sums_in(goal) if total.sort == NUMBER):
        body = _counted(branch, total.args[0])
        is_inner = bool(branch.indices) and goal.op == "==" and total.args[1] not in body.free
        if (is_inner or body != total.args[0]) and branch.first_time(("counted", total)):
            value = with_body(prover, branch, total, body, 0)
            values |= {} if value is None or value == total else {total: value}
    return values
