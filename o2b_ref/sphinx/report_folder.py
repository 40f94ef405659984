"""The folder of a report. The only files ever replaced or removed are an earlier report's, as it wrote them."""

import hashlib
import json
import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from itertools import takewhile
from pathlib import Path

from ..errors import InputError
from ..files import make_folder, uninterrupted
from ..messages import quoted

MANIFEST = ".o2b-report.json"
_SCRATCH = ".o2b-unfinished-"  # the folder of this run, or of one that was killed
_ELSEWHERE = "name a new or empty folder with --out"


@contextmanager
def replacing(folder: Path) -> Iterator[Path]:
    """Gives an empty folder to fill, whose files then replace the earlier report's: all of them, or none."""
    is_new = not os.path.lexists(folder)
    make_folder(folder)
    try:
        _earlier_files(folder)
        scratch = Path(tempfile.mkdtemp(prefix=_SCRATCH, dir=folder))
        try:
            (site := scratch / "site").mkdir()
            yield site
            _move_in(site, folder, scratch)
        finally:
            with uninterrupted():
                shutil.rmtree(scratch, ignore_errors=True)
    except OSError as error:
        raise InputError(f"cannot be written: {error.strerror}", place=str(folder)) from None
    finally:
        if is_new:
            with suppress(OSError):
                folder.rmdir()  # only if it is empty


def _move_in(site: Path, folder: Path, scratch: Path) -> None:
    """The old files leave, then the manifest changes, then the new files come.

    So the manifest covers the folder at each moment, and even after a crash the next run can replace what is there.
    """
    old, new = _earlier_files(folder), {name: _digest(site / name) for name in _files(site)}
    for name in new.keys() - old:
        parents = [folder / parent for parent in Path(name).parents[:-1]]
        if os.path.lexists(folder / name) or any(path.is_symlink() or path.is_file() for path in parents):
            raise InputError(
                f"a file that is not the report's is in the way of {quoted(name)}; {_ELSEWHERE}", place=str(folder)
            )
    (site / MANIFEST).write_text(json.dumps(new, indent=0, sort_keys=True), encoding="ascii")
    if has_manifest := (folder / MANIFEST).exists():
        shutil.copy2(folder / MANIFEST, scratch / MANIFEST)
    with uninterrupted(), ExitStack() as undo:
        for number, name in enumerate(old):
            _move(folder / name, scratch / str(number), undo)
        if has_manifest:
            undo.callback((scratch / MANIFEST).replace, folder / MANIFEST)
            (site / MANIFEST).replace(folder / MANIFEST)
        else:
            _move(site / MANIFEST, folder / MANIFEST, undo)
        for name in new:
            _move(site / name, folder / name, undo)
        undo.pop_all()


def _move(source: Path, target: Path, undo: ExitStack) -> None:
    for parent in reversed([*takewhile(lambda path: not path.is_dir(), target.parents)]):
        parent.mkdir()
        undo.callback(parent.rmdir)
    source.replace(target)
    undo.callback(target.replace, source)


def _earlier_files(folder: Path) -> set[str]:
    """The folder is walked, and the manifest only consulted, so no entry in it can lead outside."""
    if all(name.startswith(_SCRATCH) for name in os.listdir(folder)):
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
