"""Proof steps are read into types, and written back as the same data."""

import json
from typing import get_args

import pytest

from o2b_ref.kernel.limits import MAX_PROOF_DEPTH, Fuel, LimitExceeded, Rejected
from o2b_ref.kernel.steps import ProofStep, read_proof
from o2b_ref.search.encoding import encode_proof
from tests.coq.export_cases import CASES, STORED

EVIDENCE = [result.get("evidence") or {} for path in STORED for result in json.loads(path.read_bytes())["results"]]
STORED_PROOFS = [evidence["proof"] for evidence in EVIDENCE if "proof" in evidence]
PROOFS = STORED_PROOFS + [case.evidence["proof"] for case in CASES if "proof" in case.evidence]
PROOFS += [[{"rule": "generalise", "fact": ["all", ["<=", "x", "x"], "x"], "proof": []}]]
PROOFS += [[{"rule": "specialise", "fact": ["<=", "x", "x"], "with": [["x", "1"]], "proof": []}]]


def each_step(proof):
    for step in proof:
        yield step
        yield from each_step(step.get("proof", []))


EXAMPLES = {step["rule"]: step for proof in PROOFS for step in each_step(proof)}


def test_a_proof_of_every_rule_is_written_back_as_it_was_read():
    assert set(EXAMPLES) == {step.rule for step in get_args(ProofStep)}
    for proof in (read_proof(data, Fuel()) for data in PROOFS):
        assert read_proof(encode_proof(proof), Fuel()) == proof
    assert [encode_proof(read_proof(data, Fuel())) for data in STORED_PROOFS] == STORED_PROOFS


@pytest.mark.parametrize("rule", EXAMPLES)
def test_a_step_with_a_missing_or_malformed_field_is_rejected(rule):
    step = EXAMPLES[rule]
    for field in step.keys() - {"strict"}:
        for damaged in ({key: value for key, value in step.items() if key != field}, step | {field: None}):
            with pytest.raises(Rejected):
                read_proof([damaged], Fuel())


def test_reading_is_limited_in_depth_and_in_work():
    proof = []
    for _ in range(MAX_PROOF_DEPTH):
        proof = [{"rule": "have", "fact": ["and"], "proof": proof}]
    read_proof(proof, Fuel(MAX_PROOF_DEPTH))
    with pytest.raises(LimitExceeded, match="operations"):
        read_proof(proof, Fuel(MAX_PROOF_DEPTH - 1))
    with pytest.raises(LimitExceeded, match="levels"):
        read_proof([{"rule": "have", "fact": ["and"], "proof": proof}], Fuel())
