"""`o2b train` with the dual solver, and with kernels."""

import json
import math

import numpy as np
import pytest
from matplotlib.figure import Figure

from o2b_ref import solvers
from tests.training.test_train import DATA, LINES, X, Y

XOR = "0,0,a\n1,1,a\n0,1,b\n1,0,b\n"
CORNER = "1 1:1 3:1\n-1 2:1\n"


def saved(tmp_path):
    return json.loads((tmp_path / "m").read_text())


def test_a_free_intercept_far_from_the_origin(run, tmp_path):
    report = run(
        "train data --solver dual -C 1 --intercept free --exact --json --model m", data="-1 1:100\n1 1:102"
    ).json
    expected = {"intercept": -101, "margin": 2, "objective": 0.25, "support_vectors": 2, "lambda": 0.5, "C": 1}
    assert {key: report[key] for key in expected} == pytest.approx(expected, rel=1e-12)
    assert 0 <= report["exact_gap"] <= report["duality_gap"] < 1e-11
    assert (saved(tmp_path)["version"], saved(tmp_path)["model"]["weights"]) == (1, [pytest.approx(1, rel=1e-12)])
    assert run("predict m new", new="1:100.9\n1:101.1").out == "-1\n1\n"


@pytest.mark.parametrize("option", ["--lambda 4", "-C 0.125"])
def test_c_and_lambda(run, tmp_path, option):
    assert "λ = 4 (C = 0.125)" in run(f"train data --solver dual {option} --model m", data="1 1:1\n-1 1:-1").out
    assert saved(tmp_path)["model"]["weights"] == [pytest.approx(0.25, rel=1e-12)]


def test_both_solvers_report_on_one_scale(run):
    options = "--lambda 0.1 --kernel rbf --gamma 2 --intercept regularised --json"
    dual, pegasos = (run(f"train data {options} {rest}", data=DATA).json for rest in ("--solver dual", "--steps 5000"))
    assert 0 < pegasos["objective"] - dual["objective"] <= pegasos["duality_gap"] < 0.02
    assert all(pegasos["objective"] - dual["objective"] < bound for bound in pegasos["bounds"].values())


@pytest.mark.parametrize("intercept", ["none", "regularised", "free"])
def test_xor_has_a_witness_and_no_model(run, tmp_path, intercept):
    result = run(f"train data --solver dual --hard-margin --intercept {intercept} --json --model m", data=XOR)
    assert (result.code, "(1/2, 1/2)" in result.err, (tmp_path / "m").exists()) == (2, True, False)
    witness = result.json["witness"]
    assert (witness["point"], witness["rows"], witness["exact_weights"]) == ([0.5, 0.5], [1, 2, 3, 4], ["1/2"] * 4)


def test_a_hard_margin_says_when_an_intercept_would_do(run):
    assert "try --intercept free" in run("train data --hard-margin --intercept none", data="-1 1:100\n1 1:102").err
    report = run("train data --hard-margin --json").json
    assert (report["C"], report["objective"], report["intercept"]) == (None, pytest.approx(0.5), pytest.approx(-101))


@pytest.mark.parametrize("kernel", ["rbf", "poly --degree 2 --coef0 1"])
def test_a_kernel_separates_xor(run, tmp_path, kernel):
    run(f"train data --hard-margin --intercept free --kernel {kernel} --model m", data=XOR)
    assert run("predict m data --json").json["scores"] == pytest.approx([-1, -1, 1, 1])
    assert saved(tmp_path)["version"] == 2


@pytest.mark.parametrize("table", [False, True])
def test_a_saved_model_scores_as_in_python(run, table):
    text = "".join(f"{a},{b},{c},{y}\n" for y, (a, b, c) in zip(Y, X, strict=True)) if table else DATA
    run("train data --solver dual --kernel rbf -C 2 --intercept free --scale standard --model m", data=text)
    scaled = (X - X.mean(axis=0)) / X.std(axis=0)
    expected = solvers.solve_svm(scaled, Y, C=2, kernel="rbf", intercept="free").scores(scaled)
    assert run("predict m data --json").json["scores"] == pytest.approx(expected, abs=1e-6)


@pytest.mark.parametrize(("option", "near", "far"), [("", 5, 6), ("--normalise-rows", 2 - 2 / 10**0.5, 2)])
def test_an_unseen_feature_counts_in_an_rbf_distance(run, tmp_path, option, near, far):
    run(f"train data --solver dual --kernel rbf --gamma 0.25 -C 1 --model m {option}", data=CORNER)
    first, second = saved(tmp_path)["model"]["coefficients"]
    result = run("predict m new --json", new="1 1:1 4:2")
    assert result.json["scores"] == [pytest.approx(first * math.exp(-near / 4) + second * math.exp(-far / 4))]
    assert "count in the distance to each: index 4" in result.err


def test_an_unseen_feature_has_no_weight_in_a_polynomial(run):
    run("train data --solver dual --kernel poly --coef0 1 --degree 4 --intercept none --model m", data=CORNER)
    first, second = run("predict m new --json", new="1 1:1\n1 1:1 4:2").json["scores"]
    assert first == second > 0
    assert "overflows" in run("predict m new", new="1 1:1e100").err


def test_a_model_without_support_vectors_predicts(run):
    run("train data --kernel rbf --steps 1 --model m", data=CORNER)
    assert run("predict m data --json").json["scores"] == [0, 0]


def test_a_huge_index_costs_no_memory(run):
    run("train data --solver dual --kernel rbf --gamma 1 --model m", data="1 4000000000:1\n-1 1:1")
    assert run("predict m data").out == "1\n-1\n"


def test_a_tolerance_out_of_reach_is_said(run):
    result = run("train data --solver dual --tol 1e-30 --json", data=DATA)
    assert (result.code, result.json["stopped_by"], "was not reached" in result.err) == (0, None, True)


@pytest.mark.parametrize(
    ("options", "reason"),
    [
        ("rbf --gamma 1", None),
        ("poly --gamma 1 --normalise-rows", None),
        ("poly --gamma 1", "fixed beforehand"),
        ("rbf", "--gamma"),
        ("rbf --gamma auto", "--gamma"),
        ("rbf --gamma 1 --scale maxabs", "scaled by these same rows"),
    ],
)
def test_one_pass_with_a_kernel(run, options, reason):
    line = f"train data --lambda 1 --sampling one-pass --intercept none --json --kernel {options}"
    report = run(line, data="".join(sorted(LINES))).json
    assert (report["about"], report["steps"]) == ("unseen data", 300)
    assert reason in report["withheld"]["sharp"] if reason else report["row_norm"] == pytest.approx(1)
    assert (report["bounds"]["sharp"] is None) == bool(reason)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--solver dual --steps 5", "--steps is not for --solver dual"),
        ("--solver dual --no-project", "--no-project is not"),
        ("--solver pegasos --hard-margin", "--hard-margin is not"),
        ("--hard-margin -C 1", "no C"),
        ("--gamma 1", "--gamma is for --kernel rbf or poly"),
        ("--kernel rbf --degree 2", "--degree is for --kernel poly"),
        ("--solver dual --kernel rbf --exact", "--exact is for --kernel linear"),
        ("--kernel rbf --gamma wide", "a number, 'scale' or 'auto'"),
        ("--kernel rbf --gamma 0", "gamma must be a positive"),
        ("--kernel rbf --cache-size 0", "--cache-size must be"),
        ("--kernel poly --coef0 -1", "not positive semidefinite"),
        ("--kernel poly --gamma 1e30", "past the limit"),
        ("--solver dual --tol nan", "tol must be"),
        ("--solver dual --plot p.png", "two features, not 3"),
    ],
)
def test_bad_options_exit_2_and_touch_nothing(run, tmp_path, options, message):
    result = run(f"train data {options} --model m", data=DATA)
    assert (result.code, result.out, message in result.err) == (2, "", True)
    assert [path.name for path in tmp_path.iterdir()] == ["data"]


def test_the_plot_is_in_the_files_units_and_keeps_names_as_text(run, tmp_path, monkeypatch):
    drawn, save = [], Figure.savefig
    monkeypatch.setattr(
        Figure, "savefig", lambda self, *args, **options: (drawn.append(self), save(self, *args, **options))
    )
    text = "$\\oops$,b,label\n100,0,$\\no$\n100,4,$\\no$\n90,2,$\\no$\n102,2,yes\n"
    assert run("train data --hard-margin --intercept free --scale standard --plot p.svg", data=text).code == 0
    _, *lines, _, _, rings = drawn[0].axes[0].collections
    for line, place in zip(lines, (100, 101, 102), strict=True):
        assert line.get_paths()[0].vertices[:, 0] == pytest.approx(place)
    assert np.asarray(rings.get_offsets()) == pytest.approx(np.array([[100, 0], [100, 4], [102, 2]]))
    assert all(name in (tmp_path / "p.svg").read_text() for name in ("$\\oops$", "$\\no$"))
