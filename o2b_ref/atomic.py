"""Changing files without ever leaving half of the change."""

import os
import secrets
import shutil
import signal
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

_STOP_SIGNALS = [each for each in signal.Signals if each.name in ("SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK")]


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
