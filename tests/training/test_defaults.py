"""With no options, `o2b train` gives a good model, and the same one as the estimators."""

import json
from pathlib import Path

import numpy as np
import pytest
from scipy import sparse
from sklearn import datasets

from o2b_ref import solvers
from o2b_ref.sklearn import PegasosClassifier, SVMClassifier
from o2b_ref.solvers import defaults
from o2b_ref.solvers.online.finishers import newton
from tests.training.test_other_losses import TAGGED
from tests.training.test_train import DATA

CANCER, WINE = datasets.load_breast_cancer(return_X_y=True), datasets.load_wine(return_X_y=True)
DIABETES = datasets.load_diabetes(return_X_y=True, scaled=False)
CENTRED = CANCER[0].mean(axis=0) - CANCER[0], CANCER[1]
LINE = "x,y\n1,102\n2,104\n3,106\n"


def table(X, y):
    return "".join(",".join(map(repr, [*row, label])) + "\n" for row, label in zip(X.tolist(), y.tolist(), strict=True))


def saved():
    return json.loads(Path("m").read_text(encoding="utf-8"))["model"]


@pytest.mark.parametrize(
    ("data", "options", "solver", "accuracy"),
    [
        (CANCER, "", "dual", 0.95),
        (CANCER, "--backend numpy", "dual", 0.95),
        (CANCER, "--loss logistic", "newton", 0.95),
        (CANCER, "--kernel rbf --lambda 1e-6", "dual", 0.94),
        (CANCER, "--kernel rbf --cache-size 0.1", "dual", 0.92),
        (CANCER, "--kernel poly", "dual", 0.92),
        (CENTRED, "--regulariser entropy", "newton", 0.85),
        (WINE, "", "dual", 0.99),
        (WINE, "--loss hinge", "dual", 0.99),
    ],
    ids=range(9),
)
def test_raw_features_end_within_one_percent(run, data, options, solver, accuracy):
    report = run(f"train data --json --model m {options}", data=table(*data)).json
    assert (report["solver"], report["shortfall"], report["notes"]) == (solver, None, [])
    assert report["duality_gap"] <= 0.01 * report["objective"]
    assert report["accuracy"] == run("predict m data --json").json["accuracy"] > accuracy
    for each in report.get("against_rest", [report]):
        assert set(each["bounds"].values()) == {None}
        assert "made this model" in each["withheld"]["sharp"]


@pytest.mark.parametrize("loss", ["hinge", "logistic", "multiclass", "squared"])
@pytest.mark.parametrize("shape", [(400, 3), (12, 300)])
def test_huge_and_wide_features_end_within_one_percent(run, loss, shape):
    random = np.random.default_rng(0)
    X = random.normal(size=shape)
    y = np.argsort(np.argsort(X[:, 0] + X[:, 1])) * 3 // len(X)
    X[:, 1:] = 1e3 * X[:, 1:] + 1e7 * (shape[1] == 3)
    report = run(f"train data --json --loss {loss} --no-header --label-column {shape[1] + 1}", data=table(X, y)).json
    assert (report["shortfall"], report["duality_gap"] <= 0.01 * report["objective"]) == (None, True)


def test_the_objective_is_that_of_the_saved_model_and_the_report_names_the_solver(run):
    out, (X, y) = run("train data --model m", data=table(*CANCER)).out, CANCER
    w, b, report = np.array(saved()["weights"]), saved()["intercept"], saved()["training"]
    objective = 1e-4 * (w @ w + b * b) / 2 + np.maximum(0, 1 - (2 * y - 1) * (X @ w + b)).mean()
    assert report["objective"] == pytest.approx(objective, rel=1e-9)
    assert out.splitlines()[1].startswith("Dual solver with λ = 0.0001")
    assert f"PEGASOS was too slow here, and was given up after {report['steps']:,} steps" in out


def test_pegasos_keeps_its_model_and_bounds_where_it_is_quick_enough(run):
    default, named = (run(f"train data --lambda 0.1 --json {x}", data=DATA).json for x in ("", "--solver pegasos"))
    assert (default["solver"], default["steps"], default["intercept_mode"]) == ("pegasos", 10**6, "regularised")
    assert default["bounds"] == pytest.approx(named["bounds"])
    assert default["objective"] == pytest.approx(named["objective"])


@pytest.mark.parametrize("option", ["--steps 1e6", "--solver pegasos", "--sampling replacement"])
def test_a_named_run_is_exactly_that_run(run, option):
    report = run(f"train data --json {option}", data=table(*CANCER)).json
    expected = solvers.train(CANCER[0], 2 * CANCER[1] - 1, 1e-4, intercept=True).certificate
    assert (report["solver"], report["steps"], report["shortfall"]) == ("pegasos", 10**6, None)
    assert report["objective"] == pytest.approx(expected.objective)
    assert "duality_gap" in report["useless"]
    assert report["advice"][0].startswith("Leave out --steps")


def test_a_tolerance_takes_the_place_of_the_one_percent(run):
    report = run("train data --tol 1e-7 --json", data=table(*CANCER)).json
    assert (report["solver"], report["stopped_by"], report["duality_gap"] <= 1e-7) == ("dual", "duality_gap", True)


@pytest.mark.parametrize("options", ["--tol 1e-30", "--loss logistic --lambda 1e-36"])
def test_a_goal_that_no_solver_reaches_is_said_first(run, options):
    result = run(f"train data --model m {options}", data=table(*CANCER))
    assert (result.code, result.out.startswith("No solver brought the duality gap within")) == (0, True)
    assert saved()["training"]["shortfall"] in result.err


@pytest.mark.slow
def test_a_tagger_is_finished_too(run):
    report = run("train data --lambda 1e-5 --json", data=TAGGED).json
    assert (report["solver"], report["accuracy"], report["intercept_mode"]) == ("dual", 1, "none")
    assert report["duality_gap"] <= 0.01 * report["objective"]


def test_the_plot_of_a_finished_run_says_what_it_shows(run):
    run("train data --plot p.svg", data=table(*CANCER))
    drawing = Path("p.svg").read_text(encoding="utf-8")
    assert ("the run that was given up" in drawing, "the model, from the dual solver" in drawing) == (True, True)


@pytest.mark.parametrize("options", ["", "--steps 1e5", "--intercept regularised"])
def test_the_mean_of_the_targets_is_not_shrunk(run, options):
    run(f"train data --loss squared --scale standard --lambda 0.01 --model m {options}", data=LINE)
    assert run("predict m data --json").json["scores"] == pytest.approx([102, 104, 106], abs=0.05)


def test_a_regression_is_certified_for_the_objective_that_it_prints(run):
    out, (X, y) = run("train data --loss squared --lambda 0.1 --model m", data=table(*DIABETES)).out, DIABETES
    wide, report = np.column_stack([X, np.ones(len(y))]), saved()["training"]
    best = np.linalg.solve(wide.T @ wide / len(y) + 0.1 * np.eye(11), wide.T @ (y - y.mean()) / len(y))
    ours, least = (
        0.1 * w @ w / 2 + np.mean((wide @ w + y.mean() - y) ** 2) / 2
        for w in (np.array([*saved()["weights"], saved()["intercept"] - y.mean()]), best)
    )
    assert (report["objective"], report["centre"]) == (pytest.approx(ours), pytest.approx(y.mean()))
    assert ours - least <= report["duality_gap"] <= 0.01 * ours
    assert "λ(‖w‖² + (b − 152.133)²)/2 + mean squared loss" in out


def test_equal_targets_are_predicted_exactly(run):
    result = run("train data --loss squared --model m --json", data="x,y\n" + "1,14.62\n2,14.62\n3,14.62\n" * 7)
    assert (result.json["shortfall"], set(run("predict m data").out.split())) == (None, {"14.62"})


def test_a_bound_on_unseen_data_rests_on_a_centre_from_rows_that_the_pass_never_visits(run):
    line = "train data --loss squared --lambda 1 --sampling one-pass --row-norm 1 --target-bound 200 --model m --json"
    X, y = np.eye(16), 100 + 2.0 ** np.arange(-10, 6)
    report = run(line, data=table(X, y)).json
    assert (report["steps"], report["withheld"]) == (12, {})
    aside = [i for i in range(16) if round(4 * (report["centre"] - 100) * 2**10) >> i & 1]  # each target has a bit
    assert len(aside) == 4
    assert not np.array(saved()["weights"])[aside].any()
    assert np.count_nonzero(saved()["weights"]) == 11  # the last step is not in the average
    assert report["intercept"] == pytest.approx(y.mean(), abs=10)
    assert "mean of these same targets" in run(f"{line} --steps 16").json["withheld"]["sharp"]


def test_advice_fits_the_run(run):
    line = "train data --loss squared --steps 1e6 --json"
    scaled, raw = run(f"{line} --scale standard", data=table(*DIABETES)).json, run(line).json
    assert "Scale" not in " ".join(scaled["advice"])
    assert "Scale the features. The longest" in " ".join(raw["advice"])
    out = run("train data --loss squared --scale standard --intercept none --lambda 1e-5 --steps 1e4").out
    assert "useless" in next(line for line in out.splitlines() if "duality gap" in line)


def test_the_command_and_the_svm_estimator_have_the_same_defaults(run):
    X, y = datasets.load_digits(return_X_y=True)
    X, y = X[np.isin(y, (3, 8))][:120], y[np.isin(y, (3, 8))][:120]
    X[0, -1] = 1  # so that the largest index shows the width; others never occur
    expected = SVMClassifier().fit(X, y)
    sparse = "".join(
        f"{b} {' '.join(f'{j + 1}:{x}' for j, x in enumerate(a) if x)}\n" for a, b in zip(X, y, strict=True)
    )
    for text in (table(X, y), sparse):
        report = run("train data --kernel rbf --solver dual -C 1 --model m --json", data=text).json
        assert (report["gamma"], report["tol"]) == (pytest.approx(1 / (64 * X.var())), expected.certificate_.tol)
        assert run("predict m data --json").json["scores"] == pytest.approx(expected.decision_function(X), abs=1e-6)


def test_the_command_and_the_pegasos_estimator_have_the_same_defaults(run):
    run("train data --model m", data=table(*CANCER))
    expected = PegasosClassifier(random_state=0).fit(*CANCER)
    assert [*saved()["weights"], saved()["intercept"]] == pytest.approx([*expected.coef_[0], *expected.intercept_])
    assert SVMClassifier()._settings().intercept == defaults.INTERCEPTS["dual"]


def test_the_papers_algorithm_has_no_intercept(run):
    assert solvers.Settings(lam=1).intercept is False
    assert solvers.train([[1.0], [2.0]], [1, 1], lam=1, steps=10).intercept == 0
    assert run("bound --lambda 1 --steps 10 --json").json["row_norm"] == 1


@pytest.mark.parametrize("options", ["--solver dual", "--class-weight balanced"])
def test_a_dual_solution_that_is_far_from_its_goal_says_so_first(run, options):
    command = f"train data --model m --kernel poly --gamma 1 --lambda 1e-6 {options}"
    result = run(command, data=table(1e5 + np.arange(20.0)[:, None], np.arange(20) // 5 % 2))
    report = saved()["training"]
    assert report["duality_gap"] > 0.01 * report["objective"]
    assert result.out.startswith("The tolerance 1e-06 was not reached")
    assert (result.out.count("was not reached"), result.err.count(report["shortfall"])) == (1, 1)


def test_a_dual_solution_that_misses_only_the_last_digits_has_a_note(run):
    report = run("train data --solver dual --tol 1e-30 --json", data=table(*CANCER)).json
    assert (report["shortfall"], "was not reached" in report["notes"][0]) == (None, True)


@pytest.mark.parametrize("options", ["", "--loss logistic", "--loss squared", "--sampling one-pass"])
@pytest.mark.parametrize("row", ["{0},14.62,{1}\n", "{1} 1:{0} 2:14.62\n"])
def test_a_column_far_from_zero_is_noted_until_it_is_centred(run, options, row):
    years = "".join(row.format(year, int(year > 2010)) for year in range(2000, 2021))
    (note,) = run(f"train data --json {options}", data=years).json["notes"]
    assert note.startswith("a column lies far from 0")
    assert run(f"train data --json --scale standard {options}").json["notes"] == []
    free = run("train data --json --solver dual").json
    assert (free["notes"], free["accuracy"]) == ([], 1)


@pytest.mark.parametrize("small_block", [0, 10**6])
@pytest.mark.parametrize("form", [np.asarray, sparse.csr_array])
def test_the_multiclass_newton_step_solves_its_system(monkeypatch, small_block, form):
    monkeypatch.setattr(newton, "SMALL_BLOCK", small_block)
    random = np.random.default_rng(0)
    X, g, active = random.normal(size=(12, 3)), random.normal(size=(3, 7)), random.random((12, 7)) < 0.3
    active[:, 4] = False
    diagonal, coupling = 2.0 * active, active / 2
    hessian = sum(
        np.kron(np.outer(x, x), np.diag(a) - np.outer(u, u)) for x, a, u in zip(X, diagonal, coupling, strict=True)
    )
    step = newton.hessian_inverse(form(X), newton.Derivatives(diagonal, diagonal, coupling), 0.1)(g)
    assert (hessian + 0.1 * np.eye(21)) @ step.ravel() == pytest.approx(g.ravel())


@pytest.mark.slow
def test_a_few_sentences_with_conflicting_tags_end_within_one_percent(run):
    random = np.random.default_rng(0)
    words, tags = ["the", "cat", "Runs", "far"], list("ABC")
    sentences = [
        "".join(f"{random.choice(words)}\t{random.choice(tags)}\n" for _ in range(random.integers(1, 4)))
        for _ in range(14)
    ]
    report = run("train data --loss sequence --json", data="\n".join(sentences)).json
    assert (report["shortfall"], report["duality_gap"] <= 0.01 * report["objective"]) == (None, True)
    assert report["objective"] - report["duality_gap"] <= 0.216443 <= report["objective"]  # by a quadratic programme
