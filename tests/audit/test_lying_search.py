"""Whatever the search says, only the kernel makes a checked verdict, on the claim as the parent read it."""

import pytest

from o2b_ref.audit import pool
from o2b_ref.claims.files import load
from o2b_ref.claims.ledger import Ledger
from o2b_ref.claims.proposals import PartialProof, Proposal
from o2b_ref.claims.rechecking import judge
from tests.helpers import claim, decide, outcome, write

EMPTY = {"proof": [], "point": {"values": []}}
PRELUDE = f"""
from o2b_ref.audit import worker
from o2b_ref.claims import outcomes, proposals, records
from o2b_ref.search import schedule
from o2b_ref.kernel import verdicts
EMPTY = {EMPTY}
"""
LIES = {
    "an empty proof": 'schedule.search = lambda *_: [proposals.Proposal("proved", EMPTY)]',
    "a verdict of its own": 'schedule.search = lambda *_: [outcomes.Outcome("proved", "certificate", EMPTY)]',
    "a kernel of its own": (
        'verdicts._check = lambda *_: None\nschedule.search = lambda *_: [proposals.Proposal("proved", EMPTY)]'
    ),
    "a proof of another claim": (
        'worker.from_records = lambda _: records.from_records([{"claim": {"id": "false", "show": "1 > 0"}, '
        '"uses": {}, "facts": []}])'
    ),
}


@pytest.mark.slow
@pytest.mark.parametrize("lie", LIES)
def test_a_lying_process_proves_nothing_and_leaves_nothing_in_the_cache(monkeypatch, cache_folder, lie):
    monkeypatch.setattr(pool, "_SCRIPT", f"{PRELUDE}{LIES[lie]}\nworker.main()")
    false = claim("1 < 0")
    result = decide([false], cache=True)[false]
    assert (result.verdict, result.evidence, result.certificate) == ("unknown", None, None)
    assert ("the search failed" if lie == "a verdict of its own" else "the kernel rejected") in result.reason
    assert not cache_folder.exists()


@pytest.mark.parametrize(
    "proposal",
    [
        Proposal("proved"),
        Proposal("proved", {"proof": 7, "point": None}),
        Proposal("conditional", EMPTY),
        Proposal("vacuous", {"proof": []}),
        Proposal("refuted", {"point": {"values": [["x", "1"]]}}),
        Proposal("undefined", {"point": {"values": [["x", "1"]]}}),
        Proposal(by_z3="refuted"),
        Proposal(partial=PartialProof(1, [], [])),
        Proposal(false_step=(0, {"values": [["x", "1"]]})),
        Proposal(false_step=(5, {"values": []})),
    ],
)
def test_no_part_of_a_proposal_is_believed(proposal):
    result = judge(claim("x > 0", step=["x > -1"]), proposal)
    assert (result.verdict, result.evidence, result.counterexample, result.steps) == ("unknown", None, None, {})


def test_the_same_parts_count_when_they_are_true():
    subject = claim("x > 0", step=["x + 1 > x", "x > -1"])
    result = judge(subject, Proposal(partial=PartialProof(1, [], []), false_step=(1, {"values": [["x", "-1"]]})))
    assert [step.verdict for step in result.steps.values()] == ["proved", "refuted"]
    assert judge(subject, Proposal("refuted", {"point": {"values": [["x", "0"]]}})).verdict == "refuted"


def test_an_assumption_is_unused_only_if_the_kernel_agrees(monkeypatch):
    subject = claim("x > -1", "x > 0", "y > 0")
    lie = f'proposals.Proposal("proved", {outcome(subject).certificate}, unused=(0, 1, 9))'
    script = f"{PRELUDE}schedule.search = lambda *_: [{lie}]\nworker.unused_assumptions = lambda *_: ()\nworker.main()"
    monkeypatch.setattr(pool, "_SCRIPT", script)
    assert decide([subject])[subject].unused == (1,)


def test_a_proof_from_a_false_result_counts_for_nothing(tmp_path, monkeypatch):
    text = 'claim = [{ id = "false", show = "1 < 0" }, { id = "user", show = "2 < 0", use = "false" }]'
    false, user = load([write(tmp_path, text)])[0].claims
    proof = {"proof": [{"rule": "use", "lemma": "false", "with": []}], "point": {"values": []}}
    assert judge(user, Proposal("proved", proof)).verdict == "proved"  # it is a proof, given the result
    lie = f'schedule.search = lambda claim, *_: [proposals.Proposal("proved", {proof}, by_z3=claim.needs and "proved")]'
    monkeypatch.setattr(pool, "_SCRIPT", f"{PRELUDE}{lie}\nworker.main()")
    outcomes = decide([user])
    assert [outcomes[each].verdict for each in (false, user)] == ["unknown", "unknown"]


def test_the_ledger_takes_no_proof_before_the_results_that_it_uses(tmp_path):
    text = 'claim = [{ id = "false", show = "1 < 0" }, { id = "user", show = "2 < 0", use = "false" }]'
    false, user = load([write(tmp_path, text)])[0].claims
    proof = {"proof": [{"rule": "use", "lemma": "false", "with": []}], "point": {"values": []}}
    ledger = Ledger()
    with pytest.raises(KeyError):
        ledger.enter_evidence(user, "proved", proof)
    ledger.enter_unknown(false, "the time ran out")
    assert ledger.enter_evidence(user, "proved", proof) is None
    assert ledger.enter_proposal(user, Proposal("proved", proof)).verdict == "unknown"
    ledger.enter_proposal(false, Proposal(by_z3="proved"))
    ledger.enter_evidence(user, "proved", proof)
    assert (ledger.outcomes[user].evidence, ledger.outcomes[user].certificate) == ("smt", None)
