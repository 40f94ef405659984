"""Taylor's theorem on a bounded interval: a function is above a polynomial, because a high derivative of theirs is.

Enclosures need very short pieces where large terms nearly cancel, as in the error of an approximation. In the
polynomial they have cancelled already.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import reduce
from math import comb, factorial, floor
from typing import Any

from ...kernel.limits import Rejected
from ...kernel.terms import Term, lift, substitute
from ..arithmetic import LONG_FLOATS, MP
from ..branch import Branch
from ..evaluation import NoEstimate, precise_point
from .derivatives import monotone
from .signs import SignProver
from .smoothness import smooth_derivative

_MAX_ORDER, _MAX_TERMS, _GRID = 12, 40, 32
Enclose = Callable[[Branch, Term, Term], bool]  # proves that a term in a variable is above 0 on the interval


def above_taylor_polynomial(
    signs: SignProver, branch: Branch, f: Term, x: Term, ends: tuple[Fraction, Fraction], enclose: Enclose
) -> bool:
    """Prove f > 0 between the ends, if a Taylor polynomial of moderate order at the left one is close enough."""
    try:
        coefficients = _lower_polynomial(branch, f, x, *ends)
    except (NoEstimate, Rejected):
        return False
    if coefficients is None:
        return False
    start = lift(ends[0])

    def from_start(inner: Branch, g: Term, y: Term, order: int) -> bool:
        if not order:
            return enclose(inner, g, y)
        first = substitute(g, {y: start})
        if signs.prove(inner, first, False, 0) and monotone(
            signs, inner, g, y, (start, y), False, lambda b, z, slope: from_start(b, slope, z, order - 1)
        ):
            inner.sign((g - first) + first)
        return inner.knows(g >= 0)

    polynomial = _centred(coefficients, x, *ends)
    if enclose(branch, polynomial, x) and from_start(branch, f - polynomial, x, len(coefficients) - 1):
        branch.sign((f - polynomial) + polynomial)
    return branch.knows(f > 0)


def _derivatives(branch: Branch, f: Term, x: Term) -> Iterator[Term]:
    for _ in range(_MAX_ORDER + 1):
        yield f
        if len((slope := branch.algebra.poly(smooth_derivative(f, x)[0])).terms) > _MAX_TERMS:
            return
        f = branch.term_of(slope)


def _lower_polynomial(branch: Branch, f: Term, x: Term, low: Fraction, high: Fraction) -> list[Fraction] | None:
    """Coefficients of the powers of x − low, such that the polynomial is below f but above f/2 on a grid."""
    steps = [LONG_FLOATS.number((high - low) * i / _GRID) for i in range(_GRID + 1)]
    points = [precise_point({x: LONG_FLOATS.number(low) + step}) for step in steps]
    heights = [point.value(f) for point in points]
    coefficients: list[Fraction] = []
    for order, g in enumerate(_derivatives(branch, f, x)) if min(heights) > 0 else ():
        values = [point.value(g) / factorial(order) for point in points]
        tolerance = min(heights) / steps[-1] ** order / 100
        trial = [*coefficients, _below(min(values) - (max(values) - min(values)) / 2, tolerance)]
        written = [LONG_FLOATS.number(c) for c in reversed(trial)]
        if order > 1 and all(2 * MP.polyval(written, t) > height for t, height in zip(steps, heights, strict=True)):
            return trial
        coefficients.append(_below(values[0], tolerance))
    return None


def _below(value: Any, tolerance: Any) -> Fraction:
    """A short decimal that is smaller, by about the tolerance at most."""
    unit: Fraction = Fraction(10) ** floor(MP.log10(tolerance))
    return int(MP.floor(value / LONG_FLOATS.number(unit) - 0.5)) * unit


def _centred(coefficients: list[Fraction], x: Term, low: Fraction, high: Fraction) -> Term:
    """The polynomial by Horner's scheme about the middle, where its enclosures are narrowest."""
    half, count = (high - low) / 2, len(coefficients)
    moved = [lift(sum(coefficients[n] * comb(n, k) * half ** (n - k) for n in range(k, count))) for k in range(count)]
    return reduce(lambda total, c: total * (x - (low + half)) + c, reversed(moved))
