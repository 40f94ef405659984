"""The standard inequalities for the means in a problem: Jensen's for explicit functions, and Markov's."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import combinations, islice

from ...kernel.calculus import derivative
from ...kernel.limits import Rejected
from ...kernel.operators import dot
from ...kernel.probability import mean_like
from ...kernel.terms import NUMBER, Term, instance, substitute
from ...kernel.validity import domain
from ...language.randomness import OMEGA
from ..branch import INEQUALITIES, Branch, complement, excess
from ..shapes import factors, pieces_of
from .consequences import pointwise_relations, signs
from .events import indicator
from .lifting import by_lifting, is_like
from .monomials import by_random_part
from .parts import has_means, is_a_probability, random_names, with_hole
from .proving import Averaging
from .scopes import in_range

_SMOOTH = ("exp", "log", "sqrt", "/", "^", "*")
_MAX_PAIRS = 6


def _compared(prover: Averaging, branch: Branch, gap: Term, like: Term) -> list[Term]:
    """That a gap between means is not negative, if that is so at each outcome."""
    return [gap >= 0] * by_lifting(prover, branch, gap, ">=", like, partial(prover.pointwise, level=0))


def pieces(prover: Averaging, branch: Branch, means: Sequence[Term], _: Sequence[Term]) -> Iterator[Term]:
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


def tangents(prover: Averaging, branch: Branch, means: Sequence[Term], _: Sequence[Term]) -> Iterator[Term]:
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
    prover: Averaging,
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


def markov(prover: Averaging, branch: Branch, means: Sequence[Term], _: Sequence[Term]) -> Iterator[Term]:
    """φ(a)·P(Y ≥ a) ≤ E φ(Y), for an event and a mean that are both functions of one number, or of its size."""
    b = prover.new_variable(OMEGA)
    events = [mean for mean in means if is_a_probability(mean) and mean.args[0].args[0].args[0].op in INEQUALITIES]
    others = [mean for mean in means if mean.sort == NUMBER and not is_a_probability(mean)]
    pairs = [(p, m) for p in events for m in others if is_like(branch, p, m) and random_names(m) <= random_names(p)]
    for p in events:  # Chebyshev's inequality, whether or not the second moment occurs
        sizes = [x for x in instance(p.args[0], b).args[0].args if x.op in ("abs", "norm") and b in x.free]
        pairs += [(p, mean_like(p, x**2, b)) for x in sizes]
    for p, mean in pairs[:_MAX_PAIRS]:
        event, body = instance(p.args[0], b).args[0], instance(mean.args[0], b)
        for tail in (event, complement(event)) if list(signs(prover, branch, mean)) else ():
            y, a = tail.args if tail.op[0] == ">" else tail.args[::-1]
            for old in [y, *(y.args if y.op == "abs" else [])] if b in y.free and b not in a.free else []:
                if b not in (level := with_hole(body, old, a)).free:
                    yield from _compared(prover, branch, mean - level**1 * mean_like(p, indicator(tail), b), p)


def ranges(prover: Averaging, branch: Branch, means: Sequence[Term], statements: Sequence[Term]) -> Iterator[Term]:
    """The mean of (b − X)·(X − a), for bounds a and b at every outcome, where the mean of X² occurs."""
    b, bounds = prover.new_variable(OMEGA), []
    for each in (each for each in pointwise_relations(prover, branch) if each.body.op in INEQUALITIES):
        bounds += [excess(substitute(each.body, at | each.at(b)))[0] for at in each.places(branch, statements)]
    for mean in (mean for mean in means if mean.sort == NUMBER):
        square = by_random_part(branch, instance(mean.args[0], b), b).keys()
        for low, high in islice(combinations(bounds, 2), _MAX_PAIRS**2):
            parts = by_random_part(branch, low * high, b)
            if len(square) == 1 and len(min(square)) == 2 and square <= parts.keys():
                yield from _compared(prover, branch, mean_like(mean, low * high, b), mean)
