"""Products of numbers and vectors. What might be a matrix or a cross product is not taken for one."""

import re
from dataclasses import dataclass, replace
from functools import partial
from itertools import pairwise

from ...messages import quoted
from ..syntax import NAME
from .evidence import CERTAIN, Evidence
from .grammar import Node
from .names import Vocabulary
from .pieces import POWER, PRODUCT, Piece, call, over, times
from .source import Source
from .unsupported import MATRIX

_CONSTANTS = frozenset("DGLRT")  # the capitals that papers use for bounds and Lipschitz constants
Operands = list[tuple[str, Piece]]  # each with the operator before it, or ""


@dataclass(frozen=True)
class Product:
    source: Source
    vocabulary: Vocabulary
    first: Node
    last: Node

    def of(self, operands: Operands) -> Piece:
        """Multiply from the left, once each `u^T v` and `u · v` is an inner product."""
        self._check_operators(operands)
        total, row, between = None, None, None
        for operator, piece in self._with_dot_as_transpose(operands):
            if operator == "/" and piece.vector:
                raise self.source.error(
                    "a vector cannot be a divisor; put an inner product in brackets", self.first.start
                )
            if piece.transposed and row is None:
                row = piece
                continue
            if row is not None and operator != "/" and not piece.vector and self._capitals(piece):
                between = piece if between is None else times(between, piece)
                continue
            if piece.vector and row is not None:
                if piece.transposed:
                    break
                piece, row, between = self._inner(row, between, piece), None, None
            if operator == "/":
                total = over(total or Piece("1"), piece)
            else:
                total = piece if total is None else self._times(total, piece)
        if total is None or row is not None:
            cause = "a transposed vector needs a vector after it, which is listed under 'vectors'"
            raise self.source.error(f"{cause}; for the last iterate, write ^{{(T)}}; {MATRIX}", self.first.start)
        return total

    def _inner(self, row: Piece, between: Piece | None, column: Piece) -> Piece:
        column = column if between is None else self._times(between, column)
        self.check_quadratic_form(row, column)
        return call("dot", row, column)

    def check_quadratic_form(self, *vectors: Piece) -> None:
        """In the inner product of x and `A x`, `A > 0` would say that a matrix is positive definite."""
        vector, image = sorted(vectors, key=lambda piece: len(piece.text))
        factor = Piece(image.text.removesuffix(f"*{vector.inside(POWER)}"))
        letters = {name.partition("_")[0] for name in self._capitals(factor)} - _CONSTANTS
        if letters and factor.text != image.text and image.level == PRODUCT:
            cause = f"{quoted(min(letters))} is in a quadratic form, so it has two readings: a number or a matrix"
            raise self.source.error(f"{cause}; write a number before the inner product; {MATRIX}", self.first.start)

    def _check_operators(self, operands: Operands) -> None:
        vectors = [at for at, (_, piece) in enumerate(operands) if piece.vector and not piece.transposed]
        if len(vectors) == 2 and not any(piece.transposed for _, piece in operands):
            operators = {operator for operator, _ in operands[vectors[0] + 1 : vectors[1] + 1]}
            if not operators & {"·", "/"}:
                cause = (
                    r"claims have no cross product, outer product or product by coordinates; write \langle u, v \rangle"
                )
                raise self.source.error(f"{cause} for the inner product of two vectors", self.first.start)
        for (_, left), (operator, right) in pairwise(operands):
            if operator == "·" and left.like_a_vector and right.like_a_vector:
                advice = "list vectors under 'vectors', or write * for a product"
                product = times(left, right).text
                raise self.source.ambiguous(self.first.start, self.last.end, product, "an inner product", advice)
            other = right if left.vector else left
            if operator == "·" and len(vectors) == 1 and left.vector != right.vector and _may_be_vector(other, right):
                advice = f"list {other.text} under 'vectors', or write * for a multiple"
                doubt = self.source.ambiguous(self.first.start, self.last.end, "a multiple", "an inner product", advice)
                self.vocabulary.provided(partial(Evidence.is_number, text=other.text), doubt)

    def _with_dot_as_transpose(self, operands: Operands) -> Operands:
        vectors = [at for at, (_, piece) in enumerate(operands) if piece.vector]
        if len(vectors) != 2 or all(operator != "·" for operator, _ in operands[vectors[0] + 1 : vectors[1] + 1]):
            return operands
        at = vectors[0]
        operator, row = operands[at]
        while at and operator in ("", "*") and self._capitals(operands[at - 1][1]) and operands[at - 1][0] != "/":
            at -= 1  # in `A x · y`, the capital acts on x
            operator, row = operands[at][0], self._times(operands[at][1], row)
        return [*operands[:at], (operator, replace(row, transposed=True)), *operands[vectors[0] + 1 :]]

    def _times(self, left: Piece, right: Piece) -> Piece:
        if left.vector != right.vector:
            for name, text in self._capitals(right if left.vector else left).items():
                advice = f"if it is a number, show that, as by assuming {name} > 0; {MATRIX}"
                cause = f"{quoted(name)} multiplies a vector, so it has two readings: a number or a matrix; {advice}"
                doubt = self.source.error(cause, self.first.start)
                if name.partition("_")[0] == "Sigma":  # Σ > 0 is said of a covariance
                    raise self.source.error(f"{cause.partition(';')[0]}; rename a number; {MATRIX}", self.first.start)
                self.vocabulary.provided(partial(Evidence.is_number, text=text), doubt)
        return times(left, right)

    def _capitals(self, piece: Piece) -> dict[str, str]:
        """The capital letters in a factor that is no vector, each with core text that stands for it."""
        found = re.findall(rf"(?<![\w.])(?=[A-Z])({NAME})(\[?)", "" if piece.vector else piece.text)
        known = self.vocabulary.vectors | self.vocabulary.integers
        return {name: f"{name}[0]" if bracket else name for name, bracket in found if name not in known}


def surely_a_vector(vocabulary: Vocabulary, *pieces: Piece) -> None:
    """Note that these stand where no coordinate could."""
    vocabulary.alike.append(frozenset({CERTAIN}).union(*(piece.letters for piece in pieces)))


def _may_be_vector(factor: Piece, right: Piece) -> bool:
    """Whether a name beside a dot and a vector is unlike a scalar, which is Greek and stands on the left."""
    name = re.fullmatch(rf"({NAME})(?:\[.*\])?", factor.text)
    return name is not None and (factor is right or len(name[1].partition("_")[0]) == 1)
