"""Reading text files, and writing files atomically."""

import json
import os
import secrets
import shutil
import signal
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

from .errors import InputError

Table = dict[str, Any]  # a decoded TOML table or JSON object
_STOP_SIGNALS = [each for each in signal.Signals if each.name in ("SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK")]


def encoding_of(start: bytes) -> str:
    """The codec of a text that starts with these bytes: UTF-16 or UTF-32 by its mark or its zero bytes, else UTF-8.

    No code page is guessed, since a wrong guess would silently change a formula or a label.
    """
    return json.detect_encoding(start).removesuffix("-sig")


def read_text(path: Path, megabytes: int) -> str:
    """The text of a file in UTF-8, UTF-16 or UTF-32, with each line ending as a line feed."""
    try:
        with path.open("rb") as file:
            data = file.read(megabytes * 10**6 + 1)
    except (OSError, ValueError) as error:
        raise InputError(f"cannot be read: {getattr(error, 'strerror', error)}", place=str(path)) from None
    if len(data) > megabytes * 10**6:
        raise InputError(f"the file is past the limit of {megabytes} MB", place=str(path))
    try:
        text = data.decode(encoding_of(data))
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


def write_atomically(path: Path, data: bytes) -> None:
    """After a failure or a crash, ``path`` is as it was. A link is written through, and permissions are kept."""
    if path.exists() and not path.is_file():  # a device or a pipe must not be replaced by a file
        path.write_bytes(data)
        return
    target = Path(os.path.realpath(path))
    scratch = target.with_name(f".o2b-{secrets.token_hex(8)}.tmp")
    try:
        with scratch.open("xb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        if target.exists():
            shutil.copymode(target, scratch)
        scratch.replace(target)
    finally:
        scratch.unlink(missing_ok=True)


@contextmanager
def uninterrupted() -> Iterator[None]:
    """Ctrl-C, and any other request to stop, takes effect only after the block."""
    received: list[int] = []
    try:
        with ExitStack() as handlers:
            if threading.current_thread() is threading.main_thread():  # no other thread is ever interrupted
                for number in _STOP_SIGNALS:
                    if (handler := signal.getsignal(number)) is not None:
                        handlers.callback(signal.signal, number, handler)
                        signal.signal(number, lambda arrived, _frame: received.append(arrived))
            yield
    finally:
        for arrived in received:
            signal.raise_signal(arrived)
