"""The bytes of a data file, however it was compressed, encoded or line-ended, a block of whole lines at a time."""

import bz2
import codecs
import gzip
import lzma
import os
import shutil
import stat
import sys
import tempfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import IO, cast

from ...errors import InputError, LimitError
from ...files import encoding_of
from ...messages import printable, quoted

BLOCK = 2**18
MAX_LINE = 64 * 10**6

_COMPRESSED: dict[bytes, Callable[..., object]] = {b"\x1f\x8b": gzip.open, b"\xfd7zXZ\0": lzma.open}
_COMPRESSED |= {b"BZh%d" % level: bz2.open for level in range(1, 10)}
_FOREIGN = {
    b"\xd0\xcf\x11\xe0": "a spreadsheet; save it as CSV",
    b"\x28\xb5\x2f\xfd": "compressed with zstd; unpack it, or use gzip, bzip2, xz or zip",
    b"PAR1\x15": "a Parquet file; save it as CSV",
    b"\x93NUMPY": "a NumPy array; save it as CSV, or train from Python",
}


def _wide_encoding(start: bytes) -> str | None:
    """UTF-16 or UTF-32, if the text is in one of them."""
    return None if (encoding := encoding_of(start)) == "utf-8" else encoding


class Source(ExitStack):
    """A file that can be read many times. A pipe, or "-" for standard input, is first copied to a temporary file."""

    def __init__(self, path: Path, encoding: str | None = None) -> None:
        super().__init__()
        self.name, self._path, self._encoding = str(path), path, encoding
        self.notes: dict[str, None] = {}  # what the readers skipped or assumed, in order and once each
        self.on_read: Callable[[int, int], None] = lambda _done, _size: None
        try:
            b"0000".decode(encoding or "utf-8", "ignore")
        except (LookupError, ValueError):
            raise InputError(f"{quoted(str(encoding))} is not an encoding; try utf-8, cp1252 or shift_jis") from None
        try:
            if self.name == "-" or not stat.S_ISREG(os.stat(path).st_mode):
                self._path = Path(self.enter_context(tempfile.TemporaryDirectory())) / "data"
                with sys.stdin.buffer if self.name == "-" else path.open("rb") as pipe, self._path.open("wb") as copy:
                    start = pipe.read(BLOCK)
                    copy.write(start)
                    if start.strip(b"\0"):  # an endless device of zeros is refused by its start
                        shutil.copyfileobj(pipe, copy)
            self._version = self._stamp()
        except (OSError, ValueError) as error:
            self.close()
            raise self.error(f"cannot be read: {getattr(error, 'strerror', None) or error}") from None

    def _stamp(self) -> tuple[int, int]:
        status = self._path.stat()
        return status.st_size, status.st_mtime_ns

    def error(self, cause: str, line: int | None = None) -> InputError:
        return InputError(printable(f"{self.name}{'' if line is None else f':{line}'}: {cause}"))

    def note(self, text: str) -> None:
        self.notes[text] = None

    def text(self, data: bytes) -> str:
        try:
            return data.decode()
        except UnicodeDecodeError:
            self.note("the text is not UTF-8, and was read as Windows-1252; --encoding names another encoding")
            return data.decode("cp1252", errors="replace")

    def _unpacked(self, raw: IO[bytes], stack: ExitStack) -> IO[bytes]:
        start = raw.read(8)
        raw.seek(0)
        for magic, kind in _FOREIGN.items():
            if start.startswith(magic):
                raise self.error(f"the file is {kind}")
        for magic, opener in _COMPRESSED.items():
            if start.startswith(magic):
                return stack.enter_context(cast(IO[bytes], opener(raw)))
        if not start.startswith(b"PK\x03\x04"):
            return raw
        archive = stack.enter_context(zipfile.ZipFile(raw))
        names = [
            name for name in archive.namelist() if not name.endswith(("/", ".DS_Store")) and "__MACOSX" not in name
        ]
        if {"[Content_Types].xml", "mimetype"} & set(names):
            raise self.error("the file is a spreadsheet; save it as CSV")
        if len(names) != 1:
            raise self.error(f"the archive holds {len(names)} files; unpack the one to read")
        return stack.enter_context(archive.open(names[0]))

    def _content(self) -> Iterator[bytes]:
        """The content in UTF-8, or as it is if no encoding is named or marked."""
        encoding = self._encoding
        try:
            with self._path.open("rb") as raw, ExitStack() as stack:
                file = self._unpacked(raw, stack)
                piece = file.read(BLOCK)
                encoding = encoding or _wide_encoding(piece)
                decoder = codecs.getincrementaldecoder(encoding)() if encoding else None
                while piece:
                    if self._stamp() != self._version:
                        raise self.error("the file changed while it was being read")
                    self.on_read(raw.tell(), self._version[0])
                    following = file.read(BLOCK)
                    yield decoder.decode(piece, final=not following).encode() if decoder else piece
                    piece = following
            if self._stamp() != self._version:
                raise self.error("the file changed while it was being read")
        except UnicodeError:
            raise self.error(f"the text is not valid {encoding}; --encoding names the right encoding") from None
        except (OSError, EOFError, zlib.error, lzma.LZMAError, zipfile.BadZipFile, RuntimeError) as error:
            cause = getattr(error, "strerror", None) or f"it is damaged, cut short or locked ({error})"
            raise self.error(f"cannot be read: {cause}") from None

    def blocks(self) -> Iterator[tuple[int, bytes]]:
        """The number of a block's first line, and its lines, each ending in a line feed."""
        line, held, size, after_return = 1, list[bytes](), 0, False
        for raw in self._content():
            piece = raw[1:] if after_return and raw.startswith(b"\n") else raw
            after_return = raw.endswith(b"\r")
            if b"\r" in piece:
                piece = piece.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
            if (place := piece.find(0)) >= 0:
                raise self.error(
                    "there is a NUL character, so this is not plain text", line + piece.count(b"\n", 0, place)
                )
            if end := piece.rfind(b"\n") + 1:
                block = b"".join([*held, piece[:end]])
                yield line, block if block.isascii() else block.replace(codecs.BOM_UTF8, b"")
                line, held, size = line + block.count(b"\n"), [], 0
            held.append(piece[end:])
            if (size := size + len(held[-1])) > MAX_LINE:
                raise LimitError(f"{self.name}:{line}: the line is past the limit of {MAX_LINE // 10**6} MB")
        if size:
            yield line, b"".join(held).replace(codecs.BOM_UTF8, b"") + b"\n"

    def lines(self) -> Iterator[str]:
        for _, block in self.blocks():
            yield from self.text(block).split("\n")[:-1]
