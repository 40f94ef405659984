import json
import os
import subprocess
import sys
import tracemalloc

import numpy as np
import pytest

from o2b_ref import solvers
from o2b_ref.training.readers import sources
from tests.helpers import O2B, o2b

RANDOM = np.random.default_rng(0)
X = RANDOM.uniform(-0.5, 0.5, size=(300, 3)).round(3)
Y = np.where(X @ [1, -2, 0.5] + RANDOM.normal(size=300) / 3 > 0, 1, -1)
LINES = [f"{y} 1:{a} 2:{b} 3:{c}\n" for y, (a, b, c) in zip(Y, X, strict=True)]
DATA = "".join(LINES)


def test_both_formats_give_what_python_gives(run):
    expected = solvers.train(X, Y, 0.1, steps=1000, intercept=True, seed=4).certificate
    for text in (DATA, "".join(f"{a},{b},{c},{y}\n" for y, (a, b, c) in zip(Y, X, strict=True))):
        report = run("train data --lambda 0.1 --steps 1e3 --seed 4 --json", data=text).json
        assert (report["rows"], report["features"], report["about"]) == (300, 3, "training objective")
        assert [report["objective"], report["duality_gap"]] == pytest.approx([expected.objective, expected.duality_gap])
        assert report["bounds"] == pytest.approx(expected.bounds)


def test_c_and_lambda(run, tmp_path):
    for option in ("--lambda 4", "-C 0.125"):
        assert "λ = 4 (C = 0.125)" in run(f"train data {option} --model m", data="1 1:1\n-1 1:-1").out
        assert json.loads((tmp_path / "m").read_text())["model"]["weights"] == [pytest.approx(0.25, abs=1e-6)]


def test_tol(run):
    stopped = run("train data --lambda 0.1 --tol 0.01 --json", data=DATA).json
    assert (stopped["stopped_by"], stopped["bounds"]["paper"], stopped["duality_gap"] <= 0.01) == (
        "duality_gap",
        None,
        True,
    )
    missed = run("train data --lambda 0.1 --tol 1e-9 --steps 100 --json")
    assert (missed.code, missed.json["stopped_by"], missed.json["bounds"]["paper"] > 0) == (0, None, True)
    assert "no bound reached --tol" in missed.err


@pytest.mark.parametrize(
    ("options", "text", "reason"),
    [
        ("--normalise-rows --intercept regularised", DATA, None),
        ("--row-norm 1", DATA, None),
        ("", DATA, "fixed beforehand"),
        ("--row-norm 0.5", DATA, "above the declared"),
        ("--normalise-rows --scale maxabs", DATA, "scaled by these same rows"),
        ("--normalise-rows", "".join(sorted(LINES)), None),
        ("--normalise-rows", "1 1:1\n-1 1:2\n" * 50, None),
    ],
)
def test_one_pass_reports_bounds_on_unseen_data_only_under_their_conditions(run, options, text, reason):
    report = run(f"train data --lambda 1 --sampling one-pass --json {options}", data=text).json
    assert (report["about"], report["steps"], report["duality_gap"] > 0) == ("unseen data", report["rows"], True)
    if reason is None:
        assert all(value > 0 for value in report["bounds"].values())
    else:
        assert set(report["bounds"].values()) == {None}
        assert reason in report["withheld"]["sharp"]


@pytest.mark.slow
def test_one_pass_holds_only_a_chunk(run, tmp_path, monkeypatch):
    monkeypatch.setattr(sources, "BLOCK", 2**14)
    monkeypatch.setattr("o2b_ref.solvers.online.shuffling.BUFFER", 2**17)
    peaks = []
    for copies in (1, 40, 160):
        (tmp_path / "data").write_text(DATA * copies)
        tracemalloc.start()
        report = run("train data --sampling one-pass --scale maxabs --json").json
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[2] < 1.1 * peaks[1]
    monkeypatch.setattr("o2b_ref.solvers.online.shuffling.BUFFER", 2**30)
    at_once = run("train data --sampling one-pass --scale maxabs --json").json
    assert report["objective"] == pytest.approx(at_once["objective"])


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--lambda 1 -C 1", "not both"),
        ("--lambda nan", "--lambda must be a positive"),
        ("-C 0", "-C must be a positive"),
        ("--steps 1.5", "not a whole number"),
        ("--confidence 95", "as 0.95 does"),
        ("--intercept free", "--intercept regularised"),
        ("--row-norm 1", "one-pass"),
        ("--header", "this is a LIBSVM file"),
        ("--model data", "it is the data file"),
        ("--model nowhere/m", "folder does not exist"),
        ("--plot p.bmp", ".png"),
    ],
)
def test_bad_options_exit_2_and_touch_nothing(run, tmp_path, options, message):
    result = run(f"train data {options}", data=DATA)
    assert (result.code, result.out, message in result.err) == (2, "", True)
    assert [path.read_text() for path in tmp_path.iterdir()] == [DATA]


def test_a_failed_write_keeps_the_old_model_and_the_report(run, tmp_path, monkeypatch):
    def full(_descriptor):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    result = run("train data --steps 10 --model m", data=DATA, m="old")
    assert (result.code, "No space left" in result.err, "duality gap" in result.out) == (2, True, True)
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"data": DATA, "m": "old"}


def test_the_plot_shows_the_bounds_and_keeps_a_name_as_text(run, tmp_path):
    name = r"$\oops$<b>"
    plain = run(f"train {name} --lambda 0.1 --steps 1000 --json", **{name: DATA}).json
    assert run(f"train {name} --lambda 0.1 --steps 1000 --json --plot p.svg").json["bounds"] == pytest.approx(
        plain["bounds"]
    )
    drawing = (tmp_path / "p.svg").read_text()
    assert all(text in drawing for text in ("azuma", "paper", "sharp", "observed", "duality gap", r"$\oops$&lt;b&gt;"))
    run(f"train {name} --sampling one-pass --plot p.svg")
    assert "observed" not in (tmp_path / "p.svg").read_text()


def test_control_characters_in_a_file_do_not_reach_the_terminal(run):
    result = run("train data --steps 10", data="\x1b[2Jtitle\nx,\x1b[31mkind\n1,a\n2,b\n")
    assert (result.code, "\x1b" in result.out + result.err) == (0, False)


def test_standard_input_can_be_streamed():
    result = o2b("train", "-", "--sampling", "one-pass", "--backend", "numpy", "--json", input=DATA)
    assert json.loads(result.stdout)["rows"] == 300


@pytest.mark.slow
def test_without_the_extras_training_works_and_the_errors_name_them(tmp_path):
    (tmp_path / "data").write_text(DATA)
    code = "import sys; sys.modules.update(numba=None, matplotlib=None, sklearn=None); import o2b_ref.__main__"

    def bare(*options):
        command = [sys.executable, "-c", code, "train", "data", "--steps", "99", *options]
        return subprocess.run(command, capture_output=True, text=True, cwd=tmp_path, check=False)

    assert json.loads(bare("--json").stdout)["backend"] == "numpy"
    assert "extra 'numba'" in bare("--backend", "numba").stderr
    assert "extra 'plot'" in bare("--plot", "p.png").stderr


@pytest.mark.slow
@pytest.mark.skipif(os.name != "posix", reason="needs a pseudo-terminal")
def test_a_long_run_shows_progress_and_can_be_interrupted(tmp_path):
    (tmp_path / "data").write_text(DATA)
    screen, terminal = os.openpty()
    command = [*O2B, "train", "data", "--steps", "1e14", "--backend", "numpy", "--model", "m"]
    with subprocess.Popen(command, stderr=terminal, cwd=tmp_path, env=os.environ | {"TERM": "xterm"}) as process:
        os.close(terminal)
        shown = b""
        try:
            while b"Training" not in shown and (piece := os.read(screen, 1000)):
                shown += piece
        finally:
            process.terminate()
    os.close(screen)
    assert (b"Training" in shown, process.returncode, (tmp_path / "m").exists()) == (True, 143, False)
