"""The other losses and structured prediction on real data. Exits with 1 if a true excess is above a gap or a bound, or
if the tagger does not beat its baselines.

    python tests/benchmarks/other_losses.py DATA [excess] [speed] [tagger]

DATA is a folder with heart_scale, a9a.gz, ewt_pos_dev.tsv.gz and ewt_pos_test.tsv.gz.
"""

import gzip
import json
import subprocess
import sys
import tempfile
from collections import Counter, defaultdict
from functools import partial
from pathlib import Path

import numpy as np
from scipy import optimize, special
from sklearn.datasets import load_diabetes, load_digits, load_svmlight_file
from sklearn.linear_model import SGDClassifier, SGDRegressor
from sklearn.preprocessing import normalize, scale
from sklearn.svm import LinearSVC
from threadpoolctl import threadpool_limits
from training_speed import cpu_seconds
from true_excess import NAMES, train

from o2b_ref import solvers
from o2b_ref.training.readers import word_features as words


def read(path):
    X, y = load_svmlight_file(str(path))
    X.indices, X.indptr = X.indices.astype(np.int32), X.indptr.astype(np.int32)
    return X, y


def optimum(X, y, lam, loss, regulariser):
    """The objective at another solver's answer, which is never below the true minimum."""
    m, d = X.shape
    if loss == "multiclass":
        options = {"multi_class": "crammer_singer", "fit_intercept": False, "tol": 1e-9, "max_iter": 10**6}
        w = LinearSVC(C=1 / (lam * m), **options).fit(X, y).coef_
        scores = X @ w.T + (np.arange(len(w)) != y[:, None])
        return lam * (w**2).sum() / 2 + (scores.max(axis=1) - scores[np.arange(m), y]).mean()

    def objective(w):
        p = X @ w
        losses = (p - y) ** 2 / 2 if loss == "squared" else np.logaddexp(0, -y * p)
        slopes = p - y if loss == "squared" else -y * special.expit(-y * p)
        penalty, pull = (w @ w / 2, w) if regulariser == "l2" else (w @ np.log(d * w), 1 + np.log(d * w))
        return lam * penalty + losses.mean(), lam * pull + slopes @ X / m

    simplex = {"bounds": [(0.01 / d, 1)] * d, "constraints": {"type": "eq", "fun": lambda w: w.sum() - 1}}
    options = {"method": "SLSQP", "jac": True, "tol": 1e-15, "options": {"maxiter": 2000}}
    return optimize.minimize(objective, np.full(d, 1 / d), **options, **({} if regulariser == "l2" else simplex)).fun


def excess(folder):
    heart, (adult, income) = read(folder / "heart_scale"), read(folder / "a9a.gz")
    diabetes, digits = load_diabetes(return_X_y=True), load_digits(return_X_y=True)
    cases = [
        ("heart_scale", *heart, 1e-2, "logistic", "l2"),
        ("a9a, normalised", normalize(adult), income, 1e-3, "logistic", "l2"),
        ("a9a, normalised", normalize(adult), income, 1e-2, "squared", "l2"),
        ("diabetes", diabetes[0], scale(diabetes[1]), 1e-3, "squared", "l2"),
        ("heart_scale", *heart, 1e-2, "logistic", "entropy"),
        ("heart_scale", *heart, 1e-2, "squared", "entropy"),
        ("digits, normalised", normalize(digits[0]), digits[1], 1e-3, "multiclass", "l2"),
    ]
    print(f"{'':46}{'objective':>9}{'excess':>9}{'gap':>9}", *(f"{name:>8}" for name in NAMES))
    ok = True
    for name, X, y, lam, loss, regulariser in cases:
        fit = partial(solvers.train, loss=loss, regulariser=regulariser)
        found = (solvers.train_structured if loss == "multiclass" else fit)(X, y, lam).certificate
        above = found.objective - optimum(X, y, lam, loss, regulariser)
        values = [found.duality_gap, *(found.bounds[bound] or np.nan for bound in NAMES)]
        ok &= (holds := 0 <= above <= np.nanmin(values))
        row = f"{name:20}{loss:11}{regulariser:8}{lam:7}{found.objective:9.4g}"
        print(row, *(f"{x:8.2g}" for x in (above, *values)), "" if holds else "FAILS", flush=True)
    return ok


def sentences(path):
    with gzip.open(path, "rt", encoding="utf-8") as file:
        return [[line.split("\t") for line in text.split("\n")] for text in file.read().strip("\n").split("\n\n")]


def speed(folder):
    (X, y), digits, text = (
        read(folder / "a9a.gz"),
        load_digits(return_X_y=True),
        sentences(folder / "ewt_pos_dev.tsv.gz"),
    )
    rows = words.rows([[word for word, _ in each] for each in text], {}, learn=True)
    tags, steps = [tag for each in text for _, tag in each], 30 * len(y)
    peer = {"alpha": 1e-2, "average": True, "max_iter": 30, "tol": None, "fit_intercept": False}
    fit = partial(solvers.train, X, y, 1e-2)
    cases = {
        "logistic, a9a": (partial(fit, loss="logistic"), steps, SGDClassifier("log_loss", **peer)),
        "squared, a9a": (partial(fit, loss="squared"), steps, SGDRegressor(**peer)),
        "logistic with entropy, a9a": (partial(fit, loss="logistic", regulariser="entropy"), steps, None),
        "multiclass, digits": (partial(solvers.train_structured, normalize(digits[0]), digits[1], 1e-3), steps, None),
        "sequence, EWT": (
            partial(solvers.train_structured, rows, tags, 1e-4, lengths=list(map(len, text))),
            10**5,
            None,
        ),
    }
    print(f"{'µs a step':30}{'Numba':>8}{'NumPy':>8}{'peer':>8}")
    for name, (ours, count, other) in cases.items():
        actions = [partial(ours, steps=count, backend="numba"), partial(ours, steps=count // 30, backend="numpy")]
        times = cpu_seconds(3, *actions, *([partial(other.fit, X, y)] if other else []))
        print(f"{name:30}", *(f"{t / n * 1e6:7.3g}" for t, n in zip(times, (count, count // 30, count), strict=False)))
    return True


def baselines(training, test):
    """Each word's most frequent tag. The second falls back on the word in lower case, and then on its capital."""
    counts, overall = defaultdict(Counter), Counter(tag for _, tag in training).most_common(1)[0][0]
    for word, tag in training:
        counts[word][tag] += 1
        counts[word.lower(), "any case"][tag] += 1
    best = {key: tags.most_common(1)[0][0] for key, tags in counts.items()}

    def careful(word):
        return best.get(word) or best.get((word.lower(), "any case")) or ("PROPN" if word[0].isupper() else overall)

    return [[best.get(word, overall) for word, _ in test], [careful(word) for word, _ in test]]


def tagger(folder):
    paths = folder / "ewt_pos_dev.tsv.gz", folder / "ewt_pos_test.tsv.gz"
    training, test = ([pair for each in sentences(path) for pair in each] for path in paths)
    seen, truth = {word for word, _ in training}, np.array([tag for _, tag in test])
    new = np.array([word not in seen for word, _ in test])

    def score(name, tags):
        right = truth == tags
        print(f"{name:42}{right.mean():8.2%}{right[~new].mean():8.2%}{right[new].mean():8.2%}", flush=True)
        return right.mean()

    print(f"{f'{len(test):,} words, of which {new.sum():,} are new':42}{'all':>8}{'seen':>8}{'new':>8}")
    floor = max(map(score, ("most frequent tag", "the same, with fallbacks"), baselines(training, test)))
    accuracies = []
    with tempfile.TemporaryDirectory() as scratch:
        for lam in (1e-4, 1e-3):
            report = train(paths[0], lam, "--model", model := Path(scratch) / "tagger.json")
            command = [sys.executable, "-m", "o2b_ref", "predict", model, paths[1], "--json"]
            accuracies.append(score(f"tagger, λ = {lam}", json.loads(subprocess.check_output(command))["labels"]))
            print("   ", {key: report[key] for key in ("objective", "duality_gap", "bounds")})
    return min(accuracies) > floor


if __name__ == "__main__":
    parts = {"excess": excess, "speed": speed, "tagger": tagger}
    with threadpool_limits(1):
        results = [parts[name](Path(sys.argv[1])) for name in sys.argv[2:] or parts]
    sys.exit(not all(results))
