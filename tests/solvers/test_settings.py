"""Each public function takes the settings that it has always taken, with the same defaults, and no others."""

from dataclasses import asdict
from functools import partial

import pytest

from o2b_ref import solvers
from o2b_ref.solvers.dual.solving import DualSettings

X, Y = [[2.0, 1.0], [-1.0, -2.0]], [1, -1]
ONLINE = {"steps": None, "batch_size": 1, "project": True, "intercept": False, "sampling": "replacement"}
ONLINE |= {"iterate": "average", "confidence": 0.95, "tol": None, "row_norm": None, "seed": 0, "backend": "auto"}
DUAL = {"lam": None, "C": None, "hard_margin": False, "intercept": "none", "tol": None, "relative_tol": None}
DUAL |= {"exact": False, "assume_psd": False, "cache_size": 200, "seed": 0, "backend": "auto"}
LOSS = solvers.Loss(
    value=lambda w, z: (w[0] - z) ** 2 / 2,
    subgradient=lambda w, z: w - z,
    project=lambda w: w.clip(0, 1),
    dimension=1,
    lipschitz=1,
    convexity=1,
    loss_bound=0.5,
)


def test_the_defaults():
    assert asdict(solvers.Settings(lam=1)) == ONLINE | {"lam": 1}
    assert asdict(DualSettings(lam=1)) == DUAL | {"lam": 1}


@pytest.mark.parametrize(
    ("function", "refused"),
    [
        (partial(solvers.train, X, Y, 1), ""),
        (partial(solvers.train_structured, X, Y, 1), ""),
        (partial(solvers.train_kernel, X, Y, 1), "backend"),
        (partial(solvers.train_declared, LOSS, [0.5]), "batch_size project intercept iterate row_norm backend"),
    ],
)
def test_the_keywords_of_an_online_run(function, refused):
    taken = {name: value for name, value in ONLINE.items() if name not in refused.split()}
    assert function(**taken | {"steps": 7}).certificate.steps == 7
    for name in [*refused.split(), "step"]:
        with pytest.raises(TypeError, match=name):
            function(**{name: ONLINE.get(name)})


def test_the_keywords_of_the_dual_solver():
    assert solvers.solve_svm(X, Y, **DUAL | {"C": 2}).C == 2
    with pytest.raises(TypeError, match="steps"):
        solvers.solve_svm(X, Y, C=2, steps=7)
