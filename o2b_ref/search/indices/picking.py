"""Sums with an indicator of their index: it picks out one term, or a part of the range."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from ...kernel.terms import NUMBER, ONE, ZERO, Term, equal, instance, substitute
from ..branch import INEQUALITIES, Branch
from ..proving import Proving
from ..shapes import added, has_choices, multiplied, normalised, sums_in
from ..sums.increments import Total, by_increments, up_to
from ..sums.potentials import with_bounds
from ..sums.ranges import cut_at, exchanges
from ..theories.sums import SumInstantiator
from .bodies import with_body
from .cases import assuming, conditions, simplified, solved_for, tests_in


def _tests(total: Term) -> Iterator[Term]:
    return (test for condition in conditions(total.args[0]) for test in tests_in(condition))


def _pick(branch: Branch, total: Term) -> tuple[Term, Term, Term] | None:
    """The one index that a sum's term treats apart, the term at other indices, and the excess at that one."""
    for test in _tests(total):
        if test.op in ("==", "!=") and (place := solved_for(branch, total.args[1], test)) is not None:
            usual = assuming(branch, total.args[0], test, test.op == "!=")
            special = simplified(branch, instance(total, place))
            return (
                place,
                usual,
                added([special, -substitute(usual, {total.args[1]: place})] if usual != ZERO else [special]),
            )
    return None


def _summed(branch: Branch, total: Term, body: Term) -> Term:
    return ZERO if body == ZERO else total.with_args(body, *total.args[1:])


def picks_the_outer_index(branch: Branch, total: Term) -> bool:
    """Does an inner sum single out one value of this sum's index? Then the two are better exchanged."""
    tests = (test for inner in sums_in(total.args[0]) for test in _tests(inner) if test.op in ("==", "!="))
    return any(solved_for(branch, total.args[1], test) is not None for test in tests)


def _picked(prover: Proving, branch: Branch, total: Term, level: int) -> Term | None:
    if (pick := _pick(branch, total)) is None:
        return None
    (place, usual, extra), n = pick, prover.new_index()
    parts = [(ONE, up_to(total, n)), *([] if usual == ZERO else [(-ONE, up_to(_summed(branch, total, usual), n))])]
    whole = Total(n, tuple(parts), -Term("indicator", place <= n) * extra)
    SumInstantiator(branch, 0, prover.refuter.easy).instances_for(place)
    if by_increments(prover, branch, whole, total.args[2:], "==", partial(prover.prove, level=level)) is None:
        return None
    inside = Term("indicator", place <= total.args[3]) - Term("indicator", place <= total.args[2] - 1)
    value = added([_summed(branch, total, usual), inside * extra])
    return value if branch.knows(equal(total, value)) else None


def _with_inner_picks(branch: Branch, term: Term) -> Term:
    """What a term comes to if each index that is picked in it is in range. Nothing is proved."""
    term = term.with_args(*(_with_inner_picks(branch, arg) for arg in term.args)) if has_choices(term) else term
    if term.op == "sum" and term.sort == NUMBER and (pick := _pick(branch, term)) is not None:
        return added([_summed(branch, term, pick[1]), pick[2]])
    return term


def add_counts(prover: Proving, branch: Branch, total: Term) -> None:
    """Where a sum is over a function of counts, one for each index, say what the counts add up to."""
    for count in sums_in(total.args[0]):
        counts, each = (total.with_args(x, *total.args[1:]) for x in (count, count.args[0]))
        if counts != total and _pick(branch, each) is not None and branch.first_time(("counts", counts)):
            value = count.with_args(body := _with_inner_picks(branch, each), *count.args[1:])
            if count.args[1] not in body.free:
                value = multiplied([normalised(branch, count.args[3] - count.args[2] + 1), body])
            if prover.models.suggest(branch, fact := equal(counts, value)) and prover.prove(branch, fact, 0):
                branch.stated.append((fact, False))
                branch.done.add((exchanges, counts))


def _bodies(prover: Proving, branch: Branch, total: Term) -> Iterator[Term]:
    """Plainer terms that the sum may have: with inner picks made, with a test decided, or by an equation assumed."""
    body, k = total.args[:2]
    yield _with_inner_picks(branch, body)
    for test in _tests(total):
        if test.op in INEQUALITIES and solved_for(branch, k, test) is not None:
            yield from (assuming(branch, body, test, truth) for truth in (True, False))
    yield from (x for x in with_bounds(branch, body)[:1] if _pick(branch, _summed(branch, total, x + 0)) is not None)


def _cut(prover: Proving, branch: Branch, total: Term) -> Term | None:
    """Split the range where a comparison with the index changes its truth."""
    k, first, last = total.args[1:]
    for test in _tests(total):
        if test.op in INEQUALITIES and (place := solved_for(branch, k, test)) is not None:
            at, after = (branch.knows(substitute(test, {k: x})) for x in (place, place + 1))
            cut = normalised(branch, place - 1 if at == after else place)
            if all(prover.refuter.easy(branch, x) for x in (first - 1 <= cut, cut <= last)):
                return cut_at(prover, total, cut, branch)
    return None


def resolved(prover: Proving, goal: Term, level: int, branch: Branch) -> dict[Term, Term]:
    """Values, which are proved, for the goal's sums with choices that depend on the index alone."""
    values = {}
    for total in (total for total in sums_in(goal) if total.sort == NUMBER and has_choices(total.args[0])):
        if not branch.first_time(("resolved", total)):
            continue
        value, (body, k, *limits) = _picked(prover, branch, total, level), total.args
        for other in _bodies(prover, branch, total) if value is None else ():
            likely = other != body and prover.models.suggest(branch, Term("forall", equal(body, other), k, *limits))
            if likely and (value := with_body(prover, branch, total, other, level)) is not None:
                break
        if value is not None or (value := _cut(prover, branch, total)) is not None:
            values[total] = value
    return values
