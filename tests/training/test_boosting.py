"""`o2b train --solver adaboost`."""

import shutil
from pathlib import Path

import pytest

STORED = Path(__file__).parent / "stored"
BAND = "size,kind\n0,out\n1,in\n2,in\n3,out\n"


def test_it_learns_what_no_line_can_and_predicts_in_the_files_spelling(run):
    report = run("train band.csv --solver adaboost --rounds 9 --model m --json", **{"band.csv": BAND}).json
    assert (report["solver"], report["rounds"], report["training_error"], report["errors"][0]) == (
        "adaboost",
        9,
        0,
        0.25,
    )
    assert all(x["share"] <= x["bound"] for after in report["margins"] for x in after["shares"])
    assert report["margins"][-1]["shares"][0]["bound"] < 0.25
    assert run("predict m new.csv", **{"new.csv": "size\n-5\n1.4\n9\n"}).out.split() == ["out", "in", "out"]


def test_a_missing_sparse_value_is_zero_and_an_unseen_feature_is_reported(run):
    run("train data --solver adaboost --model m", data="1 7:-1\n-1\n1 7:2\n")
    result = run("predict m new", new="1 7:-3\n1 9:4\n1 7:5\n")
    assert (result.out.split(), "are in no stump: index 9" in result.err) == (["1", "-1", "1"], True)


def test_no_bound_is_printed_outside_its_conditions(run):
    files = {"data": "1 1:1\n-1 1:-1\n"}
    assert "does not apply" in run("train data --solver adaboost --plot p.svg", **files).out
    assert {x["bound"] for x in run("train data --solver adaboost --json").json["margins"][0]["shares"]} == {None}


def test_the_plot(run):
    assert run("train band.csv --solver adaboost --rounds 4 --plot p.svg", **{"band.csv": BAND}).code == 0
    assert "Margin distribution" in Path("p.svg").read_text(encoding="utf-8")


def test_a_stored_model_opens(run):
    shutil.copy(STORED / "stumps-2.json", "m")
    assert run("predict m new.csv", **{"new.csv": "size\n-5\n1.4\n9\n"}).out.split() == ["out", "in", "out"]


@pytest.mark.parametrize(
    ("options", "said"),
    [
        ("--solver adaboost", "no stump is better than chance"),
        ("--solver adaboost --lambda 1", "--lambda is not for --solver adaboost"),
        ("--solver adaboost --rounds 0", "--rounds must be"),
        ("--rounds 5", "--rounds is not for --solver pegasos"),
    ],
)
def test_refusals(run, options, said):
    result = run(f"train xor {options}", xor="-1\n1 1:1\n1 2:1\n-1 1:1 2:1\n")
    assert (result.code, said in result.err) == (2, True)


def test_the_training_error_is_the_models_when_votes_tie(run):
    rows = "0,0,-1 0,1,1 0,2,1 2,1,-1 0,1,-1 2,1,-1 1,0,1 1,0,1 2,0,1".replace(" ", "\n")
    report = run("train tie.csv --solver adaboost --rounds 2 --model m --json", **{"tie.csv": rows}).json
    assert report["training_error"] == pytest.approx(1 - run("predict m tie.csv --json").json["accuracy"])
    assert report["training_error"] < report["margins"][-1]["shares"][0]["share"]
