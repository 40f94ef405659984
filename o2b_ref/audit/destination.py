"""The folder of a report. The only files ever replaced or removed are an earlier report's, as it wrote them."""

import hashlib
import json
import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from ..messages import quoted
from .errors import InputError
from .textfiles import make_folder

MANIFEST = ".o2b-report.json"
_ELSEWHERE = "name a new or empty folder with --out"


@contextmanager
def replacing(folder: Path) -> Iterator[Path]:
    """Gives an empty folder to fill, whose files then replace the earlier report's. After an error, none do."""
    is_new = not os.path.lexists(folder)
    make_folder(folder)
    try:
        _earlier_files(folder, None)
        scratch = Path(tempfile.mkdtemp(prefix=".o2b-", dir=folder))
        try:
            yield scratch
            _move_in(scratch, folder)
        finally:
            shutil.rmtree(scratch, ignore_errors=True)
    except OSError as error:
        raise InputError(f"cannot be written: {error.strerror}", place=str(folder)) from None
    finally:
        if is_new:
            with suppress(OSError):
                folder.rmdir()  # only if it is empty


def _move_in(scratch: Path, folder: Path) -> None:
    old, new = _earlier_files(folder, scratch), {name: _digest(scratch / name) for name in _files(scratch)}
    for name in new.keys() - old:
        parents = [folder / parent for parent in Path(name).parents[:-1]]
        if os.path.lexists(folder / name) or any(path.is_symlink() or path.is_file() for path in parents):
            raise InputError(
                f"a file that is not the report's is in the way of {quoted(name)}; {_ELSEWHERE}", place=str(folder)
            )
    (scratch / MANIFEST).write_text(json.dumps(new, indent=0, sort_keys=True), encoding="ascii")
    for name in old - new.keys():
        (folder / name).unlink()
    for name in [*new, MANIFEST]:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (scratch / name).replace(folder / name)


def _earlier_files(folder: Path, scratch: Path | None) -> set[str]:
    """The folder is walked, and the manifest only consulted, so no entry in it can lead outside."""
    if all(path == scratch for path in folder.iterdir()):
        return set()
    manifest = None
    with suppress(OSError, ValueError, RecursionError):
        manifest = json.loads((folder / MANIFEST).read_bytes()) if (folder / MANIFEST).is_file() else None
    if not isinstance(manifest, dict):
        raise InputError(f"the folder is not empty, and holds no earlier report; {_ELSEWHERE}", place=str(folder))
    names = {name for name in _files(folder) if name in manifest}
    for name in sorted(names):
        if _digest(folder / name) != manifest[name]:
            raise InputError(f"{quoted(name)} was changed after the report was made; {_ELSEWHERE}", place=str(folder))
    return names


def _files(folder: Path) -> list[str]:
    paths = (Path(parent, name) for parent, _, names in os.walk(folder) for name in names)
    return [path.relative_to(folder).as_posix() for path in paths if path.is_file() and not path.is_symlink()]


def _digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
