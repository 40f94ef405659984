"""What a superscript or a mark does to a value: a power, a transpose or a positive part."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from ...kernel.terms import TRUTH
from ...messages import quoted
from ..operators import Precedence
from .grammar import Node
from .indices import COUNTERS, index_of
from .matrix_entries import entry_advice
from .names import Vocabulary, symbol_of
from .operands import Operand, call, negative, numeral, power, repeated, times
from .products import surely_a_vector
from .source import Source
from .unsupported import INVERSE, MATRIX


@dataclass(frozen=True)
class Scripts:
    """Applies superscripts and marks to a value. `exponent` translates one superscript."""

    source: Source
    vocabulary: Vocabulary
    exponent: Callable[[Node], Operand]

    def applied(self, operand: Operand, scripts: Sequence[Node], start: Node) -> Operand:
        raised, is_closed = False, start.head.text in ("()", "[]") or start.head.kind == "APPLY"
        for script in scripts:
            is_t = script.kind == "SUP" and [part.bare.text for part in script.parts] == ["T"]
            if self.vocabulary.is_matrix(operand.tree):
                operand = self._of_matrix(operand, script, start, is_t=is_t)
            elif self._is_complement(operand, script):
                operand = call("not", operand)
            elif script.kind == "SUB" and operand.vector and not operand.transposed and is_closed:
                surely_a_vector(self.vocabulary, operand)
                operand = call("coord", operand, self.exponent(script))
            elif (script.kind, script.text) == ("MARK", "top") or (is_t and operand.vector):
                if not operand.vector or operand.transposed:
                    cause = "only a vector or a matrix has a transpose; list a vector's name under 'vectors'"
                    raise self.source.error(f"{cause}; {MATRIX}", start.start)
                surely_a_vector(self.vocabulary, operand)
                operand = replace(operand, transposed=True)
            elif script.kind == "MARK" and script.text in ("plus", "minus"):
                operand = self._signed_part(operand, script, start, raised=raised)
            elif script.kind != "SUP":
                cause = "no norm is written so" if start.head.text == "‖‖" else "only a name can have this"
                raise self.source.error(
                    f"unexpected {quoted(self.source.text[script.start : script.end])}: {cause}", script.start
                )
            elif raised:
                raise self.source.ambiguous(start.start, script.end, "a power of the power", "a power in the exponent")
            else:
                self._check_power(operand, script, start, is_t=is_t)
                operand, raised = power(operand, self.exponent(script)), True
        return operand

    def _is_complement(self, operand: Operand, script: Node) -> bool:
        is_c = script.kind == "SUP" and [part.bare.text for part in script.parts] == ["c"]
        return is_c and self.vocabulary.sort_of(operand.tree) == TRUTH

    def _of_matrix(self, matrix: Operand, script: Node, start: Node, *, is_t: bool) -> Operand:
        if is_t and "T" in self.vocabulary.integers | self.vocabulary.standing:
            raise self.source.ambiguous(start.start, script.end, "a transpose", "a power", r"write ^\top")
        if is_t or (script.kind, script.text) == ("MARK", "top"):
            return call("transpose", matrix)
        if script.kind in ("SUB", "LABEL"):
            advice = f"{entry_advice(matrix.tree.inside(Precedence.ATOM))}, and put a matrix's index on its letter"
            raise self.source.ambiguous(start.start, script.end, "an entry", "one of a family of matrices", advice)
        exponent = self.exponent(script).tree if script.kind == "SUP" else None
        if exponent is not None and exponent.is_number("2") and not script.in_parentheses:
            return times(matrix, repeated(self.source, matrix))
        inverts = exponent is not None and any(node.is_negative for node in exponent.walk())
        raise self.source.error(INVERSE if inverts else "a matrix may only be transposed or squared", script.start)

    def _signed_part(self, operand: Operand, mark: Node, start: Node, *, raised: bool) -> Operand:
        if mark.text == "minus":
            first, second = call("max", negative(operand), numeral("0")), call("min", operand, numeral("0"))
            raise self.source.ambiguous(start.start, mark.end, first.text, second.text)
        value = call("max", operand, numeral("0"))
        if start.head.text not in ("()", "[]", "\\{\\}") or raised:
            advice = "for the positive part, put its term in brackets, as in (x)^+; give the next iterate a name"
            raise self.source.ambiguous(start.start, mark.end, value.text, "the next iterate", advice)
        return value

    def _check_power(self, base: Operand, script: Node, start: Node, *, is_t: bool) -> None:
        """A superscript may also number an iterate, or transpose."""
        if base.vector:
            advice = "write the norm's bars for the first, and a subscript for the second"
            raise self.source.ambiguous(start.start, script.end, "a power of the vector's norm", "an iterate", advice)
        if script.in_parentheses and symbol_of(start) and (not base.tree.is_name("e") or _counts_steps(script)):
            exponent = self.exponent(script)
            raise self.source.ambiguous(
                start.start, script.end, power(base, exponent).text, f"{base.text}[{exponent.text}]"
            )
        if is_t:
            advice = "list vectors under 'vectors'; for a power, list T under 'integers' and assume a bound on the base"
            refusal = self.source.ambiguous(
                start.start, script.end, f"the power {base.tree.inside(Precedence.ATOM)}^T", "a transpose", advice
            )
            self.vocabulary.provided(lambda shown: shown.is_number(base.tree), refusal)


def _counts_steps(script: Node) -> bool:
    index = index_of(script.parts[0])
    return index is not None and index.names <= COUNTERS and [count for _, count in index.multiples] in ([], [1])
