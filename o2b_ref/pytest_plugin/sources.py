"""A project's claim files, and the file under which each claim is collected."""

import glob
import os
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

from ..claims.files import Document, load
from ..errors import InputError


class Sources:
    """The files that the patterns of `o2b_claims` match."""

    def __init__(self, root: Path, patterns: Sequence[str]) -> None:
        self.paths: dict[str, Path] = {}  # by real path
        for pattern in patterns:
            if not (found := _matches(root, pattern)):
                raise InputError(f"'{pattern}' matches no claim file (*.toml) in {root}", place="o2b_claims")
            for path in found:
                self.paths.setdefault(os.path.realpath(path), path)
        self._owners = {key: key for key in self.paths}  # the file under which each file's claims are collected

    def __contains__(self, path: Path) -> bool:
        return path.suffix == ".toml" and os.path.realpath(path) in self.paths

    def documents(self, path: Path) -> list[Document]:
        """The file itself, and those that it includes and that are not collected under another file."""
        key = os.path.realpath(path)
        found = [self._together.get(key) or self._alone(path)]
        for document in found:
            for other in document.includes:
                if self._owners.setdefault(os.path.realpath(other.path), key) == key and other not in found:
                    found.append(other)
        return found

    @cached_property
    def _together(self) -> dict[str, Document]:
        """Read together, files share what they include. If that fails, each is read alone, to place the fault."""
        try:
            return {os.path.realpath(document.path): document for document in load(list(self.paths.values()))}
        except InputError:
            return {}

    def _alone(self, path: Path) -> Document:
        """One of several files may have no claim, and hold only the facts that the others cite."""
        return load([path], need_a_claim=len(self.paths) == 1)[-1]


def _matches(root: Path, pattern: str) -> list[Path]:
    names = [pattern] if os.path.exists(root / pattern) else sorted(glob.glob(pattern, root_dir=root, recursive=True))
    places = [Path(os.path.abspath(root / name)) for name in names]
    files = [file for place in places for file in (sorted(place.glob("*.toml")) if place.is_dir() else [place])]
    return [file for file in files if file.suffix == ".toml" and file.name not in ("pyproject.toml", "pytest.toml")]
