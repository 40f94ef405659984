"""The bisection tactic, for one variable: derivatives near zeros and on unbounded ends, and enclosures in between."""

from __future__ import annotations

from fractions import Fraction
from math import inf
from typing import Any

from ...kernel.limits import Fuel, LimitExceeded
from ...kernel.points import is_positive_between
from ...kernel.steps import PositiveStep
from ...kernel.terms import NUMBER, Term, lift, substitute
from ..arithmetic import LONG_FLOATS
from ..branch import Branch, subterms
from ..evaluation import NoEstimate, precise_point
from ..polynomial.coefficients import bounds
from ..polynomial.rewriting import cleared
from ..sample_points import simple
from .derivatives import forms, from_anchor
from .signs import SignProver, above_zero
from .taylor_models import above_taylor_polynomial

_FEW_PIECES, _MAX_PIECES, _HALVINGS = 24, 400, 4
_STEPS = [Fraction(1, 2**n) for n in (0, 1, 2, 3, 5, 8, 12, 20)]
_FAR = [1, 2, 4, 10, 30, 100, 10**3, 10**4, 10**6, 10**9, 10**15, 10**30, 10**60, 10**120]
End = Fraction | None  # None is unbounded


def _range(branch: Branch, x: Term) -> tuple[End, End]:
    (unknown,) = branch.algebra.poly(x).unknowns
    low, high = (next((b.constant for b in side if b.constant is not None), None) for side in bounds(branch, unknown))
    return low, high


def _value(f: Term, x: Term, place: Fraction) -> Any:
    return precise_point({x: LONG_FLOATS.number(place)}).value(f)


def _sign_at(f: Term, x: Term, place: Fraction) -> float | None:
    """The sign of f there, or None where it has no value."""
    try:
        found = _value(f, x, place)
    except NoEstimate:
        return None
    return float((found > 0) - (found < 0))


def _middle(a: Fraction, b: Fraction) -> Fraction:
    """A short number near the middle, on a logarithmic scale if the ends are of very different sizes."""
    if a * b > 0 and not Fraction(1, 8) < a / b < 8:
        return simple((LONG_FLOATS.number(a * b) ** 0.5) * (1 if a > 0 else -1), 1)
    near = (simple(LONG_FLOATS.number((a + b) / 2), digits) for digits in range(1, 16))
    return next((x for x in near if abs(2 * x - a - b) < (b - a) / 4), (a + b) / 2)


def _enclosed(signs: SignProver, branch: Branch, f: Term, x: Term, low: Fraction, high: Fraction, pieces: int) -> bool:
    cuts, pending, fuel = [low], [high], Fuel(600_000)
    try:
        while pending:
            signs.refuter.clock.check()
            start = fuel.left
            if is_positive_between(f, x, cuts[-1], pending[-1], fuel):
                cuts.append(pending.pop())
                continue
            fuel.left, middle = start, _middle(cuts[-1], pending[-1])
            if len(cuts) > pieces or len(pending) > 60 or _sign_at(f, x, middle) != 1:
                return False
            pending.append(middle)
    except LimitExceeded:
        return False
    step = PositiveStep(f, x, list(map(lift, cuts)))
    branch.infer(step, step.fact)
    return branch.knows(f > 0)


def _by_taylor(signs: SignProver, branch: Branch, f: Term, x: Term, halvings: int) -> bool:
    """By a Taylor polynomial on the whole range of x, or else on each half."""
    low, high = _range(branch, x)
    assert low is not None
    assert high is not None

    def enclose(inner: Branch, g: Term, y: Term) -> bool:
        return inner.knows(g > 0) or _enclosed(signs, inner, g, y, low, high, _MAX_PIECES)

    if _enclosed(signs, branch, f, x, low, high, 2) or above_taylor_polynomial(
        signs, branch, f, x, (low, high), enclose
    ):
        return True
    return halvings > 0 and signs.cases(
        branch, x > _middle(low, high), f > 0, lambda inner: _by_taylor(signs, inner, f, x, halvings - 1)
    )


def _is_rising(f: Term, x: Term, places: list[Fraction]) -> bool:
    try:
        values = [_value(f, x, place) for place in places]
    except NoEstimate:
        return len(places) > 3 and _is_rising(f, x, places[: len(places) * 3 // 4])
    return values[0] >= 0 and values == sorted(values)


def _piece(f: Term, x: Term, end: End, other: End, inward: int) -> tuple[Fraction, Fraction] | None:
    """Where to cut off a difficult end, and the anchor from which f rises over that piece."""
    width = Fraction(2) if end is None or other is None else abs(other - end) / 2
    if end is not None and _sign_at(f, x, end) == 0:
        for cut in (end + inward * width * step for step in _STEPS):
            if _is_rising(f, x, [end + (cut - end) * Fraction(i, 16) for i in range(19)]):
                return cut, end
        return None
    for far in _FAR:
        cut = (other or 0) - inward * Fraction(far) if end is None else end + inward * width / far
        ratios = [Fraction(3, 2) ** i for i in range(-1, 12)] + [Fraction(10) ** (3 * i) for i in range(1, 50)]
        places = [cut - inward * far * (ratio - 1) if end is None else end + (cut - end) / ratio for ratio in ratios]
        if _sign_at(f, x, cut) == 1 and _is_rising(f, x, places):
            return cut, cut
    return None


def _between(signs: SignProver, branch: Branch, f: Term, x: Term, strict: bool, depth: int) -> bool:
    (low, high), goal = _range(branch, x), above_zero(f, strict)

    def rest(inner: Branch) -> bool:
        return inner.knows(goal) or _between(signs, inner, f, x, strict, depth)

    if low is not None and low == high:
        branch.axiom("congruence", f, x, x, lift(low), optional=False)
        return signs.prove(branch, substitute(f, {x: lift(low)}), strict, 0) and signs.by_linear_facts(branch, goal)
    for zero in map(Fraction, ("0", "1", "-1", "2", "1/2")):
        if (-inf if low is None else low) < zero < (inf if high is None else high) and _sign_at(f, x, zero) != 1:
            return signs.cases(branch, x > zero, goal, rest)
    for end, other, inward in ((low, high, 1), (high, low, -1)):
        if end is None or _sign_at(f, x, end) != 1:
            if (found := _piece(f, x, end, other, inward)) is None:
                return False
            outer = x < found[0] if inward > 0 else x > found[0]

            def either(inner: Branch, outer: Term = outer, anchor: Fraction = found[1]) -> bool:
                return (
                    from_anchor(signs, inner, f, x, lift(anchor), strict, depth) if inner.knows(outer) else rest(inner)
                )

            return signs.cases(branch, outer, goal, either)
    assert low is not None
    assert high is not None
    return low < high and (
        _enclosed(signs, branch, f, x, low, high, _MAX_PIECES) or _by_taylor(signs, branch, f, x, _HALVINGS)
    )


def _is_univariate(f: Term) -> bool:
    opaque = (part.sort != NUMBER or part.is_element or (part.op == "sum" and part.free) for part in subterms(f))
    return len(f.free) == 1 and not any(opaque)


def by_enclosure(signs: SignProver, branch: Branch, f: Term, strict: bool, depth: int) -> bool:
    """The case that needs no search: a bounded range, on the whole of which f is above 0."""
    if not _is_univariate(f):
        return False
    (x,) = f.free
    low, high = _range(branch, x)
    if low is None or high is None or low >= high:
        return False
    if any(_sign_at(f, x, low + (high - low) * i / 24) != 1 for i in range(25)):
        return False
    if _enclosed(signs, branch, f, x, low, high, _FEW_PIECES):
        return True
    form = cleared(branch, branch.algebra.poly(f))
    if _by_taylor(signs, branch, branch.term_of(form.numerator.scaled(form.sign)), x, 1):
        form.conclude(branch, branch.term_of(form.numerator))
    return branch.knows(above_zero(f, strict))


def by_bisection(signs: SignProver, branch: Branch, f: Term, strict: bool, depth: int) -> bool:
    if not _is_univariate(f):
        return False
    (x,) = f.free
    for g, back in forms(signs, branch, f, depth):
        if g.free == f.free and _between(signs, branch, g, x, strict, depth):
            back(branch)
            return branch.knows(above_zero(f, strict))
    return False
