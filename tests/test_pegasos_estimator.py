"""What `PegasosClassifier` does beyond one run of PEGASOS: it finishes a fit, and tests the order of chunks."""

import pickle

import numpy as np
import pytest
from scipy import sparse
from sklearn.datasets import load_breast_cancer, load_wine
from sklearn.exceptions import ConvergenceWarning

from o2b_ref.sklearn import PegasosClassifier
from o2b_ref.solvers.certificates.stream_repeats import RepeatTest

RANDOM = np.random.default_rng(0)
X = RANDOM.uniform(-0.5, 0.5, size=(3000, 4))
Y = np.where(X[:, 0] * X[:, 1] > 0, 1, -1)


@pytest.mark.parametrize("backend", ["auto", "numpy"])
@pytest.mark.parametrize("load", [load_breast_cancer, load_wine])
def test_raw_features_end_within_one_percent(load, backend):
    model = PegasosClassifier(backend=backend, random_state=0).fit(*(data := load(return_X_y=True)))
    assert (model.solver_, model.score(*data) > 0.95) == ("dual", True)
    for certificate in model.certificates_:
        assert certificate.duality_gap <= 0.01 * certificate.objective
        assert set(certificate.bounds.values()) == {None}


@pytest.mark.parametrize("options", [{"n_steps": 10**6}, {"sampling": "replacement"}])
def test_a_named_run_is_exactly_that_run(options):
    model = PegasosClassifier(random_state=0, **options).fit(*load_breast_cancer(return_X_y=True))
    assert (model.solver_, model.n_iter_, "duality_gap" in model.certificate_.useless) == ("pegasos", 10**6, True)


def test_a_goal_out_of_reach_is_a_warning_and_the_certificates_first_line():
    with pytest.warns(ConvergenceWarning, match="no solver brought"):
        model = PegasosClassifier(tol=1e-30, random_state=0).fit(X[:50], Y[:50])
    assert str(model.certificate_).startswith("No solver brought")


def test_partial_fit_goes_on_from_the_finished_model():
    model = PegasosClassifier(random_state=0).fit(*(data := load_breast_cancer(return_X_y=True)))
    steps, before = model.n_iter_, model.coef_
    assert model.partial_fit(*data).coef_ == pytest.approx(before, rel=1e-3)
    assert (model.n_iter_, model.certificate_.steps) == (steps + 569, steps + 569)


def streamed(rows, labels, chunk):
    model = PegasosClassifier(0.5, sampling="one-pass", row_norm=1e6)
    for start in range(0, len(labels), chunk):
        model.partial_fit(rows[start : start + chunk], labels[start : start + chunk], np.unique(labels))
    return pickle.loads(pickle.dumps(model)).certificates_


def in_turns(flags, size):
    """The rows with and without the flag take turns, so many at a time."""
    ranks = np.where(flags, flags.cumsum(), (~flags).cumsum()) - 1
    return np.lexsort([flags, ranks // size])


ORDERS = {
    "by label": np.argsort(Y, kind="stable"),
    "by label, in turns": in_turns(Y > 0, 20),
    "alternating labels": in_turns(Y > 0, 1),
    "by a feature": np.argsort(X[:, 1]),
    "by a feature's sign": np.argsort(X[:, 1] > 0, kind="stable"),
    "by a feature's sign, in turns": in_turns(X[:, 1] > 0, 50),
    "by a feature's size": np.argsort(np.abs(X[:, 2])),
    "by label times feature": np.argsort(Y * X[:, 3]),
    "by a drift in noise": np.argsort(X @ [1, 1, 1, 1] + RANDOM.normal(size=3000)),
    "a sorted tail": np.argsort((X[:, 1] > 0) & (np.arange(3000) < 600), kind="stable"),
}


@pytest.mark.parametrize("chunk", [170, 3000])
@pytest.mark.parametrize("order", ORDERS)
def test_sorted_chunks_get_no_bound_on_unseen_data(order, chunk):
    (certificate,) = streamed(X[ORDERS[order]], Y[ORDERS[order]], chunk)
    assert set(certificate.bounds.values()) == {None}
    assert "far from random" in certificate.withheld["sharp"]


def test_one_label_so_far_gets_no_bound():
    model = PegasosClassifier(0.5, sampling="one-pass", row_norm=1).partial_fit(X[Y > 0], Y[Y > 0], [-1, 1])
    assert "the same label" in model.certificate_.withheld["observed"]


def test_two_sorted_classes_of_three_cost_every_bound():
    labels = np.where(Y > 0, 0, 1 + (np.arange(3000) > 1500))
    assert [each.bounds["sharp"] for each in streamed(X, labels, 500)] == [None] * 3


@pytest.mark.parametrize("seed", range(5))
def test_independent_rows_keep_their_bounds(seed):
    random = np.random.default_rng(seed)
    rare = sparse.csr_array((random.random((3000, 40)) < 0.001) * 1.0)
    units = (X / np.linalg.norm(X, axis=1, keepdims=True))[random.permutation(3000)]
    constant = np.column_stack([np.full(3000, 14.62), random.random(3000)])
    for rows in (rare, units, random.lognormal(sigma=2, size=(3000, 3)), constant):
        labels = random.choice(3, size=3000, p=[0.8, 0.195, 0.005])
        assert all(each.bounds["sharp"] > 0 for each in streamed(rows, labels, 701))


@pytest.mark.parametrize(
    ("rows", "visits", "chunk", "form"),
    [(100, 200, 23, np.asarray), (3000, 3400, 170, np.asarray), (20_000, 60_000, 7000, sparse.csr_array)],
)
@pytest.mark.parametrize("pool", [10**9, 1.5], ids=["distinct rows", "rows with twins"])
def test_reshuffled_epochs_get_no_bound_on_unseen_data(rows, visits, chunk, form, pool):
    random = np.random.default_rng(1)
    if pool < 2:
        rows, visits = 4 * rows, 5 * visits
    seeds = random.integers(int(pool * rows), size=rows)
    data, labels = np.sin(seeds[:, None] * np.arange(1.0, 4)), seeds % 2
    order = np.concatenate([random.permutation(rows) for _ in range(4)])[:visits]
    assert streamed(form(data[order[:rows]]), labels[order[:rows]], chunk)[0].bounds["sharp"] > 0
    (certificate,) = streamed(form(data[order]), labels[order], chunk)
    assert set(certificate.bounds.values()) == {None}
    assert "second epoch" in certificate.withheld["sharp"]


@pytest.mark.parametrize("kinds", [2, 50, 3000, 30_000])
def test_rows_that_repeat_by_chance_are_no_surprise(kinds):
    random = np.random.default_rng(kinds)
    for draws in (random.integers(kinds, size=20_000), random.zipf(1.3, size=20_000) % kinds):
        test = RepeatTest()
        for part in np.split(draws, 10):
            test.add(part[:, None] + 0.5, part % 2)
            assert test.surprise() < 8
        assert len(pickle.dumps(test)) < 200_000
