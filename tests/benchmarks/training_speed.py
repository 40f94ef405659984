"""CPU time of training and of reading, each as a ratio to a peer in the same run.

    python tests/benchmarks/training_speed.py DATA [RUNS]

DATA is a folder with a9a.gz and sms_spam.libsvm.gz. The dense sets are generated.
"""

import gzip
import math
import platform
import statistics
import sys
import tempfile
import time
import tracemalloc
from functools import partial
from pathlib import Path

import numpy as np
from sklearn.datasets import dump_svmlight_file, load_svmlight_file
from sklearn.linear_model import SGDClassifier
from sklearn.svm import LinearSVC
from threadpoolctl import threadpool_limits

from o2b_ref.sklearn import PegasosClassifier
from o2b_ref.solvers.online.problems import LossChoice
from o2b_ref.solvers.online.run import Run
from o2b_ref.solvers.settings import Settings
from o2b_ref.training.datasets import Dataset
from o2b_ref.training.fitting.interface import Task
from o2b_ref.training.fitting.online_problems import problem_of
from o2b_ref.training.options import ReadOptions
from o2b_ref.training.readers.sources import Source

LAMBDA = 1e-4
STEPS = {"dense, 2,000 wide": 10**5, "SMS spam, 10^7 steps": 10**7}  # otherwise 10^6


def cpu_seconds(runs, *actions):
    """The median for each action. They take turns, after one round that compiles and warms up."""

    def once(action):
        start = time.process_time()
        action()
        return time.process_time() - start

    rounds = [[once(action) for action in actions] for _ in range(runs + 1)][1:]
    return [statistics.median(column) for column in zip(*rounds, strict=True)]


def peak_megabytes(action):
    tracemalloc.start()
    action()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6


def gaussian(rows, features):
    random = np.random.default_rng(0)
    X = random.normal(size=(rows, features)) / math.sqrt(features)
    return X, np.sign(X @ random.normal(size=features) + random.normal(size=rows) / 2)


def libsvm(path):
    X, y = load_svmlight_file(path)
    X.indices, X.indptr = X.indices.astype(np.int32), X.indptr.astype(np.int32)  # SGDClassifier takes no others
    return X, y


def fit(X, y, steps, backend, **options):
    model = PegasosClassifier(LAMBDA, n_steps=steps, fit_intercept=False, backend=backend, random_state=0, **options)
    return model.fit(X, y)


def per_step_loop(X, y, steps):
    """A lean PEGASOS with projection and the average, but no certificate."""
    w, total, radius = np.zeros(X.shape[1]), np.zeros(X.shape[1]), 1 / math.sqrt(LAMBDA)
    signed = X * y[:, None]
    for t, i in enumerate(np.random.default_rng(0).integers(len(y), size=steps).tolist(), start=1):
        total += w
        x = signed[i]
        violated = x.dot(w) < 1
        w *= 1 - 1 / t
        if violated:
            w += x / (LAMBDA * t)
            if (norm := math.sqrt(w.dot(w))) > radius:
                w *= radius / norm
    return total / steps


def read(path):
    with Source(path) as source:
        return Dataset(source, ReadOptions()).take_rows()


def train_file(path, sampling):
    with Source(path) as source:
        data = Dataset(source, ReadOptions(), stream=sampling == "one-pass")
        task = Task(data, None if sampling == "one-pass" else data.take_rows(numbered=True), 1)
        settings = Settings(lam=LAMBDA, sampling=sampling, steps=data.rows)
        Run(problem_of(task, settings, LossChoice())).certify()


def against_sgd(sets, runs):
    print("\nCompiled fit with its certificate, against SGDClassifier(average=True), in ns a step")
    for name, (X, y) in sets.items():
        epochs = STEPS.get(name, 10**6) // len(y) + 1
        peer = SGDClassifier(alpha=LAMBDA, average=True, fit_intercept=False, max_iter=epochs, tol=None, random_state=0)
        steps = epochs * len(y)
        ours, theirs = cpu_seconds(runs, partial(fit, X, y, steps, "numba"), partial(peer.fit, X, y))
        print(f"  {name:22}{ours / steps * 1e9:8.0f}{theirs / steps * 1e9:8.0f}{theirs / ours:6.1f} times as fast")


def against_loop(sets, runs, steps=300_000):
    print("\nNumPy fit with its certificate, against a per-step NumPy loop, in ns a step")
    for name, (X, y) in sets.items():
        ours, theirs = cpu_seconds(runs, partial(fit, X, y, steps, "numpy"), partial(per_step_loop, X, y, steps))
        print(f"  {name:22}{ours / steps * 1e9:8.0f}{theirs / steps * 1e9:8.0f}{theirs / ours:6.1f} times as fast")


def against_reader(paths, runs):
    print("\nReading, against load_svmlight_file, in ms")
    for path in paths:
        ours, theirs = cpu_seconds(runs, partial(read, path), partial(load_svmlight_file, path))
        print(f"  {path.name:22}{ours * 1e3:8.0f}{theirs * 1e3:8.0f}{theirs / ours:6.1f} times as fast")


def scaling(X, y, small, large, runs):
    print("\nTen times the work: the ratio of times, and peak MB before and after")
    pairs = {
        "steps, compiled": [partial(fit, X, y, steps, "numba") for steps in (10**6, 10**7)],
        "steps, NumPy": [partial(fit, X, y, steps, "numpy") for steps in (10**5, 10**6)],
        "rows, in memory": [partial(train_file, path, "replacement") for path in (small, large)],
        "rows, streamed": [partial(train_file, path, "one-pass") for path in (small, large)],
    }
    for name, actions in pairs.items():
        before, after = cpu_seconds(runs, *actions)
        print(f"  {name:22}{after / before:8.1f}", *(f"{peak_megabytes(action):7.1f}" for action in actions))


def against_liblinear(X, y, runs):
    peer = LinearSVC(
        loss="hinge", C=1 / (LAMBDA * len(y)), fit_intercept=False, tol=1e-2, max_iter=10**5, random_state=0
    )
    ours, theirs = cpu_seconds(runs, partial(fit, X, y, 10**7, "numba"), partial(peer.fit, X, y))
    print("\nThe training objective on a9a")
    for name, seconds, model in (("PEGASOS, 10^7 steps", ours, fit(X, y, 10**7, "numba")), ("liblinear", theirs, peer)):
        w = model.coef_[0]
        print(f"  {name:22}{LAMBDA * w @ w / 2 + np.maximum(0, 1 - y * (X @ w)).mean():.7f} after {seconds:.2f} s")


def main(folder, runs):
    print(f"{platform.machine()}, Python {platform.python_version()}, medians of {runs} runs")
    a9a, sms = libsvm(folder / "a9a.gz"), libsvm(folder / "sms_spam.libsvm.gz")
    dense = {"a9a, dense": (a9a[0].toarray(), a9a[1]), "dense, 2,000 wide": gaussian(5000, 2000)}
    against_sgd({"a9a, sparse": a9a, "SMS spam": sms, "SMS spam, 10^7 steps": sms, **dense}, runs)
    against_loop({"dense, 54 wide": gaussian(50_000, 54), **dense}, min(runs, 3))
    with tempfile.TemporaryDirectory() as scratch:
        plain, large, digits = (Path(scratch) / name for name in ("a9a", "a9a, ten times", "16 digits a value"))
        plain.write_bytes(gzip.decompress((folder / "a9a.gz").read_bytes()))
        large.write_bytes(plain.read_bytes() * 10)
        dump_svmlight_file(*gaussian(2000, 200), str(digits))
        against_reader([plain, folder / "a9a.gz", folder / "sms_spam.libsvm.gz", digits], runs)
        scaling(*a9a, plain, large, min(runs, 3))
    against_liblinear(*a9a, min(runs, 3))


if __name__ == "__main__":
    with threadpool_limits(1):  # idle BLAS threads spin, and would be charged to whatever is timed next
        main(Path(sys.argv[1]), int(sys.argv[2]) if sys.argv[2:] else 7)
