"""A symbol as a variable or as an element of a sequence, and as a number or a vector."""

from collections.abc import Callable, Sequence, Set
from dataclasses import dataclass
from itertools import pairwise

from ...errors import InputError
from .. import surface
from ..surface import Expression, Kind
from .evidence import CERTAIN
from .grammar import Node
from .indices import COUNTERS, index_of
from .matrix_entries import entry_advice
from .names import Symbol, Vocabulary, names_in
from .operands import Operand, call, times
from .source import Source
from .symbols import GREEK
from .unsupported import COORDINATE

_LABELS = frozenset(
    {"min", "max", "inf", "sup", "lim", "opt", "best", "true", "init", "start", "end", "stop", "final", "new", "old"}
    | {"int", "out", "tot", "total", "avg", "train", "test", "val", "est", "ref", "reg", "eff", "crit", "mix", "noise"}
    | {"bar", "hat", "tilde", "star", "prime"}
)


@dataclass(frozen=True)
class Variables:
    """Translates the symbols at one place in a formula."""

    source: Source
    vocabulary: Vocabulary
    bound: frozenset[str]  # the names that are an index anywhere in the formula
    indices: frozenset[str]  # those that are one here
    variables: frozenset[str]  # the names that take every value of their sort here
    places: frozenset[str]  # the indices that run up to the dimension
    translate: Callable[[Node], Operand]  # for an index

    def iterate(self, symbol: Symbol) -> Node | None:
        """The index of a vector's iterate, as in x^k and x^{(t+1)}. A vector has no powers."""
        if symbol.stem not in self.vocabulary.vectors or symbol.subscript is not None or not symbol.rest:
            return None
        script = symbol.rest[0]
        if script.kind != "SUP" or len(script.parts) > 1 or (index := index_of(script.parts[0])) is None:
            return None
        plain = script.parts[0].bare.text == "T" or (not index.names and index.offset not in (0, 1))
        if plain and not script.in_parentheses:
            return None
        self.vocabulary.iterated.add(symbol.stem)
        advice = f"put every index of {symbol.stem} in one place, or give one of the two sequences another letter"
        readings = f"an element of the sequence {symbol.stem} that has subscripts", "of another one"
        refusal = self.source.ambiguous(symbol.start, script.end, *readings, advice)
        self.vocabulary.provided(lambda _: symbol.stem not in self.vocabulary.subscripted, refusal)
        return script.parts[0].bare

    def symbol(self, symbol: Symbol, node: Node) -> Operand:
        vocabulary, name = self.vocabulary, symbol.name
        for before, script in zip(node.scripts, node.scripts[1:], strict=False):
            after_letter = before.kind == "SUP" and before.parts[-1].kind == "NAME"
            if after_letter and script.kind != "SUP" and not self.source.is_latex:
                raise self.source.ambiguous(node.start, node.end, "a subscript of the base", "of the exponent")
        for script in (script for script in node.scripts if script.kind == "SUB" and script.in_parentheses):
            if len(script.parts[0].parts[0].parts) == 1:
                advice = "remove the brackets, or give the sorted values another letter"
                raise self.source.ambiguous(node.start, script.end, "an element", "an order statistic", advice)
        self._check_one_index(symbol, node)
        if symbol.subscript is not None and symbol.stem in vocabulary.sequences:
            element = self._subscripted(symbol.stem, symbol.subscript, node)
            for clash in sorted(vocabulary.like_elements.get(symbol.stem, ())):
                indexed = f"{symbol.stem}[{clash.rpartition('_')[2]}]"
                advice = f"{symbol.stem} is a sequence here, so write {indexed} where there is no LaTeX or Unicode"
                raise self.source.error(
                    f"'{clash}' has two readings: a name of its own or {indexed}; {advice}", node.start
                )
            return element
        if symbol.subscript is not None and symbol.subscript.names() & self.indices:
            raise self.source.error("write this element of a sequence with square brackets", node.start)
        varying = names_in(symbol.subscript) & self.variables if symbol.subscript else set()
        if varying and name not in vocabulary.whole:
            advice = "list an index under 'integers', and write a function's argument in brackets"
            raise self.source.ambiguous(node.start, node.end, "one number", f"one for each {min(varying)}", advice)
        if name is None:
            raise self.source.error(
                "this subscript cannot be part of a name; list its names under 'integers'", node.start
            )
        if name in self.bound - self.indices - vocabulary.integers:
            raise self.source.error(
                f"'{name}' is an index, but here it is outside its sum; add brackets or rename it", node.start
            )
        return self._named(symbol, name, node)

    def _subscripted(self, letter: str, subscript: Node, node: Node) -> Operand:
        """An element, or a coordinate: its index runs up to the dimension, or the vector is seen without it."""
        vocabulary = self.vocabulary
        *first, last = subscript.parts if subscript.text == "{}" else [subscript]
        shorter = bool(first) and (letter, len(first)) in vocabulary.index_counts
        if letter in vocabulary.vectors and (shorter or last.text in self.places):
            return call("coord", self._with_coordinates(letter, first, node), Operand(self._index(letter, last)))
        if letter in vocabulary.matrices and first:
            if len(first) > 1 or not {first[0].text, last.text} <= self.places:
                raise self._entry_or_matrix(letter, node, "an entry", "i, j")
            column = times(Operand(surface.name(letter)), call("unit", self.translate(last)))
            return call("coord", column, self.translate(first[0]))
        if letter in vocabulary.matrices:
            if _may_be_two_indices(subscript):
                raise self._entry_or_matrix(letter, node, "an entry", "t")
            refusal = self._entry_or_matrix(letter, node, "a row, a column or an entry", "t")
            vocabulary.provided(lambda _: letter not in vocabulary.bare_matrices, refusal)
        vocabulary.subscripted.add(letter)
        element = self.element(letter, [*first, last], node)
        if first and element.vector:
            advice = f"write {letter}[t, i] for a vector, and [{letter}_t]_i for a coordinate"
            refusal = self.source.ambiguous(node.start, node.end, "a vector with two indices", "a coordinate", advice)
            vocabulary.provided(lambda shown: shown.is_vector(letter), refusal)
        return element

    def _entry_or_matrix(self, letter: str, node: Node, part: str, indices: str) -> InputError:
        advice = f"{entry_advice(letter)}, and {letter}[{indices}] for a matrix"
        return self.source.ambiguous(node.start, node.end, part, "one of a family of matrices", advice)

    def _with_coordinates(self, letter: str, indices: Sequence[Node], node: Node) -> Operand:
        vocabulary = self.vocabulary
        for script in (script for script in node.scripts if script.kind == "SUP"):
            if script.names() & COUNTERS or script.parts[-1].bare.text in ("0", "1"):
                advice = (
                    f"write an iterate's index first, as in {letter}_{{t,i}}; for a power, put the base in brackets"
                )
                raise self.source.ambiguous(node.start, script.end, "a power", "an iterate's coordinate", advice)
        if indices:
            vocabulary.subscripted.add(letter)
            vocabulary.alike.append(frozenset({letter, CERTAIN}))
            return self.element(letter, indices, node)
        advice = f"{COORDINATE}, and one of a sequence as {letter}[i]"
        refusal = self.source.ambiguous(node.start, node.end, "a coordinate", "one of a sequence of vectors", advice)
        vocabulary.provided(
            lambda _: letter in vocabulary.bare_vectors or letter not in vocabulary.subscripted, refusal
        )
        return Operand(surface.name(letter))

    def _check_one_index(self, symbol: Symbol, node: Node) -> None:
        """Indices side by side, as in a_{ij}, x_{i1} and n_{k\\ell}, are neither a label nor a product."""
        integers = self.bound | self.indices | self.vocabulary.integers
        known = integers | self.vocabulary.sequences
        labels = [script for script in node.scripts if script.kind == "LABEL"]
        words = [label.text for label in labels if not self._is_upright(label) or set(label.text) <= COUNTERS]
        words += [name for name in symbol.subscript.names() if name not in known] if symbol.subscript else []
        double = any(_is_row_of_indices(word, integers, self.indices | self.vocabulary.summed_over) for word in words)
        for term in (each for each in (symbol.subscript.walk() if symbol.subscript else ()) if each.kind == "term"):
            kinds = [(part.head.kind, part.text) for part in term.parts]
            double |= any(b[0] in ("NAME", "NUMBER") and (a[0] == "NAME" or a[1] == "1") for a, b in pairwise(kinds))
        for label in (label for label in labels if label.text in self.indices):
            raise self.source.ambiguous(node.start, label.end, "a label", "an index", "write an index in plain italics")
        if double:
            cause = "put a comma between two indices"
            raise self.source.error(f"{cause}; for a product, write *, and for a label, \\mathrm{{...}}", node.start)

    def _is_upright(self, label: Node) -> bool:
        return "\\" in self.source.text[label.start : label.end]

    def _named(self, symbol: Symbol, name: str, node: Node) -> Operand:
        vocabulary, tree = self.vocabulary, surface.name(name)
        if name in self.indices | vocabulary.integers:
            return Operand(tree)
        if name in vocabulary.vectors:
            subscripted = symbol.subscript is not None and name not in vocabulary.whole
            return self._vector(tree, symbol.stem if subscripted else CERTAIN, node)
        if symbol.letter in vocabulary.vector_letters and name not in vocabulary.whole:
            advice = f"list {name} under 'vectors', or show it to be a number, as by assuming {name} > 0"
            self._provided_a_number(tree, node, advice)
            return Operand(tree, like_a_vector=True)
        return Operand(tree, like_a_vector=name in vocabulary.sequences and name not in vocabulary.whole)

    def _vector(self, tree: Expression, letter: str, node: Node) -> Operand:
        """With a `letter`, it is subscripted. If that letter is a vector by itself too, this may be its coordinate."""
        if letter in self.vocabulary.bare_vectors:
            advice = f"for vectors, list {letter}_t under 'vectors'; {COORDINATE}"
            refusal = self.source.ambiguous(
                node.start, node.end, "one of a sequence of vectors", "a coordinate", advice
            )
            self.vocabulary.provided(lambda shown: shown.is_vector(letter), refusal)
        return Operand(tree, vector=True, letters=frozenset({letter}))

    def _index(self, sequence: str, index: Node) -> Expression:
        integers = self.vocabulary.integers
        if strangers := names_in(index, integers & self.vocabulary.sequences) - self.indices - integers:
            name = min(strangers)
            advice = f"list it under 'integers', or give its range, as in \\forall {name} = 1, ..., T"
            raise self.source.error(f"'{name}' is an index of the sequence '{sequence}', so {advice}", index.start)
        position = self.translate(index).tree
        if any(map(_is_fraction, position.operands if position.kind is Kind.SUM else [position])):
            raise self.source.error(
                "an index is a whole number; give the half steps a sequence of their own", index.start
            )
        return position

    def element(self, sequence: str, indices: Sequence[Node], node: Node) -> Operand:
        tree = Expression(Kind.ELEMENT, sequence, tuple(self._index(sequence, index) for index in indices))
        if sequence in self.vocabulary.vectors:
            return self._vector(tree, sequence, node)
        if sequence.partition("_")[0] in self.vocabulary.vector_letters and sequence not in self.vocabulary.not_numbers:
            advice = f"list {sequence} under 'vectors', or show it to be a number, as by assuming a bound on it"
            self._provided_a_number(tree, node, advice)
            return Operand(tree, like_a_vector=True)
        return Operand(tree)

    def _provided_a_number(self, tree: Expression, node: Node, advice: str) -> None:
        refusal = self.source.ambiguous(node.start, node.end, "a number", "a vector", advice)
        self.vocabulary.provided(lambda shown: shown.is_number(tree), refusal)


def _may_be_two_indices(subscript: Node) -> bool:
    """As 12, 2j and (i+1)j may, which have no comma."""
    side_by_side = subscript.kind == "term" and not any(part.kind in ("TIMES", "OVER") for part in subscript.parts)
    return side_by_side or (subscript.kind == "NUMBER" and len(subscript.text) > 1)


def _is_fraction(term: Expression) -> bool:
    return (term.is_number() and "." in term.symbol) or (term.signs == ("/",) and not term.names())


def _is_row_of_indices(word: str, integers: Set[str], indices: Set[str]) -> bool:
    """Whether each letter is one of the `integers`, or any is one of the `indices`, and it is no usual label."""
    letters = {letter for letter in word if not letter.isdigit()}
    if len(word) < 2 or word in _LABELS or word in GREEK:
        return False
    return letters <= integers or not letters.isdisjoint(indices)
