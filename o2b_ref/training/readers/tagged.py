"""Files of sentences: a word and its tag on each line, and a blank line after each sentence. CoNLL-U is one."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import astuple
from itertools import islice, takewhile
from typing import NamedTuple

import numpy as np

from ...errors import LimitError
from ...messages import quoted
from ..options import ReadOptions
from . import dialects, numerals
from . import word_features as words
from .chunks import Chunk, factorise
from .sources import Source
from .tagged_columns import CONLLU, Layout, TaggerSchema, find_layout, holds_identifiers

CHUNK_WORDS = 2**14
MAX_SENTENCE = 10**5
MAX_TRAINING_SENTENCE = 1000  # each step decodes a whole sentence
_WORD_NAME = re.compile(r"(word|token|form|text)s?", re.IGNORECASE)
_TAG_NAME = re.compile(r"([a-z]+[ _-])?(tag|label|[ux]?pos|ner|chunk|entity)([ _-]?(tag|label))?s?", re.IGNORECASE)


class Word(NamedTuple):
    line: int
    text: str
    tag: str  # or ""


def _is_conllu(lines: list[str]) -> bool:
    rows = [line.split("\t") for line in lines[:1000] if line.strip() and not line.startswith("#")]
    numbered = [len(row) == CONLLU.width and re.fullmatch(r"\d+([-.]\d+)?", row[0]) is not None for row in rows]
    return 2 * sum(numbered) > len(rows) and any("_" in row for row in rows)


def _separator(lines: list[str]) -> str:
    """The first separator that most lines have. A file of words alone has none, and is read with tabs."""
    filled = [line.strip() for line in lines[:1000] if line.strip(" \t;,")]
    filled = [line for line in filled if not line.startswith("# ")] or filled
    return next((mark for mark in "\t;,| " if 2 * sum(mark in line for line in filled) > len(filled)), "\t")


def _cells(line: str, separator: str) -> list[str]:
    """A line's cells up to the last filled one. Between tabs or spaces, a quotation mark that wraps none is a word."""
    if '"' in line and separator not in "\t ":
        cells = next((record.cells for record in dialects.records([line], separator)), [])
    else:
        cells = line.split() if separator == " " else line.split(separator)
    cells = [cell.strip() for cell in cells]
    while cells and not cells[-1]:
        cells.pop()
    if separator in "\t " and cells and (cells[0] == '""""' or all(re.fullmatch('".+"', cell) for cell in cells[-2:])):
        return [cell[1:-1].replace('""', '"') if re.fullmatch('".+"', cell) else cell for cell in cells]
    return cells


def _sample(lines: list[str], separator: str) -> list[list[str]]:
    """The cells of the first lines that have the commonest width. Comments have no say."""
    rows = [cells for line in lines[:1000] if not line.startswith("# ") and (cells := _cells(line, separator))]
    widths = Counter(map(len, rows))
    width = max(widths, key=lambda n: (widths[n], n), default=1)
    return [row for row in rows if len(row) == width]


def looks_tagged(lines: list[str], ignore: Sequence[str] = ()) -> bool:
    """Is this CoNLL-U, or do blank lines separate lines that have words and no number, except as an ID in front?"""
    if _is_conllu(lines):
        return True
    separator = _separator(lines)
    rows = [_cells(line, separator) for line in lines[:1000] if not line.startswith("# ")]
    filled = [i for i, row in enumerate(rows) if row]
    columns = list(zip(*_sample(lines, separator), strict=True))
    if not ignore or "1" in ignore:  # otherwise the first column may be a table's feature
        ids = len(list(takewhile(holds_identifiers, columns[:-2][:2])))
        rows = [row[ids:] for row in rows]
    worded = [
        2 <= len(row) <= 4 and not any(" " in cell or ":" in cell[1:-1] or numerals.is_number(cell) for cell in row)
        for row in filter(None, rows)
    ]
    return 2 * sum(worded) > len(worded) and filled[-1] - filled[0] >= len(filled)


class TaggedFile:
    """A tagged file. Without ``trained`` it is for training, and numbers its own features in ``known``."""

    def __init__(self, source: Source, lines: list[str], options: ReadOptions, trained: TaggerSchema | None) -> None:
        self._source, self._options, self._trained, self._training = source, options, trained, trained is None
        self.known = {} if trained is None else trained.known
        self._separator = _separator(lines)
        if options.separator is not None:
            self._separator = dialects.find_separator(lines, options.separator)
        self._sample = _sample(lines, self._separator)
        self.layout: Layout = find_layout(self._sample, _is_conllu(lines), options, trained, source)

    def _lines(self) -> Iterator[tuple[int, str]]:
        return enumerate(islice(self._source.lines(), self._options.skip_rows, None), self._options.skip_rows + 1)

    def _sure_tags(self) -> set[str]:
        """The tags that tell the word # from a comment, between spaces. The Penn Treebank tags it as #."""
        tags, column = {"#", *(self._trained.tags if self._trained else ())}, self.layout.tag
        if self._separator == " " and column is not None:
            rows = (_cells(line, " ") for _, line in self._lines() if not line.startswith("#"))
            tags.update(row[column] for row in rows if column < len(row))
        return tags

    def _is_comment(self, cells: list[str], tags: set[str], *, opens: bool) -> bool:
        """Is the line a comment? ``opens`` says that the sentence has no word yet."""
        if self._separator != " ":
            return cells[0].startswith("# ")
        width, tag = self.layout.width, self.layout.tag
        if not opens or cells[0] != "#" or (len(cells) == 1 and not self._training):
            return False
        return len(cells) != width or tag is None or cells[tag] not in tags

    def _is_header(self, cells: list[str]) -> bool:
        """Does the line name the word and a tag, with no ID beside them and no value that its column has again?"""
        if self._options.header is not None:
            return self._options.header
        word = self.layout.word
        if not (word < len(cells) and _WORD_NAME.fullmatch(cells[word]) and any(map(_TAG_NAME.fullmatch, cells))):
            return False
        others = [(j, cell) for j, cell in enumerate(cells) if j != word and cell and not _TAG_NAME.fullmatch(cell)]
        below = [row for row in self._sample if row != cells]
        return not any(cell.isdigit() or any(row[j : j + 1] == [cell] for row in below) for j, cell in others)

    def _refuse_stray_quotes(self, line: str, number: int) -> None:
        """Refuse a fault in the quoting. A quotation mark that is a whole cell is a word."""
        for record in dialects.records([line], self._separator):
            if record.fault and any(cell[:1] == '"' != cell for cell in record.cells):
                raise self._source.error(record.fault, number)

    def _words(self) -> Iterator[Word | None]:
        """Each word with its tag, and None at the end of each sentence."""
        source, tags, first, opens = self._source, self._sure_tags(), True, True
        width, word, column, conllu = astuple(self.layout)
        for number, line in self._lines():
            cells = _cells(line, self._separator)
            if not cells or "-DOCSTART-" in cells[: word + 1]:
                opens = True
                yield None
                continue
            if conllu and (line.startswith("#") or re.fullmatch(r"\d+[-.]\d+", cells[0])):
                continue
            if self._is_comment(cells, tags, opens=opens):
                source.note("lines that start with '# ' and are no word with its tag were skipped as comments")
                continue
            if '"' in line and self._separator not in "\t ":
                self._refuse_stray_quotes(line, number)
            header, first = first and self._is_header(cells), False
            if header:
                source.note(f"line {number} was read as the header")
                continue
            untagged = len(cells) == 1 and not (self._training or word)
            if len(cells) != width and not untagged and not (len(cells) == 2 > width):
                cause = f"{quoted(line.strip())} has {len(cells)} cell{'s' * (len(cells) > 1)}, but other lines have"
                raise source.error(f"{cause} {width}; --skip-rows skips lines at the top", number)
            if not cells[word]:
                raise source.error("the word is missing", number)
            tag, opens = cells[column] if column is not None and column < len(cells) else "", False
            yield Word(number, cells[word], "" if conllu and tag == "_" else tag)
        yield None

    def _chunk(self, sentences: list[list[Word]]) -> Chunk:
        X = words.rows([[word.text for word in each] for each in sentences], self.known, learn=self._training)
        tags = [word.tag for each in sentences for word in each]
        lines = np.array([word.line for each in sentences for word in each])
        return Chunk(X, lines, *factorise(tags), np.cumsum([0, *map(len, sentences)]))

    def _note_similar_tags(self, word: Word, tags: Iterable[str]) -> None:
        for other in tags:
            if other.rstrip(".").casefold() == word.tag.rstrip(".").casefold() != "":
                self._source.note(f"{quoted(word.tag)} on line {word.line} and {quoted(other)} are different tags")

    def chunks(self) -> Iterator[Chunk]:
        sentences, size, tags = [list[Word]()], 0, Counter[str]()
        first, limit = None, MAX_TRAINING_SENTENCE if self._training else MAX_SENTENCE
        for word in self._words():
            if word is not None:
                sentences[-1].append(word)
                size += 1
                if self._training and word.tag not in tags:
                    self._note_similar_tags(word, tags)
                first = first or word
                tags[word.tag] += 1
                if len(sentences[-1]) > limit:
                    raise LimitError(
                        f"{self._source.name}:{word.line}: the sentence is past the limit of {limit:,} words; "
                        "put a blank line after each sentence, or split a long one with blank lines"
                    )
            elif size >= CHUNK_WORDS:
                yield self._chunk(sentences)
                sentences, size = [[]], 0
            elif sentences[-1]:
                sentences.append([])
        if self._training and first and tags[first.tag] == 1 and self._options.header is None:
            self._source.note(
                f"the tag {quoted(first.tag)} occurs only on line {first.line}; "
                "--header skips that line if it holds names"
            )
        if size:
            yield self._chunk(sentences[:-1])
