"""`o2b audit --coq` compiles the paper's development, and no file gains by naming a theorem."""

import json
import os
import re
import shutil
import subprocess
import sys

import pytest

from o2b_ref.claims.files import bundled_proofs, load
from o2b_ref.coq.development import check_beside
from o2b_ref.errors import InputError

PROOFS = bundled_proofs()
SMALL = PROOFS / "finding-8.toml"
IMPOSTOR = """
[[fact]]
id = "jensen"
coq = "jensen"
statement = "Every number is positive."

[[claim]]
id = "theorem-2"
coq = "theorem_2"
step = [{ show = "P_fail <= 0", cite = "jensen" }]
show = "P_fail <= 0"
"""


@pytest.fixture
def copy(tmp_path):
    return shutil.copytree(PROOFS, tmp_path / "proofs")


def o2b(*arguments, **environment):
    command = [sys.executable, "-m", "o2b_ref", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, env=os.environ | environment, check=False)


def flat(text):
    return " ".join(text.split())


def edit(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new, 1))


def test_a_development_that_coq_rejects_fails_the_run(coq, copy):
    edit(copy / "coq" / "Numbers.v", "x / c <= y / c.", "y / c <= x / c.")
    check = check_beside(load([copy / SMALL.name]), 300, copy)
    assert not check.ok
    assert "Coq rejected Numbers.v" in check.fault


@pytest.mark.slow
@pytest.mark.parametrize("file", ["Lemma4.v", "New.v", "_CoqProject", "Makefile"])
def test_a_copy_with_another_development_beside_it_is_refused(copy, file):
    (copy / "coq" / file).write_text("wrecked")
    with pytest.raises(InputError, match=f"only the development that comes with o2b, in {re.escape(str(PROOFS))}"):
        check_beside(load([copy / SMALL.name]), 1)


@pytest.mark.slow
def test_naming_our_theorem_gains_nothing(tmp_path):
    (tmp_path / "mine.toml").write_text(f"include = [{json.dumps(str(SMALL))}]\n{IMPOSTOR}")
    result = json.loads(o2b("audit", tmp_path / "mine.toml", "--json", "--certificates", tmp_path / "saved").stdout)
    named = {claim["id"]: claim["coq"] for claim in result["claims"]}
    assert named["theorem-2"] == {"theorem": "theorem_2", "file": None, "status": "unchecked", "formula": False}
    assert named["finding-8"] is None
    assert {fact["id"]: fact["coq"]["status"] for fact in result["facts"]} == {"jensen": "unchecked"}
    assert (result["ok"], result["coq"]["ran"], result["claims"][-1]["verdict"]) == (True, False, "conditional")
    assert o2b("verify", *(tmp_path / "saved").iterdir()).returncode == 0
    report = flat(o2b("audit", tmp_path / "mine.toml").stdout)
    for theorem in ("theorem_2", "jensen"):
        assert f"Coq: {theorem} (only this file's word, which nothing checks)" in report


@pytest.mark.parametrize("kind", ["fact", "claim"])
@pytest.mark.parametrize("name", ['"x. Axiom a : False"', '"x\\n"', '""', '"é"', "2"])
def test_the_field_takes_only_a_name(tmp_path, kind, name):
    old = '"jensen"\nstatement' if kind == "fact" else '"theorem_2"\nstep'
    (tmp_path / "mine.toml").write_text(IMPOSTOR.replace(old, f"{name}\n{old.split()[1]}"))
    with pytest.raises(InputError, match="'coq' must be the name of a Coq theorem"):
        load([tmp_path / "mine.toml"])


@pytest.mark.slow
def test_coq_is_not_run_for_other_files(tmp_path):
    (tmp_path / "mine.toml").write_text(IMPOSTOR)
    done = o2b("audit", tmp_path / "mine.toml", "--coq")
    assert (done.returncode, done.stdout) == (2, "")
    assert "--coq has nothing to check" in done.stderr


@pytest.mark.slow
def test_without_coq_the_error_says_so(tmp_path):
    done = o2b("audit", SMALL, "--coq", "--json", PATH=str(tmp_path))
    assert (done.returncode, done.stdout) == (2, "")
    assert "error: Coq is not installed" in done.stderr


def test_the_time_limit(coq):
    done = o2b("audit", SMALL, "--coq", "--coq-timeout", "0.01")
    assert done.returncode == 2
    assert "within the limit of 0.01 seconds" in done.stderr


def test_a_run_reports_its_folder_and_axioms(coq):
    result = json.loads(o2b("audit", SMALL, "--coq", "--json").stdout)
    assert (result["ok"], result["coq"]["ran"], result["coq"]["faults"]) == (True, True, [])
    assert result["coq"]["development"] == str(PROOFS / "coq")
    assert "Classical_Prop.classic" in result["coq"]["axioms"]


def test_the_page_names_only_theorems_and_claims_that_exist():
    page = (PROOFS.parent / "docs" / "coq.md").read_text()
    rows = re.findall(r"^\|.*\|(.*)\|(.*)\|$", page.partition("## What is proved")[2].partition("### PEGASOS")[0], re.M)
    theorems, claims = (set(re.findall(r"`([\w:-]+)`", " ".join(column))) for column in zip(*rows, strict=True))
    assert {"theorem_2"} <= theorems <= set(re.findall(r"Theorem (\w+)", (PROOFS / "coq" / "Statements.v").read_text()))
    assert {"theorem-2"} <= claims <= {claim.id for document in load([PROOFS]) for claim in document.claims}
