"""Files of sentences: a word and its tag on each line, and a blank line after each sentence. CoNLL-U is one."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

import numpy as np

from ..messages import quoted
from ..reference.errors import LimitError
from . import dialects, numerals, words
from .chunks import Chunk, ReadOptions
from .sources import Source

CHUNK_WORDS = 2**14
MAX_SENTENCE = 10**5
CONLLU_COLUMNS, CONLLU_FORM, CONLLU_TAG = 10, 1, 3
_HEADER = {"word", "words", "token", "tokens", "form"}, {"tag", "tags", "label", "labels", "pos", "upos"}


class Word(NamedTuple):
    line: int
    text: str
    tag: str  # or ""


def _is_conllu(lines: list[str]) -> bool:
    rows = [line.split("\t") for line in lines[:1000] if line.strip() and not line.startswith("#")]
    numbered = [len(row) == CONLLU_COLUMNS and re.fullmatch(r"\d+([-.]\d+)?", row[0]) is not None for row in rows]
    return 2 * sum(numbered) > len(rows) and any("_" in row for row in rows)


def _separator(lines: list[str]) -> str:
    """The first of these that most lines have. A file of words alone has none, and is read with tabs."""
    filled = [line.strip() for line in lines[:1000] if line.strip(" \t;,")]
    return next((mark for mark in "\t;,| " if 2 * sum(mark in line for line in filled) > len(filled)), "\t")


def _cells(line: str, separator: str) -> list[str]:
    """Without the empty ones at the end. Between tabs or spaces a quotation mark is a word, unless it wraps a cell."""
    if separator not in "\t ":
        cells = next(csv.reader([line[: csv.field_size_limit()]], delimiter=separator, skipinitialspace=True), [])
    else:
        cells = line.split("\t") if separator == "\t" else line.split()
    cells = [cell.strip() for cell in cells]
    while cells and not cells[-1]:
        cells.pop()
    if separator in "\t " and cells and (cells[0] == '""""' or all(re.fullmatch('".+"', cell) for cell in cells[-2:])):
        return [cell[1:-1].replace('""', '"') if re.fullmatch('".+"', cell) else cell for cell in cells]
    return cells


def looks_tagged(lines: list[str]) -> bool:
    """Blank lines among lines that start with a word and have no number after it, so that they are no table."""
    if _is_conllu(lines):
        return True
    separator = _separator(lines)
    rows = [_cells(line, separator) for line in lines[:1000]]
    filled = [i for i, row in enumerate(rows) if row]
    worded = [
        2 <= len(row) <= 4 and not any(" " in cell or ":" in cell[1:-1] or numerals.is_number(cell) for cell in row)
        for row in filter(None, rows)
    ]
    return 2 * sum(worded) > len(worded) and filled[-1] - filled[0] >= len(filled)


class TaggedFile:
    """``known`` numbers a tagger's features. Without it the file is for training, and numbers its own."""

    def __init__(self, source: Source, lines: list[str], options: ReadOptions, known: dict[str, int] | None) -> None:
        self._source, self._options, self._training = source, options, known is None
        self.known, self._conllu = {} if known is None else known, _is_conllu(lines)
        self._separator = _separator(lines)
        if options.separator is not None:
            self._separator = dialects.find_separator(lines, options.separator, source)
        widths = Counter(len(cells) for line in lines[:1000] if (cells := _cells(line, self._separator)))
        self._width = CONLLU_COLUMNS if self._conllu else max(widths, key=lambda n: (widths[n], n), default=1)
        self._word, self._tag = (CONLLU_FORM, CONLLU_TAG) if self._conllu else (0, max(self._width - 1, 1))
        if (column := options.label_column) is not None:
            if column == "1" and not self._conllu:
                self._word = 1
            if column not in map(str, range(1, self._width + 1)) or int(column) - 1 == self._word:
                raise source.error(
                    f"--label-column {quoted(column)} must be the number of a column of tags; there are {self._width} "
                    f"columns, and the words are in column {self._word + 1}"
                )
            self._tag = int(column) - 1
        elif self._training and self._width > 2 and not self._conllu:
            source.note(f"the tags were taken from the last of {self._width} columns; --label-column names another")
        if self._training and self._width < 2:
            raise source.error("training needs a word and its tag on each line; --separator names the separator")
        if self._training and options.label_column is None and not self._conllu:
            rows = [cells for line in lines[:1000] if len(cells := _cells(line, self._separator)) == self._width]
            if len({row[self._tag] for row in rows}) > max(20, 2 * len({row[self._word] for row in rows})):
                raise source.error(
                    "the tags vary far more than the words; if the tags come first, pass --label-column 1"
                )

    def _words(self) -> Iterator[Word | None]:
        """None for a blank line."""
        source, skip, first = self._source, self._options.skip_rows, True
        for number, line in enumerate(islice(source.lines(), skip, None), skip + 1):
            cells = _cells(line, self._separator)
            if not cells or cells[0] == "-DOCSTART-":
                yield None
                continue
            if self._conllu and (line.startswith("#") or re.fullmatch(r"\d+[-.]\d+", cells[0])):
                continue
            if line.startswith("# ") and self._separator == "\t" and len(cells) == 1:
                source.note("lines that start with '# ' and have no tab were skipped as comments")
                continue
            if first and self._options.header is not False:
                first = False
                if self._options.header or all(c.lower() in n for c, n in zip([*cells, ""], _HEADER, strict=False)):
                    source.note(f"line {number} was read as the header")
                    continue
            untagged = len(cells) == 1 and not (self._training or self._conllu)
            if len(cells) != self._width and not untagged and not (len(cells) == 2 > self._width):
                cause = f"{quoted(line.strip())} has {len(cells)} cell{'s' * (len(cells) > 1)}, but other lines have"
                raise source.error(f"{cause} {self._width}; --skip-rows skips lines at the top", number)
            if not cells[self._word]:
                raise source.error("the word is missing", number)
            tag = cells[self._tag] if self._tag < len(cells) else ""
            yield Word(number, cells[self._word], "" if self._conllu and tag == "_" else tag)
        yield None

    def _chunk(self, sentences: list[list[Word]]) -> Chunk:
        X = words.rows([[word.text for word in each] for each in sentences], self.known, learn=self._training)
        spellings: dict[str, int] = {}
        codes = [spellings.setdefault(word.tag, len(spellings)) for each in sentences for word in each]
        lines = np.array([word.line for each in sentences for word in each])
        return Chunk(X, lines, list(spellings), np.array(codes), np.cumsum([0, *map(len, sentences)]))

    def _note_twins(self, word: Word, tags: set[str]) -> None:
        """Add a new tag to the others."""
        for other in tags:
            if other.rstrip(".").casefold() == word.tag.rstrip(".").casefold() != "":
                self._source.note(f"{quoted(word.tag)} on line {word.line} and {quoted(other)} are different tags")
        tags.add(word.tag)

    def chunks(self) -> Iterator[Chunk]:
        sentences, size, tags = [list[Word]()], 0, set[str]()
        for word in self._words():
            if word is not None:
                sentences[-1].append(word)
                size += 1
                if self._training and word.tag not in tags:
                    self._note_twins(word, tags)
                if len(sentences[-1]) > MAX_SENTENCE:
                    raise LimitError(
                        f"{self._source.name}:{word.line}: the sentence is past the limit of {MAX_SENTENCE:,} words; "
                        "a blank line ends a sentence"
                    )
            elif size >= CHUNK_WORDS:
                yield self._chunk(sentences)
                sentences, size = [[]], 0
            elif sentences[-1]:
                sentences.append([])
        if size:
            yield self._chunk(sentences[:-1])
