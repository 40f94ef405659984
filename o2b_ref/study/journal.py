"""The journal of a study's finished runs. SQLite gives atomic writes, and a lock that ends with its process."""

import json
import os
import sqlite3
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import msgspec

from ..errors import InputError
from ..messages import printable
from .design import Design, Record

APPLICATION, VERSION = int.from_bytes(b"o2bS"), 1

_FOREIGN = "it is not the journal of a study, and was left as it is"
_CAUSES = {sqlite3.SQLITE_BUSY: "another study is using it", sqlite3.SQLITE_NOTADB: _FOREIGN}
_UNREADABLE = {"data": "the data or its scaling differs"}
_ORIGIN = ("version", "arithmetic")  # the keys of a fingerprint that say what computed the runs, and not which they are


class JournalError(InputError):
    """The journal cannot be used. The runs in it are safe."""


def _differences(stored: dict[str, Any], wanted: dict[str, Any]) -> str:
    keys = [key for key in wanted | stored if stored.get(key) != wanted.get(key) and key not in _ORIGIN]
    keys = ["problem"] if "problem" in keys else keys
    return "; ".join(_UNREADABLE.get(key, f"{key} was {stored.get(key)}, and is now {wanted.get(key)}") for key in keys)


def _checksum(run: int, text: bytes) -> int:
    return zlib.crc32(b"%d %s" % (run, text))


def _decoded(text: bytes) -> Record:
    """A stored run, or no outcome if it is not valid. Python's own parser is the one that reads an infinite bound."""
    try:
        return msgspec.convert(json.loads(text), Record)
    except (ValueError, TypeError, msgspec.ValidationError):
        return []


class Journal:
    """An open and locked journal.

    ``fingerprint`` is all that determines the runs. Their number is not in it, so a study can be extended.
    ``same_origin`` says whether the journal was started by this version, with the same arithmetic.
    """

    def __init__(self, path: Path, fingerprint: dict[str, Any]) -> None:
        self.path, self.damaged, self.same_origin = path, 0, True
        if os.path.exists(path) and not os.path.isfile(path):
            raise self._error("it is not a regular file")
        with self._explained():
            self._db = sqlite3.connect(os.path.abspath(path), timeout=0, isolation_level=None)
            try:
                self._claim(fingerprint)
            except BaseException:
                self._db.close()
                raise

    def _error(self, cause: str) -> JournalError:
        return JournalError(printable(f"{self.path}: cannot be used as the journal: {cause}"))

    def of_another_study(self, differences: str) -> JournalError:
        advice = "It was left as it is; repeat that study, or name another journal"
        return self._error(f"it belongs to another study ({differences}). {advice}")

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except msgspec.DecodeError:
            raise self._error("it is damaged") from None
        except sqlite3.Error as error:
            raise self._error(_CAUSES.get(getattr(error, "sqlite_errorcode", 0) & 255, str(error))) from None

    def _value(self, query: str) -> Any:
        return (self._db.execute(query).fetchone() or [""])[0]

    def _fingerprint(self) -> dict[str, Any]:
        return msgspec.json.decode(self._value("SELECT CAST(fingerprint AS BLOB) FROM study"), type=dict[str, Any])

    def _claim(self, fingerprint: dict[str, Any]) -> None:
        """Take the lock for good, and write nothing unless the file is empty or is this study's."""
        self._db.execute("PRAGMA locking_mode = EXCLUSIVE")
        self._db.execute("BEGIN EXCLUSIVE")
        if not os.path.getsize(self.path):
            self._db.execute(f"PRAGMA application_id = {APPLICATION}")
            self._db.execute(f"PRAGMA user_version = {VERSION}")
            self._db.execute("CREATE TABLE study (fingerprint TEXT NOT NULL)")
            self._db.execute("CREATE TABLE runs (run INTEGER PRIMARY KEY, record BLOB NOT NULL, crc INTEGER NOT NULL)")
            self._db.execute("INSERT INTO study VALUES (?)", [json.dumps(fingerprint)])
        elif self._value("PRAGMA application_id") != APPLICATION:
            raise self._error(_FOREIGN)
        elif (version := self._value("PRAGMA user_version")) != VERSION:
            raise self._error(f"it has format {version}, and this o2b reads format {VERSION}")
        elif differences := _differences(stored := self._fingerprint(), fingerprint):
            raise self.of_another_study(differences)
        else:
            self.same_origin = stored == fingerprint
        self._db.execute("COMMIT")
        self._db.execute("PRAGMA journal_mode = WAL")
        self._db.execute("PRAGMA synchronous = NORMAL")  # a power cut may cost the latest runs, never the file

    def __len__(self) -> int:
        with self._explained():
            return int(self._value("SELECT count(*) FROM runs"))

    def read(self, design: Design) -> Iterator[tuple[int, Record]]:
        """The finished runs that the design has. A damaged one is counted in ``damaged``, and left out."""
        query = "SELECT run, CAST(record AS BLOB), crc FROM runs WHERE run >= 0 AND run < ?"
        with self._explained():
            for run, text, crc in self._db.execute(query, [design.runs]):
                if crc == _checksum(run, text or b"") and len(record := _decoded(text)) == len(design.steps):
                    yield run, record
                else:
                    self.damaged += 1

    def write(self, run: int, record: Record) -> None:
        text = json.dumps(record).encode()
        with self._explained():
            self._db.execute("INSERT OR REPLACE INTO runs VALUES (?, ?, ?)", [run, text, _checksum(run, text)])

    def close(self, *, remove: bool = False) -> None:
        self._db.close()
        if remove:
            with suppress(OSError):
                self.path.unlink()
