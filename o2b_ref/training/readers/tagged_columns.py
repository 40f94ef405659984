"""Which column of a tagged file has the words, and which the tags."""

import re
from collections.abc import Sequence
from dataclasses import astuple, dataclass
from itertools import pairwise
from typing import NamedTuple

from ...messages import quoted
from ..options import ReadOptions
from .sources import Source


@dataclass(frozen=True)
class Layout:
    """The columns of a tagged file. Positions count from 0."""

    width: int
    word: int
    tag: int | None
    conllu: bool


CONLLU = Layout(10, 1, 3, conllu=True)


class TaggerSchema(NamedTuple):
    """What a tagger knows of its training file."""

    known: dict[str, int]  # the features' numbers
    tags: tuple[str, ...]
    layout: Layout


def holds_identifiers(column: Sequence[str]) -> bool:
    """Does the column hold IDs? Most cells then repeat the one above, or both have digits and are no fraction."""
    numbered = [bool(re.search(r"\d", cell)) and not re.fullmatch(r"[-+]?\d*[.,]\d+", cell) for cell in column]
    alike = sum(a == b or (m and n) for (a, m), (b, n) in pairwise(zip(column, numbered, strict=True)))
    return 2 * alike > len(column) - 1 > 0


def _position(text: str, option: str, kind: str, width: int, source: Source) -> int:
    if text not in map(str, range(1, width + 1)):
        raise source.error(f"{option} {quoted(text)} must be the number of a column{kind}, from 1 to {width}")
    return int(text) - 1


def _chosen(usual: Layout, options: ReadOptions, source: Source) -> tuple[Layout, list[int]]:
    """The layout with the options applied, and the columns that are not ignored."""
    width, word, tag, conllu = astuple(usual)
    ignored = {_position(text, "--ignore", "", width, source) for text in options.ignore}
    usable, label = [j for j in range(width) if j not in ignored], None
    if options.label_column is not None:
        tag = label = _position(options.label_column, "--label-column", " of tags", width, source)
        if label in ignored:
            raise source.error(f"column {label + 1} is given as the tags and is also to be ignored")
    if word in ignored or word == label:
        if conllu or not (rest := [j for j in usable if j != label]):
            raise source.error(f"the words are in column {word + 1}, so it is no column of tags, nor one to ignore")
        word = rest[0]
    if tag in ignored or tag == word:
        tag = None if conllu else next((j for j in reversed(usable) if j > word), None)
    return Layout(width, word, tag, conllu), usable


def _refuse_identifiers(
    rows: list[list[str]], layout: Layout, usable: list[int], trained: TaggerSchema | None, source: Source
) -> None:
    """Refuse words that look like IDs, if another column could hold the words. A tagger's vocabulary shows that."""
    if not holds_identifiers([row[layout.word] for row in rows]):
        return
    doubtful = bool(set(usable) - {layout.word, layout.tag})
    if trained is not None:
        known = {j: sum(f"word {cell}" in trained.known for cell in {row[j].lower() for row in rows}) for j in usable}
        doubtful = (doubtful and layout != trained.layout) or max(known.values()) > known[layout.word]
    if doubtful:
        j = layout.word + 1
        raise source.error(
            f"column {j} looks like IDs, such as {quoted(rows[-1][j - 1])}, and not like words; leave it out with "
            f"--ignore {j}, or if it holds the words, --ignore the columns that hold neither words nor tags"
        )


def find_layout(
    rows: list[list[str]], conllu: bool, options: ReadOptions, trained: TaggerSchema | None, source: Source
) -> Layout:
    """The layout, from some ``rows`` of one width. A file of the training file's shape is read as that was."""
    width = len(rows[0]) if rows else 1
    plain = usual = CONLLU if conllu else Layout(width, 0, max(width - 1, 1), conllu=False)
    if trained is not None and (trained.layout.width, trained.layout.conllu) == (plain.width, conllu):
        usual = trained.layout
    layout, usable = _chosen(usual, options, source)
    if trained is None and (layout.width < 2 or layout.tag is None):
        hint = "--ignore leaves no tags" if options.ignore else "--separator names the separator"
        raise source.error(f"training needs a word and its tag on each line; {hint}")
    if not conllu:
        _refuse_identifiers(rows, layout, usable, trained, source)
    if layout.tag is None or options.label_column is not None:
        return layout
    if layout == usual != plain:
        source.note(
            f"as in the training file, the words were taken from column {layout.word + 1} and the tags from column "
            f"{layout.tag + 1}; --label-column names another"
        )
    if trained is None and not conllu:
        if len(usable) > 2:
            source.note(f"the tags were taken from the last of {len(usable)} columns; --label-column names another")
        if len({row[layout.tag] for row in rows}) > max(20, 2 * len({row[layout.word] for row in rows})):
            raise source.error(
                f"the tags vary far more than the words; if the tags come first, pass --label-column {layout.word + 1}"
            )
    return layout
