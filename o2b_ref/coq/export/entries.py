"""The input of an export: claims with their evidence, from an audit or from certificate files."""

from __future__ import annotations

import json
import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ...claims.certificates import MAX_MEGABYTES, Verifier, checksum
from ...claims.claim import Claim
from ...claims.files import Document
from ...claims.outcomes import Outcome
from ...claims.records import from_records, to_record
from ...claims.verdicts import BY_A_POINT
from ...errors import InputError
from ...files import read_text


class NotExportable(Exception):
    """Why a claim, or its example, is left out."""


@dataclass(frozen=True, eq=False)
class ExportEntry:
    """A claim from the file `origin`. Nothing here has to be right: the evidence is for Coq to judge."""

    claim: Claim
    origin: str
    verdict: Any
    evidence: Any
    uses: Mapping[str, ExportEntry] = field(default_factory=dict)
    missing: str = ""  # why there is no evidence


def split_sources(paths: Sequence[Path]) -> tuple[list[Path], list[Path]]:
    """The claim files or their folders, and the certificates. A folder without claim files stands for its *.json."""
    claim_files: list[Path] = []
    certificates: list[Path] = []
    for path in paths:
        if not os.path.isdir(path):
            is_json = path.suffix.lower() == ".json" or (
                os.path.isfile(path) and read_text(path, MAX_MEGABYTES).lstrip().startswith("{")
            )
            (certificates if is_json else claim_files).append(path)
        elif any(path.glob("*.toml")):
            claim_files.append(path)
        elif found := sorted(path.glob("*.json")):
            certificates += found
        else:
            raise InputError("the folder holds no claim file (*.toml) and no certificate (*.json)", place=str(path))
    return claim_files, certificates


def from_audit(documents: Sequence[Document], outcomes: Mapping[Claim, Outcome]) -> list[ExportEntry]:
    """An entry for each claim of an audit, after the entries that it uses."""
    origins = {claim: document.path.name for document in documents for claim in document.claims}
    entries: dict[Claim, ExportEntry] = {}
    for claim in dict.fromkeys(each for last in origins for each in last.with_needs()):
        outcome, uses = outcomes[claim], {name: entries[needed] for name, needed in claim.needs.items()}
        missing = ""
        if outcome.certificate is None:
            unknown = f"it is unknown: {outcome.reason}" if outcome.reason else "it is unknown"
            missing = "it rests on z3's word, and has no certificate" if outcome.evidence == "smt" else unknown
        entries[claim] = ExportEntry(claim, origins[claim], outcome.verdict, outcome.certificate, uses, missing)
    return list(entries.values())


def from_certificates(paths: Sequence[Path]) -> tuple[list[ExportEntry], dict[Path, str]]:
    """The results in these files, each once, and the faults that our own kernel finds in the files."""
    verifier, faults = Verifier(), {}
    known: dict[str, ExportEntry] = {}
    for path in paths:
        verification = verifier.verify(path)
        if verification.claim is None:
            raise InputError(f"a damaged certificate: {verification.fault}", place=str(path))
        if verification.fault:
            faults[path] = verification.fault
        records = json.loads(read_text(path, MAX_MEGABYTES))["results"]
        claims = from_records(records)
        record_of = dict(zip(claims, records, strict=True))
        alone = records[-1].get("verdict") in BY_A_POINT
        keys: dict[Claim, str] = {}
        for claim in claims[-1].with_needs():
            verdict, evidence = record_of[claim].get("verdict"), record_of[claim].get("evidence")
            keys[claim] = checksum([json.dumps(to_record(claim, keys.__getitem__)), verdict, evidence])
            if not alone or claim is claims[-1]:
                uses = {} if alone else {name: known[keys[needed]] for name, needed in claim.needs.items()}
                known.setdefault(keys[claim], ExportEntry(claim, path.name, verdict, evidence, uses))
    return list(known.values()), faults
