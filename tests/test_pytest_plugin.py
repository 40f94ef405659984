"""Claim files as the tests of someone else's project."""

import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

import o2b_ref
from tests.helpers import write

PLUGIN = "o2b_ref.pytest_plugin"
LEMMAS = """
[[claim]]
id = "square"
show = "(x - y)^2 >= 0"

[[claim]]
id = "wrong"
show = "x^2 >= x"
"""
PAPER = """
include = ["lemmas.toml"]

[[fact]]
id = "told"
statement = "So we are told."

[[claim]]
id = "mean"
show = "2*x*y <= x^2 + y^2"
use = "square"

[[claim]]
id = "leaning"
show = "x^2 + 1 >= x"
use = "wrong"

[[claim]]
id = "cited"
step = [{ show = "P <= 1", cite = "told" }]
show = "P <= 2"

[[claim]]
id = "known-gap"
show = "x/x == 1"
expect = "undefined"
"""


@pytest.fixture
def run(pytester):
    folder = pytester.mkdir("proofs")
    write(folder, LEMMAS, "lemmas.toml")
    write(folder, PAPER, "paper.toml")
    write(pytester.path, "not = [toml", "unrelated.toml")

    def run(*args, claims="proofs", settings=""):
        pytester.makeini(f"[pytest]\no2b_claims = {claims}\n{settings}")
        return pytester.runpytest_inprocess("-p", PLUGIN, *args)

    return run


def test_one_test_a_claim_with_the_reports_explanation(run):
    result = run("-v")
    result.assert_outcomes(passed=4, failed=2)
    result.stdout.fnmatch_lines(
        [
            "proofs/lemmas.toml::square PASSED*",
            "proofs/paper.toml::known-gap PASSED*",
            "refuted, expected proved",
            "*counterexample: x = *",
            "o2b: 1 of 4 claims that passed: conditional on cited steps",
        ]
    )


def test_a_selected_claim_still_has_what_it_uses_audited(run, cache_folder):
    run("-k", "mean").assert_outcomes(passed=1, deselected=5)
    assert len(list(cache_folder.glob("*/*"))) == 2
    result = run("proofs/paper.toml::leaning")
    result.assert_outcomes(failed=1)
    result.stdout.fnmatch_lines(["*refuted*wrong", "*counterexample: x = *", "*it uses 'wrong', which is refuted*"])


def test_nothing_is_collected_unasked(run):
    for args in ([], ["proofs"]):
        assert run(*args, claims="").ret == pytest.ExitCode.NO_TESTS_COLLECTED


@pytest.mark.parametrize("claims", ["proofs/paper.toml", "proofs/*.toml proofs", "*/**/*.toml"])
@pytest.mark.parametrize("paths", ["", "tests", "tests proofs"])
def test_each_claim_is_collected_once(run, pytester, cache_folder, claims, paths):
    pytester.mkdir("tests")
    result = run("--collect-only", "-q", claims=claims, settings=f"testpaths = {paths}")
    assert len([line for line in result.outlines if "::" in line]) == 6
    assert not cache_folder.exists()


def test_a_faulty_file_is_an_error_of_its_own(run, pytester):
    write(pytester.path / "proofs", '[[claim]]\nid = "typo"\nshow = "x^*2 >= 0"', "typo.toml")
    write(pytester.path / "proofs", '[[fact]]\nid = "f"\nstatement = "No claim is here."', "facts.toml")
    result = run("-k", "square", "--continue-on-collection-errors")
    result.assert_outcomes(passed=1, errors=1)
    result.stdout.fnmatch_lines(["*typo.toml:3: claim 'typo': unexpected '[*]'"])


@pytest.mark.parametrize(
    ("args", "claims", "cause"), [([], "profs", "matches no claim file"), (["--o2b-timeout=0"], "proofs", "above 0")]
)
def test_a_bad_setting_is_a_usage_error(run, args, claims, cause):
    result = run(*args, claims=claims)
    assert result.ret == pytest.ExitCode.USAGE_ERROR
    assert cause in result.stderr.str()


def test_the_timeout_and_no_cache(run, cache_folder):
    result = run("-k", "square", "--o2b-timeout=1e-9")
    result.assert_outcomes(failed=1)
    result.stdout.fnmatch_lines(["*the time ran out*"])
    run("-k", "square", "--o2b-no-cache").assert_outcomes(passed=1)
    assert not cache_folder.exists()


def test_strict_does_not_take_z3s_word(run, monkeypatch):
    script = """
from o2b_ref.audit import worker
from o2b_ref.claims import proposals
from o2b_ref.search import schedule
schedule.search = lambda *_: [proposals.Proposal(by_z3="proved")]
worker.main()
"""
    monkeypatch.setattr("o2b_ref.audit.pool._SCRIPT", script)
    run("-k", "square").stdout.fnmatch_lines(["o2b: 1 of 1 claims that passed: on z3's answer alone", "*1 passed*"])
    run("-k", "square", "--o2b-strict").stdout.fnmatch_lines(["proved, no certificate", "*1 failed*"])


def test_strict_takes_a_conditional_claim_only_where_it_is_expected(run, pytester):
    run("-k", "cited", "--o2b-strict").stdout.fnmatch_lines(["conditional, it rests on a cited step*", "*1 failed*"])
    write(pytester.path / "proofs", PAPER.replace('id = "cited"', 'id = "cited"\nexpect = "conditional"'), "paper.toml")
    run("-k", "cited", "--o2b-strict").assert_outcomes(passed=1, deselected=5)


def test_the_entry_point_loads_nothing_else():
    root = Path(o2b_ref.__file__).parent.parent
    project = tomllib.loads((Path(__file__).parent.parent / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    assert project["entry-points"]["pytest11"] == {PLUGIN: PLUGIN}
    script = f"import pytest, sys; old = set(sys.modules); import {PLUGIN}; print(*sorted(set(sys.modules) - old))"
    loaded = subprocess.run([sys.executable, "-c", script], cwd=root, capture_output=True, text=True, check=True)
    assert loaded.stdout.split() == ["o2b_ref", PLUGIN]
