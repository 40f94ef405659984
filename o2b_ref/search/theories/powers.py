"""What is plain about an inverse, an absolute value or a real power: its sign, and for a power its side of 1."""

from __future__ import annotations

from collections.abc import Callable

from ...kernel.operators import log
from ...kernel.terms import ONE, ZERO, Term, equal, unequal
from ..branch import Branch, have, have_by_signs

Easy = Callable[[Branch, Term], bool]


def bound_power(branch: Branch, power: Term, easy: Easy) -> None:
    """For x^y with x ≥ 0 and y ≥ 0, whose definition is known."""
    x, y = power.args
    if not (easy(branch, x >= 0) and easy(branch, y >= 0)):
        return

    def compare(op: str, sides: tuple[Term, ...], gap: Term, at_zero: list[Term]) -> None:
        """`gap` is log(high) − log(low), as a product whose sign is plain."""
        low, high = sides

        def positive(inner: Branch) -> None:
            for pair in ((x, ONE), (ONE, x)) if low != ZERO else ():
                inner.axiom("log_order", *pair)
            inner.sign(gap + (log(power) - y * log(x)) * (1 if high == power else -1))
            inner.axiom("log_order", high, low)

        def vanishing(inner: Branch) -> None:
            for written in at_zero:
                inner.sign(written)

        def refute(inner: Branch) -> None:
            have(inner, x <= 0, positive)
            have(inner, y <= 0, vanishing)
            vanishing(inner)

        have(branch, Term(op, low, high), refute)

    compare("<=", (ZERO, power), ZERO, [(power - 1) + 1])
    for side in (1, -1):
        if easy(branch, (ONE - x) * side >= 0):
            strict = easy(branch, (ONE - x) * side > 0) and easy(branch, y > 0)
            compare("<" if strict else "<=", (power, ONE)[::side], y * log(x) * -side, [ONE - power])
            if easy(branch, y >= 1):
                compare("<=", (power, x)[::side], (y - 1) * log(x) * -side, [x - power])
            return


def bound_inverse(branch: Branch, inverse: Term, easy: Easy) -> None:
    """1/x is below 0 if x is. Its definition, which is known, says that only of the other side."""
    x = inverse.args[1]
    if not branch.knows(inverse > 0) and easy(branch, x < 0):
        have_by_signs(branch, inverse < 0, (inverse * x - 1) - inverse * x + 1)


def bound_absolute(branch: Branch, size: Term) -> None:
    """|x| is above 0 if x is not 0. Its definition is known."""
    (x,) = size.args

    def refute(inner: Branch) -> None:
        for side in (x, -x):
            inner.sign((size + side) - size)

    if branch.knows(unequal(x, 0)):
        have(branch, size > 0, refute)


def square_absolute(branch: Branch, size: Term) -> None:
    """|x|² is x²."""
    (x,) = size.args

    def refute(inner: Branch) -> None:
        have_by_signs(inner, unequal(size, x), (size - x) * (size + x))
        inner.sign((size - x) * (size + x))

    branch.axiom("definition", size, optional=False)
    have(branch, equal(size**2, x**2), refute)
