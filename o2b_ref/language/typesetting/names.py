"""Names as symbols: `w_star` as w*, `Delta_1` as Δ₁. A name that would look like something else is set verbatim."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

from ...kernel.geometry import DIMENSION
from ...kernel.terms import FUNCTION, NORM, OUTCOME, Term
from ..latex.symbols import FUNCTIONS, GREEK, PROSE
from ..randomness import indices_of
from . import boxes
from .boxes import Box, Row

_GREEK = GREEK - {"omicron", "upsilon", "Upsilon"}  # these would pass for an o, a u, a v or a Y, and are spelt out
_LATIN = {"nu": "v", "rho": "p", "iota": "i", "chi": "x", "omega": "w"}  # the letter that each could be taken for
_SIGNS = {"plus": "+", "minus": "-"}
_MARKS = ("star", "prime")


@dataclass(frozen=True)
class _Shape:
    """A stem, with its accent or `cal`, the marks at its upper right, and the words of its subscript."""

    stem: str
    accent: str
    marks: tuple[str, ...]
    labels: tuple[str, ...]


@lru_cache(maxsize=4096)
def _shape(name: str) -> _Shape | None:
    if not re.fullmatch(r"[A-Za-z][A-Za-z0-9]*(_[A-Za-z0-9]+)*'*", name):
        return None
    stem, *words = name.rstrip("'").split("_") + ["prime"] * name.count("'")
    if stem in FUNCTIONS | PROSE | {"sup", "inf"}:
        return None
    accents = [*boxes.ACCENTS, *(["cal"] if re.fullmatch("[A-Z]", stem) else [])]
    accent = words.pop(0) if words and words[0] in accents else ""
    marks, labels = (tuple(word for word in words if (word in _MARKS) is wanted) for wanted in (True, False))
    return _Shape(stem, accent, marks, labels)


def _look(shape: _Shape | None) -> _Shape | None:
    """The same for shapes that differ only in letters that look alike."""
    return shape and replace(shape, stem=_latin(shape.stem), labels=tuple(map(_latin, shape.labels)))


def _latin(word: str) -> str:
    return _LATIN.get(word, word)


def _signs_of(term: Term) -> list[tuple[str, str]]:
    """The stem and the accent of each name that would pass for the sign of this operator."""
    if term.op == "outcome":
        return [("omega", "")] if term.name.startswith("omega") else []
    return {"past": [("F", "cal")], "P": [("Pr", "")], "Var": [("Var", "")]}.get(term.op, [])


def letters_of(name: str) -> list[str]:
    """What a reader sees in it, stem first: `nu_2t` has a v and a t."""
    return [_latin(word) for word in re.findall("[A-Za-z]+", name)]


class Names:
    """The symbols of one claim. `terms` holds all that it shows, so that no two of its names look alike.

    `indices` are those that no sum or forall binds, such as the t of a definition of `eta[t]`.
    """

    def __init__(self, terms: Sequence[Term], indices: Iterable[str] = ()) -> None:
        every = {part for term in terms for part in term.walk()}
        parts = {part for part in every if (part.is_variable or part.is_element) and part.sort != OUTCOME}
        self._reserved = {stem for part in every for stem in _signs_of(part)}
        bound = {part.args[1].name for part in every if part.is_binder and part.args[1].op == "int"}
        self._indices = {stem for name in (*bound, *indices) for stem in letters_of(name)[:1]}
        self._plain = {_latin(part.name) for part in parts if not indices_of(part)}
        self._sequences = {_look(_shape(part.name)) for part in parts if indices_of(part)}
        self._looks = Counter(map(_look, {_shape(part.name) for part in parts}))
        self._counts = Counter(map(_shape, {part.name for part in parts}))
        self.norms = {part for part in parts if part.sort == NORM}
        self.has_primes = any("prime" in part.name for part in parts if part.sort == FUNCTION)
        declared = {part.name for part in every if part.op == "dimension"} - {DIMENSION.name}
        spare = DIMENSION.name if any(part.name == "d" for part in parts) else "d"
        self.dimension = self.symbol(min(declared, default=spare))

    def symbol(self, name: str, index: Row = (), power: Row = ()) -> Box:
        """With `index`, an element of the sequence."""
        shape = _shape(name)
        if name == "0":  # the zero vector
            return boxes.numeral(name)
        if shape is None or self._counts[shape] > 1 or self._misleads(shape, is_sequence=bool(index)):
            return boxes.scripted(boxes.verbatim(name), index, power)
        base = Box(rf"\mathcal{{{shape.stem}}}") if shape.accent == "cal" else _token(shape.stem)
        base = boxes.accented(base, shape.accent) if shape.accent in boxes.ACCENTS else base
        below = boxes.listed(row for row in (_labels(shape.labels), index) if row)
        if not shape.marks:
            return boxes.scripted(base, below, power)
        marked = boxes.scripted(base, below, tuple(map(boxes.operator, shape.marks)))
        return boxes.scripted(boxes.fenced((marked,)), above=power) if power else marked

    def outcome(self, name: str) -> Box:
        """One that is shown: ω, ω′, ω″, and then ω₃."""
        primes = name.count("'")
        if primes > 2:
            return boxes.scripted(_token("omega"), (boxes.numeral(str(primes)),))
        return boxes.scripted(_token("omega"), above=(boxes.operator("prime"),) * primes)

    def is_word(self, name: str) -> bool:
        """Does it take more than one letter, and so need space beside it?"""
        shape = _shape(name)
        return shape is None or (len(shape.stem) > 1 and shape.stem not in _GREEK) or "mathtt" in self.symbol(name).tex

    def _misleads(self, shape: _Shape, *, is_sequence: bool) -> bool:
        """Would it pass for something else: `nu` beside `v`, `a_t` under a sum over t, `a_1` beside a sequence `a`?"""
        look = _look(shape)
        if (look != shape and self._looks[look] > 1) or (shape.stem, shape.accent) in self._reserved:
            return True
        if self._indices.intersection(letters_of("_".join(shape.labels))):
            return True
        return not is_sequence and any(
            _look(replace(shape, labels=shape.labels[:cut])) in self._sequences
            and {*self._plain, *_SIGNS}.issuperset(letters_of("_".join(shape.labels[cut:])))
            for cut in range(len(shape.labels))
        )


def _token(text: str) -> Box:
    if text in _GREEK:
        return Box(r"\varepsilon" if text == "epsilon" else f"\\{text}")
    if text.isdigit():
        return boxes.numeral(text)
    return Box(text) if len(text) == 1 else boxes.word(text)


def _labels(words: tuple[str, ...]) -> Row:
    """`t_plus_1` is t + 1, and other words are set apart by commas."""
    if len(words) > 2 and len(words) % 2 and all(word in _SIGNS for word in words[1::2]):
        return tuple(boxes.operator(_SIGNS[word]) if at % 2 else _token(word) for at, word in enumerate(words))
    return boxes.listed((_token(word),) for word in words)
