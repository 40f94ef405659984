"""A data file of any format."""

from collections.abc import Iterator
from pathlib import Path

from ..options import ReadOptions
from . import libsvm, numerals, tables, tagged
from .chunks import Chunk
from .columns import Columns
from .sources import Source
from .tagged_columns import TaggerSchema

_TABLE_OPTIONS = {
    "libsvm": ("LIBSVM", ("separator", "decimal", "header", "label_column", "weight_column", "ignore")),
    "tagged": ("tagged", ("decimal", "weight_column")),
}


class DataFile:
    """Finds a file's format by its content, and reads it. The last three arguments describe a model's training file."""

    def __init__(
        self,
        source: Source,
        options: ReadOptions,
        trained: Columns | None = None,
        usual: str | None = None,
        tagger: TaggerSchema | None = None,
    ) -> None:
        self.source, self._skip = source, options.skip_rows
        lines = tables.sample_lines(source, self._skip)
        filled = [line for line in lines if line.strip()]
        if not filled and len(lines) < tables.SAMPLE_CHARACTERS:
            raise source.error("the file is empty" + " after the skipped rows" * bool(self._skip))
        found = libsvm.looks_like_libsvm([line[:2000] for line in filled[:1000]])
        by_name = "csv" if {".csv", ".tsv"} & set(Path(source.name.lower()).suffixes) else "libsvm"
        self.format = options.format or {True: "libsvm", False: "csv", None: usual or by_name}[found]
        if options.format is None and (
            usual == "tagged" or (usual is None and tagged.looks_tagged(lines, options.ignore))
        ):
            self.format = "tagged"
        if usual is not None and (usual == "tagged") != (self.format == "tagged"):
            raise source.error(f"--format {self.format} does not suit this model; only a tagger reads tagged files")
        self.tagged = tagged.TaggedFile(source, lines, options, tagger) if self.format == "tagged" else None
        self.table = tables.Table(source, lines, options, trained) if self.format == "csv" else None
        self.number_format = numerals.NumberFormat() if self.table is None else self.table.number_format
        kind, unused = _TABLE_OPTIONS.get(self.format, ("", ()))
        for name in unused:
            if getattr(options, name):
                raise source.error(f"--{name.replace('_', '-')} is for tables, but this is a {kind} file; see --format")
        if self.format == "libsvm":
            libsvm.check_sample(lines, self._skip + 1, source, training=usual is None)

    def chunks(self) -> Iterator[Chunk]:
        if self.tagged is not None:
            return self.tagged.chunks()
        return libsvm.chunks(self.source, self._skip) if self.table is None else self.table.chunks()
