"""From the texts of one claim to their layout trees. What a word or a font is depends on all of them."""

from collections import Counter
from collections.abc import Mapping, Sequence, Set
from typing import NamedTuple

from ..parser import words
from .ambiguities import check_tokens
from .chance_signs import with_chance_signs
from .entries import DECLARING, SORTED, Entry, uncalled_words
from .grammar import Node, parse
from .keys import core_key
from .lexer import Lexeme, scan
from .names import Vocabulary
from .source import Source
from .spacing import check_spacing
from .typography import Tokens, check_shapes, vector_letters
from .words import split_words, with_projections


class Layouts(NamedTuple):
    """The tree of each text, and the letters that are bold or have an arrow and so are vectors."""

    trees: dict[str, Node]
    marked_letters: set[str]


def parse_together(every: list[Entry], written: list[Entry], in_core: Vocabulary) -> Layouts:
    """`in_core` has what the entries that are not `written` say."""
    keys, core = [entry for entry in every if entry.role in DECLARING], set(every) - set(written)
    declared = {core_key(entry.text).symbol.stem for entry in keys if entry in core}
    names, special = in_core.in_core | declared | in_core.sequences, words().keys() - uncalled_words(every) - declared
    chance = any(entry.role == "random" for entry in every)
    tokens = {entry.text: scan(Source(entry.text), names, special, chance=chance) for entry in written}

    heads = _heads(keys, core, tokens)
    not_vectors = {name for role in SORTED if role != "vectors" for name in heads[role]}
    taken = not_vectors | heads["define"]
    tokens = {text: [*with_projections(row, heads["sets"], taken)] for text, row in tokens.items()}
    if chance:
        formulas = {entry.text: tokens[entry.text] for entry in written if entry.role == "formula"}
        tokens |= with_chance_signs(formulas, names.union(*heads.values()), heads["integers"])
    own = {entry.text: tokens[entry.text] for entry in written if entry.role in ("formula", "define")}
    check_shapes(own)
    counts = Counter(token.text for row in tokens.values() for token in row)
    for text, row in tokens.items():
        check_tokens(Source(text), row, names, taken)
        check_spacing(Source(text), row, names | {word for word, count in counts.items() if count > 1})
    marked = vector_letters(own, heads["vectors"], not_vectors)

    in_keys = (token for entry in written if entry.role != "formula" for token in tokens[entry.text])
    declared |= in_core.sequences | {token.text for token in in_keys if token.kind == "WORD"}
    letters = {token.text for row in tokens.values() for token in row if token.kind == "NAME"}
    letters |= {name.partition("_")[0] for name in names}

    def split(text: str, row: Sequence[Lexeme]) -> list[Lexeme]:
        known = in_core.in_core
        return [*split_words(Source(text), row, declared=declared, in_core=known, letters=letters, sets=heads["sets"])]

    return Layouts({text: parse(Source(text), split(text, row)) for text, row in tokens.items()}, marked)


def _heads(keys: list[Entry], core: Set[Entry], tokens: Tokens) -> Mapping[str, set[str]]:
    """By its field, the first letter or word of each name that is declared or defined."""
    heads: dict[str, set[str]] = {role: set() for role in DECLARING}
    for entry in keys:
        stem, row = core_key(entry.text).symbol.stem, () if entry in core else tokens[entry.text]
        first = [token.text for token in row if token.kind in ("NAME", "WORD")][:1]
        heads[entry.role].update(first or [stem, stem.partition("_")[0]])
    return heads
