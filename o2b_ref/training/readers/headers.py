"""Where a table begins: titles, the header, and the first row of data."""

import re
import unicodedata
from collections import Counter
from dataclasses import dataclass
from functools import cached_property

from ...messages import quoted
from .dialects import Record
from .numerals import MISSING, is_number
from .sources import Source

LABEL_NAMES = frozenset({"label", "labels", "class", "target"})
_SPREADSHEET_FAULT = re.compile(r"#(N/A|[A-Z/0]+[!?]|#+)")
_ENOUGH_ROWS = 5  # to question a first row of 0, 1, 2, …


def key(name: str) -> str:
    """A column's name as it is compared: without regard to case, spaces and the form of accents."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())


def is_missing(record: Record) -> bool:
    """Is this a row of data that has no values, such as NA,NA?"""
    return all(cell.lower() in MISSING for cell in record.cells) and set(record.cells) - {"", "-"} != set()


def is_comment(record: Record) -> bool:
    first = record.cells[0]
    return first.startswith("#") and not (record.width > 1 and _SPREADSHEET_FAULT.fullmatch(first))


@dataclass(frozen=True)
class TableSample:
    """The header and the first rows of data of a table."""

    width: int  # of most rows of data, without empty cells at the end
    written_width: int  # with them
    header: list[str] | None  # as written
    header_is_short: bool  # by one cell, as R writes it above row names
    rows: list[Record]  # the sample's rows of data, from the first on

    @cached_property
    def names(self) -> list[str] | None:
        """A name for each column. R writes none for its row names, and NumPy writes the header as a comment."""
        if self.header is None:
            return None
        names = [self.header[0].lstrip("# ") or self.header[0], *self.header[1:]]
        if self.header_is_short:
            return ["", *names]
        return names + [""] * (self.width - len(names))

    def column(self, j: int) -> list[str]:
        return [
            row.cells[j] if j < len(row.cells) else "" for row in self.rows if len(row.cells) > 1 or self.width == 1
        ]

    @cached_property
    def places(self) -> dict[str, list[int]]:
        """The columns that have each name, by its ``key``."""
        places: dict[str, list[int]] = {}
        for j, name in enumerate(self.names or ()):
            places.setdefault(key(name), []).append(j)
        return places

    @cached_property
    def span(self) -> int:
        """The columns up to the last that has a name or a value."""
        filled = (len(row.cells) for row in self.rows if len(row.cells) <= self.written_width)
        return max(self.width, len(self.names or ()), *filled)

    def could_name_rows(self, j: int) -> bool:
        """Could the column name the rows: whole numbers, as also in joined tables, or texts that all differ?"""
        cells = self.column(j)
        if all(cell.isdigit() for cell in cells):
            return len(set(cells)) > 2 or len(set(cells)) == len(cells)
        return len(set(cells)) == len(cells) and not any(map(is_number, cells))

    @property
    def has_row_names(self) -> bool:
        """Does a first column without a name hold row names, as pandas and R write them?"""
        names = self.names
        return names is not None and key(names[0]) in ("", "unnamed: 0") and self.could_name_rows(0)


def _commonest(values: list[int]) -> int:
    return max(Counter(values).items(), key=lambda item: (item[1], item[0]))[0]


def _is_no_class(cell: str, column: Counter[str]) -> bool:
    """Is the cell a name, not one of two classes? Y is also the class beside N, and "target" beside "decoy"."""
    others = column.keys() - {cell}
    return len(others) > 1 or all(map(is_number, others))


class _RowClassifier:
    """Tells a title or a header from a row of data, so that a faulty row of data is reported and never skipped."""

    def __init__(self, sample: list[Record], source: Source) -> None:
        numeric = [row for row in sample if any(map(is_number, row.cells))]
        numeric = [row for row in numeric if not is_comment(row)] or numeric
        if not numeric:
            raise source.error("there is no row of numbers" if sample else "the file is empty")
        counts = Counter[int]()
        for row in numeric:  # a row counts by its numbers, so that a few lines of details do not outvote the table
            counts[len(row.cells)] += 1 + is_number(row.cells[0]) + is_number(row.cells[len(row.cells) // 2])
        self.width = max(counts, key=lambda width: (counts[width], width))
        body = [row for row in numeric if len(row.cells) == self.width]
        self.written_width = _commonest([row.width for row in body])
        self.columns = [Counter(column) for column in zip(*(row.cells for row in body), strict=True)]
        tried = body[-20:]
        self.numeric = [2 * sum(is_number(row.cells[j]) for row in tried) >= len(tried) for j in range(self.width)]

    def _own(self, row: Record) -> bool:
        """Is the row itself among those counted?"""
        return len(row.cells) == self.width and any(map(is_number, row.cells))

    def has_data(self, row: Record) -> bool:
        """Is one of its cells what the column holds: a number, or a text that other rows have?"""
        own = self._own(row)
        cells = zip(row.cells, self.numeric, self.columns, strict=False)
        fits = (is_number(cell) if numeric else bool(cell) and counts[cell] > own for cell, numeric, counts in cells)
        return any(fits) or is_missing(row)

    def is_whole(self, row: Record) -> bool:
        cells = zip(row.cells, self.numeric, strict=False)
        return len(row.cells) == self.width and all(is_number(cell) for cell, numeric in cells if numeric)

    def names_the_label(self, row: Record) -> bool:
        """Is one of its texts a name for the label, and none of them in other rows?"""
        texts = [(cell, counts) for cell, counts in zip(row.cells, self.columns, strict=False) if not is_number(cell)]
        own = self._own(row)
        fresh = all(counts[cell] <= own for cell, counts in texts if cell)
        return fresh and any(key(cell) in LABEL_NAMES | {"y"} and _is_no_class(cell, counts) for cell, counts in texts)

    def is_title(self, row: Record) -> bool:
        """Is the row one text, or a text and a detail such as "Rows, 270", that cannot be a row of this table?"""
        first = Record(row.line, row.cells[:1], 1)
        if is_comment(row) and not self.is_whole(row):
            return True
        if is_number(row.cells[0]) or not row.cells[0] or self.has_data(first):
            return False
        return len(row.cells) != self.width and (len(row.cells) <= 2 or not self.has_data(row))


def find_table(sample: list[Record], header: bool | None, known: list[str] | None, source: Source) -> TableSample:
    """Find the header and the first row of data. ``known`` has the names of a model's features."""
    classifier = _RowClassifier(sample, source)
    start, found = 0, None
    first = next((i for i, row in enumerate(sample) if classifier.has_data(row)), 0)

    def is_heading(row: Record) -> bool:
        if known is not None and row is sample[first] and set(map(key, known)) <= set(map(key, row.cells)):
            if all(map(is_number, row.cells)):
                source.note(f"line {row.line} was read as the header, as it has the training file's column names")
            return True
        if len(row.cells) == classifier.width and classifier.names_the_label(row) and len(sample) > 2:
            return True
        return not classifier.has_data(row)

    if header is not False:
        whole = next(
            (i for i, row in enumerate(sample) if classifier.is_whole(row) and not is_heading(row)), len(sample)
        )
        if headings := [i for i in range(whole) if is_heading(sample[i])]:
            wide = [
                sample[i]
                for i in headings
                if len(sample[i].cells) >= max(min(2, classifier.width), classifier.width - 1)
            ]
            found = max(wide, key=lambda row: _header_rank(row, classifier), default=None)
            if found is not None and len(found.cells) != classifier.width and is_comment(found):
                found = None
            if found is not None:  # all above a header is title, and below it only what has no data, such as units
                start = sample.index(found) + 1
                for heading in headings:
                    start += heading == start
    while start < len(sample) and classifier.is_title(sample[start]):
        start += 1
    if header and found is None and start < len(sample):
        found, start = sample[start], start + 1
    if start == len(sample):
        raise source.error("there is no row of data")
    if header is None and found is None:
        _refuse_numbered_columns(sample[start:], source)
    if skipped := [row for row in sample[:start] if row is not found and not is_comment(row)]:
        more = f", and {len(skipped) - 1} more" if skipped[1:] else ""
        source.note(f"skipped above the data: line {skipped[0].line}, {quoted(' '.join(skipped[0].cells))}{more}")
    rows = [sample[start], *(row for row in sample[start + 1 :] if not is_comment(row))]
    short = found is not None and found.width == classifier.width - 1
    table = TableSample(classifier.width, classifier.written_width, None if found is None else found.cells, short, rows)
    if found is not None and short and not table.has_row_names:
        cause = f"the header has {found.width} names for {table.width} columns"
        raise source.error(f"{cause}; add one, or pass --skip-rows {found.line}", found.line)
    return table


def _header_rank(row: Record, classifier: _RowClassifier) -> tuple[int, ...]:
    """Rank a row as the header. Of a title, groups, the names and units, the names are the fullest row."""
    fits = len(row.cells) == classifier.width
    return not is_comment(row), classifier.names_the_label(row), fits, len(set(row.cells) - {""})


def _refuse_numbered_columns(rows: list[Record], source: Source) -> None:
    first, counted = rows[0], [str(j) for j in range(len(rows[0].cells) + 1)]
    cells = first.cells if first.cells[0] else first.cells[1:]  # pandas leaves the corner empty
    numbered = len(cells) >= 3 and cells in (counted[: len(cells)], counted[1 : len(cells) + 1])
    if numbered and len(rows) > _ENOUGH_ROWS and all(row.cells != first.cells for row in rows[1:]):
        cause = f"{quoted(', '.join(cells))} could be column names or data; say which with --header or --no-header"
        raise source.error(cause, first.line)
