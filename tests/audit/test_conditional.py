"""A cited step is a hypothesis: what rests on one is `conditional`, and no counterexample breaks one."""

import json
import re
from pathlib import Path

import pytest

from o2b_ref.audit.results import Audit
from o2b_ref.audit.saving import certificate
from o2b_ref.claims.certificates import Verifier, checksum
from o2b_ref.claims.files import load
from o2b_ref.claims.outcomes import Outcome
from o2b_ref.claims.rechecking import recheck
from tests.helpers import by_id, claim, o2b, outcome, write
from tests.oracle import truth

FACT = '[[fact]]\nid = "told"\nstatement = "So the literature says."\n'
TEXT = f"""{FACT}
[[claim]]
id = "tail"
assume = ["mean > 0"]
step = ["10*mean > 0", {{ show = "P <= mean/(10*mean)", cite = "told" }}, "P <= 1"]
show = "P <= 0.1"

[[claim]]
id = "every-square-is-small"
use = "tail"
with = {{ P = "x^2", mean = "1" }}
show = "x^2 <= 0.1"

[[claim]]
id = "every-term-is-small"
step = [{{ show = "forall(a[t] <= 0.1, t, 1, 2)", use = "tail", with = {{ P = "a[t]", mean = "2" }} }}]
show = "a[1] <= 1"

[[claim]]
id = "jensen-reversed"
step = [{{ show = "(x^2 + y^2)/2 <= ((x + y)/2)^2", cite = "told" }}]
show = "(x - y)^2 <= 0"

[[claim]]
id = "needs"
needs = ["tail"]
show = "z^2 >= 0"

[[claim]]
id = "uses-what-needs"
use = "needs"
show = "z^2 + 1 > 0"
"""
FORMULAS = {
    "tail": "P <= mean/(10*mean)",
    "every-square-is-small": "x^2 <= 1/(10*1)",
    "every-term-is-small": "forall(a[t] <= 2/(10*2), t, 1, 2)",
    "jensen-reversed": "(x^2 + y^2)/2 <= ((x + y)/2)^2",
    "needs": "P <= mean/(10*mean)",
    "uses-what-needs": "P <= mean/(10*mean)",
}


def citing(folder, show, steps, assume=()):
    """A step that starts with "cite" is cited."""
    rows = [f'{{ show = "{x[5:]}", cite = "told" }}' if x.startswith("cite ") else f'"{x}"' for x in steps]
    text = f'[[claim]]\nid = "c"\nassume = {json.dumps(assume)}\nshow = "{show}"\nstep = [{", ".join(rows)}]'
    return load([write(folder, FACT + text)])[0].claims[0]


@pytest.fixture(scope="module")
def audited(tmp_path_factory):
    folder = tmp_path_factory.mktemp("conditional")
    return folder, o2b("audit", write(folder, TEXT), "--json", "--certificates", folder / "saved")


@pytest.mark.slow
def test_it_passes_a_plain_audit_with_each_cited_formula_at_the_values_used(audited):
    entries = by_id(audited[1])
    assert audited[1].returncode == 0
    assert {(entry["verdict"], entry["evidence"]) for entry in entries.values()} == {("conditional", "certificate")}
    assert {name: given["formula"] for name, entry in entries.items() for given in entry["given"]} == FORMULAS
    assert entries["uses-what-needs"]["given"][0]["claim"] == "tail"
    assert [step["verdict"] for step in entries["tail"]["steps"]] == ["proved", "cited", "conditional"]


@pytest.mark.slow
def test_the_report_and_verify_say_so_and_never_proved(audited):
    folder = audited[0]
    for run in (o2b("audit", folder / "claims.toml"), o2b("verify", folder / "saved")):
        assert run.returncode == 0
        assert re.findall(r"^  (\w+) ", run.stdout, re.MULTILINE) == ["conditional"] * len(FORMULAS)
        assert set(re.findall(r"from told[^:]*: (.*)", run.stdout)) == set(FORMULAS.values())
    verified = json.loads(o2b("verify", folder / "saved", "--json").stdout)["certificates"]
    assert {entry["verdict"] for entry in verified} == {"conditional"}


@pytest.mark.slow
def test_a_strict_audit_needs_the_file_to_expect_it(audited, tmp_path):
    run = o2b("audit", audited[0] / "claims.toml", "--strict")
    assert run.returncode == 1
    assert 'only with expect = "conditional"' in run.stdout
    expecting = write(tmp_path, TEXT.replace("[[claim]]\n", '[[claim]]\nexpect = "conditional"\n'))
    assert o2b("audit", expecting, "--strict").returncode == 0
    assert o2b("verify", audited[0] / "saved", "--claims", expecting).returncode == 0


@pytest.mark.slow
def test_the_export_marks_it(audited):
    run = o2b("export", "--coq", audited[0] / "saved")
    assert run.returncode == 0
    assert f"{len(FORMULAS)} as conditional" in run.stderr
    assert run.stdout.count("CONDITIONAL.") == len(FORMULAS)


@pytest.mark.parametrize(
    ("verdict", "evidence", "expect", "plain", "strict"),
    [
        ("conditional", "certificate", "proved", True, False),
        ("conditional", "certificate", "conditional", True, True),
        ("conditional", "smt", "conditional", True, False),
        ("conditional", "certificate", "refuted", False, False),
        ("proved", "certificate", "conditional", False, False),
    ],
)
def test_what_passes(verdict, evidence, expect, plain, strict):
    subject = claim("1 > 0", expect=expect)
    passes = [Audit([], {subject: Outcome(verdict, evidence)}, mode, 0).passes(subject) for mode in (False, True)]
    assert passes == [plain, strict]


def test_a_contradiction_with_a_cited_step_never_passes_a_strict_audit(tmp_path):
    text = '[[claim]]\nid = "c"\nassume = ["x > 0"]\nstep = [{ show = "x < 0", cite = "told" }]\nshow = "1 < 0"\n'
    (subject,) = load([write(tmp_path, f'{FACT}{text}expect = "vacuous"')])[0].claims
    outcomes = {subject: outcome(subject)}
    assert [Audit([], outcomes, strict, 0).passes(subject) for strict in (False, True)] == [True, False]


def test_z3s_answer_is_conditional_too(tmp_path):
    result = outcome(citing(tmp_path, "x > 0", ["cite x^5 + x == 1"]))
    assert (result.verdict, result.evidence) == ("conditional", "smt")


def test_a_certificate_cannot_choose_between_proved_and_conditional(audited, tmp_path):
    data = json.loads((audited[0] / "saved" / "claims.every-square-is-small.json").read_text())
    assert {result["verdict"] for result in data["results"]} == {"conditional"}
    results = [result | {"verdict": "proved"} for result in data["results"]]
    path = write(tmp_path, json.dumps(data | {"results": results, "sha256": checksum(results)}), "c.json")
    assert Verifier().verify(path).verdict == "conditional"
    plain = claim("x^2 >= 0")
    assert recheck(plain, "conditional", outcome(plain).certificate) is None


@pytest.mark.slow
@pytest.mark.parametrize(
    ("show", "steps", "assume", "false"),
    [
        ("P <= 1/10", ["a == 10*m^2", "cite P <= m/a"], ["m > 0", "a == 10*m"], 0),
        ("P <= 1", ["m + 1 > 1", "m^2 > m", "m^3 > m", "cite P <= 1/(1 + m)"], ["m > 0"], 1),
        ("P <= 2", ["cite Q >= 7", "Q >= 8", "cite P <= 14/Q"], [], 1),
        ("P <= 1", ["x > 0", "x > 1", "cite P <= x/(1 + x)"], ["x^5 + x == 34 + y^2"], None),
        ("P <= 1/20", ["cite P <= m/a", "m/a <= 1/20"], ["m > 0", "a == 10*m"], 1),
    ],
)
def test_the_first_false_step_is_named_at_a_point_that_meets_every_cited_step(tmp_path, show, steps, assume, false):
    result = outcome(citing(tmp_path, show, steps, assume))
    refuted = {number: step.counterexample for number, step in result.steps.items() if step.verdict == "refuted"}
    assert list(refuted) == ([] if false is None else [false])
    assert (result.verdict == "refuted") == (show == "P <= 1/20")
    for example in filter(None, [result.counterexample, *refuted.values()]):
        assert all(truth(text, example.point) for text in [*assume, *(x[5:] for x in steps if x.startswith("cite "))])
        assert truth(steps[false], example.point) is False


def test_a_false_step_is_found_behind_one_that_is_not_proved():
    result = outcome(claim("1 > 0", "x^5 + x == 2 + y^2", step=["x > 0", "x > 1"]))
    assert (result.verdict, result.reason) == ("unknown", "step 2 is refuted")


def test_evidence_that_breaks_a_cited_step_refutes_nothing(tmp_path):
    subject = citing(tmp_path, "P <= 1/10", ["a == 10*m^2", "cite P <= m/a"], ["m > 0", "a == 10*m"])
    evidence = {"point": {"values": [["P", "1"], ["a", "20"], ["m", "2"]]}}
    assert recheck(subject, "refuted", evidence) is None
    data = certificate(subject, {subject: Outcome("refuted", "certificate", evidence)})
    assert (
        Verifier().verify(write(tmp_path, json.dumps(data), "c.json")).fault == "the point does not meet a cited step"
    )


def test_the_manuals_example_is_conditional(tmp_path):
    page = (Path(__file__).parents[2] / "docs" / "claim-format.md").read_text(encoding="utf-8")
    (text,) = (block for block in re.findall(r"```toml\n(.*?)```", page, re.DOTALL) if "[[fact]]" in block)
    (subject,) = load([write(tmp_path, text)])[0].claims
    assert outcome(subject).verdict == subject.expect == "conditional"
