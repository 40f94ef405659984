"""CSV and TSV files. The start of a file settles its layout, and every row is then held to it.

``numpy.loadtxt`` reads the rows as long as they are regular. From the first chunk with a quotation mark, a line to skip
or a fault, the strict ``csv`` module reads them, which tells each row's line.
"""

import csv
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, islice, takewhile
from typing import Any

import numpy as np

from ...errors import InputError
from ...messages import quoted
from ..options import ReadOptions
from . import columns, dialects, libsvm, numerals
from .chunks import Chunk, Floats, factorise
from .columns import Columns
from .dialects import Record
from .headers import TableSample, find_table, is_comment, is_missing, key
from .sources import Source

CHUNK_CELLS = 2**16
SAMPLE_CHARACTERS, SAMPLE_LINES = 2**18, 30  # the sample has at least this much of both


def sample_lines(source: Source, skip: int) -> list[str]:
    """The first lines of a file, from which its format and layout are found."""
    lines, size, filled = [], 0, 0
    for line in islice(source.lines(), skip, None):
        lines.append(line)
        size, filled = size + len(line) + 1, filled + bool(line.strip())
        if size >= SAMPLE_CHARACTERS and (filled >= SAMPLE_LINES or size >= 16 * SAMPLE_CHARACTERS):
            break
    return lines


def _is_data(cells: list[str], numeric: Sequence[int], width: int) -> bool:
    return len(cells) >= width and all(j < len(cells) and numerals.is_number(cells[j]) for j in numeric or [0])


class Table:
    """A table's layout and rows. ``trained`` has the columns of a model's training file, if this one is to predict."""

    def __init__(self, source: Source, lines: list[str], options: ReadOptions, trained: Columns | None) -> None:
        self._source, self._skip = source, options.skip_rows
        self.separator = dialects.find_separator(lines, options.separator)
        known = [trained.names[j] for j in trained.features] if trained and trained.names else None
        if options.separator is None and known and len(known) == 1 and key(lines[0]) == key(known[0]):
            self.separator = "\t"  # one column, in which a comma is no separator
        sample = self._sample(lines)
        table = self._table_sample(sample, options.header, known)
        self._header, self._first_line = table.header, table.rows[0].line
        if trained is None:
            self.columns = columns.for_training(table, options, source)
        else:
            self.columns = columns.for_prediction(table, options, trained, source)
        features = self.columns.features
        label = self.columns.label if options.labels == "numbers" else None
        self._weight = columns.weight_column(table, options, source)
        numeric = [j for j in (*features, label, self._weight) if j is not None]
        cells = ((row.line, row.cells[j]) for row in table.rows for j in numeric if j < len(row.cells))
        self.number_format = dialects.find_number_format(cells, self.separator, options.decimal, source)
        self._needed = max(features) + 1
        self._ignored = set(range(self.columns.width)) - set(numeric)

    def _sample(self, lines: list[str]) -> list[Record]:
        rows = dialects.records(lines, self.separator, self._skip + 1)
        if sum(map(len, lines)) + len(lines) >= SAMPLE_CHARACTERS:  # it may end within a quoted cell
            rows = chain(islice(rows, 2), takewhile(lambda row: row.fault != dialects.UNCLOSED, rows))
        return list(rows)

    def _table_sample(self, sample: list[Record], header: bool | None, known: list[str] | None) -> TableSample:
        """Find the header and the data. Faults in the quoting come first, as they make other things look wrong."""
        faulty = [row for row in sample if row.fault and not is_comment(row)]
        try:
            table = find_table(sample, header, known, self._source)
        except InputError:
            if not faulty:
                raise
            raise self._source.error(faulty[0].fault, faulty[0].line) from None
        for row in faulty:
            if row.cells is table.header or (row.line >= table.rows[0].line and len(row.cells) > 1):
                raise self._source.error(row.fault, row.line)
        first = table.rows[0]
        numeric = [j for j, cell in enumerate(first.cells) if numerals.is_number(cell)]
        for row in takewhile(lambda row: row is not first, sample):
            self._refuse_libsvm(row)
            self._refuse_swallowed_rows(row, numeric, len(first.cells))
        return table

    def _refuse_libsvm(self, row: Record) -> None:
        """Refuse a LIBSVM row, which would pass for a title or a footer."""
        if libsvm.is_row(text := " ".join(row.cells)):
            raise self._source.error(f"{quoted(text)} looks like a LIBSVM row, in a file that is a table", row.line)

    def _refuse_swallowed_rows(self, row: Record, numeric: Sequence[int], width: int) -> None:
        """Refuse a cell that holds rows of data, as two stray quotation marks make one of all between them.

        A row of data has at least ``width`` cells, with numbers in the ``numeric`` ones.
        """
        if row.fault or (self.separator == " " and not row.lines):
            return
        lines = ([cell.strip(' "') for cell in line.split(self.separator)] for line in row.lines or row.cells[:1])
        if sum(_is_data(cells, numeric, max(width, row.width)) for cells in lines) > _is_data(row.cells, numeric, 0):
            what = f"the rows up to line {row.line + len(row.lines) - 1}" if row.lines else "the whole row"
            cause = f"a quotation mark opens a cell that takes in {what}; close it or remove it"
            raise self._source.error(cause, row.line)

    def _is_comment(self, row: Record) -> bool:
        """Does the row start with # and have no data? A label or a row name may start with # as well."""
        return is_comment(row) and not _is_data(row.cells, self.columns.features, 0)

    def _rows(self, lines: Iterable[str], first_line: int) -> Iterator[Record]:
        """The rows of data among these lines, each with the table's width."""
        source, width = self._source, self.columns.width
        footer: list[Record] = []
        for row in dialects.records(lines, self.separator, first_line):
            if row.lines or len(row.cells) == 1 < width:
                self._refuse_swallowed_rows(row, self.columns.features, (self.columns.label or 0) + 1)
            if row.cells[0][:1] == "#" and self._is_comment(row):
                source.note("lines that start with # were skipped as comments")
            elif row.cells == self._header and not all(map(numerals.is_number, row.cells)):
                source.note("the header is repeated within the data, and was skipped there")
            elif len(row.cells) == 1 < width - 1 and not (numerals.is_number(row.cells[0]) or is_missing(row)):
                self._refuse_libsvm(row)
                footer = footer or [row]
            elif row.fault:
                raise source.error(row.fault, row.line)
            elif footer:
                raise source.error(
                    f"{quoted(footer[0].cells[0])} stands alone in the middle of the data", footer[0].line
                )
            elif len(row.cells) > width or row.width < self._needed:
                raise source.error(f"the row has {len(row.cells)} cells, but the table has {width} columns", row.line)
            else:
                row.cells.extend([""] * (width - len(row.cells)))
                yield row
        if footer:
            source.note(f"skipped below the data: from line {footer[0].line}, {quoted(footer[0].cells[0])}")

    def _value(self, row: Record, j: int) -> float:
        text = row.cells[j]
        if (value := self.number_format.read(text)) is not None:
            return value
        cause = numerals.fault(text)
        if cause == "is not a number" and numerals.is_number(text):
            cause = f"does not fit the decimal mark '{self.number_format.decimal}'; --decimal names the mark"
        elif row.line == self._first_line and self._header is None and text:
            cause += "; if this line is not data, use --header or --skip-rows"
        shown = quoted(text) if text else "the empty cell"
        raise self._source.error(f"{shown} in {columns.title(j, self.columns.names)} {cause}", row.line)

    def _values(self, rows: list[Record], features: tuple[int, ...]) -> Floats:
        cells = [row.cells[j] for row in rows for j in features]
        text = "\0".join(cells)
        if text.isascii() and "_" not in text and (self.number_format.decimal == "." or "." not in text):
            try:
                values = np.array(
                    cells if self.number_format.decimal == "." else text.replace(",", ".").split("\0"), dtype=float
                )
                if (np.abs(values) <= numerals.MAX_VALUE).all():
                    return values.reshape(len(rows), -1)
            except ValueError:
                pass  # the careful reading below takes unusual numbers, and words the errors
        return np.array([[self._value(row, j) for j in features] for row in rows])

    def _weights(self, rows: list[Record]) -> Floats | None:
        if (j := self._weight) is None:
            return None
        weights = self._values(rows, (j,))[:, 0]
        if (weights < 0).any():
            row = rows[int(np.argmax(weights < 0))]
            title = columns.title(j, self.columns.names)
            raise self._source.error(f"the weight {quoted(row.cells[j])} in {title} is negative", row.line)
        return weights

    def _chunk(self, rows: list[Record]) -> Chunk:
        for j in self.columns.blank:
            if filled := next((row for row in rows if row.cells[j]), None):
                title = columns.title(j, self.columns.names)
                cause = f"{title} is empty above, but not here; --ignore {j + 1} leaves it out"
                raise self._source.error(cause, filled.line)
        label, X = self.columns.label, self._values(rows, self.columns.features)
        labels = ["" if label is None else row.cells[label] for row in rows]
        return Chunk(X, np.array([row.line for row in rows]), *factorise(labels), weights=self._weights(rows))

    def _regular_chunk(self, lines: list[str], first_line: int) -> Chunk | None:
        """The lines as NumPy reads them, or None unless each is a full row of plain numbers without quotation marks."""
        text, label, weight = "\n".join(lines), self.columns.label, self._weight
        may_repeat_header = any(map(numerals.is_number, self._header or ()))
        if '"' in text or "#" in text or may_repeat_header or not lines[0].strip():
            return None
        commas = self.number_format.decimal == ","
        if (commas and "." in text) or max(map(len, lines)) > csv.field_size_limit():
            return None
        spellings: dict[str, int] = {}
        converters: dict[int, Callable[[str], float]] = dict.fromkeys(self._ignored, lambda cell: len(cell.strip()))
        if label is not None:
            converters[label] = lambda cell: spellings.setdefault(cell.strip(), len(spellings))
        options: dict[str, Any] = {"comments": None, "converters": converters, "encoding": None, "ndmin": 2}
        try:
            pointed = text.replace(",", ".").split("\n") if commas else lines
            values = np.loadtxt(pointed, delimiter=self.separator.strip(" ") or None, **options)
        except ValueError:
            return None
        if values.shape != (len(lines), self.columns.width) or not (np.abs(values) <= numerals.MAX_VALUE).all():
            return None
        weights = None if weight is None else values[:, weight].copy()
        if values[:, list(self.columns.blank)].any() or (weights is not None and (weights < 0).any()):
            return None
        labels = [spelling.replace(".", ",") if commas else spelling for spelling in spellings] or [""]
        codes = np.zeros(len(lines), dtype=np.int64) if label is None else values[:, label].astype(np.int64)
        X = values.take(self.columns.features, axis=1)
        return Chunk(X, first_line + np.arange(len(lines)), labels, codes, weights=weights)

    def chunks(self) -> Iterator[Chunk]:
        line, size = self._first_line, max(1, CHUNK_CELLS // self.columns.width)
        lines = islice(self._source.lines(), line - 1, None)
        while (batch := list(islice(lines, size))) and (chunk := self._regular_chunk(batch, line)):
            yield chunk
            line += len(batch)
        remaining = self._rows(chain(batch, lines), line)
        while rows := list(islice(remaining, size)):
            yield self._chunk(rows)
