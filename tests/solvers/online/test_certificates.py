"""The certificates of the built-in losses, against optima that SciPy finds."""

from dataclasses import replace

import numpy as np
import pytest
from scipy import optimize, sparse

from o2b_ref import reference, solvers
from o2b_ref.reference import InputError, LimitError, bounds
from o2b_ref.reference.exact.vectors import dot
from o2b_ref.solvers import validation
from o2b_ref.solvers.online.problems import LossChoice, structured_problem
from o2b_ref.solvers.online.run import Run
from o2b_ref.solvers.settings import Settings
from tests.solvers.online.problems import BACKENDS, exact, floats

RANDOM = np.random.default_rng(1)
X = RANDOM.uniform(-1, 1, (40, 3))
TARGETS = X @ [2, -1, 0.5] + RANDOM.normal(size=40) / 3
SIGNS, LAM = np.sign(TARGETS), 0.1
ONE_PASS = {"sampling": "one-pass", "row_norm": 2}


def optimum(loss, regulariser, least):
    def objective(w):
        p = X @ w
        losses = (p - TARGETS) ** 2 / 2 if loss == "squared" else np.logaddexp(0, -SIGNS * p)
        return LAM * (w @ w / 2 if regulariser == "l2" else w @ np.log(3 * w)) + losses.mean()

    simplex = {"bounds": [(least, 1)] * 3, "constraints": {"type": "eq", "fun": lambda w: w.sum() - 1}}
    return optimize.minimize(objective, [1 / 3] * 3, method="SLSQP", tol=1e-14, **(simplex if least else {})).fun


def check(certificate, least, tight):
    excess = certificate.objective - least
    assert -1e-9 < excess <= certificate.duality_gap + 1e-9 < tight
    assert all(excess <= bound for bound in certificate.bounds.values() if bound is not None)


@pytest.mark.slow
@pytest.mark.parametrize(("regulariser", "least"), [("l2", None), ("entropy", 0.001), ("entropy", 0.2)])
@pytest.mark.parametrize("loss", ["logistic", "squared"])
def test_the_true_excess_is_below_the_gap_and_every_bound(loss, regulariser, least):
    y = TARGETS if loss == "squared" else SIGNS
    for steps, tight in ((5, 20), (100_000, 1e-3)):
        result = solvers.train(X, y, LAM, loss=loss, regulariser=regulariser, min_weight=least, steps=steps)
        check(result.certificate, optimum(loss, regulariser, least), tight)
    assert list(result.certificate.withheld) == (["observed"] if least else [])
    if least:
        assert (result.weights.sum(), result.weights.min() >= least * (1 - 1e-9)) == (pytest.approx(1), True)


@pytest.mark.slow
@pytest.mark.parametrize("backend", BACKENDS)
@pytest.mark.parametrize("lengths", [None, [3, 1, 2, 2]])
def test_structured_gaps_against_a_programme_over_all_labellings(lengths, backend):
    y = [0, 1, 2, 2, 1, 0, 0, 2]
    loss = reference.StructuredLoss(X[:8], y, lengths=lengths)
    d, m = loss.dimension, len(loss)
    lines = [(i, float(wrong), floats(psi)) for i in range(m) for wrong, psi in loss.rivals(i)]
    above = optimize.LinearConstraint([[*-psi, *np.eye(m)[i]] for i, _, psi in lines], [line[1] for line in lines])
    least = optimize.minimize(
        lambda v: LAM * v[:d] @ v[:d] / 2 + v[d:].mean(), np.ones(d + m), constraints=above, method="SLSQP", tol=1e-13
    ).fun
    for steps, tight in ((3, 20), (3000, 0.02)):
        result = solvers.train_structured(X[:8], y, LAM, lengths=lengths, steps=steps, backend=backend)
        check(result.certificate, least, tight)
        assert result.certificate.withheld == {}


def test_the_bounds_are_the_references_formulas_at_the_losss_constants():
    c = bounds.entropy_constants(loss="logistic", lam=LAM, row_norm=abs(X).max(), dimension=3, min_weight=0.01)
    found = solvers.train(X, SIGNS, LAM, loss="logistic", regulariser="entropy", min_weight=0.01, steps=50).certificate
    regret = bounds.log_regret(kappa=c.kappa, steps=50)
    paper = bounds.paper(regret=regret, kappa=c.kappa, loss_bound=c.loss_bound, steps=50, failure="0.05")
    assert found.bounds["paper"] == pytest.approx(float(paper) / 50)
    assert found.constants == pytest.approx({"L": float(c.lipschitz), "nu": LAM, "B": float(c.loss_bound)})
    assert (found.declared, "Constants, proved" in str(found)) == ((), True)


@pytest.mark.parametrize(
    ("y", "options", "trivial"),
    [
        (SIGNS, {"loss": "logistic"}, np.log(2)),
        (TARGETS * 100, {"loss": "squared"}, np.mean(TARGETS**2) * 5000),
        (TARGETS / 100, {"loss": "squared"}, np.mean(TARGETS**2) / 20000),
        (TARGETS, {"loss": "squared", "target_bound": 6, **ONE_PASS}, 18),
        (SIGNS, {"regulariser": "entropy"}, np.maximum(0, 1 - SIGNS * X.mean(axis=1)).mean()),
        (SIGNS, {"regulariser": "entropy", **ONE_PASS}, 3),
    ],
)
def test_useless_is_judged_against_the_first_iterate(y, options, trivial):
    found = solvers.train(X, y, 1.0, steps=40 if "sampling" in options else 5000, **options).certificate
    assert found.trivial == pytest.approx(trivial)
    limit = trivial if "sampling" in options else min(trivial, found.objective)
    assert set(found.useless) == {name for name, value in found.bounds.items() if value and value >= limit}


@pytest.mark.parametrize(
    ("options", "reason"),
    [
        (ONE_PASS, "limit on the size of a target"),
        ({**ONE_PASS, "target_bound": 1}, "above the declared limit of 1"),
        ({"sampling": "one-pass", "target_bound": 9}, "limit on the norm of a row"),
        ({"sampling": "one-pass", "target_bound": 9, "row_norm": 0.5, "regulariser": "entropy"}, "largest entry 0.9"),
        ({"sampling": "epochs"}, "not independent"),
        ({"iterate": "last"}, "uniform average"),
    ],
)
def test_no_bound_is_given_outside_its_conditions(options, reason):
    found = solvers.train(X, TARGETS, LAM, loss="squared", steps=40, **options).certificate
    assert set(found.bounds.values()) == {None}
    assert reason in found.withheld["sharp"]
    assert found.duality_gap > 0


def test_a_bound_on_unseen_data_uses_the_declared_limits_and_names_them():
    found = solvers.train(X, TARGETS, LAM, loss="squared", target_bound=9, **ONE_PASS).certificate
    wanted = bounds.loss_constants(loss="squared", lam=LAM, row_norm=2, target_bound=9)
    assert (found.about, found.constants["L"]) == ("unseen data", pytest.approx(float(wanted.lipschitz)))
    assert "targets too must be at most 9" in found.assumptions
    assert "No unseen label" in solvers.train_structured(X, SIGNS, LAM, **ONE_PASS).certificate.assumptions


@pytest.mark.parametrize("backend", BACKENDS)
@pytest.mark.parametrize("regulariser", ["l2", "entropy"])
@pytest.mark.parametrize(("scale", "lam", "y"), [(0, 1, 1), (1, 1, 0), (1e-200, 1e-30, 1e-200), (1e8, 1e-8, 1e8)])
def test_extreme_data_gets_finite_values(scale, lam, y, regulariser, backend):
    options = {"regulariser": regulariser, "steps": 200, "backend": backend}
    for loss, labels in (("squared", TARGETS * y), ("logistic", SIGNS)):
        result = solvers.train(X * scale, labels, lam, loss=loss, **options)
        assert np.isfinite([*result.weights, result.certificate.duality_gap, result.certificate.bounds["sharp"]]).all()


def test_a_tolerance_stops_the_run():
    found = solvers.train(sparse.csr_array(X), SIGNS, LAM, loss="logistic", tol=1e-4, intercept=True).certificate
    assert (found.stopped_by, found.duality_gap <= 1e-4, found.bounds["paper"]) == ("duality_gap", True, None)


def test_transitions_settle_what_the_rows_cannot():
    """Only the first row of a sequence shows its label, and the labels then alternate."""
    rows, y = [[1, 0], [0, 0], [0, 0], [0, 1], [0, 0], [0, 0]], list("ababab")
    model = solvers.train_structured(rows, y, 0.01, lengths=[3, 3], steps=5000, intercept=True)
    assert "".join(model.predict([[0, 1], *[[0, 0]] * 3, [1, 0]], [4, 1])) == "babaa"
    assert (model.weights.shape, model.intercepts.shape, model.transitions.shape) == ((2, 2), (2,), (2, 2))
    with pytest.raises(InputError, match="give lengths"):
        model.predict(rows)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: solvers.train(X, TARGETS, 1, loss="logistic"), "labels must be"),
        (lambda: solvers.train(X, TARGETS * np.inf, 1, loss="squared"), "must be finite"),
        (lambda: solvers.train(X, TARGETS * 1e200, 1, loss="squared"), "scale the targets"),
        (lambda: solvers.train(X * 1e20, TARGETS, 1e-9, loss="squared"), "gradients could pass"),
        (lambda: solvers.train(X, TARGETS, 1, loss="squared", project=False), "needs the projection"),
        (lambda: solvers.train(X, SIGNS, 1, loss="sequence"), "loss must be one of"),
        (lambda: solvers.train(X, SIGNS, 1, min_weight=0.1), "for the entropy"),
        (lambda: solvers.train(X, SIGNS, 1, target_bound=1), "for the squared loss"),
        (lambda: solvers.train(X, SIGNS, 1, regulariser="entropy", min_weight=0.4), "below 1/3"),
        (lambda: solvers.train(X, SIGNS, 1, regulariser="entropy", min_weight=0), "positive"),
        (lambda: solvers.train(X, SIGNS, 1, regulariser="entropy", intercept=True), "no intercept"),
        (lambda: solvers.train_structured(X, ["a"] * 40, 1), "needs two classes"),
        (lambda: solvers.train_structured(X, [np.nan, 1] * 20, 1), "NaN"),
        (lambda: solvers.train_structured(X, [None, 1] * 20, 1), "all numbers or all texts"),
        (lambda: solvers.train_structured(X, SIGNS, 1, lengths=[20, 19]), "add up to 39"),
        (lambda: solvers.train_structured(X, SIGNS, 1, lengths=[40, 0]), "at least 1"),
        (lambda: solvers.train_structured(np.ones((20_000, 1)), np.arange(20_000), 1), "past the limit"),
    ],
)
def test_bad_input_names_its_cause(call, message):
    with pytest.raises((InputError, LimitError), match=message):
        call()


@pytest.mark.parametrize("seed", range(20))
def test_a_gap_at_the_optimum_is_all_rounding_and_still_holds(seed):
    """Ridge regression on one feature has a rational minimiser."""
    x, y = np.random.default_rng(seed).normal(size=(2, 5)) * 1000
    model = reference.Ridge(reference.ScoreLoss("squared", x[:, None], y), 7)
    best = dot(exact(x), exact(y)) / (dot(exact(x), exact(x)) + 7 * 5)
    online = LossChoice(loss="squared").problem(
        validation.with_targets(x[:, None], y), Settings(lam=7, backend="numpy")
    )
    gap = online.source.measure(w := np.array([float(best)]))()
    assert 0 < model.objective(w) - model.objective(best) <= gap.gap < 1e-12 * gap.objective


@pytest.mark.parametrize("options", [{}, {"loss": "logistic"}, {"regulariser": "entropy"}])
def test_a_refuted_row_norm_gives_no_constant(options):
    false, unsaid = (
        solvers.train(X, SIGNS, LAM, sampling="one-pass", row_norm=limit, **options).certificate
        for limit in (0.01, None)
    )
    assert (false.constants, false.trivial) == (unsaid.constants, unsaid.trivial)
    assert set(false.bounds.values()) == {None}


def test_printed_constants_are_rounded_to_the_safe_side():
    found = solvers.train(X, SIGNS, LAM, loss="logistic", steps=5).certificate
    text = str(replace(found, constants={"L": 1.0000001, "nu": 0.9999999, "B": 2.0000001}))
    assert "L = 1.00001, ν = 0.999999, B = 2.00001" in text


@pytest.mark.parametrize(("length", "steps", "piece"), [(20, 10**6, 4096), (2000, 10**4, 40)])
def test_default_steps_and_progress_go_by_the_rows_of_long_sequences(length, steps, piece):
    rows = validation.with_targets(np.ones((2 * length, 1)), np.arange(2 * length) % 2)
    settings = Settings(lam=1, backend="numpy")
    run = Run(structured_problem(rows, 2, np.arange(3) * length, settings))
    assert (run.planned, len(next(run.source.pieces())[1])) == (steps, piece)


@pytest.mark.parametrize(
    ("y", "message"), [(["a", np.nan, "b"], "NaN"), ([1, "1", "a"], "all numbers"), (["a", b"a", "b"], "all texts")]
)
def test_labels_are_not_turned_into_texts(y, message):
    with pytest.raises(InputError, match=message):
        solvers.train_structured(X[:3], y, LAM, steps=5)
