"""Does `o2b train` with no options give a good model on raw data? Exits with 1 if a gap is above 1% of its objective,
or if the training accuracy is more than two points below that of scikit-learn's LinearSVC.

    python tests/benchmarks/default_models.py DATA

DATA is a folder with spambase.csv.gz and svmguide1.csv. The other sets are scikit-learn's copies.
"""

import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from dual_optima import train
from sklearn import datasets
from sklearn.svm import LinearSVC
from threadpoolctl import threadpool_limits

from o2b_ref.solvers.defaults import GAP_SHARE, LAMBDA


def sets(folder):
    spam = np.loadtxt(folder / "spambase.csv.gz", delimiter=",")
    guide = np.loadtxt(folder / "svmguide1.csv", delimiter=",", skiprows=1)
    yield "spambase", spam[:, :-1], spam[:, -1]
    yield "svmguide1", guide[:, 1:], guide[:, 0]
    for name in ("breast_cancer", "wine", "iris", "digits"):
        yield name, *getattr(datasets, f"load_{name}")(return_X_y=True)


def checks(folder, path):
    print(f"{'':22}{'solver':>8}{'gap':>8}{'right':>8}{'peer':>8}{'CPU s':>8}")
    for name, X, y in sets(folder):
        np.savetxt(path, np.column_stack([X, y]), fmt="%.10g", delimiter=",")
        peer = LinearSVC().fit(X, y).score(X, y)
        for backend in ("auto", "numpy"):
            start = time.process_time()
            report = train(path, LAMBDA, "--no-header", "--backend", backend)
            share, seconds = report["duality_gap"] / report["objective"], time.process_time() - start
            yield (holds := share <= GAP_SHARE and report["accuracy"] >= peer - 0.02)
            figures = f"{share:8.2%}{report['accuracy']:8.1%}{peer:8.1%}{seconds:8.1f}"
            print(f"{name:15}{backend:7}{report['solver']:>8}{figures}", "" if holds else "FAILS")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch, threadpool_limits(1):
        results = list(checks(Path(sys.argv[1]), Path(scratch) / "data.csv"))
    sys.exit(not all(results))
