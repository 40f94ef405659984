"""Products of numbers and vectors. What might be a matrix or a cross product is not taken for one."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from itertools import pairwise

from ...messages import quoted
from ..surface import Expression, Kind
from .evidence import CERTAIN, Evidence
from .grammar import Node
from .names import Vocabulary
from .operands import Operand, call, numeral, over, times
from .source import Source
from .unsupported import IDENTITY, MATRIX

_CONSTANTS = frozenset("DGLRT")  # the capitals that papers use for bounds and Lipschitz constants
Factors = list[tuple[str, Operand]]  # each with the operator before it, or ""


@dataclass(frozen=True)
class Product:
    """Multiplies the factors that stand from `first` to `last` in a formula."""

    source: Source
    vocabulary: Vocabulary
    first: Node
    last: Node

    def of(self, operands: Factors) -> Operand:
        """Multiply from the left, once each `u^T v` and `u · v` is an inner product."""
        self._check_operators(operands)
        total, row, between = None, None, None
        for operator, operand in self._with_dot_as_transpose(operands):
            if operator == "/" and operand.vector:
                raise self.source.error(
                    "a vector cannot be a divisor; put an inner product in brackets", self.first.start
                )
            if operand.transposed and row is None:
                row = operand
                continue
            if row is not None and operator != "/" and not operand.vector and self._may_be_matrix(operand):
                between = operand if between is None else times(between, operand)
                continue
            if operand.vector and row is not None:
                if operand.transposed:
                    break
                operand, row, between = self._inner(row, between, operand), None, None
            if operator == "/":
                total = over(total or numeral("1"), operand)
            else:
                total = operand if total is None else self._times(total, operand)
        if total and total.vector and row and not between and row is operands[-1][1] and self.vocabulary.matrices:
            return call("outer", total, row)
        if total is None or row is not None:
            cause = "a transposed vector needs a vector after it, which is listed under 'vectors'"
            raise self.source.error(f"{cause}; for the last iterate, write ^{{(T)}}; {MATRIX}", self.first.start)
        return total

    def _inner(self, row: Operand, between: Operand | None, column: Operand) -> Operand:
        column = column if between is None else self._times(between, column, in_a_form=True)
        self.check_quadratic_form(row, column)
        return call("dot", row, column)

    def check_quadratic_form(self, *vectors: Operand) -> None:
        """In the inner product of x and `A x`, `A > 0` would say that a matrix is positive definite."""
        vector, image = sorted((operand.tree for operand in vectors), key=lambda tree: tree.depth)
        factors = image.operands[:-1] if image.signs[-1:] == ("*",) and image.operands[-1] == vector else ()
        capitals = (name for factor in factors for name in self._capitals(Operand(factor)))
        if letters := {name.partition("_")[0] for name in capitals} - _CONSTANTS:
            cause = f"{quoted(min(letters))} is in a quadratic form, so it has two readings: a number or a matrix"
            raise self.source.error(f"{cause}; write a number before the inner product; {MATRIX}", self.first.start)

    def _check_operators(self, operands: Factors) -> None:
        vectors = [at for at, (_, operand) in enumerate(operands) if operand.vector and not operand.transposed]
        if len(vectors) == 2 and not any(operand.transposed for _, operand in operands):
            operators = {operator for operator, _ in operands[vectors[0] + 1 : vectors[1] + 1]}
            if not operators & {"·", "/"}:
                cause = (
                    r"claims have no cross product, outer product or product by coordinates; write \langle u, v \rangle"
                )
                raise self.source.error(f"{cause} for the inner product of two vectors", self.first.start)
        for at, (operator, _) in enumerate(operands):
            if operator == "×" and _may_be_crossed(operands[:at], operands[at:]):
                advice = "write * for a multiple; claims have no cross product"
                raise self.source.ambiguous(self.first.start, self.last.end, "a multiple", "a cross product", advice)
        for (_, left), (operator, right) in pairwise(operands):
            if operator == "·" and left.like_a_vector and right.like_a_vector:
                advice = "list vectors under 'vectors', or write * for a product"
                product = times(left, right).text
                raise self.source.ambiguous(self.first.start, self.last.end, product, "an inner product", advice)
            other = right if left.vector else left
            if operator == "·" and len(vectors) == 1 and left.vector != right.vector and _may_be_vector(other, right):
                if self.vocabulary.is_matrix(other.tree):
                    continue
                advice = f"list {other.text} under 'vectors', or write * for a multiple"
                refusal = self.source.ambiguous(
                    self.first.start, self.last.end, "a multiple", "an inner product", advice
                )
                self.vocabulary.provided(partial(Evidence.is_number, tree=other.tree), refusal)

    def _with_dot_as_transpose(self, operands: Factors) -> Factors:
        vectors = [at for at, (_, operand) in enumerate(operands) if operand.vector]
        if len(vectors) != 2 or all(operator != "·" for operator, _ in operands[vectors[0] + 1 : vectors[1] + 1]):
            return operands
        at = vectors[0]
        operator, row = operands[at]
        while (
            at
            and operator in ("", "*", "×")
            and self._may_be_matrix(operands[at - 1][1])
            and operands[at - 1][0] != "/"
        ):
            at -= 1  # in `A x · y`, the capital acts on x
            operator, row = operands[at][0], self._times(operands[at][1], row)
        return [*operands[:at], (operator, replace(row, transposed=True)), *operands[vectors[0] + 1 :]]

    def _times(self, left: Operand, right: Operand, *, in_a_form: bool = False) -> Operand:
        """`A > 0` is said of a positive definite matrix too. Of L it is not, unless L stands as in `x^T L y`."""
        if left.vector != right.vector:
            for name, tree in self._capitals(right if left.vector else left).items():
                by_sign = name.partition("_")[0] == "L" and not in_a_form
                advice = f"if it is a number, compare it with one, or use a small letter; {MATRIX}"
                advice = IDENTITY if name == "I" else advice
                cause = f"{quoted(name)} multiplies a vector, so it has two readings: a number or a matrix; {advice}"
                refusal = self.source.error(cause, self.first.start)
                if name.partition("_")[0] == "Sigma":  # Σ > 0 is said of a covariance
                    raise self.source.error(f"{cause.partition(';')[0]}; rename a number; {MATRIX}", self.first.start)
                self.vocabulary.provided(partial(Evidence.is_number, tree=tree, by_sign=by_sign), refusal)
        return times(left, right)

    def _may_be_matrix(self, operand: Operand) -> bool:
        return self.vocabulary.is_matrix(operand.tree) or bool(self._capitals(operand))

    def _capitals(self, operand: Operand) -> dict[str, Expression]:
        """The capital letters in a factor that is no vector, each with the name or the element that it is."""
        named = () if operand.vector else _outside_functions(operand.tree, self.vocabulary)
        known = self.vocabulary.not_numbers | self.vocabulary.integers
        return {node.symbol: node for node in named if node.symbol[0].isupper() and node.symbol not in known}


def _outside_functions(tree: Expression, vocabulary: Vocabulary) -> Iterator[Expression]:
    """The names and elements that are in no argument of the claim's functions, which take no matrices."""
    if tree.kind in (Kind.NAME, Kind.ELEMENT):
        yield tree
    if tree.kind is not Kind.APPLICATION and not (tree.kind is Kind.CALL and tree.symbol in vocabulary.functions):
        yield from (name for operand in tree.operands for name in _outside_functions(operand, vocabulary))


def surely_a_vector(vocabulary: Vocabulary, *operands: Operand) -> None:
    """Note that these stand where no coordinate could."""
    vocabulary.alike.append(frozenset({CERTAIN}).union(*(operand.letters for operand in operands)))


def _may_be_crossed(*sides: Factors) -> bool:
    """Whether a vector stands on one side of a ×, and on neither side a plain number."""
    like_a_vector = any(operand.vector or operand.like_a_vector for side in sides for _, operand in side)
    return like_a_vector and all(any(_has_letters(operand.tree) for _, operand in side) for side in sides)


def _has_letters(tree: Expression) -> bool:
    return bool(tree.names() or tree.sequences())


def _may_be_vector(factor: Operand, right: Operand) -> bool:
    """Whether a name beside a dot and a vector is unlike a scalar, which is Greek and stands on the left."""
    is_latin = len(factor.tree.symbol.partition("_")[0]) == 1
    return factor.tree.kind in (Kind.NAME, Kind.ELEMENT) and (factor is right or is_latin)
