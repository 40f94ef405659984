"""Labels: which spellings are one class, which class is +1, and the targets of a regression."""

import re
import unicodedata
from dataclasses import dataclass
from decimal import Decimal

import numpy as np

from ...messages import quoted
from . import numerals
from .chunks import Chunk, Floats, Integers
from .sources import Source

Identity = tuple[int, Decimal | str]

MAX_CLASSES = 1000
_MAYBE_MISSING = frozenset({"-", "--", "—", ".", "Na", "None", "missing", "Missing", "MISSING"})  # or else classes
_YES_AND_NO = ({"yes", "no"}, {"y", "n"}, {"true", "false"}, {"t", "f"})
OTHER_LOSSES = "; --loss multiclass takes the labels as classes, and --loss squared as numbers to predict"


def identity(spelling: str) -> Identity:
    """The key of a class: 1, +1 and 1.0 have the same. Keys sort numbers by value, and before text."""
    text = numerals.plain(spelling)
    if re.fullmatch(r"[-+]?(\d+([.,]\d*)?|[.,]\d+)([eE][-+]?\d{1,3})?", text, re.ASCII):
        return 0, Decimal(text.replace(",", "."))
    return 1, unicodedata.normalize("NFC", text)


def is_fraction(spelling: str) -> bool:
    """Is the label a number that is not whole, and so more likely a measurement than a class?"""
    return isinstance(value := identity(spelling)[1], Decimal) and value != value.to_integral_value()


def is_missing(spelling: str) -> bool:
    """Is this how R, pandas, a database or a spreadsheet writes a missing value?"""
    text = numerals.plain(spelling)
    marked = text.lower() in numerals.MISSING and text not in _MAYBE_MISSING
    return marked or re.fullmatch(r"#[A-Z/0]+[!?]", text) is not None


def is_one_line(spelling: str) -> bool:
    return not any(unicodedata.category(c) in ("Cc", "Cs", "Zl", "Zp") for c in spelling)


def places(chunk: Chunk, classes: tuple[str, ...]) -> Integers:
    """Each row's place in ``classes``, or −1 for any other label."""
    known = {identity(spelling): place for place, spelling in enumerate(classes)}
    return np.array([known.get(identity(spelling), -1) for spelling in chunk.spellings])[chunk.codes]


def signs(chunk: Chunk, classes: tuple[str, ...]) -> Floats:
    """−1 for the first class, +1 for the second, and 0 for any other label."""
    return np.array([-1.0, 1.0, 0.0])[places(chunk, classes)]


def targets(chunk: Chunk, number_format: numerals.NumberFormat, source: Source, *, required: bool) -> Floats:
    """The labels as numbers to predict. Unless they are ``required``, a row without one gets NaN."""
    found = [number_format.read(spelling) for spelling in chunk.spellings]
    result = np.array([np.nan if value is None else value for value in found])[chunk.codes]
    for row in np.flatnonzero(np.isnan(result)):
        if (text := chunk.spellings[chunk.codes[row]]) and (required or text.lower() not in numerals.MISSING):
            raise source.error(f"the target {quoted(text)} {numerals.fault(text)}", chunk.lines[row])
        if required:
            raise source.error("the target is missing", chunk.lines[row])
    return result


@dataclass
class _Class:
    spelling: str
    line: int
    rows: int = 0
    has_features: bool = False


class LabelCounter:
    """The classes of a training file, and how many rows each has.

    ``expected`` is "many" or "any". With "any", a third class is refused if it looks like a mistake.
    """

    def __init__(self, source: Source, is_table: bool, expected: str) -> None:
        self._source, self._is_table, self._expected = source, is_table, expected
        self._classes: dict[Identity, _Class] = {}

    def add(self, chunk: Chunk) -> None:
        _, firsts, counts = np.unique(chunk.codes, return_index=True, return_counts=True)
        filled = chunk.codes if isinstance(chunk.X, np.ndarray) else chunk.codes[np.diff(chunk.X.indptr) > 0]
        with_features = np.bincount(filled, minlength=len(counts)) > 0
        for code in np.argsort(firsts):
            spelling, line = chunk.spellings[code], int(chunk.lines[firsts[code]])
            if is_missing(spelling):
                raise self._source.error(f"the label is missing{f' ({quoted(spelling)})' if spelling else ''}", line)
            if not is_one_line(spelling):
                raise self._source.error(
                    f"the label {quoted(spelling)} holds a line break or a control character", line
                )
            found = identity(spelling)
            if found not in self._classes and len(self._classes) >= 2:
                self._check_further_class(spelling, line)
            counted = self._classes.setdefault(found, _Class(spelling, line))
            counted.rows += int(counts[code])
            counted.has_features |= self._is_table or bool(with_features[code])

    def _check_further_class(self, spelling: str, line: int) -> None:
        """Refuse a class after the second if it is past the limit, or looks like a mistake."""
        if len(self._classes) == MAX_CLASSES:
            cause = f"{quoted(spelling)} takes the classes past the limit of {MAX_CLASSES:,}"
            raise self._source.error(f"{cause}; --loss squared takes the labels as numbers to predict", line)
        if self._expected == "many":
            return
        first, second, *_ = self._classes.values()
        spellings = [*(each.spelling for each in self._classes.values()), spelling]
        texts = [re.sub(r"[\W_]", "", text).casefold() or text for text in spellings if identity(text)[0]]
        texts += [re.sub(r"\D", "", text) for text in spellings if not identity(text)[0] and "-" not in text]
        worded = any(identity(text)[0] for text in spellings) and not any(map(is_fraction, spellings))
        if worded and len(set(texts)) < len(texts):
            hint = "; two of them differ only in case or punctuation, so spell them alike"
        elif not any(map(is_fraction, spellings)):
            return
        elif self._is_table:
            hint = f"; --label-column names the label, and --header skips line {first.line} if it holds names"
        else:
            hint = ""
        known = " and ".join(f"{quoted(each.spelling)} (line {each.line})" for each in (first, second))
        cause = f"{quoted(spelling)} is a {'third' if len(spellings) == 3 else 'further'} class after {known}"
        raise self._source.error(cause + hint + OTHER_LOSSES, line)

    def classes(self) -> tuple[str, ...]:
        """The classes in rising order, whatever the order of the rows. Of two, the first is the class −1."""
        if len(self._classes) < 2:
            found = [f"every row has the label {quoted(each.spelling)}" for each in self._classes.values()]
            raise self._source.error(
                f"{found[0]}, and training needs two classes" if found else "there is no row of data"
            )
        every = [self._classes[found] for found in sorted(self._classes)]
        self._refuse_placeholders()
        self._refuse_stray_text()
        if len(every) > 2 and self._expected == "any":
            self._refuse_lone_rows([each for each in self._classes.values() if each.rows == 1])
        return tuple(each.spelling for each in every)

    def counts(self) -> tuple[int, ...]:
        """The rows of each class, in the order of ``classes``."""
        return tuple(self._classes[found].rows for found in sorted(self._classes))

    def _refuse_placeholders(self) -> None:
        """Refuse a dash or None that stands for a missing label, as among numbers. Beside + or Mild it is a class.

        As a third class it is refused beside yes and no, and if it has under a quarter of the others' mean size.
        """
        texts = {value: each for (is_text, value), each in self._classes.items() if is_text}
        markers = _MAYBE_MISSING - {"-"} if "+" in texts else _MAYBE_MISSING
        if len(texts) == 1:
            markers |= {"none", "NONE"}
        doubtful = [each for text, each in texts.items() if text in markers]
        if not doubtful:
            return
        shown, line = quoted(doubtful[0].spelling), doubtful[0].line
        if len(doubtful) == len(texts) < len(self._classes):
            raise self._source.error(f"the label is missing ({shown})", line)
        others = [each for each in self._classes.values() if each is not doubtful[0]]
        rare = 4 * doubtful[0].rows * len(others) < sum(each.rows for each in others)
        binary = {each.spelling.lower() for each in others} in _YES_AND_NO
        if len(others) > 1 and self._expected == "any" and (rare or binary):
            cause = f"the label is missing ({shown}); if that is a class, rename it or pass --loss multiclass"
            raise self._source.error(cause, line)

    def _refuse_stray_text(self) -> None:
        """A word alone on a line is a LIBSVM row only if its class has features somewhere, or is one of just two."""
        for (is_text, _), each in self._classes.items():
            if is_text and not each.has_features and len(self._classes) > 2:
                cause = f"{quoted(each.spelling)} has no features on any line, so it looks like stray text"
                raise self._source.error(f"{cause}; remove it, or give a row of that class the entry 1:0", each.line)

    def _refuse_lone_rows(self, lone: list[_Class]) -> None:
        """Refuse one class of one row among larger ones, or many such classes: they are likely a header or typos."""
        rows = sum(each.rows for each in self._classes.values())
        if len(lone) == 1 or 2 * len(lone) > rows > 20:
            first = lone[0] is next(iter(self._classes.values())) and self._is_table
            hint = "; --header skips the line if it holds names" if first else ""
            more = f", like {len(lone) - 1:,} others" if lone[1:] else ""
            cause = f"the label {quoted(lone[0].spelling)} occurs only here{more}, among {len(self._classes):,} classes"
            raise self._source.error(cause + hint + OTHER_LOSSES, lone[0].line)
