"""CPU time of the dual solver to a gap of 1e-4, as a ratio to liblinear and LIBSVM in the same run.

    python tests/benchmarks/dual_speed.py DATA [RUNS]

DATA is a folder with a9a.gz. Each time is the best of RUNS on one thread, with the solvers taking turns.
"""

import sys
import time
import warnings
from pathlib import Path

from sklearn.exceptions import ConvergenceWarning
from sklearn.svm import SVC, LinearSVC
from threadpoolctl import threadpool_limits
from training_speed import libsvm

from o2b_ref.sklearn import SVMClassifier

TOL = 1e-4


def seconds(model, X, y):
    start = time.process_time()
    model.fit(X, y)
    return time.process_time() - start


def compare(title, runs, X, y, peer, **options):
    """The peer gets the rows both sparse and dense, and its quicker time counts."""
    ours = [SVMClassifier(tol=TOL, backend=backend, **options) for backend in ("numba", "numpy")]
    turns = [(peer, X), (peer, X.toarray()), *((model, X) for model in ours)]
    rounds = [[seconds(model, rows, y) for model, rows in turns] for _ in range(runs + 1)][1:]
    on_sparse, on_dense, *times = map(min, zip(*rounds, strict=True))
    print(f"{title}: {type(peer).__name__} {on_sparse:.3f} s on sparse rows, {on_dense:.3f} s on dense ones")
    for model, taken in zip(ours, times, strict=True):
        gap = model.certificate_.duality_gap
        assert gap <= TOL
        print(f"  {model.backend}: {taken:.3f} s, ratio {taken / min(on_sparse, on_dense):.2f}, gap {gap:.2g}")


def main(folder, runs=5):
    X, y = libsvm(folder / "a9a.gz")
    C = 1 / (1e-4 * len(y))
    for fitted in (False, True):
        peer = LinearSVC(loss="hinge", C=C, fit_intercept=fitted, random_state=0)
        options = {"kernel": "linear", "C": C, "fit_intercept": fitted, "regularise_intercept": True}
        compare(f"a9a, λ = 1e-4, {'a regularised' if fitted else 'no'} intercept", runs, X, y, peer, **options)
    for options in ({"C": 1, "gamma": "scale"}, {"C": 1, "gamma": "auto"}, {"C": 100, "gamma": "scale"}):
        compare(f"5,000 rows of a9a, RBF, {options}", runs, X[:5000], y[:5000], SVC(**options), **options)


if __name__ == "__main__":
    warnings.simplefilter("ignore", ConvergenceWarning)
    with threadpool_limits(1):
        main(Path(sys.argv[1]), *map(int, sys.argv[2:]))
