"""A data file of either format."""

from collections.abc import Iterator
from pathlib import Path

from . import libsvm, tables
from .chunks import Chunk, ReadOptions
from .columns import Columns
from .sources import Source


class DataFile:
    """The content decides the format, not the name. ``trained`` and ``usual`` describe a model's training file."""

    def __init__(
        self, source: Source, options: ReadOptions, trained: Columns | None = None, usual: str | None = None
    ) -> None:
        self.source, self._skip = source, options.skip_rows
        lines = tables.sample_lines(source, self._skip)
        filled = [line for line in lines if line.strip()]
        if not filled and len(lines) < tables.SAMPLE_CHARACTERS:
            raise source.error("the file is empty" + " after the skipped rows" * bool(self._skip))
        found = libsvm.looks_like_libsvm([line[:2000] for line in filled[:1000]])
        by_name = "csv" if {".csv", ".tsv"} & set(Path(source.name.lower()).suffixes) else "libsvm"
        self.format = options.format or {True: "libsvm", False: "csv", None: usual or by_name}[found]
        self.table = tables.Table(source, lines, options, trained) if self.format == "csv" else None
        for name in ("separator", "decimal", "header", "label_column", "ignore") if self.table is None else ():
            if getattr(options, name):
                raise source.error(f"--{name.replace('_', '-')} is for tables, but this is a LIBSVM file; see --format")

    def chunks(self) -> Iterator[Chunk]:
        return libsvm.chunks(self.source, self._skip) if self.table is None else self.table.chunks()
