"""The links from the claims and facts of an audit to theorems of the Coq development.

Only the files of the bundled index have links, and exact copies of them. What another file says is reported unchecked.
Coq is only ever given the bundled development, so a copy with another development beside it is no exact copy.
"""

import os
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

from ..audit.links import Link, Links
from ..claims.claim import Claim, Fact
from ..claims.files import Document, bundled_proofs, load
from ..errors import InputError
from . import ties
from .development import Development, differs, objection

TIES = "Ties.v"


def link(documents: Sequence[Document], *, rerun_for: float | None = None, proofs: Path | None = None) -> Links:
    """The links as they are recorded, or after a run of Coq that may take `rerun_for` seconds."""
    proofs = proofs or bundled_proofs()
    named = [(document, item, theorem) for document in documents for item, theorem in _named(document)]
    indexed = _indexed(documents, proofs / "index.toml") if named else []
    copies = [document for document in documents if any(_same(document, other) for other in indexed)]
    folder = proofs / "coq"
    altered = {beside for beside in _beside(copies) if differs(beside, folder)}
    ours = {document for document in copies if altered.isdisjoint(_beside(document.reachable()))}
    own = [(item, theorem) for document, item, theorem in named if document in ours]
    foreign = [Link(item, theorem, "unchecked") for document, item, theorem in named if document not in ours]
    if altered and rerun_for is not None:
        raise InputError(
            f"--coq compiles only the development that comes with o2b, in {folder}, and this one differs from it. "
            "Run make in it, or install o2b from the checkout that it belongs to",
            place=str(min(altered)),
        )
    if not own:
        if rerun_for is not None:
            raise InputError(
                "--coq has nothing to check: only the paper's own claim files are tied to the Coq development"
            )
        return Links(tuple(foreign))

    development = Development.read(folder)
    faults = [*_formula_faults(development, indexed), *(f for pair in own for f in _name_faults(development, *pair))]
    run = None if rerun_for is None else development.run(rerun_for, _required(development, own))
    if run is not None and (fault := objection(run)):
        faults.append(fault)
    status = "broken" if faults else "recorded" if run is None else "checked"
    tied = {slot.source for slot in ties.slots(development.sources.get(TIES, ""))}
    links = [Link(item, theorem, status, development.file_of(theorem), _source(item) in tied) for item, theorem in own]
    seconds, axioms = (None, ()) if run is None else (run.seconds, tuple(sorted(run.axioms)))
    return Links((*links, *foreign), tuple(faults), seconds, axioms, folder)


def sources(documents: Sequence[Document]) -> dict[str, Claim | Fact]:
    """Each claim and fact by the name that Ties.v has for it. A name that two files use stands for neither."""
    items: list[Claim | Fact] = [fact for document in documents for fact in document.facts.values()]
    items += [claim for document in documents for claim in document.claims]
    counts = Counter(map(_source, items))
    return {_source(item): item for item in items if counts[_source(item)] == 1}


def _source(item: Claim | Fact) -> str:
    return f"fact {item.id}" if isinstance(item, Fact) else item.id


def _same(document: Document, ours: Document) -> bool:
    """Is the file the same as ours, word for word, with all that it includes?"""
    return document is ours or (document.text == ours.text and all(map(_same, document.includes, ours.includes)))


def _beside(documents: Sequence[Document]) -> set[Path]:
    return {document.path.parent / "coq" for document in documents}


def _required(development: Development, own: Sequence[tuple[Claim | Fact, str]]) -> Iterator[tuple[str, str]]:
    """The name and file of each theorem and tie that the text seems to have. A missing one is a fault already."""
    for item, theorem in own:
        if file := development.file_of(theorem):
            yield theorem, file
        if ties.tie_of(development.sources.get(TIES, ""), name := ties.name_of(item, theorem)):
            yield name, TIES


def _named(document: Document) -> Iterator[tuple[Claim | Fact, str]]:
    yield from ((document.facts[t["id"]], t["coq"]) for t in document.fields.fact if "coq" in t)
    yield from ((claim, claim.fields.coq) for claim in document.claims if claim.fields.coq)


def _indexed(documents: Sequence[Document], index: Path) -> list[Document]:
    """The index and all that it includes. It is read again only if the audit does not have it."""
    place = os.path.realpath(index)
    return (next((d for d in documents if os.path.realpath(d.path) == place), None) or load([index])[-1]).reachable()


def _formula_faults(development: Development, indexed: Sequence[Document]) -> Iterator[str]:
    for difference in ties.differences(development.sources.get(TIES, ""), sources(indexed)):
        yield f"{TIES}: {difference}"


def _name_faults(development: Development, item: Claim | Fact, theorem: str) -> Iterator[str]:
    text = development.sources.get(TIES, "")
    if development.file_of(theorem) is None:
        yield f"'{item.id}' names {theorem}, which is no theorem of the development"
    elif isinstance(item, Claim):
        yield from _claim_faults(text, item, theorem)
    else:
        yield from _fact_faults(text, item, theorem)


def _claim_faults(text: str, claim: Claim, theorem: str) -> Iterator[str]:
    """A claim needs its tie, which has its conclusion and follows from this theorem.

    Its assumptions must be in the tie too, or else be pinned.
    """
    tie = ties.tie_of(text, name := ties.name_of(claim, theorem))
    if tie is None or not tie.has(claim, "show"):
        yield f"{TIES} has no theorem {name} with the conclusion of '{claim.id}', declared once and closed by Qed"
    elif not tie.uses(theorem):
        yield f"'{claim.id}' names {theorem}, but the proof of {name} does not use it"
    elif claim.assumptions and not tie.has(claim, "assume") and claim.id not in ties.pinned(text):
        yield f"the assumptions of '{claim.id}' are neither in {name} nor pinned in {TIES}"


def _fact_faults(text: str, fact: Fact, theorem: str) -> Iterator[str]:
    """A fact needs a pin of its words. Unless that says otherwise, it needs a tie with its formula too."""
    pin, tie = ties.quotation(text, fact), ties.tie_of(text, name := ties.name_of(fact, theorem))
    if pin is None:
        yield f"the statement of the fact '{fact.id}' is not pinned, just once, in {TIES}"
    elif not pin.in_words and (tie is None or all(slot.source != _source(fact) for slot in tie.slots)):
        yield f"{TIES} has no theorem {name} with the formula of the fact '{fact.id}', declared once and closed by Qed"
    elif tie is not None and not tie.uses(theorem):
        yield f"'{fact.id}' names {theorem}, but the proof of {name} does not use it"
    elif pin.text != " ".join(fact.statement.split()):
        yield f"the statement of the fact '{fact.id}' is not the one that is pinned in {TIES}: `{pin.text}`"
