"""How a table is written: its separator and its decimal mark."""

import csv
import re
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import NamedTuple

from ...errors import InputError
from ...messages import quoted
from . import numerals
from .sources import Source

SEPARATORS = ("\t", ";", ",", "|", " ")  # an earlier one wins a tie, as commas also occur within numbers
NAMED = {"tab": "\t", "\\t": "\t", "space": " ", "comma": ",", "semicolon": ";"}
UNCLOSED = "a quotation mark opens a cell, and is never closed"


class Record(NamedTuple):
    """A row of a table as text."""

    line: int
    cells: list[str]  # stripped, and without the empty ones at the end
    width: int  # with those
    fault: str = ""  # in the quoting; the record is then one line, split at every separator
    lines: tuple[str, ...] = ()  # as written, if a quoted cell has line breaks


def _without_padding(line: str, separator: str) -> str:
    """The line without blanks between a closing quotation mark and the separator, which ``csv`` would refuse."""
    if '" ' not in line and (separator == "\t" or '"\t' not in line):
        return line
    mark, blank = re.escape(separator), " " if separator == "\t" else "[ \t]"
    return re.sub(rf'((?<!")(?:"")*"|(?:^|{mark}) *"+){blank}+(?={mark}|$)', r"\1", line)


def _quoting_fault(error: csv.Error, lines: int) -> str:
    """Why ``csv`` refused a record, of which it had read this many lines."""
    if "limit" in str(error):
        return f"a cell is past the limit of {csv.field_size_limit():,} characters; is a quotation mark left open?"
    if "end of data" in str(error):
        return UNCLOSED
    if lines > 1:
        return "a quotation mark opens a cell, and the next one, on a later line, does not end a cell"
    return 'text follows a closing quotation mark; a cell is quoted as a whole, with "" for a mark within it'


def _record(line: int, row: list[str], fault: str = "", lines: tuple[str, ...] = ()) -> Record:
    cells = list(map(str.strip, row))
    while cells and not cells[-1]:
        cells.pop()
    return Record(line, cells, len(row), fault, lines)


def records(lines: Iterable[str], separator: str, line: int = 1) -> Iterator[Record]:
    """The rows that are not empty, from ``line`` on. A space as the separator stands for any run of spaces and tabs.

    A ``fault`` is left to the caller, as a title or a comment may hold any text.
    """
    unread, taken = iter(lines), list[str]()  # the lines of the record in hand

    def texts(again: list[str]) -> Iterator[str]:
        for written in chain(again, unread):
            text = re.sub("^# ", "#", " ".join(written.split())) if separator == " " else written
            taken.append(text)
            yield (_without_padding(text, separator) if '"' in text else text) + "\n"

    again: list[str] = []
    while True:
        try:
            for row in csv.reader(texts(again), delimiter=separator, skipinitialspace=True, strict=True):
                if (record := _record(line, row, "", tuple(taken) if len(taken) > 1 else ())).cells:
                    yield record
                line += len(taken)
                taken.clear()
            return
        except csv.Error as error:
            fault = _quoting_fault(error, len(taken))
        if (record := _record(line, taken[0].split(separator), fault)).cells:
            yield record
        for number, text in enumerate(taken[1:-1], line + 1):  # each alone, so that no line is read a third time
            yield from records([text], separator, number)
        again = taken[1:][-1:]
        line += len(taken) - len(again)
        taken.clear()


def _score(lines: list[str], separator: str) -> float:
    """How much of the text this separator turns into numbers."""
    rows = [record.cells[:50] for record in records(lines, separator) if record.width > 1]
    return sum(sum(map(numerals.is_number, cells)) / (sum(map(bool, cells)) or 1) + 0.01 for cells in rows)


def find_separator(lines: list[str], option: str | None) -> str:
    """The separator that the option or Excel's first line names, or else the one that gives the most numbers."""
    if option is not None:
        if len(separator := NAMED.get(option.lower(), option)) != 1 or separator in '"\r\n\0' or separator.isalnum():
            raise InputError(f"--separator takes one punctuation mark, 'tab' or 'space', not {quoted(option)}")
        return separator
    if lines and (told := re.match(r'"?sep=([^\w"])', lines[0], re.IGNORECASE)):  # Excel's own first line
        return told[1]
    scores = {separator: _score(lines[:200], separator) for separator in SEPARATORS}
    best = max(SEPARATORS[:-1], key=scores.__getitem__)
    cells = [cell for line in lines[:200] if best in line for cell in line.split(best)[:50]]
    if any(map(numerals.is_number, cells)) and not any(re.match(r"\s*[-+.,\d]+\s+[-+.\d]+(\s|$)", c) for c in cells):
        del scores[" "]  # the spaces are within texts, such as "Type 1"
    return max(scores, key=scores.__getitem__) if any(scores.values()) else ","


def find_number_format(
    cells: Iterable[tuple[int, str]], separator: str, option: str | None, source: Source
) -> numerals.NumberFormat:
    """The decimal mark, from (line, text) pairs. 1,5 and 1.234,5 show it; 1,234 and 1.234 can be read both ways."""
    if option is not None:
        return numerals.NumberFormat(option, settled=True)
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
            return numerals.NumberFormat(mark, settled=True)
    usual = "," if separator == ";" else "."
    if (unusual := "either." if usual == "," else "either,") in seen:
        line, text = seen[unusual]
        readings = f"{text.replace(',', '.')} or {re.sub('[.,]', '', text)}"
        raise source.error(
            f"{quoted(text)} could be {readings}; name the decimal mark with --decimal . or --decimal ,", line
        )
    return numerals.NumberFormat("," if "either," in seen else ".")
