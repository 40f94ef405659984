"""Compare a floating-point PEGASOS with the exact reference after every step.

With the same margin decisions, a step does not increase the distance between two iterates. So the error after a step
is at most the error before it plus that step's rounding. A margin that is within the error of 1 may go either way.
A lazy average is held as a multiple of the next iterate plus an offset, so that iterate counts in its rounding.
"""

import math
from fractions import Fraction
from itertools import product

import numpy as np
from hypothesis import strategies as st

from o2b_ref.reference import Svm
from o2b_ref.reference.exact_pegasos import pegasos_step
from o2b_ref.reference.vectors import add, scale, zero

UNIT = 2.0**-53


def size(exact):
    return math.hypot(*map(float, exact))


def distance(rounded, exact):
    if not np.isfinite(rounded).all():
        return math.inf
    return size(Fraction(x) - e for x, e in zip(rounded.tolist(), exact, strict=True))


def branches(svm, w, t, batch, project, width):
    """The reference's next steps: one for each way of deciding the tied margins."""

    def step(violating):
        return pegasos_step(
            svm, w, t, batch, project=project, at_tie=lambda tie: tie.position in violating, tie_width=Fraction(width)
        )

    first = step(())
    choices = product(*((None, tie.position) for tie in first.ties if tie.test == "margin"))
    return [first, *map(step, list(choices)[1:])]


def first_difference(solver, X, y, lam, batches, *, project):
    """The first step after which the solver's last or averaged iterate is wrong, or None."""
    svm = Svm(X, y, lam)
    (_, d), k, row_norm = svm.shape, len(batches[0]), float(svm.row_norm)
    rounding = 2 * (d + k + 8) * UNIT  # twice the number of roundings on any path through one step
    w = summed = zero(d)
    error = summed_error = summed_size = 0.0
    for t, batch in enumerate(batches, start=1):
        result = solver(np.array(X, dtype=float), np.array(y, dtype=float), lam, np.array(batches[:t]), project=project)
        length = size(w) + error
        summed, summed_error, summed_size = add(summed, w), summed_error + error, summed_size + length
        allowed = summed_error / t + rounding * (summed_size + float(np.linalg.norm(np.nan_to_num(result.last))))
        if distance(result.average, scale(Fraction(1, t), summed)) > allowed:
            return t
        candidates = branches(svm, w, t, batch, project, row_norm * (error + rounding * length))
        tolerance = error + rounding * (length + row_norm / (lam * t))
        w = min((step.following for step in candidates), key=lambda following: distance(result.last, following))
        error = distance(result.last, w)
        if error > tolerance:
            return t
    return None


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
