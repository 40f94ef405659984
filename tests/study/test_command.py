"""`o2b study`: its reports, plots, exit statuses and errors."""

import shutil

import pytest

from o2b_ref.solvers.certificates.guarantees import Guarantees
from o2b_ref.study import coverage
from tests.test_docs import ROOT, blocks

SMALL = "study --jobs 1 --runs 12 --steps 2,3000"
TABLE = "title\nkind;id;x;y\nham;1;1,5;2\nspam;2;-1;0,5\nham;3;2;-1\nspam;4;0,5;1\n"


def test_the_report_counts_withheld_bounds_and_labels_invalid_ones(run):
    text, data = run(SMALL), run(f"{SMALL} --json").json
    assert (text.code, text.err, data["verdict"], data["flagged"]) == (0, "", "passed", ["invalid-extra-1/T"])
    short = data["bounds"]["paper"]["cells"][0]
    assert (short["withheld"], short["held"], short["failure_rate"]) == (12, 0, None)
    words = " ".join(text.out.split())
    assert text.out.count("INVALID on purpose") == 2
    assert "withheld: Theorem 2 needs at least 3 steps" in words
    assert f"cross at T = {data['crossing']:,}, beyond the values" in words
    assert "invalid-regret-only was not flagged: the study has too little power" in words


def test_a_study_that_could_not_fail_does_not_pass(run):
    result = run("study --jobs 1 --runs 2 --steps 3000")
    assert (result.code, "too few runs to flag any bound" in result.out) == (3, True)


def test_a_fault_in_a_bound_of_train_fails_the_study(run, monkeypatch):
    monkeypatch.setattr(Guarantees, "observed", lambda *_: 1e-9)
    result = run(f"{SMALL} --problem svm --json")
    assert (result.code, result.json["flagged"][0]) == (1, "observed")


def test_train_repeats_a_run_on_a_file(run):
    options = "data --skip-rows 1 --separator ; --decimal , --label-column kind --ignore id --scale maxabs -C 2 "
    options += (
        "--normalise-rows --intercept regularised --batch-size 2 --no-project --confidence 0.9 --steps 200 --json"
    )
    study = run(f"study {options} --runs 1", data=TABLE).json
    trained = run(f"train {options} --seed {study['bounds']['sharp']['cells'][0]['tightest_seed']}").json
    assert {name: study["bounds"][name]["cells"][0]["median"] for name in trained["bounds"]} == trained["bounds"]
    low, high = study["excess"][0]["median"]
    assert low <= trained["objective"] - study["optimum"][0] <= high <= trained["duality_gap"] + 1e-9


@pytest.mark.slow
@pytest.mark.parametrize(("kind", "start"), [("png", b"\x89PNG"), ("svg", b"<?xml"), ("PDF", b"%PDF")])
def test_plots(run, tmp_path, kind, start):
    run(f"study --runs 1 --steps 1,50 --plot out.{kind}")
    assert (tmp_path / f"out.{kind}").read_bytes().startswith(start)


@pytest.mark.slow
def test_the_plot_reaches_a_crossing_beyond_the_runs_and_keeps_names_as_text():
    study = coverage("svm", lam=1e-3, bounds={r"_$\nonsense$": lambda run: -1}, runs=2, steps=[10, 20], jobs=1)
    figure = study.figure()
    figure.draw_without_rendering()
    assert 20 < study.crossing < figure.axes[0].get_xlim()[1]
    assert figure.axes[0].get_ylim()[0] < study._analysis.problem.guarantees.fixed_length("paper", study.crossing)
    assert f"{study.crossing:,}" in figure.axes[0].texts[0].get_text()
    assert any("nonsense" in text.get_text() for text in figure.legends[0].texts)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("data --problem svm", "not both"),
        ("data --lambda 1 -C 1", "not both"),
        ("missing", "cannot be read"),
        ("data", "data:2:"),
        ("--lambda 1", "--lambda needs a data file or --problem svm"),
        ("--no-project", "--no-project needs"),
        ("--problem svm --scale maxabs", "--scale needs a data file"),
        ("--problem svm --intercept free", "strong convexity"),
        ("--problem svm --lambda nan", "--lambda must be"),
        ("--runs 0", "runs must be"),
        ("--runs 1e7", "limit of 1,000,000"),
        ("--steps 10,,20", "whole numbers"),
        ("--steps 1.5", "whole numbers"),
        ("--steps 0", "steps must be"),
        ("--steps 1e16", "limit"),
        ("--seed -1", "seed must be"),
        ("--confidence 95", "confidence must"),
        ("--jobs 0", "jobs must be"),
        ("--jobs 2 --scheduler 127.0.0.1:1", "not both"),
        ("--scheduler 127.0.0.1", "not a scheduler's address"),
        ("--scheduler tcp://127.0.0.1:99999", "not a scheduler's address"),
        ("--plot out.gif", "must end in"),
        ("--journal nowhere/journal", "folder does not exist"),
        ("data --journal data", "it is the data file"),
    ],
)
def test_bad_input(run, options, cause):
    result = run(f"study {options} --json", data="1 1:1\n-1 1:x\n")
    assert (result.code, result.out) == (2, "")
    assert cause in result.err


@pytest.mark.slow
def test_the_commands_of_the_manual_run_with_fewer_runs(run, tmp_path):
    shutil.copytree(ROOT / "docs", tmp_path / "docs")
    lines = "".join(blocks("docs/studies.md", "sh")).splitlines()
    assert [run(f"{line.removeprefix('o2b')} --runs 5 --jobs 1").code for line in lines] == [0] * 5
