"""Certificate files: their format, and rechecking them with the kernel. Neither needs SymPy or z3."""

import hashlib
import json
import marshal
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Annotated, Any
from weakref import WeakKeyDictionary

import msgspec

from ..errors import InputError
from ..files import read_text
from ..kernel.limits import LimitExceeded, Rejected
from ..messages import quoted
from .claim import Claim
from .files import LIBRARY_PREFIX, Document, load, standard_library
from .outcomes import Counterexample, describe
from .reading import MAX_TOTAL_NODES
from .rechecking import check_evidence, verdict_of
from .records import Result, from_records, read_result, to_record
from .verdicts import BY_A_POINT, BY_A_PROOF, Verdict

FORMAT, VERSION = "o2b-certificate", 1
MAX_MEGABYTES = 16
MAX_RESULTS = 1000
MAX_FILE_WORK = 10_000_000


class CertificateFile(msgspec.Struct, frozen=True):
    """The outline of a file. `results` stay as they were decoded, since the checksum is of that."""

    results: Annotated[list[Any], msgspec.Meta(min_length=1)]
    sha256: Any = None
    origin: Any = None

    @property
    def is_intact(self) -> bool:
        return bool(self.sha256 == checksum(self.results))


@dataclass(frozen=True)
class Verification:
    """What one file was found to show, or with a `fault` why it shows nothing."""

    path: Path
    claim: Claim | None = None
    verdict: Verdict | None = None
    counterexample: Counterexample | None = None
    fault: str = ""


def checksum(results: Any) -> str:
    text = json.dumps(results, sort_keys=True, separators=(",", ":"), check_circular=False)
    return hashlib.sha256(text.encode()).hexdigest()


class Verifier:
    """Checks certificate files. A result that several files share is read and checked once.

    With `documents`, it accepts only certificates of their claims, or of standard lemmas.
    """

    def __init__(self, documents: Sequence[Document] = ()) -> None:
        self._read: dict[Hashable, Claim] = {}
        self._checked: set[tuple[str, bytes]] = set()
        self._work = 0.0
        self._texts: WeakKeyDictionary[Claim, str] = WeakKeyDictionary()
        self._documents = documents
        self._wanted = {self._text_of(claim) for document in documents for claim in document.claims}
        self._verified: set[str] = set()

    def uncertified(self) -> list[tuple[Document, Claim]]:
        """The claims of the documents for which no certificate has been verified."""
        pairs = ((document, claim) for document in self._documents for claim in document.claims)
        return [(document, claim) for document, claim in pairs if self._text_of(claim) not in self._verified]

    def verify(self, path: Path) -> Verification:
        """A file that is no certificate, or is past a limit, is an `InputError`. A wrong one has a `fault`."""
        self._work = 0
        if len(self._read) > MAX_RESULTS or sum(claim.size for claim in self._read.values()) > MAX_TOTAL_NODES:
            self._read.clear()
        try:
            return self._verify(Verification(path), read_certificate(path))
        except RecursionError:
            raise InputError("nesting is past the limit of 500 levels", place=str(path)) from None
        except LimitExceeded as error:
            raise InputError(str(error), place=str(path)) from None

    def _verify(self, result: Verification, file: CertificateFile) -> Verification:
        try:
            claims, records = from_records(file.results, self._read), [*map(read_result, file.results)]
            claim, last = claims[-1], records[-1]
            result = replace(result, claim=claim)
            alone = last.verdict in BY_A_POINT
            record_of = dict(zip(claims, records, strict=True))
            for each in [claim] if alone else claim.with_needs():
                record = record_of[each]
                if each is not claim and record.verdict not in BY_A_PROOF:
                    raise Rejected(f"it uses {quoted(each.id)}, which is not proved")
                self._check(each, record)
        except LimitExceeded:
            raise
        except (InputError, Rejected) as error:
            return replace(result, fault=getattr(error, "cause", str(error)))
        if not file.is_intact:
            return replace(result, fault="the file was changed after it was written: its checksum does not match")
        if self._documents and not self._is_wanted(claim):
            return replace(result, fault="the claim files do not hold this claim with this text")
        self._verified.add(self._text_of(claim))
        point = describe(claim.refutable, last.evidence["point"]) if alone else None
        return replace(result, verdict=verdict_of(claim, last.verdict), counterexample=point)

    def _is_wanted(self, claim: Claim) -> bool:
        text = self._text_of(claim)
        return text in self._wanted or (claim.id.startswith(LIBRARY_PREFIX) and text in self._standard)

    @cached_property
    def _standard(self) -> set[str]:
        return {self._text_of(claim) for document in load([standard_library()]) for claim in document.claims}

    def _check(self, claim: Claim, record: Result) -> None:
        written = marshal.dumps([record.verdict, record.evidence], 2)  # exact, and far quicker to write than JSON
        key = (self._text_of(claim), hashlib.sha256(written).digest())
        if key not in self._checked:
            self._work += check_evidence(claim, record.verdict, record.evidence)
            self._checked.add(key)
        if self._work > MAX_FILE_WORK:
            raise LimitExceeded(f"checking the file is past the limit of {MAX_FILE_WORK:,} operations")

    def _text_of(self, claim: Claim) -> str:
        """Identifies the text of a claim and of all that it uses. The order of a table counts, as in `define`.

        `expect` does not: it says what passes an audit, and nothing of what is claimed.
        """
        if claim not in self._texts:
            table = {name: value for name, value in claim.table.items() if name != "expect"}
            record = to_record(claim, self._text_of) | {"claim": table}
            self._texts[claim] = hashlib.sha256(json.dumps(record).encode()).hexdigest()
        return self._texts[claim]


def read_certificate(path: Path) -> CertificateFile:
    """A file that has the outline of a certificate. No result in it is checked."""
    text = read_text(path, MAX_MEGABYTES)
    try:
        data = json.loads(text)
    except json.JSONDecodeError as error:
        cause = f"not a certificate, or a damaged one: the JSON is broken ({error.msg})"
        raise InputError(cause, place=f"{path}:{error.lineno}") from None
    except ValueError:
        raise InputError("a number is past the limit of 4,000 digits", place=str(path)) from None
    if not isinstance(data, dict) or data.get("format") != FORMAT:
        raise InputError(f"not a certificate: its 'format' is not '{FORMAT}'", place=str(path))
    if type(data.get("version")) is not int or data["version"] != VERSION:
        version = json.dumps(data.get("version"))[:40]
        raise InputError(f"the format version is {version}, and this release reads {VERSION}", place=str(path))
    try:
        file = msgspec.convert(data, CertificateFile)
    except (msgspec.ValidationError, UnicodeError) as error:
        raise InputError(f"a damaged certificate: it has no 'results' ({error})", place=str(path)) from None
    if len(file.results) > MAX_RESULTS:
        raise InputError(f"the certificate is past the limit of {MAX_RESULTS:,} results", place=str(path))
    return file
