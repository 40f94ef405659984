"""How a table is written: its separator and its decimal mark."""

import csv
import re
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import NamedTuple

from ..messages import quoted
from ..reference.errors import InputError
from . import numerals
from .sources import Source

SEPARATORS = ("\t", ";", ",", "|", " ")  # an earlier one wins a tie, as commas also occur within numbers
NAMED = {"tab": "\t", "\\t": "\t", "space": " ", "comma": ",", "semicolon": ";"}


class Record(NamedTuple):
    line: int
    cells: list[str]  # stripped, and without the empty ones at the end
    width: int  # with those


def records(lines: Iterable[str], separator: str, source: Source, skip: int = 0) -> Iterator[Record]:
    """The rows that are not empty. A space as the separator stands for any run of spaces and tabs."""
    texts = (
        re.sub("^# ", "#", " ".join(line.split())) if separator == " " else line for line in islice(lines, skip, None)
    )
    reader, line = csv.reader((text + "\n" for text in texts), delimiter=separator, skipinitialspace=True), skip + 1
    try:
        for row in reader:
            cells = list(map(str.strip, row))
            while cells and not cells[-1]:
                cells.pop()
            if cells:
                yield Record(line, cells, len(row))
            line = skip + reader.line_num + 1
    except csv.Error:
        cause = f"a cell is past the limit of {csv.field_size_limit():,} characters; is a quotation mark left open?"
        raise source.error(cause, line) from None


def _score(lines: list[str], separator: str, source: Source) -> float:
    """How much of the text this separator turns into numbers."""
    try:
        rows = [record.cells[:50] for record in records(lines, separator, source) if record.width > 1]
    except InputError:
        return 0
    return sum(sum(map(numerals.is_number, cells)) / (sum(map(bool, cells)) or 1) + 0.01 for cells in rows)


def find_separator(lines: list[str], option: str | None, source: Source) -> str:
    if option is not None:
        if len(separator := NAMED.get(option.lower(), option)) != 1 or separator in '"\r\n\0' or separator.isalnum():
            raise InputError(f"--separator takes one punctuation mark, 'tab' or 'space', not {quoted(option)}")
        return separator
    if lines and (told := re.match(r'"?sep=([^\w"])', lines[0], re.IGNORECASE)):  # Excel's own first line
        return told[1]
    scores = {separator: _score(lines[:200], separator, source) for separator in SEPARATORS}
    best = max(SEPARATORS[:-1], key=scores.__getitem__)
    cells = [cell for line in lines[:200] if best in line for cell in line.split(best)[:50]]
    if any(map(numerals.is_number, cells)) and not any(re.match(r"\s*[-+.,\d]+\s+[-+.\d]+(\s|$)", c) for c in cells):
        del scores[" "]  # the spaces are within texts, such as "Type 1"
    return max(scores, key=scores.__getitem__) if any(scores.values()) else ","


def find_style(cells: Iterable[tuple[int, str]], separator: str, option: str | None, source: Source) -> numerals.Style:
    """From (line, text) pairs. 1,5 and 1.234,5 show the mark; 1,234 and 1.234 can be read both ways."""
    if option is not None:
        return numerals.Style(option, settled=True)
    seen: dict[str, tuple[int, str]] = {}
    for line, text in cells:
        if "," in text or ("." in text and "." not in seen):
            marks = "".join(mark for mark in ".," if numerals.spelling(text, mark) is not None)
            seen.setdefault(marks if len(marks) < 2 else f"either{',' if ',' in text else '.'}", (line, text))
    if "." in seen and "," in seen:
        (line, text), (other_line, other) = sorted([seen["."], seen[","]], reverse=True)
        raise source.error(f"{quoted(text)} has another decimal mark than {quoted(other)} on line {other_line}", line)
    for mark in ".,":
        if mark in seen:
            return numerals.Style(mark, settled=True)
    usual = "," if separator == ";" else "."
    if (unusual := "either." if usual == "," else "either,") in seen:
        line, text = seen[unusual]
        readings = f"{text.replace(',', '.')} or {re.sub('[.,]', '', text)}"
        raise source.error(
            f"{quoted(text)} could be {readings}; name the decimal mark with --decimal . or --decimal ,", line
        )
    return numerals.Style("," if "either," in seen else ".")
