"""Problems, learners and strategies that several test files share."""

from fractions import Fraction as Q

import mpmath
from hypothesis import strategies as st

from o2b_ref.reference import Box, Distribution, Learner, Problem, enclose, mean_estimation

FAIR = Distribution.uniform([-1, 1])
COIN = mean_estimation(FAIR, Box(-1, 1))
SKEWED = mean_estimation(Distribution({-1: "0.9", 1: "0.1"}), Box(-1, 1))
COPYCAT = Learner(start=0, update=lambda _state, _t, z: z)

# An oracle for values: mpmath's ordinary functions, far more precise than anything they are compared with.
MP = mpmath.MPContext()
MP.prec = 1500


def as_mp(x):
    return MP.mpf(x.numerator) / x.denominator


def agrees(x, expected, precision=200):
    low, high = enclose(x, precision=precision)
    slack = MP.ldexp(1 + abs(expected), -1400)
    return as_mp(low) - slack <= expected <= as_mp(high) + slack


def coin(**changes):
    """f = (w − z)²/2 on [−1, 1] as a user would write it, with any part replaced."""
    parts = {
        "loss": lambda w, z: (w[0] - z) ** 2 / 2,
        "subgradient": lambda w, z: w[0] - z,
        "minimise": lambda draws: draws.mean(),
        "feasible": Box(-1, 1),
        "draws": FAIR,
        "lipschitz": 2,
        "convexity": 1,
        "loss_bound": 2,
    }
    return Problem(**parts | changes)


def rationals(low, high, denominator=6):
    return st.integers(low * denominator, high * denominator).map(lambda n: Q(n, denominator))


@st.composite
def svm_data(draw, max_rows=5):
    """(X, y, λ) on a coarse grid, where dependent rows, repeated rows and zero rows are common."""
    m, d = draw(st.integers(1, max_rows)), draw(st.integers(1, 3))
    X = [[draw(rationals(-2, 2, 2)) for _ in range(d)] for _ in range(m)]
    y = [draw(st.sampled_from([1, -1])) for _ in range(m)]
    return X, y, draw(st.sampled_from([Q(1), Q(1, 2), Q(1, 4), Q(1, 10), Q(1, 100), Q(3)]))


def batches_of(rows, max_steps):
    def of_size(k):
        batch = st.lists(st.integers(0, rows - 1), min_size=k, max_size=k)
        return st.integers(1, max_steps).flatmap(lambda steps: st.lists(batch, min_size=steps, max_size=steps))

    return st.integers(1, 3).flatmap(of_size)


@st.composite
def svm_runs(draw):
    X, y, lam = draw(svm_data())
    return X, y, lam, draw(batches_of(len(X), 8))
