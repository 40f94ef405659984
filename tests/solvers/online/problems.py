"""Small random problems, each for the solver and for the reference."""

from fractions import Fraction
from types import SimpleNamespace

import numpy as np
from hypothesis import strategies as st

from o2b_ref import reference
from o2b_ref.solvers import validation
from o2b_ref.solvers.online.problems import LossChoice, structured_problem
from o2b_ref.solvers.settings import Settings

BACKENDS = ("numpy", "numba")
entries = st.sampled_from([0.0, 0.0, 1.0, -1.0, 0.5, -0.75, 2.0, 0.1, -3.3])
lams = st.sampled_from([0.003, 0.25, 0.7, 4.0])


def floats(point):
    return np.array([float(x) for x in point])


def exact(array):
    return tuple(map(Fraction, array.tolist()))


def _matrix(draw, rows, features):
    X = np.array(draw(st.lists(entries, min_size=rows * features, max_size=rows * features))).reshape(rows, features)
    X[0, 0] = X[0, 0] or 1.0
    return X


def _batches(draw, examples):
    k = draw(st.integers(1, 2))
    return np.array(
        draw(st.lists(st.lists(st.integers(0, examples - 1), min_size=k, max_size=k), min_size=2, max_size=6))
    )


@st.composite
def score_problems(draw, loss, regulariser):
    X, lam = _matrix(draw, m := draw(st.integers(1, 4)), d := draw(st.integers(1, 3))), draw(lams)
    y = np.array(draw(st.lists(entries if loss == "squared" else st.sampled_from([1.0, -1.0]), min_size=m, max_size=m)))
    y[0] = y[0] or 2.0
    examples, project, least = reference.ScoreLoss(loss, X, y), True, None
    if regulariser == "entropy":
        model = reference.Entropy(examples, lam, min_weight=(least := draw(st.sampled_from([1e-6, 0.1, 0.9])) / d))
    else:
        model = reference.Ridge(examples, lam, project=(project := loss == "squared" or draw(st.booleans())))

    def build(backend):
        objective = LossChoice(loss=loss, regulariser=regulariser, min_weight=least)
        return objective.problem(validation.with_targets(X, y), Settings(lam=lam, project=project, backend=backend))

    return SimpleNamespace(model=model, build=build, batches=_batches(draw, m), X=X, y=y, lam=lam, least=least)


@st.composite
def label_problems(draw, sequences):
    lengths = draw(st.lists(st.integers(1, 3 if sequences else 1), min_size=1, max_size=3))
    X, lam, k = _matrix(draw, m := sum(lengths), draw(st.integers(1, 2))), draw(lams), draw(st.integers(2, 3))
    y = [k - 1, *draw(st.lists(st.integers(0, k - 1), min_size=m - 1, max_size=m - 1))]
    examples, project = reference.StructuredLoss(X, y, lengths=lengths if sequences else None), draw(st.booleans())

    def build(backend):
        spans = np.cumsum([0, *lengths]) if sequences else None
        return structured_problem(
            validation.with_targets(X, y), k, spans, Settings(lam=lam, project=project, backend=backend)
        )

    model = reference.Ridge(examples, lam, project=project)
    return SimpleNamespace(model=model, build=build, batches=_batches(draw, len(lengths)), lam=lam)
