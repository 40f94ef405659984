"""Reading text as editors really save it, and writing a file without ever leaving half of one."""

from pathlib import Path

from ..atomic import write_atomically
from ..byte_order import marked_encoding
from .errors import InputError


def read_text(path: Path, megabytes: int) -> str:
    """UTF-8, or UTF-16 or UTF-32 with a byte-order mark, with any line endings."""
    try:
        with path.open("rb") as file:
            data = file.read(megabytes * 10**6 + 1)
    except (OSError, ValueError) as error:
        raise InputError(f"cannot be read: {getattr(error, 'strerror', error)}", place=str(path)) from None
    if len(data) > megabytes * 10**6:
        raise InputError(f"the file is past the limit of {megabytes} MB", place=str(path))
    encoding = marked_encoding(data) or "utf-8"
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise InputError("the text is not UTF-8; save the file as UTF-8", place=f"{path}:{line}") from None
    if "\0" in text:
        raise InputError("the file holds a NUL character; save it as plain text in UTF-8", place=str(path))
    return text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def write_text(path: Path, text: str) -> None:
    try:
        write_atomically(path, text.encode())
    except OSError as error:
        raise InputError(f"cannot be written: {error.strerror}", place=str(path)) from None


def make_folder(path: Path) -> None:
    try:
        path.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"cannot be used as a folder: {error.strerror}", place=str(path)) from None
