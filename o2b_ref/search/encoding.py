"""A proof as the JSON data of a certificate: the inverse of the kernel's `read_proof`."""

from collections.abc import Mapping
from typing import Any, assert_never

from ..kernel import steps
from ..kernel.terms import Term, encode


def encode_proof(proof: steps.Proof) -> list[dict[str, Any]]:
    return _encode(proof, set())


def _encode(proof: steps.Proof, known: set[Term]) -> list[dict[str, Any]]:
    """A step is left out if an earlier one in its scope has given the same fact."""
    known, data = set(known), []
    for step in proof:
        fact = step.fact if isinstance(step, steps.AxiomStep | steps.EncloseStep | steps.HaveStep) else None
        if fact not in known:
            data.append({"rule": step.rule, **_fields(step, known)})
            known |= set() if fact is None else {fact}
    return data


def _pairs(values: Mapping[Term, Term]) -> list[list[Any]]:
    return [[encode(key), encode(value)] for key, value in values.items()]


def _fields(step: steps.ProofStep, known: set[Term]) -> dict[str, Any]:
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
        case steps.HaveStep(fact, proof) | steps.InductionStep(fact, proof) | steps.GeneraliseStep(fact, proof):
            return {"fact": encode(fact), "proof": _encode(proof, known)}
        case steps.SupposeStep(condition, goal, proof):
            return {"condition": encode(condition), "fact": encode(goal), "proof": _encode(proof, known)}
        case steps.UseStep(lemma, values):
            return {"lemma": lemma, "with": _pairs(values)}
        case steps.SpecialiseStep(general, values, proof):
            return {"fact": encode(general), "with": _pairs(values), "proof": encode_proof(proof)}
        case steps.MonotoneStep(f, x, a, b, strict, proof):
            fields = {"function": encode(f), "variable": x.name, "from": encode(a), "to": encode(b)}
            return fields | {"proof": _encode(proof, known)} | ({"strict": True} if strict else {})
    assert_never(step)
