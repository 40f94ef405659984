"""Class labels: which spellings are one class, and which class is +1."""

import math
import re
import unicodedata
from dataclasses import dataclass
from decimal import Decimal

import numpy as np

from ..messages import quoted
from . import numerals
from .chunks import Chunk, Floats, Integers
from .sources import Source

Identity = tuple[int, Decimal | str]


def identity(spelling: str) -> Identity:
    """1, +1 and 1.0 are one class. Identities sort numbers by value, and before text."""
    text = numerals.plain(spelling)
    if re.fullmatch(r"[-+]?(\d+([.,]\d*)?|[.,]\d+)([eE][-+]?\d{1,3})?", text, re.ASCII):
        return 0, Decimal(text.replace(",", "."))
    return 1, unicodedata.normalize("NFC", text)


def is_one_line(spelling: str) -> bool:
    return not any(unicodedata.category(c) in ("Cc", "Cs", "Zl", "Zp") for c in spelling)


def places(chunk: Chunk, classes: tuple[str, ...]) -> Integers:
    """Each row's place in ``classes``, or −1 for any other label."""
    known = {identity(spelling): place for place, spelling in enumerate(classes)}
    return np.array([known.get(identity(spelling), -1) for spelling in chunk.spellings])[chunk.codes]


def signs(chunk: Chunk, classes: tuple[str, str]) -> Floats:
    """−1 for the first class, +1 for the second, and 0 for any other label."""
    return np.array([-1.0, 1.0, 0.0])[places(chunk, classes)]


@dataclass
class _Class:
    spelling: str
    line: int
    rows: int = 0


class Census:
    """The two classes of a training file, and how often the class changes from one row to the next."""

    def __init__(self, source: Source, is_table: bool) -> None:
        self._source, self._is_table = source, is_table
        self._classes: dict[Identity, _Class] = {}
        self._previous: int | None = None
        self._changes = 0

    def add(self, chunk: Chunk) -> None:
        _, firsts, counts = np.unique(chunk.codes, return_index=True, return_counts=True)
        numbers = np.zeros(len(firsts), dtype=np.int8)
        for code in np.argsort(firsts):
            spelling, line = chunk.spellings[code], int(chunk.lines[firsts[code]])
            if spelling.lower() in numerals.MISSING - {"-", "na"} or re.fullmatch(r"#[A-Z/0]+[!?]", spelling):
                raise self._source.error(f"the label is missing{f' ({quoted(spelling)})' if spelling else ''}", line)
            if not is_one_line(spelling):
                raise self._source.error(
                    f"the label {quoted(spelling)} holds a line break or a control character", line
                )
            found = identity(spelling)
            if found not in self._classes and len(self._classes) == 2:
                raise self._third_class(spelling, line)
            self._classes.setdefault(found, _Class(spelling, line)).rows += int(counts[code])
            numbers[code] = list(self._classes).index(found)
        sequence = numbers[chunk.codes]
        self._changes += int(np.count_nonzero(np.diff(sequence))) + (self._previous not in (None, int(sequence[0])))
        self._previous = int(sequence[-1])

    def _third_class(self, spelling: str, line: int) -> Exception:
        first, second = self._classes.values()
        spellings = [
            re.sub(r"[\W_]", "", text).casefold() or text for text in (first.spelling, second.spelling, spelling)
        ]
        if len(set(spellings)) < 3 and any(identity(text)[0] for text in (first.spelling, second.spelling, spelling)):
            hint = "; two of them differ only in case or punctuation, so spell them alike"
        elif self._is_table:
            hint = f"; --label-column names the label, and --header skips line {first.line} if it holds names"
        else:
            hint = ""
        known = " and ".join(f"{quoted(each.spelling)} (line {each.line})" for each in (first, second))
        return self._source.error(
            f"{quoted(spelling)} is a third class after {known}, and training needs two{hint}", line
        )

    def classes(self) -> tuple[str, str]:
        """The lesser label is the class −1, so the order of the rows does not matter."""
        if len(self._classes) < 2:
            found = [f"every row has the label {quoted(each.spelling)}" for each in self._classes.values()]
            raise self._source.error(
                f"{found[0]}, and training needs two classes" if found else "there is no row of data"
            )
        negative, positive = (self._classes[found] for found in sorted(self._classes))
        if identity(negative.spelling)[0] == 0 and positive.spelling.lower() in numerals.MISSING:
            raise self._source.error(f"the label is missing ({quoted(positive.spelling)})", positive.line)
        return negative.spelling, positive.spelling

    def order_is_suspect(self) -> bool:
        """Wald and Wolfowitz's runs test at 4.5 standard deviations. To pass it is no proof of a random order."""
        a, b = (each.rows for each in self._classes.values())
        mean = 2 * a * b / (a + b)
        return bool(abs(self._changes - mean) > 4.5 * math.sqrt(mean * (mean - 1) / (a + b - 1)) + 0.5)
