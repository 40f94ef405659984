"""A folder of certificates: writing those of an audit, and removing those that it has made stale."""

import hashlib
import json
import os
import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from ..claims.certificates import FORMAT, VERSION, checksum, read_certificate
from ..claims.claim import Claim
from ..claims.files import LIBRARY_PREFIX, Document
from ..claims.outcomes import Outcome
from ..claims.records import to_records
from ..errors import InputError
from ..files import Table, write_text


def save(
    folder: Path, documents: Sequence[Document], outcomes: Mapping[Claim, Outcome], *, whole_files: bool = True
) -> dict[Claim, Path]:
    """One file for each claim that has a certificate, named after the claim's file and id.

    With `whole_files`, the documents have all the claims of their files, so what was saved for any other is stale.
    """
    paths, uncertified = dict[Claim, Path](), set[str]()
    for document, claim, name in _names(documents):
        if outcomes[claim].certificate is None:
            uncertified.add(name)
            continue
        # A standard lemma serves many files, and stays true when one of them stops using it.
        is_owned = whole_files and not claim.id.startswith(LIBRARY_PREFIX)
        data = certificate(claim, outcomes) | ({"origin": _origin(document, folder)} if is_owned else {})
        paths[claim] = folder / name
        write_text(paths[claim], json.dumps(data, separators=(",", ":")) + "\n")
    origins = {_origin(document, folder): document for document in documents if whole_files}
    fresh = {path.name.lower(): path for path in paths.values()}
    for path in sorted(folder.glob("*.json")):
        try:
            twin = fresh.get(path.name.lower())  # the same file, or where case counts perhaps another
            if path.is_file() and not (twin and path.samefile(twin)) and _is_stale(path, uncertified, origins):
                path.unlink()
        except OSError as error:
            raise InputError(f"a stale certificate cannot be removed: {error.strerror}", place=str(path)) from None
    return paths


def certificate(claim: Claim, outcomes: Mapping[Claim, Outcome]) -> Table:
    """The content of a claim's file. A counterexample stands alone, so results that it names have only their text."""
    results, alone = to_records(claim), outcomes[claim].counterexample is not None
    for record, each in zip(results, claim.with_needs(), strict=True):
        if each is claim or not alone:
            record |= {"verdict": outcomes[each].verdict, "evidence": outcomes[each].certificate}
    return {"format": FORMAT, "version": VERSION, "sha256": checksum(results), "results": results}


def _stem(document: Document, name: str) -> str:
    return re.sub(r"[^A-Za-z0-9_.-]|^[.-]", "_", f"{document.path.stem[:60]}.{name[:100]}")


def _names(documents: Sequence[Document]) -> Iterator[tuple[Document, Claim, str]]:
    """File names that differ even where case is ignored."""
    taken: set[str] = set()
    copies: Counter[str] = Counter()
    for document in documents:
        for claim in document.claims:
            stem = _stem(document, claim.id)
            name = f"{stem}.json"
            while name.lower() in taken:
                copies[stem.lower()] += 1
                name = f"{stem}.{copies[stem.lower()] + 1}.json"
            taken.add(name.lower())
            yield document, claim, name


def _origin(document: Document, folder: Path) -> str:
    """Tells claim files of one name apart, by their place as seen from the folder, without giving that place away."""
    place = os.path.realpath(document.path)
    with suppress(ValueError):  # on Windows, no relative path leads to another drive
        place = os.path.relpath(place, os.path.realpath(folder))
    return hashlib.sha256(os.fsencode(Path(place).as_posix())).hexdigest()[:16]


def _is_stale(path: Path, uncertified: set[str], origins: Mapping[str, Document]) -> bool:
    """Whether an earlier audit saved this file for a claim that is gone or has lost its certificate.

    A file that was edited or renamed since is the user's own.
    """
    try:
        file = read_certificate(path)
        if not file.is_intact:
            return False
    except (InputError, RecursionError):
        return False
    match file.origin, file.results[-1]:
        case _ if path.name in uncertified:
            return True
        case str(origin), {"claim": {"id": str(name)}} if origin in origins:
            return bool(re.fullmatch(rf"{re.escape(_stem(origins[origin], name))}(\.\d{{1,3}})?\.json", path.name))
    return False
