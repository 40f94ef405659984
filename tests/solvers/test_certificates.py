"""What `train` reports: the values against the reference's, and each condition under which a bound is withheld."""

from fractions import Fraction
from itertools import islice

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from scipy import sparse

from o2b_ref import reference
from o2b_ref.reference import InputError, LimitError, bounds
from o2b_ref.solvers import train
from o2b_ref.solvers.certificates.rounding import upward
from o2b_ref.solvers.online import sampling
from o2b_ref.solvers.online.problems import pegasos_problem
from o2b_ref.solvers.online.run import Run
from o2b_ref.solvers.online.shuffling import shuffled
from o2b_ref.solvers.online.streams import streamed_pegasos
from o2b_ref.solvers.rows import Rows
from o2b_ref.solvers.settings import Settings

from .comparison import cases

RANDOM = np.random.default_rng(0)
X = RANDOM.uniform(-0.5, 0.5, size=(40, 3))
Y = np.sign(X @ [1, -2, 0.5] + RANDOM.normal(size=40) / 3)
LAM = 0.05
FAILURE = Fraction(1, 20)


def drawn(kind, rows, batch_size, steps, seed=0):
    every = (batch for piece in sampling.batches(kind, rows, batch_size, seed) for batch in piece.tolist())
    return list(islice(every, steps))


@pytest.mark.slow
@pytest.mark.parametrize("backend", ["numpy", "numba"])
@pytest.mark.parametrize(("project", "batch_size", "form"), [(True, 1, np.array), (False, 3, sparse.csr_array)])
def test_every_value_is_the_references(backend, project, batch_size, form):
    steps, rows, labels = 120, X[:6], Y[:6]
    result = train(form(rows), labels, LAM, steps=steps, batch_size=batch_size, project=project, backend=backend)
    run = reference.pegasos(rows, labels, LAM, drawn("replacement", 6, batch_size, steps), project=project)
    c = bounds.pegasos_constants(lam=LAM, row_norm=run.svm.row_norm, project=project)
    r, common = bounds.log_regret(kappa=c.kappa, steps=steps), {"failure": FAILURE}
    exact = {
        "azuma": bounds.azuma(regret=r, loss_bound=c.loss_bound, steps=steps, **common),
        "paper": bounds.paper(regret=r, kappa=c.kappa, loss_bound=c.loss_bound, steps=steps, **common),
        "sharp": bounds.sharp_tuned(regret_bound=r, kappa=c.kappa, **common),
        "observed": bounds.observed(
            run.sums, lam=LAM, gradient_bound=run.svm.row_norm, diameter=2 * c.radius, **common
        ),
    }
    certificate = result.certificate
    for name, total in exact.items():
        assert float(total / steps) <= certificate.bounds[name] <= float(total / steps) * (1 + 1e-8)
    assert result.weights == pytest.approx([float(x) for x in run.average], abs=1e-12)
    assert certificate.objective == pytest.approx(float(run.svm.objective(run.average)), rel=1e-12)
    pull = np.array([float(a) for a in run.alpha]) * labels @ rows / 6
    shrink = Fraction(min(1, LAM * float(sum(run.alpha)) / 6 / (pull @ pull)))
    gap = run.svm.duality_gap(run.average, [shrink * a for a in run.alpha])
    assert certificate.duality_gap == pytest.approx(float(gap), rel=1e-9)
    assert (certificate.about, certificate.steps, certificate.withheld) == ("training objective", steps, {})


@settings(max_examples=120)
@given(cases(), st.sampled_from(["replacement", "one-pass", "epochs", "given"]), st.data())
def test_the_gap_is_above_the_exact_excess(case, kind, data):
    rows, labels, lam, batches = case
    options = {
        "iterate": st.sampled_from(["average", "weighted", "last"]),
        "backend": st.sampled_from(["numpy", "numba"]),
        "project": st.booleans(),
        "intercept": st.booleans(),
        "steps": st.none() if kind == "one-pass" else st.sampled_from([1, 2, 7, 500]),
    }
    chosen = data.draw(st.fixed_dictionaries(options))
    result = train(rows, labels, lam, sampling=kind, batch_size=len(batches[0]), **chosen)
    svm = reference.Svm([[*row, int(chosen["intercept"])] for row in rows], labels, lam)
    excess = svm.objective([*result.weights, result.intercept]) - svm.objective(svm.minimiser)
    assert excess <= Fraction(result.certificate.duality_gap)
    values = result.certificate.bounds
    assert {name for name in values if values[name] is None} == set(result.certificate.withheld)


@settings(max_examples=30)
@given(st.integers(1, 40), st.integers(1, 9), st.booleans(), st.sampled_from([np.array, sparse.csr_array]))
@pytest.mark.slow
def test_a_stream_is_one_pass_in_the_shuffled_order(chunk, batch_size, intercept, form):
    assume(chunk > 1 or batch_size > 1)
    rows, setting = Rows(form(X), Y), Settings(lam=LAM, sampling="one-pass", batch_size=batch_size, intercept=intercept)
    whole = pegasos_problem(next(shuffled([rows], setting.seed)), setting)
    source = whole.source
    source.pieces = lambda: ((source.engine, batches) for batches in sampling.in_batches(np.arange(40), batch_size))

    def read():
        return (rows.part(start, start + chunk) for start in range(0, 40, chunk))

    w, streamed = Run(
        streamed_pegasos(read, setting, rows=40, features=3, row_norm=source.row_norm), plot=True
    ).certify()
    best, expected = Run(whole).certify()
    assert streamed.steps == -(-40 // batch_size)
    assert w == pytest.approx(best, abs=1e-12)
    assert streamed.duality_gap == pytest.approx(expected.duality_gap, rel=1e-9)


@pytest.mark.parametrize("steps", [1, 13, 40])
@pytest.mark.parametrize("backend", ["numpy", "numba"])
def test_every_gap_of_a_stream_is_above_the_exact_excess(monkeypatch, steps, backend):
    monkeypatch.setattr("o2b_ref.solvers.online.shuffling.BUFFER", 400)
    rows, svm = Rows(X, Y), reference.Svm(X, Y, 1)
    chunks = [rows.part(start, start + 5) for start in range(0, 40, 5)]
    setting, least = Settings(lam=1, sampling="one-pass", steps=steps, backend=backend), svm.objective(svm.minimiser)
    run = Run(streamed_pegasos(lambda: chunks, setting, rows=40, features=3, row_norm=rows.row_norm), plot=True)
    w, certificate = run.certify()
    assert svm.objective(w) - least <= Fraction(certificate.duality_gap)
    assert all(point.gap().objective - point.gap().gap <= least for point in run.history)


@pytest.mark.parametrize(
    ("options", "names", "reason"),
    [
        ({"sampling": "epochs"}, "azuma paper sharp observed", "not independent"),
        ({"sampling": "given"}, "azuma paper sharp observed", "not independent"),
        ({"iterate": "last"}, "azuma paper sharp observed", "uniform average"),
        ({"iterate": "weighted"}, "azuma paper sharp observed", "uniform average"),
        ({"sampling": "one-pass", "steps": None}, "azuma paper sharp observed", "fixed beforehand"),
        ({"sampling": "one-pass", "steps": None, "row_norm": 0.5}, "azuma paper sharp observed", "above the declared"),
        ({"steps": 2}, "paper", "at least 3 steps"),
        ({"tol": 0.1, "steps": 10**6}, "azuma paper", "stopped early"),
    ],
)
def test_a_bound_outside_its_conditions_is_withheld(options, names, reason):
    certificate = train(X, Y, LAM, **{"steps": 100} | options).certificate
    assert [name for name, value in certificate.bounds.items() if value is None] == names.split()
    assert all(reason in certificate.withheld[name] for name in names.split())
    assert reason in " ".join(str(certificate).split())
    assert certificate.duality_gap > 0


def test_one_pass_is_about_unseen_data_and_takes_the_declared_norm():
    certificate = train(X, Y, LAM, sampling="one-pass", row_norm=3, intercept=True).certificate
    assert (certificate.about, certificate.steps, certificate.withheld) == ("unseen data", 40, {})
    assert certificate.row_norm == pytest.approx(10**0.5)
    kappa = bounds.pegasos_constants(lam=LAM, row_norm=10**0.5).kappa
    total = bounds.sharp_tuned(regret_bound=bounds.log_regret(kappa=kappa, steps=40), kappa=kappa, failure=FAILURE)
    assert certificate.bounds["sharp"] == pytest.approx(float(total) / 40)
    assert "risk on unseen data" in str(certificate)
    assert "independent draws" in str(certificate)


def test_tol_stops_at_the_first_test_that_passes():
    certificate = train(X, Y, LAM, tol=1e-3).certificate
    assert (certificate.stopped_by, certificate.duality_gap <= 1e-3) == ("duality_gap", True)
    before = train(X, Y, LAM, steps=(certificate.steps - 1) * 10 // 11 + 1).certificate
    earlier = train(X, Y, LAM, steps=before.steps - 1).certificate
    assert max(before.duality_gap, earlier.duality_gap) > 1e-3


def test_after_an_early_stop_sharp_keeps_its_a_and_shares_the_failure_probability():
    certificate = train(X, Y, LAM, tol=0.01, steps=10**7).certificate
    kappa, half = bounds.pegasos_constants(lam=LAM, row_norm=certificate.row_norm).kappa, FAILURE / 2
    a = bounds.sharp_parameter(regret_bound=bounds.log_regret(kappa=kappa, steps=10**7), kappa=kappa, failure=half)
    total = bounds.sharp(regret=bounds.log_regret(kappa=kappa, steps=certificate.steps), kappa=kappa, a=a, failure=half)
    assert certificate.bounds["sharp"] == pytest.approx(float(total) / certificate.steps, rel=1e-12)
    alone = train(X, Y, LAM, steps=certificate.steps, confidence=0.975).certificate
    assert certificate.bounds["observed"] == pytest.approx(alone.bounds["observed"], rel=1e-9)


def test_in_one_pass_only_a_bound_on_unseen_data_stops_the_run():
    rows, labels = np.tile(X, (200, 1)), np.tile(Y, 200)
    certificate = train(rows, labels, 1.0, sampling="one-pass", row_norm=1, tol=0.05).certificate
    assert certificate.stopped_by == "observed"
    assert certificate.bounds["observed"] <= 0.05
    assert certificate.steps < 8000


def test_the_bounds_on_unseen_data_hold_as_often_as_they_say():
    """The population is the 40 rows, so its risk is known. At 50%, `observed` may fail in half of the runs."""
    svm = reference.Svm(X, Y, 1)
    least, failures = float(svm.objective(svm.minimiser)), 0
    for seed in range(20):
        sample = np.random.default_rng(seed).integers(40, size=2000)
        result = train(X[sample], Y[sample], 1, sampling="one-pass", row_norm=1, confidence=0.5, seed=seed)
        assert result.certificate.bounds["observed"] < 0.02
        failures += float(svm.objective(result.weights)) - least > result.certificate.bounds["observed"]
    assert failures <= 10


def test_a_useless_bound_is_called_so_with_advice():
    certificate = train(X * 1000, Y, 1e-4, steps=1000).certificate
    assert certificate.useless == ("duality_gap", "azuma", "paper", "sharp", "observed")
    assert "Scale the features" in certificate.advice[0]
    assert str(certificate).count("useless") == 5
    fine = train(X, Y, LAM, steps=10**5).certificate
    assert (fine.useless, fine.advice) == ((), ())


@pytest.mark.parametrize("scale", [0, 1e-300, 1e-160, 1e-80, 1e15])
@pytest.mark.parametrize("project", [True, False])
@pytest.mark.parametrize("backend", ["numpy", "numba"])
def test_extreme_scales_give_finite_values(scale, project, backend):
    certificate = train(X * scale, Y, 1e-4, steps=300, project=project, backend=backend).certificate
    assert all(0 < value < np.inf for value in [certificate.duality_gap, *certificate.bounds.values()])


def test_observed_is_withheld_where_it_is_infinite():
    assert "infinite" in train(X * 1e30, Y, 1e-4, steps=300).certificate.withheld["observed"]


def test_a_bound_past_the_range_of_floats_is_withheld():
    assert "1e300" in train([[0.0], [0.0]], [1, -1], 1e20, steps=10, project=False).certificate.withheld["observed"]


def test_a_stream_that_breaks_its_promise_of_a_norm_gets_no_bound():
    setting = Settings(lam=LAM, sampling="one-pass", row_norm=1)
    problem = streamed_pegasos(lambda: [Rows(X * 10, Y)], setting, rows=40, features=3, row_norm=1.0)
    assert set(Run(problem).certify()[1].bounds.values()) == {None}


def test_a_printed_bound_is_rounded_up():
    assert [upward(x) for x in (0.12301, 0.25, 999.1, 1.0001e-7)] == ["0.124", "0.25", "1e+03", "1.01e-07"]


def test_the_ways_of_sampling():
    assert drawn("given", 3, 2, 4) == [[0, 1], [2, 0], [1, 2], [0, 1]]
    epochs = np.ravel(drawn("epochs", 5, 3, 50_000)).reshape(-1, 5)
    assert (np.sort(epochs) == np.arange(5)).all()
    assert len(np.unique(epochs, axis=0)) == 120
    once = drawn("one-pass", 7, 3, 100)
    assert (sorted(i for batch in once for i in batch), [len(batch) for batch in once]) == (list(range(7)), [3, 3, 1])
    pairs = np.array(drawn("replacement", 3, 2, 90_000))
    assert np.bincount(pairs @ [3, 1]) == pytest.approx([10_000] * 9, rel=0.05)


@pytest.mark.parametrize(
    ("options", "error", "message"),
    [
        ({"steps": 0}, InputError, "number of steps"),
        ({"steps": 1.5}, InputError, "number of steps"),
        ({"steps": 10**16}, LimitError, "limit"),
        ({"steps": 41, "sampling": "one-pass"}, InputError, "only 40 steps"),
        ({"batch_size": 10**6}, LimitError, "65,536"),
        *[({"confidence": value}, InputError, "confidence") for value in (0, 1, 95, float("nan"))],
        ({"tol": 0}, InputError, "tol"),
        ({"tol": 0.1, "sampling": "one-pass"}, InputError, "no bound to watch"),
        ({"sampling": "shuffle"}, InputError, "'replacement'"),
        ({"row_norm": 1e200}, LimitError, "row norm"),
        ({"confidence": 1e-300}, InputError, "confidence"),
        ({"seed": -1}, InputError, "seed"),
    ],
)
def test_bad_settings(options, error, message):
    with pytest.raises(error, match=message):
        train(X, Y, LAM, **options)
