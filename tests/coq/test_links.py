"""Claims and facts name their Coq theorems, the formulas agree, and nobody else's file gains by it."""

import json
import os
import re
import shutil
import subprocess
import sys

import pytest

from o2b_ref.claims.claim import Claim
from o2b_ref.claims.files import bundled_proofs, load
from o2b_ref.coq import ties
from o2b_ref.coq.development import Development
from o2b_ref.coq.linking import link, sources
from o2b_ref.errors import InputError
from tests.coq.building import compile_beside

PROOFS = bundled_proofs()
SMALL = PROOFS / "strong-convexity.toml"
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


@pytest.fixture(scope="module")
def paper():
    return load([PROOFS])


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


def test_every_fact_and_every_result_that_takes_one_as_given_is_linked(paper):
    links = link(paper)
    assert not links.faults, "\n".join(links.faults)
    for name, item in sources(paper).items():
        if not isinstance(item, Claim) or item.citations:
            assert links.of(item) is not None, name
    assert {each.status for each in links.links} == {"recorded"}
    in_words = {each.item.id for each in links.links if not each.formula}
    assert in_words == {"linearity", "variance", "inclusion", "union-bound", "jensen"}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("file", "old", "new", "fault"),
    [
        ("theorem-2.toml", 'show = "Diff <= Reg + 4*', 'show = "Diff <= Reg + 5*', "theorem-2-run: show"),
        ("theorem-2.toml", '"P_fail <= 4*log', '"P_fail <= 3*log', "theorem-2: show"),
        ("theorem-2.toml", '"T >= 3"', '"T >= 2"', "theorem-2: assume"),
        ("bound-azuma.toml", 'excess = "B*sqrt(2*T', 'excess = "B*sqrt(T', "azuma: excess"),
        ("bound-observed.toml", 'norm(v)^2/(4*C)"\n\n', 'norm(v)^2/(3*C)"\n\n', "observed-supremum: right"),
        ("pegasos-corollary.toml", 'B = "3/2', 'B = "5/2', "pegasos-projected: B"),
        ("log-regret.toml", "norm(g[t]) <= L,", "norm(g[t]) <= 100*L,", "log-regret: assume"),
        ("lemma-1.toml", 'id = "eq-2"', 'id = "eq-2"\nassume = ["L > 7"]', "neither in tie_eq_2 nor pinned"),
        ("facts.toml", "b/3", "b/30", "fact freedman"),
        ("facts.toml", "b/3))).", "b/3)))/2.", "fact freedman"),
        ("facts.toml", "≤ exp(−2a²", "≤ 0.1 · exp(−2a²", "fact azuma"),
        ("facts.toml", "V ≤ v) ≤", "V ≥ v) ≤", "'freedman' is not the one that is pinned"),
        (
            "facts.toml",
            "is at most the other's",
            "is at least the other's",
            "'inclusion' is not the one that is pinned",
        ),
        ("facts.toml", 'coq = "ville"', 'coq = "jensen"', "no theorem tie_jensen"),
        ("coq/Ties.v", "(*= fact jensen", "(* fact jensen", "'jensen' is not pinned"),
        ("lemma-3.toml", 'coq = "lemma_3"', 'coq = "lemma_5"', "no theorem of the development"),
        ("lemma-3.toml", 'coq = "lemma_3"', 'coq = "lemma_4"', "does not use it"),
        (
            "lemma-3.toml",
            'id = "lemma-3-level"',
            'id = "lemma-3-level"\ncoq = "lemma_3"',
            "no theorem tie_lemma_3_level",
        ),
    ],
)
def test_a_changed_claim_breaks_the_links(copy, file, old, new, fault):
    edit(copy / file, old, new)
    links = link(load([copy]), proofs=copy)
    assert fault in links.faults[0]
    assert {each.status for each in links.links} == {"broken"}


@pytest.mark.slow
@pytest.mark.parametrize("falsified", [False, True])
@pytest.mark.parametrize("theorem", ["freedman", "freedman_line", "azuma_inequality", "hoeffding_lemma", "ville"])
def test_a_fact_whose_tie_is_commented_out_has_a_broken_link(copy, theorem, falsified):
    path = copy / "coq" / "Ties.v"
    tie = re.search(rf"Theorem tie_{theorem} .*?Qed\.", path.read_text(), re.DOTALL)[0]
    edit(path, tie, f"(* {tie} *)")
    if falsified:
        for file in (path, copy / "facts.toml"):  # the pin follows, so only the missing tie is left to object
            file.write_text(file.read_text().replace("exp(−", "exp(−9·").replace("c²/8", "c²/80"))
    links = link(load([copy / "facts.toml"], need_a_claim=False), proofs=copy)
    assert any(f"no theorem tie_{theorem} with the formula" in fault for fault in links.faults)
    assert {each.status for each in links.links} == {"broken"}


def test_coq_rejects_a_tie_that_follows_a_changed_constant(build, copy):
    """Making the formulas agree again does not help, unless the new statement is true."""
    edit(copy / "bound-azuma.toml", 'excess = "B*sqrt(2*T', 'excess = "B*sqrt(T')
    text, claims = (PROOFS / "coq" / "Ties.v").read_text(), sources(load([copy]))
    slot = next(slot for slot in ties.slots(text) if slot.request == "excess")
    text = text.replace(slot.text, ties.generate(slot, claims))
    assert not list(ties.differences(text, claims))
    line = int(re.search(r"line (\d+)", compile_beside(build, text).stderr)[1])
    assert "apply (bound_azuma B)" in text.splitlines()[line - 1]


def test_a_development_that_coq_rejects_fails_the_run(coq, copy):
    edit(copy / "coq" / "Numbers.v", "x / c <= y / c.", "y / c <= x / c.")
    links = link(load([copy / SMALL.name]), rerun_for=300, proofs=copy)
    assert not links.ok
    assert "Coq rejected Numbers.v" in links.faults[0]
    assert {each.status for each in links.links} == {"broken"}


def test_a_copy_is_linked_only_while_it_and_its_includes_are_unchanged(copy):
    assert {each.status for each in link(load([copy / SMALL.name])).links} == {"recorded"}
    edit(copy / "facts.toml", "is linear", "is never linear")
    assert {each.status for each in link(load([copy / SMALL.name])).links} == {"unchecked"}


@pytest.mark.slow
@pytest.mark.parametrize("file", ["Lemma4.v", "New.v", "_CoqProject", "Makefile"])
def test_a_copy_with_another_development_beside_it_is_not_linked(copy, file):
    (copy / "coq" / file).write_text("wrecked")
    documents = load([copy / SMALL.name])
    assert {each.status for each in link(documents).links} == {"unchecked"}
    with pytest.raises(InputError, match=f"only the development that comes with o2b, in {re.escape(str(PROOFS))}"):
        link(documents, rerun_for=1)
    shutil.rmtree(copy / "coq")
    assert {each.status for each in link(documents).links} == {"recorded"}


def test_the_page_says_whose_assumptions_are_tied_and_whose_are_pinned(paper):
    page, text = (PROOFS.parent / "docs" / "coq.md").read_text(), (PROOFS / "coq" / "Ties.v").read_text()
    rows = re.findall(r"^\| (tied|pinned|none) \|.*\| (.*) \|$", page, re.MULTILINE)
    claims = [each.item for each in link(paper).links if isinstance(each.item, Claim)]
    assert {name: kind for kind, names in rows for name in re.findall("`(.*?)`", names)} == {
        claim.id: "tied"
        if ties.tie_of(text, ties.name_of(claim, claim.table["coq"])).has(claim, "assume")
        else "pinned"
        if claim.assumptions
        else "none"
        for claim in claims
    }


def test_a_file_beside_the_paper_is_not_linked(copy):
    (copy / "mine.toml").write_text(IMPOSTOR)
    assert [each.status for each in link(load([copy / "mine.toml"]), proofs=copy).links] == ["unchecked"] * 2


@pytest.mark.slow
def test_naming_our_theorem_gains_nothing(tmp_path):
    (tmp_path / "mine.toml").write_text(f"include = [{json.dumps(str(SMALL))}]\n{IMPOSTOR}")
    result = json.loads(o2b("audit", tmp_path / "mine.toml", "--json", "--certificates", tmp_path / "saved").stdout)
    links = {claim["id"]: claim["coq"] for claim in result["claims"]}
    assert links["theorem-2"] == {"theorem": "theorem_2", "file": None, "status": "unchecked", "formula": False}
    assert links["quadratic-growth"]["status"] == "recorded"
    assert links["strong-convexity-gap"] is None
    assert {fact["id"]: fact["coq"]["status"] for fact in result["facts"]} == {
        "linearity": "recorded",
        "jensen": "unchecked",
    }
    assert (result["ok"], result["coq"]["ran"]) == (True, False)
    assert o2b("verify", *(tmp_path / "saved").iterdir()).returncode == 0
    report = flat(o2b("audit", tmp_path / "mine.toml").stdout)
    assert "Coq: theorem_2 (only this file's word, which nothing checks)" in report
    assert "Coq: quadratic_growth in Statements.v (link recorded, Coq not run)" in report
    assert "finitely supported draws, a finite horizon and exact real arithmetic" in report
    assert "checked by Coq" not in report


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


def test_a_run_is_told_from_a_record(coq):
    result = json.loads(o2b("audit", SMALL, "--coq", "--json").stdout)
    assert (result["ok"], result["coq"]["ran"], result["coq"]["faults"]) == (True, True, [])
    assert result["coq"]["development"] == str(PROOFS / "coq")
    assert "Classical_Prop.classic" in result["coq"]["axioms"]
    assert result["claims"][-1]["coq"] == {
        "theorem": "quadratic_growth",
        "file": "Statements.v",
        "status": "checked",
        "formula": True,
    }


def test_the_page_names_only_theorems_that_exist():
    page = (PROOFS.parent / "docs" / "coq.md").read_text()
    table = page.partition("## What is proved")[2].partition("### PEGASOS")[0]
    development = Development.read(PROOFS / "coq")
    assert {development.file_of(name) for name in re.findall(r"`(\w+)`", table)} == {"Statements.v"}
    assert flat(page.partition("```coq")[2].partition("```")[0]) in flat(development.sources["Ties.v"])
