"""AdaBoost on stumps beside scikit-learn's: test accuracy, CPU time, and the margin bound on the training rows.

    python tests/benchmarks/boosting_accuracy.py DATA_FOLDER

It exits 1 if a share of margins is above its bound.
"""

import sys
import time
from pathlib import Path

import numpy as np
from sklearn.datasets import load_svmlight_file
from sklearn.ensemble import AdaBoostClassifier

from o2b_ref.solvers import adaboost

ROUNDS = 400


def table(path):
    values = np.loadtxt(path, delimiter=",", skiprows=1)
    return values[:, 1:], np.where(values[:, 0] > 0, 1, -1)


def sets(folder):
    yield "a9a", *(load_svmlight_file(str(folder / name), n_features=123) for name in ("a9a.gz", "a9a.t.gz"))
    yield "svmguide1", table(folder / "svmguide1.csv"), table(folder / "svmguide1.t.csv.gz")


def timed(function, *arguments):
    started = time.process_time()
    return function(*arguments), time.process_time() - started


def main(folder):
    held = True
    print("| set | test accuracy | scikit-learn's | its time ÷ ours | training error | its bound |")
    for name, (X, y), (new, truth) in sets(Path(folder)):
        ours, spent = timed(adaboost, X, y, ROUNDS)
        dense = [rows if isinstance(rows, np.ndarray) else rows.toarray() for rows in (X, new)]
        peer, peer_spent = timed(AdaBoostClassifier(n_estimators=ROUNDS, random_state=0).fit, dense[0], y)
        accuracy, margins = np.mean(np.where(ours.scores(new) > 0, 1, -1) == truth), ours.margins()
        held &= all(np.mean(margins <= gamma) <= ours.margin_bound(gamma) for gamma in np.linspace(-1, 1, 201))
        print(
            f"| {name} | {accuracy:.2%} | {peer.score(dense[1], truth):.2%} | {peer_spent / spent:.0f} | "
            f"{np.mean(margins <= 0):.3f} | {ours.margin_bound(0):.3f} |"
        )
    return not held


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
