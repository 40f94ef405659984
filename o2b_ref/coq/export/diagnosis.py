"""Why Coq rejects an exported file, in terms of the claims."""

import re

from ..running import STANDARD_AXIOMS, CoqRun


def objection(text: str, run: CoqRun) -> str:
    """Why Coq does not accept the file with the standard axioms alone, or nothing if it does."""
    if run.ok:
        if not run.lists_axioms:
            return "Coq's list of assumptions could not be read"
        others = sorted(run.axioms - STANDARD_AXIOMS)
        return f"The theorems rest on further axioms: {', '.join(others)}" if others else ""
    place = re.search(r"line (\d+), characters [\d-]+:\s+Error:", run.errors)
    cause = " ".join(run.errors[place.end() if place else 0 :].split())[:300]
    if place is None:
        return f"Coq rejects the file: {cause}"
    before = "\n".join(text.split("\n")[: int(place[1])])
    stages = re.findall(r"^(?:Lemma|Theorem) (replay|wording|proof)_of_(\S+) :", before, re.MULTILINE)
    if not stages:
        return f"Coq rejects the file at line {place[1]}: {cause}"
    stage, name = stages[-1]
    if stage == "replay" and "eq_refl" in cause:
        cause = "the certificate does not show it"
    return f"Coq rejects {name} at line {place[1]}: {cause}"
