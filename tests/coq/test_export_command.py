"""`o2b export`. A script stands in for Coq here; test_export_replay.py runs the real one."""

import json
import re
import shutil
import sys
from pathlib import Path

import pytest

from o2b_ref.coq.running import CoqError, run_coq
from tests.coq.export_cases import STORED
from tests.helpers import o2b, write

SQUARE = next(path for path in STORED if "square" in path.name)
UNKNOWN = '[[claim]]\nid = "rests"\nshow = "1 < 2"\nneeds = ["false"]\n[[claim]]\nid = "false"\nshow = "2 < 1"\n'


@pytest.fixture
def coqc(tmp_path, monkeypatch):
    """Empties the PATH, and gives a function that puts a coqc there."""
    monkeypatch.setenv("PATH", str(tmp_path))

    def install(code, name="coqc"):
        write(tmp_path, f"#!{sys.executable}\nimport os, sys, time\n{code}\n", name).chmod(0o755)

    return install


@pytest.mark.slow
def test_the_manuals_example_is_exported_as_shown_without_coq(tmp_path, coqc):
    page = (Path(__file__).parents[2] / "docs" / "export.md").read_text(encoding="utf-8")
    claims, shown = (re.search(rf"```{kind}\n(.*?)```", page, re.DOTALL)[1] for kind in ("toml", "coq"))
    run = o2b("export", "--coq", write(tmp_path, claims + UNKNOWN), "--jobs", 1, "-o", tmp_path / "my-claims.v")
    text = (tmp_path / "my-claims.v").read_text()
    assert (run.returncode, run.stdout, shown in text) == (1, "", True)
    omission = "rests (claims.toml): it is unknown: it uses 'false', which is refuted"
    assert f"NOT EXPORTED: {omission}" in text
    assert run.stderr.startswith(f"not exported: {omission}\nExported 2 of 3 claims: 1 as proved, 1 as refuted.\ncoqc")
    assert [name for name in re.findall(r"--[a-z-]+", o2b("export", "--help").stdout) if name not in page] == ["--help"]


def test_certificates_go_to_standard_output_with_each_result_once(tmp_path):
    run = o2b("export", "--coq", STORED[0].parent, shutil.copy(SQUARE, tmp_path / "no-suffix"))
    assert (run.returncode, run.stdout.count("Definition claim_square")) == (0, 1), run.stderr
    assert run.stdout.endswith("Print Assumptions all_theorems.\n")


def test_a_damaged_certificate_is_written_for_coq_to_judge(tmp_path):
    data = json.loads(SQUARE.read_text())
    data["results"][-1]["claim"]["show"] = "x > 7"
    run = o2b("export", "--coq", write(tmp_path, json.dumps(data), "c.json"))
    assert (run.returncode, "x > 7." in run.stdout, "our kernel rejects" in run.stderr) == (1, True, True)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("script", "status", "message"),
    [
        ("print('Axioms:\\nClassical_Prop.classic : P')", 0, "Coq accepts all"),
        ("print('Axioms:\\nClassical_Prop.classic : P\\nmine\\n  : False')", 1, "further axioms: mine\n"),
        ("print('Assumed:\\nmine : False')", 1, "list of assumptions could not be read"),
        ("sys.exit('Error: out of order')", 1, "Coq rejects the file: Error: out of order"),
    ],
)
def test_check_gives_coqs_answer(coqc, script, status, message):
    coqc(script)
    run = o2b("export", "--coq", "--check", SQUARE)
    assert (run.returncode, message in run.stderr) == (status, True), run.stderr


def test_rocq_needs_no_coqc_and_is_preferred_to_one(coqc):
    coqc("print(*sys.argv[1:2], sys.argv[-1])", "rocq")
    assert run_coq({"A.v": ""}).output == "compile A.v\n"
    coqc("sys.exit(1)")
    assert run_coq({"A.v": ""}).ok


@pytest.mark.parametrize(
    ("script", "seconds", "message"), [("time.sleep(60)", 0.1, "limit of 0.1 seconds"), ("os.abort()", 60, "signal 6")]
)
def test_coq_that_gives_no_answer_is_an_error(coqc, script, seconds, message):
    coqc(script)
    with pytest.raises(CoqError, match=message):
        run_coq({"A.v": ""}, seconds=seconds)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("args", "message"),
    [
        (["c.json"], "name the format"),
        (["--coq", "c.json", "--check"], "Coq is not installed"),
        (["--coq", "c.json", "-o", "c.json"], "would replace a file that is being exported"),
        (["--coq", "c.json", "-o", "nowhere/A.v"], "its folder does not exist"),
        (["--coq", "broken.json", "-o", "c.json"], "the JSON is broken"),
        (["--coq", "empty"], "holds no claim file"),
    ],
)
def test_bad_input_is_refused_and_nothing_is_lost(tmp_path, coqc, args, message):
    shutil.copy(SQUARE, tmp_path / "c.json")
    write(tmp_path, "{", "broken.json")
    (tmp_path / "empty").mkdir()
    run = o2b("export", *args, cwd=tmp_path)
    assert (run.returncode, run.stdout, message in run.stderr) == (2, "", True), run.stderr
    assert (tmp_path / "c.json").read_bytes() == SQUARE.read_bytes()
