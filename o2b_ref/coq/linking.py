"""Which claims and facts of an audit have a Coq theorem behind them.

Only the files of the bundled index do, and exact copies of them. What any other file says is reported as its own word.
Coq is only ever given the bundled development.
"""

import os
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

from ..audit.claims import Claim, Fact
from ..audit.errors import InputError
from ..audit.files import Document, bundled_proofs, load
from ..audit.links import Link, Links
from . import ties
from .development import Development, objection

TIES = "Ties.v"


def link(documents: Sequence[Document], *, rerun_for: float | None = None, proofs: Path | None = None) -> Links:
    """The links as they are recorded, or after a run of Coq that may take `rerun_for` seconds."""
    proofs = proofs or bundled_proofs()
    named = [(document, item, theorem) for document in documents for item, theorem in _named(document)]
    indexed = _indexed(documents, proofs / "index.toml") if named else []
    ours = {document for document in documents if any(_same(document, other) for other in indexed)}
    own = [(item, theorem) for document, item, theorem in named if document in ours]
    foreign = [Link(item, theorem, "unchecked") for document, item, theorem in named if document not in ours]
    if not own:
        if rerun_for is not None:
            raise InputError(
                "--coq has nothing to check: only the paper's own claim files are tied to the Coq development"
            )
        return Links(tuple(foreign))

    development = Development.read(proofs / "coq")
    faults = [*_formula_faults(development, indexed), *(f for pair in own for f in _name_faults(development, *pair))]
    run = None if rerun_for is None else development.run(rerun_for)
    if run is not None and (fault := objection(run)):
        faults.append(fault)
    status = "broken" if faults else "recorded" if run is None else "checked"
    tied = {slot.source for slot in ties.slots(development.sources.get(TIES, ""))}
    links = [Link(item, theorem, status, development.file_of(theorem), _source(item) in tied) for item, theorem in own]
    seconds, axioms = (None, ()) if run is None else (run.seconds, tuple(sorted(run.axioms)))
    return Links((*links, *foreign), tuple(faults), seconds, axioms)


def sources(documents: Sequence[Document]) -> dict[str, Claim | Fact]:
    """Each claim and fact by the name that Ties.v has for it. A name that two files use stands for neither."""
    items: list[Claim | Fact] = [fact for document in documents for fact in document.facts.values()]
    items += [claim for document in documents for claim in document.claims]
    counts = Counter(map(_source, items))
    return {_source(item): item for item in items if counts[_source(item)] == 1}


def _source(item: Claim | Fact) -> str:
    return f"fact {item.id}" if isinstance(item, Fact) else item.id


def _same(document: Document, ours: Document) -> bool:
    """Word for word, with all that it includes."""
    return document is ours or (document.text == ours.text and all(map(_same, document.includes, ours.includes)))


def _named(document: Document) -> Iterator[tuple[Claim | Fact, str]]:
    yield from ((document.facts[t["id"]], t["coq"]) for t in document.table.get("fact", []) if "coq" in t)
    yield from ((claim, claim.table["coq"]) for claim in document.claims if "coq" in claim.table)


def _indexed(documents: Sequence[Document], index: Path) -> list[Document]:
    """The index and all that it includes. It is read again only if the audit does not have it."""
    place = os.path.realpath(index)
    return (next((d for d in documents if os.path.realpath(d.path) == place), None) or load([index])[-1]).reachable()


def _formula_faults(development: Development, indexed: Sequence[Document]) -> Iterator[str]:
    for difference in ties.differences(development.sources.get(TIES, ""), sources(indexed)):
        yield f"{TIES}: {difference}"


def _name_faults(development: Development, item: Claim | Fact, theorem: str) -> Iterator[str]:
    """A claim also needs its tie: a theorem named after it, with one of its formulas, that follows from this one."""
    if development.file_of(theorem) is None:
        yield f"'{item.id}' names {theorem}, which is no theorem of the development"
    elif isinstance(item, Claim):
        name = f"tie_{item.id.replace('-', '_')}"
        tie = re.search(rf"Theorem {re.escape(name)}\b(.*?)Proof\.(.*?)Qed\.", development.sources.get(TIES, ""), re.S)
        if tie is None or not any(slot.source == item.id and slot.is_conclusion for slot in ties.slots(tie[1])):
            yield f"{TIES} has no theorem {name} with the conclusion of '{item.id}'"
        elif not re.search(rf"\b{theorem}\b", tie[2]):
            yield f"'{item.id}' names {theorem}, but the proof of {name} does not use it"
