"""Small cases for the solvers, and distances from exact points."""

import math
from fractions import Fraction

import numpy as np
from hypothesis import strategies as st

UNIT = 2.0**-53


def size(exact):
    return math.hypot(*map(float, exact))


def distance(rounded, exact):
    if not np.isfinite(rounded).all():
        return math.inf
    return size(Fraction(x) - e for x, e in zip(rounded.tolist(), exact, strict=True))


GRID = st.sampled_from([0.0, 1.0, -1.0, 0.5, 2.0, -3.0])
DECIMALS = st.integers(-30, 30).map(lambda n: n / 10)
ANY_SCALE = st.builds(lambda x, exponent: x * 10.0**exponent, DECIMALS, st.integers(-6, 6))


@st.composite
def cases(draw):
    """(X, y, λ, batches). The grid gives exact ties and zero rows, and decimals give ties that rounding blurs."""
    m, d, k, steps = (draw(st.integers(1, most)) for most in (4, 3, 3, 12))

    def table(entries, rows, columns):
        return [[draw(entries) for _ in range(columns)] for _ in range(rows)]

    X = table(draw(st.sampled_from([GRID, DECIMALS, ANY_SCALE])), m, d)
    (y,) = table(st.sampled_from([1, -1]), 1, m)
    lam = draw(st.sampled_from([1.0, 0.5, 0.25, 0.1, 0.01, 1e-4, 3.0, 1e3]))
    return X, y, lam, table(st.integers(0, m - 1), steps, k)
