"""The derivations in proofs/."""

import json
import re
import shutil
from pathlib import Path

import pytest

from o2b_ref.claims.files import bundled_proofs, load
from o2b_ref.claims.records import from_records, to_records
from tests.helpers import by_id, o2b, outcome
from tests.oracle import truth

CLAIMS = {claim.id: claim for document in load([bundled_proofs()]) for claim in document.claims}


@pytest.fixture(scope="module")
def paper_audit(tmp_path_factory):
    folder = tmp_path_factory.mktemp("paper")
    return o2b("audit", "--strict", "--json", "--certificates", folder, cwd=folder), folder


def test_every_claim_has_its_verdict_and_a_certificate_that_verifies(paper_audit):
    run, folder = paper_audit
    assert [entry for entry in by_id(run).values() if not entry["ok"]] == []
    assert run.returncode == 0
    verified = json.loads(o2b("verify", folder, "--claims", bundled_proofs(), "--json").stdout)["certificates"]
    assert {entry["id"]: entry["verdict"] for entry in verified} == {name: c.expect for name, c in CLAIMS.items()}


def test_nothing_is_cited_and_the_main_results_rest_on_the_library():
    assert [name for name, claim in CLAIMS.items() if claim.facts()] == []
    below = {name: {each.id for each in CLAIMS[name].with_needs()} for name in CLAIMS}
    assert {"lemma-1", "lemma-3", "lemma-4", "std:freedman"} <= below["theorem-2"]
    assert {"theorem-2", "log-regret"} <= below["pegasos-projected"] & below["pegasos-plain"]
    assert {"std:hoeffding-lemma-conditional", "std:ville-exponential"} <= below["sharp"]


@pytest.mark.parametrize("name", ["lemma-1", "lemma-3", "theorem-2", "azuma", "sharp", "pegasos-projected"])
def test_the_model_of_a_main_result_is_random(paper_audit, name):
    saved = json.loads(Path(by_id(paper_audit[0])[name]["certificate"]).read_text(encoding="utf-8"))
    assert len(saved["results"][-1]["evidence"]["point"]["probabilities"]) > 1


def changed(name, old, new, **fields):
    """The claim with one piece of its text replaced, and with the same proof."""
    *needs, last = to_records(CLAIMS[name])
    text = json.dumps(last["claim"])
    assert old in text
    return from_records([*needs, last | {"claim": json.loads(text.replace(old, new)) | fields}])[-1]


LINEAR = {"f(u, z)": "1 - (indicator(z > 0) - indicator(z < 0))*coord(u, 1)", "F(u)": 1}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("old", "new", "model"),
    [
        ("strongly_convex(fn(f(u, z), u), nu, S, N)", "convex(fn(f(u, z), u), S)", LINEAR),
        ("all(lipschitz(fn(f(u, z), u), L, S, N), z),", "", {"L": "1/2"}),
        ("known(w[t], t - 1)", "known(w[t], t)", {"w[1]": [[1], [0]]}),
    ],
    ids=["no strong convexity", "no Lipschitz condition", "sees its own draw"],
)
def test_lemma_1_needs_each_of_its_conditions(old, new, model):
    example = CLAIMS["lemma-1"].table["example"] | {"t": 1} | model
    result = outcome(changed("lemma-1", old, new, example=example))
    assert (result.verdict, result.evidence) == ("refuted", "certificate")


def test_sympy_solves_the_quadratic_of_lemma_4(paper_audit):
    found = by_id(paper_audit[0])["lemma-4-quadratic"]["steps"][0]["sympy"]
    point = {"d": 1, "Delta": 1, "r": 5}  # x^2 - 4x - 5 has the roots -1 and 5
    assert truth(found, point | {"x": 5})
    assert not truth(found, point | {"x": "5.001"})


def test_each_finding_has_its_repair(paper_audit):
    files = [
        entry for entry in json.loads(paper_audit[0].stdout)["files"] if "finding" in entry["file"].rpartition("/")[2]
    ]
    assert [entry["title"].split()[1] for entry in files if entry["repair"]] == list("12345678")


@pytest.mark.slow
@pytest.mark.parametrize(("old", "new"), [("r + 4*", "r + 3.99*"), ("16*d", "15.99*d"), ("6*b)", "5.99*b)")])
def test_lowering_a_constant_of_lemma_4_prints_a_counterexample(tmp_path, old, new):
    path = shutil.copy(bundled_proofs() / "lemma-4.toml", tmp_path)
    lemma = CLAIMS["lemma-4"].table
    lowered = lemma["show"].replace(old, new)
    with open(path, "r+", encoding="utf-8") as file:
        text = file.read().replace(lemma["show"], lowered)
        file.seek(0)
        file.write(text)
    run = o2b("audit", "--strict", path)
    assert run.returncode == 1
    point = dict(pair.split(" = ") for pair in re.search(r"counterexample: (.*)", run.stdout)[1].split(", "))
    assert all(truth(text, point) for text in lemma["assume"])
    assert truth(lowered, point) is False
    assert "left side: " in run.stdout
    assert "lemma-4-any-r: it uses 'lemma-4', which is refuted" in run.stdout


@pytest.mark.parametrize(
    "name", ["lemma-1-algebra", "lemma-4", "lemma-3-slice", "regret-round", "harmonic", "observed-exp"]
)
def test_renaming_the_variables_changes_nothing(name):
    names = {part.name for claim in CLAIMS[name].with_needs() for part in claim.derivation().conclusion.walk()}
    names = sorted(names - {""})
    renamed = {old: f"v{len(names) - i}" for i, old in enumerate(names) if old}

    def rename(item, field=""):
        if isinstance(item, dict):
            keyed = field in ("with", "define", "example")
            return {rename(key) if keyed else key: rename(value, "" if keyed else key) for key, value in item.items()}
        if isinstance(item, list):
            return [rename(value, field) for value in item]
        if isinstance(item, str) and field not in ("id", "use", "needs", "cite"):
            return re.sub(r"[A-Za-z_]\w*", lambda match: renamed.get(match[0], match[0]), item)
        return item

    claim = from_records([record | {"claim": rename(record["claim"])} for record in to_records(CLAIMS[name])])[-1]
    assert claim.conclusion != CLAIMS[name].conclusion
    result = outcome(claim)
    assert (result.verdict, result.evidence) == (CLAIMS[name].expect, "certificate")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "old", "new", "verdict"),
    [
        ("lemma-1-algebra", "4*", "5*", "proved"),
        ("lemma-1-algebra", "4*", "3*", "refuted"),
        ("eq-3-each-draw", "/8", "/7", "refuted"),
        ("difference-range", "2*B", "1.99*B", "refuted"),
        ("theorem-2-run", "6*B", "7*B", "proved"),
        ("theorem-2-run", "6*B", "5*B", "refuted"),
        ("harmonic", "1 + log", "0.99 + log", "refuted"),
        ("regret-round", "(2*t)", "(3*t)", "refuted"),
        ("regret-round", "(2*t)", "(1.5*t)", "proved"),
        ("pegasos-plain-range", "3*R", "2.9*R", "refuted"),
        ("observed-curvature", "/2", "/1.99", "refuted"),
    ],
)
def test_changing_a_constant_gives_the_right_verdict(name, old, new, verdict):
    *needs, last = to_records(CLAIMS[name])
    assert old in last["claim"]["show"]
    changed = last | {"claim": last["claim"] | {"show": last["claim"]["show"].replace(old, new)}}
    result = outcome(from_records([*needs, changed])[-1])
    assert (result.verdict, result.evidence) == (verdict, "certificate")
