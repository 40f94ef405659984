"""Standard output and standard error when they go to a file or a pipe: their encoding, and their failures."""

import errno
import io
import os
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, redirect_stderr, redirect_stdout, suppress
from typing import Any, TextIO

from ..errors import InputError

_NO_READER = (errno.EPIPE, errno.EINVAL) if sys.platform == "win32" else (errno.EPIPE,)


class ClosedPipe(SystemExit):
    """Nothing reads standard output any more."""

    def __init__(self) -> None:
        super().__init__(141)  # what a shell reports for a program that SIGPIPE ended


class _Messages(io.FileIO):
    """After a failure it discards what it is given. A note that cannot be shown must not cost the result."""

    _failed = False

    def write(self, data: Any) -> int:
        if not self._failed:
            try:
                return super().write(data)
            except OSError as error:
                self._failed = True
                self._on_failure(error)
        return len(data)

    def _on_failure(self, error: OSError) -> None:
        pass


class _Results(_Messages):
    """A failure ends the command. It raises no `OSError`, which Rich and Typer would turn into the status 1."""

    def _on_failure(self, error: OSError) -> None:
        if error.errno in _NO_READER:
            raise ClosedPipe from None
        raise InputError(f"cannot be written: {error.strerror}", place="standard output") from None


@contextmanager
def standard_output() -> Iterator[None]:
    """All that is printed inside has been written by the end, or else the failure is raised."""
    with _prepared(sys.stdout, sys.__stdout__, _Results) as stream, redirect_stdout(stream):
        try:
            yield
        except Exception:
            with suppress(ClosedPipe, InputError):  # a closed pipe must not hide an earlier error
                stream.flush()
            raise


@contextmanager
def standard_error() -> Iterator[None]:
    """What cannot be written inside is dropped."""
    with _prepared(sys.stderr, sys.__stderr__, _Messages) as stream, redirect_stderr(stream):
        yield


@contextmanager
def _prepared(stream: TextIO | None, original: io.TextIOWrapper | None, kind: type[_Messages]) -> Iterator[TextIO]:
    with ExitStack() as stack:
        if stream is None:  # closed by the shell
            stream = stack.enter_context(open(os.devnull, "w", encoding="utf-8", errors="backslashreplace"))
        elif stream is original and original.isatty():  # a terminal knows its own encoding
            original.reconfigure(errors="backslashreplace")
        elif stream is original:
            buffer = io.BufferedWriter(kind(original.fileno(), "w", closefd=False))
            by_line = original.line_buffering or original.write_through
            stream = io.TextIOWrapper(buffer, "utf-8", "backslashreplace", line_buffering=by_line)
            stack.callback(stream.flush)
        yield stream
