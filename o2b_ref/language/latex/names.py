"""Decorated letters as core names, and what the whole of a claim says about each."""

from __future__ import annotations

from collections.abc import Callable, Set
from dataclasses import dataclass, field, replace
from functools import cached_property

from ...errors import InputError
from .evidence import Evidence, Proviso
from .grammar import Node
from .indices import Index, index_of
from .sorts import Sorts
from .source import Source

TRANSPOSES = ("T", "t", "H")  # the letters that mark one, as a superscript
_DECORATIONS = ("bar", "hat", "tilde", "star", "prime")


@dataclass(frozen=True)
class Symbol:
    """A letter with its accents, marks and labels (`stem`), its subscript, and the scripts that are left."""

    stem: str
    subscript: Node | None = None
    rest: tuple[Node, ...] = ()
    letter: str = ""
    start: int = 0
    end: int = 0

    @property
    def indices(self) -> list[Index | None]:
        if self.subscript is None:
            return []
        listed = self.subscript.parts if self.subscript.text in ("{}", "()") else [self.subscript]
        return [index_of(part) for part in listed]

    @property
    def name(self) -> str | None:
        """As a single name, if its subscript is simple enough: `w_{t+1}` and `w_{1+t}` are `w_t_plus_1`."""
        if self.subscript is not None and self.subscript.text.isdigit():  # x_{01} is a pair of indices, and not x_1
            return f"{self.stem}_{self.subscript.text}"
        name = self.stem
        for index in self.indices:
            if index is None or (words := index.words()) is None:
                return None
            if name != self.stem and words[0] == "minus":  # x_{t,-1} must not be x_{t-1}
                return None
            name = "_".join([name, *words])
        return name


def symbol_of(factor: Node) -> Symbol | None:
    """The factor as a decorated letter, or None if it is something else."""
    head = factor.head
    if head.kind == "NAME":
        symbol = Symbol(head.text, letter=head.text)
    elif head.kind == "ACCENT" or (head.text == "{}" and len(head.parts) == 1):
        inner = symbol_of(head.parts[0])
        if inner is None or inner.rest:
            return None
        symbol = replace(inner, stem=f"{inner.stem}_{head.text}") if head.kind == "ACCENT" else inner
    else:
        return None
    labels = ""
    for script in factor.scripts:
        if script.kind == "MARK" and script.text in _DECORATIONS:
            symbol = replace(symbol, stem=f"{symbol.stem}_{script.text}")
        elif script.kind == "LABEL" and symbol.subscript is None:
            labels += f"_{script.text}"
        elif script.kind == "SUB" and symbol.subscript is None and len(script.parts) == 1:
            symbol = replace(symbol, subscript=script.parts[0].bare)
        else:
            symbol = replace(symbol, rest=(*symbol.rest, script))
    return replace(symbol, stem=symbol.stem + labels, start=factor.start, end=factor.end)


def symbols_in(tree: Node) -> list[tuple[Symbol, Node | None]]:
    """Each symbol, with the factor that follows it with no operator between."""
    found: list[tuple[Symbol, Node | None]] = []
    pending: list[tuple[Node, Node | None]] = [(tree, None)]
    while pending:
        node, after = pending.pop()
        if symbol := symbol_of(node):
            found.append((symbol, after))
            pending += [(part, None) for part in (symbol.subscript, *symbol.rest) if part is not None]
        else:
            following = [*node.parts[1:], None] if node.kind == "term" else [None] * len(node.parts)
            pending += zip(node.parts, following, strict=True)
    return found


def names_in(index: Node, integers: Set[str] = frozenset()) -> set[str]:
    """The names in an index, each whole: `t'` is `t_prime`, and not `t`. But `A_t` is `A`, if that is an integer."""
    return {symbol.stem if symbol.stem in integers else symbol.name or symbol.stem for symbol, _ in symbols_in(index)}


def leading_symbol(factor: Node) -> Symbol | None:
    """The factor as a decorated letter, or the function of which it is a value."""
    return symbol_of(factor.head.parts[0] if factor.head.kind == "APPLY" else factor)


@dataclass(frozen=True)
class UnderstoodNorm:
    """Bars that do not name their norm, and were read as the declared one or as its dual."""

    source: Source
    bars: Node
    norm: str
    is_dual: bool


@dataclass
class Vocabulary(Sorts):
    """What the names of one claim are, and what the readings of its formulas leave to be confirmed."""

    integers: set[str] = field(default_factory=set)
    dimension: str = ""
    defined: set[str] = field(default_factory=set)
    sequences: set[str] = field(default_factory=set)  # a subscript of one of these is an index
    values: set[str] = field(default_factory=lambda: {"e", "pi"})  # seen where they cannot be a function
    not_negative: set[str] = field(default_factory=lambda: {"e", "pi"})  # plainly so, by an assumption
    in_core: set[str] = field(default_factory=set)  # the names, with no index, in core text
    whole: set[str] = field(default_factory=set)  # declared or defined with their subscript, as `g_t`
    standing: set[str] = field(default_factory=set)  # seen as a value, outside subscripts and letters' superscripts
    bare_vectors: set[str] = field(default_factory=set)  # the vectors that are seen with no index
    bare_matrices: set[str] = field(default_factory=set)  # likewise the matrices
    vector_letters: set[str] = field(default_factory=set)  # `w`, if `w`, `w_t` or `w^*` is a vector
    iterated: set[str] = field(default_factory=set)  # the vectors with an index in a superscript, as `x^t`
    subscripted: set[str] = field(default_factory=set)  # the sequences with an index in a subscript, as `x_i`
    summed_over: set[str] = field(default_factory=set)  # the index of any sum or "for all" in the claim
    index_counts: set[tuple[str, int]] = field(default_factory=set)  # each letter, with how many indices it is seen
    marks_of_norms: set[str] = field(default_factory=set)  # what stands under double bars
    understood_norms: list[UnderstoodNorm] = field(default_factory=list)
    sizes: set[str] = field(default_factory=set)  # the d of each R^d
    alike: list[frozenset[str]] = field(default_factory=list)  # subscripted vectors that are added or equated
    provisos: list[Proviso] = field(default_factory=list)

    def provided(self, holds: Callable[[Evidence], bool], otherwise: InputError) -> None:
        """Note that a reading is right only if the whole claim shows something."""
        self.provisos.append(Proviso(holds, otherwise))

    @cached_property
    def like_elements(self) -> dict[str, list[str]]:
        """The names in core text that look like an element, such as `a_1` or `a_t`, by their stem."""
        found: dict[str, list[str]] = {}
        for name in self.in_core:
            stem, _, tail = name.rpartition("_")
            if len(tail) == 1 or tail.isdigit() or tail in self.integers:
                found.setdefault(stem, []).append(name)
        return found
