"""What a whole claim shows about its names: which are numbers, which are vectors, and which lie below which.

It is read from the claim's surface trees. A reading that is right only given such a fact waits for it as a `Proviso`.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence, Set
from dataclasses import dataclass
from itertools import combinations

from ...errors import InputError
from ..elaborator import CONSTANTS
from ..surface import Expression, Kind

CERTAIN = ""  # stands for whatever is surely a number, or surely a vector
_IDENTITY = re.compile(r"(?:I|Id)(?:_\w+)?")
_OF_MATRICES_TOO = ("sqrt", "exp", "log", "ln", "sum")
_MAY_BE_VECTORS = ("grad", "proj", "cases", "transpose", "outer", *_OF_MATRICES_TOO)
_APPLIED = (Kind.CALL, Kind.BINDER, Kind.APPLICATION)


@dataclass(frozen=True)
class Proviso:
    """What the claim must show for a reading to be right, and the error if it does not."""

    holds: Callable[[Evidence], bool]
    otherwise: InputError


class Evidence:
    """The facts of one claim. `alike` holds groups of subscripted letters that are of one sort."""

    def __init__(
        self,
        statements: Sequence[Expression],
        assumptions: Collection[Expression],
        *,
        integers: Set[str],
        vectors: Set[str],
        alike: Iterable[Set[str]],
    ) -> None:
        self._numbers = {
            by_sign: _NumberInference(statements, vectors, by_sign=by_sign).closure(integers)
            for by_sign in (True, False)
        }
        counts = Counter(name for statement in statements for name in statement.free_names())
        self.free_names = set(counts)
        self.only_in_one_assumption = {name for each in assumptions for name in each.free_names() if counts[name] == 1}
        self._sure_vectors = _connected(CERTAIN, alike)
        self._below = [pair for assumption in assumptions for pair in _ordered(assumption)]

    def is_number(self, tree: Expression, *, by_sign: bool = True) -> bool:
        """Whether the claim shows that this is no vector and no matrix.

        Without `by_sign`, it is not enough that a capital is compared with 0 or with other capitals, as matrices are.
        """
        return any(names <= self._numbers[by_sign] for names in _sufficient(tree))

    def is_vector(self, letter: str) -> bool:
        """Whether the letter, with its subscripts, stands somewhere that no coordinate could."""
        return letter in self._sure_vectors

    def is_below(self, low: Expression, high: Expression) -> bool:
        """Whether the assumptions put one name at or below another, but for whole numbers added to either."""
        reached = {low}
        while more := {upper for lower, upper in self._below if lower in reached} - reached:
            reached |= more
        return high in reached


class _NumberInference:
    """Rules of the form "if these names are numbers, so are those". A sequence `L[t]` goes by the name `L[]`."""

    def __init__(self, statements: Iterable[Expression], vectors: Set[str], *, by_sign: bool) -> None:
        self._vectors, self._by_sign = vectors, by_sign
        self._rules: dict[str, list[tuple[set[str], list[str]]]] = {}  # by a name that each rule waits for
        for statement in statements:
            self._visit(statement)

    def closure(self, numbers: Iterable[str]) -> set[str]:
        """These names, and all others that are then numbers."""
        found, pending = set(), [CERTAIN, *CONSTANTS, *numbers]
        while pending:
            if (name := pending.pop()) not in found:
                found.add(name)
                for missing, consequences in self._rules.pop(name, ()):
                    missing.discard(name)
                    if not missing:
                        pending += consequences
                        consequences.clear()  # the rules of one sum share them
        return found

    def _visit(self, node: Expression, *, acts_on_vector: bool = False) -> None:
        """A 1 may be the identity matrix, as in `(1 - A)*x` and `A*B == 1`, so there it shows nothing."""
        parts = node.operands
        without_ones = [part for part in parts if not part.is_number("1")]
        if node.kind is Kind.CHAIN and not _has_identity(node):
            ordered = any(sign[0] in "<>" for sign in node.signs)
            compound = any(part.operands for part in parts)
            certain = ordered and (self._by_sign or not all(map(_may_be_matrix, parts)))
            self._same_sort(without_ones if compound and not ordered else parts, certain=certain)
        elif node.kind is Kind.SUM:
            self._same_sort(without_ones if acts_on_vector else parts)
        elif node.kind is Kind.PRODUCT:
            self._same_sort(
                [part for sign, part in zip(node.signs, parts[1:], strict=True) if sign == "/"], certain=True
            )
            acts_on_vector = acts_on_vector or self._has_vector(node)
        elif node.kind is Kind.ELEMENT or (node.kind is Kind.CALL and node.symbol in ("max", "min", "floor", "ceil")):
            self._same_sort(parts, certain=True)
        elif node.has_range:
            self._same_sort(parts[1:], certain=True)
        elif node.kind is Kind.CALL and node.symbol in ("smooth", "lipschitz", "strongly_convex"):
            self._same_sort(parts[1:2], certain=True)
        for part in parts:
            self._visit(part, acts_on_vector=acts_on_vector)

    def _same_sort(self, parts: Sequence[Expression], *, certain: bool = False) -> None:
        names = [name for part in parts if not self._has_vector(part) for name in _number_parts(part)]
        alone = {part.symbol for part in parts if certain and part.is_name()}
        names = [name for name in names if not _IDENTITY.fullmatch(name) or name in alone]
        for missing in [{CERTAIN}] if certain else (each for part in parts for each in _sufficient(part)):
            for name in missing:
                self._rules.setdefault(name, []).append((missing, names))

    def _has_vector(self, node: Expression) -> bool:
        if node.kind in (Kind.NAME, Kind.ELEMENT):
            return node.symbol in self._vectors
        if node.kind in (Kind.CALL, Kind.APPLICATION) and node.symbol not in _MAY_BE_VECTORS:
            return (node.symbol or node.operands[0].symbol) in self._vectors
        return any(map(self._has_vector, node.operands))


def not_negative_names(assumption: Expression) -> set[str]:
    """The names that a chain puts above a number without a sign, as in 0 < a <= b."""
    lowest, *rest = _rising(assumption) or [assumption]
    return {side.symbol for side in rest if side.is_name() and lowest.is_number()}


def is_not_negative(tree: Expression, names: Set[str]) -> bool:
    """Whether it has no minus sign, and is built from these names by operations that keep a value from below 0."""
    if tree.kind in (Kind.NAME, Kind.ELEMENT):
        return tree.is_name() and tree.symbol in names
    keeps = tree.kind not in _APPLIED or tree.symbol in ("sqrt", "exp", "abs", "max", "min")
    signed = tree.is_negative or "-" in tree.signs
    return keeps and not signed and all(is_not_negative(operand, names) for operand in tree.operands)


def without_offset(side: Expression) -> Expression:
    """The T of T + 1, and anything else as it is."""
    return side.operands[0] if side.kind is Kind.SUM and all(part.is_number() for part in side.operands[1:]) else side


def _name(node: Expression) -> str:
    return f"{node.symbol}[]" if node.kind is Kind.ELEMENT else node.symbol


def _may_be_matrix(side: Expression) -> bool:
    return side.is_number("0") or any(name[0].isupper() for name in _number_parts(side))


def _has_identity(relation: Expression) -> bool:
    """As in `A <= L*I`, which compares matrices."""
    capitals = {name for name in relation.names() | relation.sequences() if name[0].isupper()}
    return len(capitals) > 1 and any(map(_IDENTITY.fullmatch, capitals))


def _sufficient(node: Expression) -> list[set[str]]:
    """Sets of names, each enough to make this a number if they all are."""
    if node.is_number():
        return [{CERTAIN}] if node.symbol.strip("0.") else []
    if node.kind in (Kind.NAME, Kind.ELEMENT):
        return [{_name(node)}]
    if node.kind in _APPLIED and node.symbol not in _OF_MATRICES_TOO:
        return [{CERTAIN}]
    if node.kind is Kind.SUM:
        return [names for part in node.operands for names in _sufficient(part)]
    if node.kind is Kind.PRODUCT or (node.kind is Kind.POWER and node.operands[0].is_name("e")):
        choices = [_sufficient(part) for part in node.operands]
        return [set().union(*(min(each, key=len) for each in choices))] if all(choices) else []
    return _sufficient(node.operands[0])


def _number_parts(node: Expression) -> Iterator[str]:
    """The names that are numbers if this is one. Bars and a superscript T before a factor hide what they hold."""
    if node.kind in (Kind.NAME, Kind.ELEMENT):
        yield _name(node)
    factors = node.operands[:-1] if node.kind is Kind.PRODUCT else ()
    transposed = any(factor.kind is Kind.POWER and factor.operands[1].is_name("T") for factor in factors)
    hidden = node.kind is Kind.ELEMENT or (node.kind in _APPLIED and node.symbol not in _OF_MATRICES_TOO)
    if not transposed and not hidden:
        yield from (name for part in node.operands for name in _number_parts(part))


def _rising(relation: Expression) -> Sequence[Expression]:
    """The sides of a chain of inequalities from the lowest, or none if they do not all point one way."""
    signs = {sign[0] for sign in relation.signs if relation.kind is Kind.CHAIN} - {"="}
    return relation.operands if signs == {"<"} else relation.operands[::-1] if signs == {">"} else ()


def _ordered(assumption: Expression) -> Iterator[tuple[Expression, Expression]]:
    sides = [side for side in map(without_offset, _rising(assumption)) if not side.operands]
    return combinations(sides if len(sides) < 20 else (), 2)


def _connected(start: str, groups: Iterable[Set[str]]) -> set[str]:
    found, waiting = {start}, list(dict.fromkeys(map(frozenset, groups)))
    while joined := [group for group in waiting if not found.isdisjoint(group)]:
        found.update(*joined)
        waiting = [group for group in waiting if not group <= found]
    return found
