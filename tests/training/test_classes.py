"""More than two classes, figures for each class, and weights."""

import tracemalloc
from pathlib import Path

import numpy as np
import pytest
from sklearn import datasets, metrics

from o2b_ref.sklearn import SVMClassifier
from tests.training.test_defaults import saved, table
from tests.training.test_other_losses import THREE
from tests.training.test_predict import STORED, edited

IRIS = datasets.load_iris(return_X_y=True)
RANDOM = np.random.default_rng(0)
RARE_Y = (np.arange(500) < 10).astype(int)
RARE_X = (RANDOM.normal(size=(500, 2)) + RARE_Y[:, None]).round(3)


@pytest.mark.parametrize(
    ("options", "kind", "accuracy"),
    [
        ("--solver dual", "multiclass", 0.95),
        ("--loss hinge --lambda 0.01 --steps 2e4 --scale standard", "multiclass", 0.9),
        ("--loss logistic", "multiclass", 0.95),
        ("--kernel rbf --steps 2e4", "one-against-rest", 0.95),
        ("--kernel poly --solver dual -C 1", "one-against-rest", 0.95),
        ("--kernel rbf --hard-margin --gamma 2", "one-against-rest", 0.999),
        ("--solver adaboost", "one-against-rest", 0.95),
        ("--loss hinge --sampling one-pass --scale standard --lambda 0.1", "multiclass", 0.7),
        ("--loss logistic --sampling one-pass --scale standard --lambda 0.1", "multiclass", 0.7),
        ("--regulariser entropy --scale standard --steps 1e4", "multiclass", 0.6),
    ],
)
def test_every_solver_takes_three_classes(run, options, kind, accuracy):
    report = run(f"train data --model m --json {options}", data=table(*IRIS)).json
    predicted = run("predict m data --json").json
    assert (saved()["kind"], [each["class"] for each in report["against_rest"]]) == (kind, ["0", "1", "2"])
    assert report["accuracy"] == predicted["accuracy"] > accuracy
    assert report["per_class"] == predicted["per_class"]


def test_memory_does_not_grow_by_a_kernel_matrix_for_each_class(run):
    X, peaks = np.random.default_rng(0).normal(size=(600, 2)).round(3), []
    for classes in (3, 3, 12):
        tracemalloc.start()
        assert run("train data --kernel rbf --steps 20", data=table(X, np.arange(600) % classes)).code == 0
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[2] < 1.5 * peaks[1]


def test_iris_needs_the_intercept(run):
    assert run("train data --scale standard --lambda 0.01 --json", data=table(*IRIS)).json["accuracy"] > 0.95


def test_one_against_the_rest_is_the_estimators(run):
    report = run("train data --kernel rbf --solver dual -C 1 --model m --json", data=table(*IRIS)).json
    expected = SVMClassifier().fit(*IRIS)
    scores = expected.decision_function(IRIS[0]).max(axis=1)
    assert run("predict m data --json").json["scores"] == pytest.approx(scores, abs=1e-6)
    assert report["objective"] == pytest.approx(sum(each.objective for each in expected.certificates_))
    assert report["duality_gap"] >= sum(each["duality_gap"] for each in report["against_rest"])


def test_a_class_that_cannot_be_separated_is_named(run):
    result = run("train data --hard-margin --json", data="0,a\n0.5,a\n1,b\n1.5,b\n2,c\n2.5,c\n")
    assert (result.code, result.json["class"], "class 'b' against the rest" in result.err) == (2, "b", True)
    assert set(result.json["witness"]["labels"]) == {"a", "b", "c"}


@pytest.mark.slow
@pytest.mark.parametrize("options", ["--solver dual", "--loss hinge --steps 100", "--solver adaboost --rounds 3"])
def test_each_class_is_reported_and_plotted(run, options):
    out = run(f"train data --plot p.svg {options}", data=THREE).out
    for name in ("+1", "gas", "Öl"):
        assert f"Class '{name}' against the rest:" in out
        assert f"class '{name}' against the rest" in Path("p.svg").read_text(encoding="utf-8")


def test_a_stored_model_of_one_against_the_rest_predicts(run):
    text = (STORED / "against-rest-4.json").read_text(encoding="utf-8")
    result = run("predict m new --json", m=text, new="x,y\n2,0\n0,3\n-2,-2\n").json
    assert (result["labels"], result["scores"]) == (
        ["Öl", "gas", "+1"],
        pytest.approx([0.8715337704667097, 1.0554017995680387, 1.0000000000000004], rel=1e-12),
    )
    assert "'kind'" in run("predict m new", m=text.replace('"version": 4', '"version": 3')).err
    for members in (None, [], [1, 2, 3], [{"kind": "one-against-rest"}] * 3, [{"kind": ["kernel"]}] * 3):
        assert "'members'" in run("predict m new", m=edited(members=members)(text)).err
    assert "'classes'" in run("predict m new", m=edited(classes=["a", "b"])(text)).err


def test_the_figures_of_each_class_are_scikit_learns(run):
    run("train data --lambda 1 --steps 300 --model m", data=table(*IRIS))
    result = run("predict m data --json").json
    expected = metrics.precision_recall_fscore_support(IRIS[1], list(map(int, result["labels"])), zero_division=0)
    found = [[each[key] or 0 for each in result["per_class"]] for key in ("precision", "recall", "f1", "rows")]
    assert np.array(found) == pytest.approx(np.array(expected))
    assert run("predict m new --json", new="1,2,3,4\n").json["per_class"] is None


def test_a_rare_class_that_is_never_found_shows_and_weights_find_it(run):
    trained = run("train data --model m", data=table(RARE_X, RARE_Y)).out
    for text in (trained, run("predict m data").err):
        assert "accuracy: 98.00% (490 of 500)" in text
        assert ["1", "10", "0", "0.00%", "-", "0.00%"] in [line.split() for line in text.splitlines()]
    assert "finds no row of class '1'; the dual solver, with --class-weight balanced" in trained
    assert run("train data --class-weight balanced --json").json["per_class"][1]["recall"] >= 0.7
    assert "at α = C·weight" in run("train data --class-weight balanced").out


@pytest.mark.parametrize(
    ("options", "class_weight"),
    [
        ("", None),
        ("--class-weight balanced", "balanced"),
        ("--class-weight 2.0=5 --class-weight 0=0.5", {2: 5, 0: 0.5}),
    ],
)
def test_weights_are_the_estimators(run, options, class_weight):
    (X, y), weights = IRIS, np.arange(150) % 4
    text = table(np.column_stack([weights, X]), y)
    assert run(f"train data -C 1 --kernel rbf --weight-column 1 --model m {options}", data=text).code == 0
    expected = SVMClassifier(class_weight=class_weight).fit(X, y, sample_weight=weights).decision_function(X)
    assert run("predict m data --json").json["scores"] == pytest.approx(expected.max(axis=1), abs=1e-6)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--class-weight gaz=2", "not a class; did you mean 'gas'"),
        ("--class-weight gas", "CLASS=WEIGHT"),
        ("--class-weight balanced --class-weight gas=2", "'balanced' alone"),
        ("--class-weight gas=-1", "must be from 0"),
        ("--class-weight gas=nan", "must be from 0"),
        ("--class-weight gas=0", "class 'gas' has the weight 0"),
        ("--class-weight 1=2 --class-weight +1=3", "twice"),
        ("--class-weight balanced --solver pegasos", "--class-weight is not for --solver pegasos"),
        ("--weight-column 1 --solver adaboost", "--weight-column is not for --solver adaboost"),
        ("--class-weight balanced --steps 5", "--steps is not for --solver dual"),
    ],
)
def test_bad_weights_are_refused(run, options, message):
    result = run(f"train data {options}", data=THREE)
    assert (result.code, result.out, message in result.err) == (2, "", True)
