"""The standard inequalities for the means in a problem: Jensen's for explicit functions, and Cauchy-Schwarz."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import combinations_with_replacement
from typing import TYPE_CHECKING

from ...kernel.calculus import derivative
from ...kernel.limits import Rejected
from ...kernel.operators import dot
from ...kernel.probability import mean_like
from ...kernel.terms import NUMBER, ONE, Term, instance, substitute
from ...kernel.validity import domain
from ...language.randomness import OMEGA
from ..branch import Branch
from ..shapes import factors, pieces_of
from .algebra import schema
from .consequences import has_evident_sign, signs
from .lifting import by_lifting, is_like
from .parts import has_means, random_names, with_hole
from .scopes import in_range, settled

if TYPE_CHECKING:
    from .prover import ProbabilityProver

_SMOOTH = ("exp", "log", "sqrt", "/", "^", "*")
_MAX_TRIPLES = 12


def _compared(prover: ProbabilityProver, branch: Branch, gap: Term, like: Term) -> list[Term]:
    """That a gap between means is not negative, if that is so at each outcome."""
    return [gap >= 0] * by_lifting(prover, branch, gap, ">=", like, partial(prover.pointwise, level=0))


def pieces(prover: ProbabilityProver, branch: Branch, means: Sequence[Term], _: Sequence[Term]) -> Iterator[Term]:
    """The mean of a maximum is above that of each piece, and the mean of a norm above the norm of the mean."""
    for mean in means:
        body = instance(mean.args[0], b := prover.new_variable(OMEGA))
        side = -1 if body.op in ("min", "min_over") else 1
        for piece in pieces_of(body):
            part = mean_like(mean, piece, b) if b in piece.free else piece
            yield from _compared(prover, branch, (mean - part) * side, mean)
        if body.op in ("max_over", "min_over") and not any(b in limit.free for limit in body.operands):
            k = prover.new_variable(body.args[1])
            gap = (mean - mean_like(mean, instance(body, k), b)) * side
            yield from in_range(branch, k, body.args[2], body.args[3], partial(_compared, prover, gap=gap, like=mean))
        if body.op == "norm":
            centre = mean_like(mean, body.args[0], b)
            if _compared(prover, branch, (length := Term("norm", centre)) * mean - dot(centre, centre), mean):
                facts = [length * mean >= dot(centre, centre), *signs(prover, branch, mean)]
                yield from [length <= mean] * prover.by_algebra(branch, length <= mean, 0, facts)


def tangents(prover: ProbabilityProver, branch: Branch, means: Sequence[Term], _: Sequence[Term]) -> Iterator[Term]:
    """Jensen's inequality for a smooth function of one number, by its tangent at the mean."""
    y = Term("real", name="y'")
    for mean in (mean for mean in means if mean.sort == NUMBER):
        body = instance(mean.args[0], b := prover.new_variable(OMEGA))
        if (argument := _sole_argument(body, b)) is None:
            continue
        f, centre = with_hole(body, argument, y), mean_like(mean, argument, b)
        try:
            slope, needs = derivative(f, y)
            bend = derivative(slope, y)[0]
        except Rejected:
            continue
        if branch.algebra.poly(bend).constant is not None:  # a square's inequality is that of the variance
            continue
        known = list(signs(prover, branch, centre))
        if all(prover.by_algebra(branch, substitute(x, {y: centre}), 0, known) for x in (*needs, *domain(f))):
            value, rise = (substitute(x, {y: centre}) for x in (f, slope))
            for side in (1, -1):
                if _touches(prover, branch, mean, centre, value, rise, side, known):
                    yield (mean - value) * side >= 0
                    break


def _touches(
    prover: ProbabilityProver,
    branch: Branch,
    mean: Term,
    centre: Term,
    value: Term,
    rise: Term,
    side: int,
    known: list[Term],
) -> bool:
    """A power of 1 keeps a term from going under the mean."""
    gap = (mean - value**1 - rise**1 * (centre - centre**1)) * side

    def method(inner: Branch, goal: Term) -> bool:
        return prover.by_algebra(inner, goal, 0, known)

    return by_lifting(prover, branch, gap, ">=", mean, method)


def _sole_argument(body: Term, b: Term) -> Term | None:
    """The largest number inside a smooth function through which alone it depends on the outcome."""
    if body.op not in _SMOOTH or has_means(body):
        return None
    inside = sorted(
        (x for x in set(body.walk()) if x.sort == NUMBER and b in x.free and x.free <= body.free),
        key=lambda x: (-x.nodes, repr(x)),
    )
    hole = Term("real", name="y'")
    whole = (x for x in inside[1:] if b not in with_hole(body, x, hole).free)
    return next((x for x in whole if not _is_linear(body, x)), None)


def _is_linear(body: Term, argument: Term) -> bool:
    """Is the argument a factor of the body, and nowhere else in it?"""
    return argument in (parts := factors(body)) and sum(argument in part.walk() for part in parts) == 1


def cauchy_schwarz(
    prover: ProbabilityProver, branch: Branch, means: Sequence[Term], _: Sequence[Term]
) -> Iterator[Term]:
    """(E R)² ≤ E U · E V, where R² ≤ U·V at each outcome. V may be 1."""
    b, count = prover.new_variable(OMEGA), 0
    numbers = [mean for mean in means if mean.sort == NUMBER]
    squares = [mean for mean in numbers if list(signs(prover, branch, mean))]
    for mean in (mean for mean in means if mean.sort != NUMBER):
        centred = instance(mean.args[0], b) - mean
        yield from signs(prover, branch, mean_like(mean, dot(centred, centred), b))
    for p, q in [*((p, ONE) for p in squares), *combinations_with_replacement(squares, 2)]:
        if p == q or (q != ONE and not is_like(branch, p, q)):
            continue
        u, v = (x if x == ONE else instance(x.args[0], b) for x in (p, q))
        middles = [
            r for r in numbers if r not in (p, q) and is_like(branch, p, r) and random_names(r) == random_names(u * v)
        ]
        if _is_a_square(p) and q != ONE and _is_a_square(q) and has_means(u * v) and u.args[0].sort == NUMBER:
            middles.append(mean_like(p, u.args[0] * v.args[0], b))
        for r in middles:
            if (count := count + 1) <= _MAX_TRIPLES and _is_between(prover, branch, r, p, q):
                yield r**2 <= p * q


def _is_a_square(mean: Term) -> bool:
    body = mean.args[0].args[0]
    return body.op == "^" and body.args[1].op == "num" and body.args[1].value == 2


def _is_between(prover: ProbabilityProver, branch: Branch, r: Term, p: Term, q: Term) -> bool:
    """The mean of x²·U − 2xy·R + y²·V is not negative, and two choices of x and y give the inequality."""
    x, y, u, v, w = (Term("real", name=name) for name in "xyuvw")
    form = x**2 * u - x * y * 2 * w + y**2 * v
    for weights in ((q, r), (r, p + 1)):

        def method(inner: Branch, goal: Term, weights: tuple[Term, Term] = weights) -> bool:
            b = prover.outcome_of(inner)
            at = {key: mean if mean == ONE else instance(mean.args[0], b) for key, mean in ((u, p), (v, q), (w, r))}
            if not all(has_evident_sign(prover, inner, at[key] >= 0) for key in (u, v)):
                return False
            if prover.pointwise(inner, at[w] ** 2 <= at[u] * at[v], 0):
                schema((u >= 0, v >= 0, w**2 <= u * v), form >= 0).specialised(
                    inner, at | {x: weights[0], y: weights[1]}
                )
            return settled(inner, goal)

        gap = substitute(form, {x: weights[0] ** 1, y: weights[1] ** 1, u: p, v: q, w: r})
        if not by_lifting(prover, branch, gap, ">=", p, method, at_one_outcome=False):
            return False
    choices = (substitute(form, {x: a, y: c}) >= 0 for a, c in ((v, w), (w, u + 1)))
    schema((u >= 0, v >= 0, *choices), w**2 <= u * v).specialised(branch, {u: p, v: q, w: r})
    return settled(branch, r**2 <= p * q)
