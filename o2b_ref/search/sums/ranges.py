"""Changing the range of a sum: splitting it, reversing it, and exchanging the order of a double sum.

Each function yields a sum with an equal term, and the means to prove that they are equal.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial
from itertools import product

from ...kernel.terms import NUMBER, ONE, ZERO, Term, equal, instance
from ..branch import Branch
from ..congruence import rewrite
from ..proving import Proving
from ..shapes import multiplied, normalised, offset, sums_in, tidied
from ..theories.sums import known_foralls, places_for
from .comparison import linear_parts
from .increments import Total, by_increments, over, settled, termwise, up_to

REARRANGING = "rearranging"  # marks a branch whose goal needs no rule but linearity
Equation = tuple[Term, Callable[[Branch], Term | None]]  # a sum, and what proves and gives its new value


def _solved(prover: Proving, total: Term, whole: Total, first: Term, last: Term, branch: Branch) -> Term | None:
    """The value of a sum, from a total that starts with that sum and does not change."""

    def method(inner: Branch, goal: Term) -> bool:
        k, gap = inner.indices[-1], goal.args[0]
        inner.done.add(REARRANGING)
        plain = settled(
            prover, inner, gap, lambda part: k - 1 if offset(inner, part.args[3], k) == 0 and _is_nested(part) else None
        )
        if prover.prove(inner, equal(plain, 0), 0):
            inner.sign(plain + (gap - plain))
        return inner.knows(goal)

    if (gain := by_increments(prover, branch, whole, (first, last), "==", method)) is None:
        return None
    branch.sign(gain)
    exact = tidied(branch, total - gain)
    value = tidied(branch, rewrite(branch, exact, {x: ZERO for x in sums_in(exact) if _vanishes(prover, branch, x)}))
    branch.sign((total - exact) + (exact - value))
    return value if branch.knows(equal(total, value)) else None


def _vanishes(prover: Proving, branch: Branch, total: Term) -> bool:
    """Show that a sum of empty sums is 0."""

    def method(inner: Branch, goal: Term) -> bool:
        inner.axiom("definition", instance(total, inner.indices[-1]))
        return inner.knows(goal)

    is_empty = total.args[0].op == "sum" and offset(branch, *total.args[0].args[2:]) == 1
    return is_empty and termwise(prover, branch, [(ONE, total)], "==", method)


def _depends_on(index: Term, total: Term) -> bool:
    return index in total.free


def _is_nested(total: Term) -> bool:
    return bool(sums_in(total.args[0]))


def splittings(prover: Proving, branch: Branch, sums: list[Term]) -> Iterator[Equation]:
    """Cut a sum where another sum or a hypothesis begins or ends, if that is well inside its range."""
    seen = set()
    for total, other in product(sums, [*sums, *known_foralls(branch)]):
        first, last = total.args[2:]
        for cut in (other.args[3], normalised(branch, other.args[2] - 1)):
            near = offset(branch, cut, first) is not None or offset(branch, cut, last) is not None
            if (
                near
                or (other.op == "forall" and not places_for(branch, other, total.args[0]))
                or total in seen
                or not all(prover.refuter.easy(branch, x) for x in (first - 1 <= cut, cut <= last))
            ):
                continue
            seen.add(total)
            yield total, partial(cut_at, prover, total, cut)


def cut_at(prover: Proving, total: Term, cut: Term, branch: Branch) -> Term | None:
    """A sum as that of its terms up to the cut, and that of the later ones. That is proved."""
    n, start = prover.new_index(), normalised(branch, cut + 1)
    whole = Total(n, ((ONE, up_to(total, n)), (-ONE, over(total, start, n))))
    return _solved(prover, total, whole, start, total.args[3], branch)


def reversals(prover: Proving, branch: Branch, sums: list[Term]) -> Iterator[Equation]:
    """Count from the other end, where the terms then mention the upper limit less often."""

    def mentions(body: Term, limit: Term) -> int:
        return sum(part in limit.free for part in normalised(branch, body).walk())

    for total in sums:
        (first, last), j, n = total.args[2:], prover.new_index(), prover.new_index()
        body = _tidy_arguments(branch, instance(total, last - j))
        if mentions(body, last) < mentions(instance(total, j), last):
            whole = Total(n, ((ONE, up_to(total, n)), (ONE, Term("sum", body, j, ZERO, last - n - 1))))
            yield total, partial(_solved, prover, total, whole, first, last)


def _tidy_arguments(branch: Branch, term: Term) -> Term:
    """An equal term in which T − (T − j) reads j."""
    if term.op == "+" and term.sort == NUMBER and (plain := normalised(branch, term)).nodes < term.nodes:
        return plain
    return term if term.is_binder else term.with_args(*(_tidy_arguments(branch, arg) for arg in term.args))


def exchanges(prover: Proving, branch: Branch, sums: list[Term]) -> Iterator[Equation]:
    """Exchange the order of summation, over a rectangle or a triangle."""
    for total in sums:
        t, k, n = prover.new_index(), prover.new_index(), prover.new_index()
        parts, rest = linear_parts(instance(total, t), partial(_depends_on, t))
        if len(parts) != 1:
            continue
        ((weight, inner),), (first, last) = parts, total.args[2:]
        (low, high), body = inner.args[2:], multiplied([weight, instance(inner, k)])
        others = ((-ONE, Term("sum", rest, t, first, n)),) if rest != ZERO else ()
        if t not in low.free | high.free:
            swapped, start = Term("sum", Term("sum", body, t, first, n), k, low, high), first
        elif t not in low.free and (d := offset(branch, high, t)) is not None:
            swapped = Term("sum", Term("sum", body, t, normalised(branch, k - d), n), k, low, normalised(branch, n + d))
            late = offset(branch, low - d, first)
            start = normalised(branch, first + max(late or 0, 0))
        elif t not in high.free and (d := offset(branch, low, t)) is not None and offset(branch, high, last) == 0:
            # The triangle above the diagonal is what the one below it becomes.
            below = Term(
                "sum", Term("sum", body, t, first, normalised(branch, k - d)), k, normalised(branch, first + d), high
            )
            if rest == ZERO:
                yield total, partial(_by_exchanging_back, prover, total, below)
            continue
        else:
            continue
        whole = Total(n, ((ONE, up_to(total, n)), *others), -swapped)
        yield total, partial(_solved, prover, total, whole, start, last)


def _by_exchanging_back(prover: Proving, total: Term, below: Term, branch: Branch) -> Term | None:
    for _, prove in exchanges(prover, branch, [below]):
        if (value := prove(branch)) is not None and prover.prove(branch, equal(total, value), 0):
            branch.sign((total - value) - (below - value))
            return below
    return None
