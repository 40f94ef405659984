"""CPU time of the linear dual solver to a relative gap of 1% on unscaled data, at λ = 1e-4. Exits with 1 on a miss.

    python tests/benchmarks/dual_raw_data.py DATA

DATA is a folder with the data sets. A time is that of the slowest intercept, each as the best of three runs. It is also
given as a ratio to LinearSVC at the same C and its default limit of iterations, whose objective is shown over ours.
"""

import sys
import time
import warnings
from pathlib import Path

import numpy as np
from scipy import sparse
from sklearn import datasets
from sklearn.exceptions import ConvergenceWarning
from sklearn.svm import LinearSVC
from threadpoolctl import threadpool_limits
from training_speed import libsvm

from o2b_ref.solvers import solve_svm

LAM = 1e-4


def problems(folder):
    table = np.loadtxt(folder / "svmguide1.csv", delimiter=",", skiprows=1)
    yield "svmguide1", table[:, 1:], 2 * table[:, 0] - 1
    for name in ("wine", "breast_cancer", "digits"):
        X, y = getattr(datasets, f"load_{name}")(return_X_y=True)
        yield f"{name}, class 1", X, np.where(y == 1, 1, -1)
    table, random = np.loadtxt(folder / "spambase.csv.gz", delimiter=","), np.random.default_rng(0)
    X, y = table[:, :-1], 2 * table[:, -1] - 1
    yield "spambase", X, y
    yield "  columns times 1e-6 to 1e9", X * random.permutation(np.logspace(-6, 9, X.shape[1])), y
    yield "  and a time in ms", np.column_stack([X, 1.7e12 + random.integers(3e10, size=len(y))]), y
    for name in ("a9a.gz", "sms_spam.libsvm.gz"):
        X, y = libsvm(folder / name)
        yield name, X, y
        stamps = sparse.csr_array(1.7e12 + random.integers(3e10, size=(len(y), 1)))
        yield "  and a time in ms", sparse.hstack([X, stamps], format="csr"), y


def timed(function, *arguments, **options):
    start = time.process_time()
    result = function(*arguments, **options)
    return time.process_time() - start, result


def compare(name, X, y):
    peer_time, peer = timed(LinearSVC(loss="hinge", C=1 / (LAM * len(y)), random_state=0).fit, X, y)
    norm = np.square(peer.coef_).sum() + np.square(peer.intercept_).sum()
    theirs, reached = LAM * norm / 2 + np.maximum(0, 1 - y * peer.decision_function(X)).mean(), True
    print(f"{name:28}", end="")
    for backend in ("numba", "numpy"):
        slowest = 0
        for intercept in ("none", "free", "regularised"):
            options = {"lam": LAM, "relative_tol": 0.01, "intercept": intercept, "backend": backend}
            times, models = zip(*(timed(solve_svm, X, y, **options) for _ in range(3)), strict=True)
            slowest, reached = max(slowest, min(times)), reached and models[0].certificate.shortfall is None
        print(f"{backend} {slowest:.3f} s, ratio {slowest / peer_time:5.2f}; ", end="")
    print(
        f"LinearSVC's objective {theirs / models[0].certificate.objective:.3g} times ours", "" if reached else "FAILS"
    )
    return reached


if __name__ == "__main__":
    warnings.simplefilter("ignore", ConvergenceWarning)
    with threadpool_limits(1):
        results = [compare(*problem) for problem in problems(Path(sys.argv[1]))]
    sys.exit(not all(results))
