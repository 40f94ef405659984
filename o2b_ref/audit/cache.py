"""The cache of certificates between runs. It is not trusted: the kernel checks an entry on each use.

So there are no locks, and no failure to read or write is an error. A bad entry costs one search.
"""

import hashlib
import json
import os
import re
import secrets
from contextlib import suppress
from pathlib import Path

from platformdirs import user_cache_path

from ..claims.certificates import MAX_MEGABYTES
from ..claims.claim import Claim
from ..claims.ledger import Ledger
from ..claims.outcomes import Outcome
from ..files import Table
from ..kernel.terms import encode

MAX_BYTES = 100 * 10**6
_MAX_ENTRY = MAX_MEGABYTES * 10**6
_BLOCK = 4096  # even a small file takes this much of a disk
_ENTRY_NAME = re.compile(r"[0-9a-f]{64}\.(json|[0-9a-f]{16}\.tmp)")
_PROSE = ("id", "title", "source", "note")


def user_folder() -> Path | None:
    """$O2B_CACHE, or else the user's cache folder. There is none if the user has no home."""
    if chosen := os.environ.get("O2B_CACHE"):
        return Path(os.path.expanduser(chosen))
    with suppress(OSError, RuntimeError, KeyError):
        if (folder := user_cache_path("o2b", appauthor=False)).is_absolute():
            return folder
    return None


def user_cache() -> "Cache | None":
    return None if (folder := user_folder()) is None else Cache(folder)


class Cache:
    """One JSON file for each claim, in at most `max_bytes`."""

    def __init__(self, folder: Path, max_bytes: int = MAX_BYTES) -> None:
        self._folder, self._max_bytes = folder / "certificates", max_bytes
        self._added = 0  # bytes, since the last trim

    def get(self, claim: Claim, ledger: Ledger) -> Outcome | None:
        """Offer the claim's entry to the ledger, and return the outcome that it earns there, if any."""
        path = self._path(claim)
        match _read(path):
            case {"verdict": verdict, "evidence": evidence}:
                if (outcome := ledger.enter_evidence(claim, verdict, evidence)) is not None:
                    with suppress(OSError):
                        os.utime(path)
                    return outcome
        return None

    def put(self, claim: Claim, outcome: Outcome) -> None:
        data = json.dumps({"verdict": outcome.verdict, "evidence": outcome.certificate}, separators=(",", ":"))
        if outcome.certificate is None or len(data) > _MAX_ENTRY:
            return
        # Unlike a file that the user asked for, an entry is not synced, and a link in its place is not followed.
        path = self._path(claim)
        scratch = path.with_suffix(f".{secrets.token_hex(8)}.tmp")
        with suppress(OSError):
            self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            try:
                with scratch.open("x", encoding="ascii") as file:
                    file.write(data)
                scratch.replace(path)
            finally:
                scratch.unlink(missing_ok=True)
            self._added += max(len(data), _BLOCK)
        if self._added > self._max_bytes / 4:
            self.trim()

    def trim(self) -> None:
        """If anything was added, remove the entries that were used longest ago until the rest fit."""
        if not self._added:
            return
        self._added, entries = 0, []
        with suppress(OSError), os.scandir(self._folder) as listing:
            for entry in listing:
                with suppress(OSError):  # another run may have removed it
                    if _ENTRY_NAME.fullmatch(entry.name):
                        status = entry.stat(follow_symlinks=False)
                        entries.append((status.st_mtime_ns, max(status.st_size, _BLOCK), entry.path))
        total = 0
        for _, size, path in sorted(entries, reverse=True):
            total += size
            if total > self._max_bytes:
                with suppress(OSError):
                    os.unlink(path)

    def _path(self, claim: Claim) -> Path:
        """Named after the claim's mathematics and the statements that it uses, so a change of prose keeps it."""
        table = _without_prose(claim.table)
        table["step"] = [step if isinstance(step, str) else _without_prose(step) for step in table.get("step", [])]
        lemmas = {name: [*map(encode, (*each.assumptions, each.conclusion))] for name, each in claim.lemmas.items()}
        return self._folder / f"{hashlib.sha256(json.dumps([table, lemmas]).encode()).hexdigest()}.json"


def _without_prose(table: Table) -> Table:
    return {name: table[name] for name in sorted(table) if name not in _PROSE}


def _read(path: Path) -> object:
    with suppress(OSError, ValueError, RecursionError):
        if path.is_file():  # opening a pipe would wait for ever
            with path.open("rb") as file:
                return json.loads(file.read(min(path.stat().st_size, _MAX_ENTRY)))
    return None
