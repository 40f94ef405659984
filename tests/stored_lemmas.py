"""Proves the library of concentration, and stores the proofs for the search: `python -m tests.stored_lemmas`."""

import json
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from o2b_ref.claims.claim import Claim
from o2b_ref.claims.files import load, standard_library
from o2b_ref.kernel.terms import Term, all_of, encode, implies
from o2b_ref.kernel.validity import valid
from o2b_ref.search.clock import Clock
from o2b_ref.search.derivation import Derivation
from o2b_ref.search.probability.concentration.stored import ARCHIVE, member
from o2b_ref.search.probability.derivation import RandomDerivation


def lemmas() -> list[Claim]:
    return [claim for document in load([standard_library() / "concentration.toml"]) for claim in document.claims]


def fact_of(claim: Claim) -> Term:
    return implies(all_of(*map(valid, claim.assumptions)), valid(claim.conclusion))


def record_of(claim: Claim) -> dict[str, Any]:
    derivation = (RandomDerivation if claim.has_probability else Derivation)(claim, Clock(60))
    if not any(derivation.advance(level) for level in range(3)):
        raise SystemExit(f"{claim.id}: {derivation.obstacle}")
    condition, conclusion = map(encode, fact_of(claim).args)
    step = {"rule": "suppose", "condition": condition, "fact": conclusion, "proof": derivation.proof()}
    return {"fact": encode(fact_of(claim)), "proof": [step]}


def main() -> None:
    records = {claim.id: record_of(claim) for claim in lemmas()}
    with ZipFile(ARCHIVE, "w") as archive:
        for name, record in records.items():
            archive.writestr(ZipInfo(member(name)), json.dumps(record, separators=(",", ":")), ZIP_DEFLATED, 9)


if __name__ == "__main__":
    main()
