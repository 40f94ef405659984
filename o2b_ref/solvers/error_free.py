"""Sums and products of floats together with their exact rounding errors."""

import math
from fractions import Fraction

import numpy as np

from .rows import Floats


def exact_sum(values: Floats) -> Fraction:
    """The sum without rounding: each ``fsum`` gives the leading digits of what is left."""
    terms, total = values.tolist(), Fraction(0)
    while part := math.fsum(terms):
        total += Fraction(part)
        terms.append(-part)
    return total


def two_sum(a: Floats, b: Floats) -> tuple[Floats, Floats]:
    """The rounded sums, and what each lacks (Knuth)."""
    sums = a + b
    part = sums - a
    return sums, (a - (sums - part)) + (b - part)


def _halves(x: Floats) -> tuple[Floats, Floats]:
    spread = x * (2.0**27 + 1)
    top = spread - (spread - x)
    return top, x - top


def two_product(a: Floats, b: Floats) -> tuple[Floats, Floats]:
    """The rounded products, and what each lacks (Dekker). Underflow can cost a few times 2^−1074."""
    products, (a_top, a_rest), (b_top, b_rest) = a * b, _halves(a), _halves(b)
    return products, a_top * b_top - products + a_top * b_rest + a_rest * b_top + a_rest * b_rest


def products_rounded_down(factor: float, values: Floats) -> Floats:
    """For positive numbers. A product that is near underflow becomes 0."""
    products, errors = two_product(np.array(factor), values)
    return np.where(np.minimum(products, values) < 1e-200, 0, np.where(errors < 0, np.nextafter(products, 0), products))
