"""Finding the pages of an output folder that are out of date, by hashes of their content and not by dates."""

import json
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from ..files import write_atomically

RECORD = ".o2b-pages.json"


class PageDigests:
    """`wanted` has a digest of what each page should show. Each output folder keeps its own record."""

    def __init__(self, folder: Path, wanted: Mapping[str, str]) -> None:
        self._path, self._wanted = folder / RECORD, wanted
        self._current: dict[str, str] = {}
        with suppress(OSError, ValueError, AttributeError):
            recorded = json.loads(self._path.read_bytes())
            self._current = {page: digest for page, digest in wanted.items() if recorded.get(page) == digest}
        self.stale = sorted(wanted.keys() - self._current.keys())
        self.save()  # a build that stops half way must not leave an old digest beside a new page

    def note_written(self, page: str) -> None:
        if page in self._wanted:
            self._current[page] = self._wanted[page]

    def save(self) -> None:
        if self._wanted or self._path.exists():
            self._path.parent.mkdir(parents=True, exist_ok=True)
            write_atomically(self._path, json.dumps(self._current, sort_keys=True).encode())
