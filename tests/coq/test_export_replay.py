"""Coq accepts the export of every rule and axiom, and rejects damaged certificates. It compiles the checker once."""

import re
from dataclasses import replace
from typing import get_args

import pytest

from o2b_ref.claims.rechecking import check_evidence
from o2b_ref.coq.export.diagnosis import objection
from o2b_ref.coq.export.document import export
from o2b_ref.coq.export.entries import from_certificates
from o2b_ref.coq.running import STANDARD_AXIOMS
from o2b_ref.kernel.axioms import AXIOMS
from o2b_ref.kernel.limits import Rejected
from o2b_ref.kernel.steps import ProofStep
from tests.coq import export_cases as cases
from tests.coq.drawn_cases import drawn_cases
from tests.coq.export_cases import CASES, STORED, entry, fact, point, sign, term, with_evidence
from tests.coq.function_cases import FORGED, FUNCTION_CASES
from tests.coq.probability_cases import FORGED_PROBABILITY, PROBABILITY_CASES

ENTRIES = [*CASES, *FUNCTION_CASES, *PROBABILITY_CASES, *from_certificates(STORED)[0]]
SHADOW = "Module Mine. Definition claim_c := True. End Mine."
PROOF = "Definition proof_of_claim_c : claim_c := I."


def changed(subject, **fields):
    return with_evidence(subject, proof=[subject.evidence["proof"][0] | fields])


def restated(subject, show, *assume, **fields):
    return replace(subject, claim=entry("c", show, *assume, **fields).claim)


DAMAGED = {
    "a coefficient of the certificate": with_evidence(cases.SQUARE, proof=[sign("(x - 2.000001*y)^2")]),
    "a coefficient of the claim": restated(cases.SQUARE, "x^2 + 4*y^2 >= 4.000001*x*y"),
    "a strict claim": restated(cases.SQUARE, "x^2 + 4*y^2 > 4*x*y"),
    "a false step": restated(cases.SQUARE, "x^2 + 4*y^2 >= 4*x*y", step=["x > 0"]),
    "no proof": with_evidence(cases.SQUARE, proof=[]),
    "a conclusion that is true only as 1/0 is 0": entry("c", "0/x == 0"),
    "a real for an integer": entry("c", "x >= 1", "x > 0", proof=[cases.axiom("integer_gap", "x")]),
    "one atom for another": restated(cases.OPAQUE, f"x + {cases.LONG} <= y + (x + 1)^2", "x <= y"),
    "an atom for an integer": entry("c", "floor(n + 1/2) == n + 1/2", proof=[cases.atoms("n + 1/2")]),
    "a smaller limit for the inverse squares": entry(
        "c", "sum(1/j^2, j, 1, n) < pi^2/7", "forall(j^2 != 0, j, 1, n)", proof=[cases.axiom("basel", "n")]
    ),
    "a dropped assumption": restated(cases.GAP, "n >= 1"),
    "a bound": restated(changed(cases.LOG_2, high="6931/10000"), "log(2) <= 0.6931"),
    "a curve": restated(changed(cases.CURVE, term=term("exp(x) - 2*x - 0.62")), "exp(x) > 2*x + 0.62", "0 <= x <= 1"),
    "a slope": restated(changed(cases.RISING, function=term("-z^3")), "x^3 > y^3", "0 <= x < y"),
    "a lemma at a fraction": changed(
        cases.USE, **{"with": [[term("n"), "1/2"], *cases.USE.evidence["proof"][0]["with"][1:]]}
    ),
    "a fact without its proof": entry("c", "x > 0", proof=[{"rule": "have", "fact": fact("x > 0"), "proof": []}]),
    "an index that is not fresh": entry(
        "c",
        "forall(k <= 1, k, 1, 5)",
        "k <= 1",
        proof=[{"rule": "induction", "fact": fact("forall(k <= 1, k, 1, 5)"), "proof": []}],
    ),
    "a point where the claim holds": with_evidence(cases.REFUTED, point=point(u="1;0", v="0;0")),
    "a point against an assumption": with_evidence(cases.REFUTED, point=point(u="1;0", v="1;1")),
    "a verdict": replace(cases.REFUTED, verdict="undefined"),
    **FORGED,
    **FORGED_PROBABILITY,
}


def after_the_checker(subject):
    """The statements and proofs of its export, for a file that has loaded the vocabulary and the checker."""
    result = export([*subject.uses.values(), subject])
    assert subject in result.exported
    return "\n".join([*result.statements, *result.examples, *result.proofs.values()]) + "\n", result.exported[subject]


def failing(text, lemma, module):
    """Compiles just if all goes well up to the `Qed` of this lemma, and that fails."""
    head, _, rest = text.partition(f" {lemma} :")
    return f"Module {module}.\n{head} {lemma} :{rest.partition('Qed.')[0]}Fail Qed. Abort.\nEnd {module}.\n"


@pytest.fixture(scope="module")
def compiled(coq):
    """Coq stops at the first file that it rejects, and only the last one is meant to be."""
    start = "Require Import Reals Claims.\nImport List.ListNotations BinNat QArith_base Untrusted.Checker.\n"
    start += "Open Scope list_scope.\nOpen Scope R_scope.\n"
    damaged = [after_the_checker(subject) for subject in DAMAGED.values()]
    sound, name = after_the_checker(cases.SQUARE)
    assert ">= 4 * x * y." in sound
    failures = [failing(text, f"replay_of_{each}", f"M{i}") for i, (text, each) in enumerate(damaged)]
    failures.append(failing(sound.replace(">= 4 * x * y.", ">= 5 * x * y."), f"proof_of_{name}", "Edited"))
    everything = export([*ENTRIES, *drawn_cases()])
    assert everything.omissions == []
    files = {
        "Claims.v": everything.text,
        "Damaged.v": start + "".join(failures),
        "Rejected.v": start + damaged[0][0],
    }
    return files, coq(files)


def test_the_cases_have_every_rule_and_axiom_and_the_kernel_accepts_them():
    for each in ENTRIES:
        check_evidence(each.claim, each.verdict, each.evidence)
    evidence = str([each.evidence for each in ENTRIES])
    rules = [step.rule for step in get_args(ProofStep)]
    assert set(re.findall(r"'rule': '(\w+)'", evidence)) == set(rules)
    assert set(re.findall(r"'name': '(\w+)'", evidence)) == set(AXIOMS)
    assert export(ENTRIES).omissions == []


@pytest.mark.parametrize("damage", DAMAGED)
def test_the_damage_is_real(damage):
    with pytest.raises(Rejected):
        check_evidence(DAMAGED[damage].claim, DAMAGED[damage].verdict, DAMAGED[damage].evidence)


def test_coq_accepts_the_export_with_the_standard_axioms(compiled):
    _, run = compiled
    assert run.rejected != "Claims.v", run.errors
    assert run.axioms == STANDARD_AXIOMS


def test_coq_rejects_each_damaged_certificate_and_an_edited_statement(compiled):
    _, run = compiled
    assert run.rejected == "Rejected.v", run.errors


@pytest.mark.parametrize(
    ("doctored", "accepted"),
    [
        ("Definition proof_of_claim_c : claim_c := eq_refl.", True),
        (f"{SHADOW} Import Mine. {PROOF}", False),
        (f"{SHADOW} Export Mine. {PROOF}", False),
        (f"Notation claim_c := True. {PROOF}", False),
        (f"{SHADOW} Import Mine. {PROOF} End Untrusted. Import Untrusted.Mine. Fail", False),
        (f"End Untrusted. {SHADOW} Import Mine. Module Outer. Module Untrusted. {PROOF}", False),
    ],
)
def test_the_untrusted_parts_cannot_hide_a_statement(coq, doctored, accepted):
    text = export([entry("c", "1 < 2")]).text
    opening = text.partition("(** * 3. ")[0].rstrip().splitlines()[-1]
    ending = text[text.index("(** * 5. ") :]
    run = coq({"Claims.v": f"Definition claim_c := 1 = {1 if accepted else 2}.\n{opening}\n{doctored}\n{ending}"})
    assert run.ok == accepted, run.errors


def test_a_rejection_names_the_claim(compiled):
    files, run = compiled
    said = objection(files["Rejected.v"], run)
    assert re.fullmatch(r"Coq rejects claim_square at line \d+: the certificate does not show it", said)
