"""A proof as the JSON data of a certificate: the inverse of the kernel's `read_proof`."""

from typing import Any, assert_never

from ..kernel import steps
from ..kernel.terms import encode


def encode_proof(proof: steps.Proof) -> list[dict[str, Any]]:
    return [{"rule": step.rule, **_fields(step)} for step in proof]


def _fields(step: steps.ProofStep) -> dict[str, Any]:
    match step:
        case steps.AtomsStep(terms):
            return {"terms": list(map(encode, terms))}
        case steps.SignStep(term):
            return {"term": encode(term)}
        case steps.AxiomStep(name, terms):
            return {"name": name, "terms": list(map(encode, terms))}
        case steps.EncloseStep(term, low, high):
            return {"term": encode(term), "low": encode(low), "high": encode(high)}
        case steps.PositiveStep(term, x, cuts):
            return {"term": encode(term), "variable": encode(x), "cuts": list(map(encode, cuts))}
        case steps.HaveStep(fact, proof) | steps.InductionStep(fact, proof):
            return {"fact": encode(fact), "proof": encode_proof(proof)}
        case steps.SupposeStep(condition, goal, proof):
            return {"condition": encode(condition), "fact": encode(goal), "proof": encode_proof(proof)}
        case steps.UseStep(lemma, values):
            return {"lemma": lemma, "with": [[encode(key), encode(value)] for key, value in values.items()]}
        case steps.MonotoneStep(f, x, a, b, strict, proof):
            fields = {"function": encode(f), "variable": x.name, "from": encode(a), "to": encode(b)}
            return fields | {"proof": encode_proof(proof)} | ({"strict": True} if strict else {})
    assert_never(step)
