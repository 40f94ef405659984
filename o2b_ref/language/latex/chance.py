"""Means, variances and probabilities: what each takes in, and what it is given. Independence and measurability."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from ...kernel.terms import TRUTH
from ...messages import quoted
from ..parser import core_tree
from ..surface import Expression
from .folds import is_whole
from .grammar import Node
from .indices import index_of
from .names import symbol_of
from .operands import Operand, call, plus, repeated, times
from .reader import Reader
from .spellings import MEANS
from .statements import event
from .unsupported import CONDITION, FILTRATION

RELATIONS = ("known", "independent", "perp", "same_law", "mutual")
_TIMES = frozenset({"t", "s", "k", "T", "tau"})  # under E, a bare i is as often a random index, and n a sample's size
_IN_BRACKETS = "put all that it takes in into square brackets"


def is_mean(factor: Node) -> bool:
    """Whether it is the sign of a mean, a variance or a probability, with no brackets taken."""
    return factor.head.kind == "OPERATOR" and factor.head.text in MEANS.values()


def sign_of(factor: Node) -> Node | None:
    """That sign, of a factor that is one or starts with one."""
    sign = factor.head.parts[0] if factor.head.kind == "APPLY" else factor
    return sign if is_mean(sign) else None


def is_past(factor: Node) -> bool:
    return (factor.head.kind, factor.head.text) == ("OPERATOR", "past")


def _call(reader: Reader, word: str, place: Node, *arguments: Operand) -> Operand:
    if word in {*reader.vocabulary.functions, *reader.vocabulary.norms}:
        raise reader.source.error(f"this is {quoted(word)} in core syntax; rename your own {word}", place.start)
    return call(word, *arguments)


def _subscript(reader: Reader, factor: Node, cause: str) -> Node:
    if [(script.kind, len(script.parts)) for script in factor.scripts] != [("SUB", 1)]:
        raise reader.source.error(cause, factor.start)
    return factor.scripts[0].parts[0].bare


def _time(reader: Reader, node: Node) -> Operand:
    time = reader.translate(node)
    if reader.vocabulary.is_random(time.tree):
        raise reader.source.error("a time must not be random; claims have no stopping times", node.start)
    for name in sorted(
        time.tree.free_names() - reader.indices - reader.vocabulary.integers - reader.vocabulary.defined
    ):
        raise reader.source.error(
            f"'{name}' is a time here, so list it under 'integers', or give its range", node.start
        )
    return time


def time_of(reader: Reader, filtration: Node) -> Operand:
    """The t of F_t."""
    if not is_past(filtration := filtration.bare):
        raise reader.source.error(CONDITION, filtration.start)
    return _time(reader, _subscript(reader, filtration, FILTRATION))


@dataclass(frozen=True)
class Mean:
    """One sign of a mean, a variance, a covariance or a probability, with its scripts."""

    reader: Reader
    sign: Node

    @property
    def _word(self) -> str:
        return self.sign.head.text

    @property
    def _is_typed(self) -> bool:
        """Whether it is spelt as in core syntax."""
        return self.reader.source.text[self.sign.start : self.sign.end] == self._word

    def _own_time(self) -> list[Operand]:
        """E_t is given what is known at t."""
        if not self.sign.scripts:
            return []
        reader, vocabulary = self.reader, self.reader.vocabulary
        advice = r"a mean is over all that is random; to condition on a time, write \mid \mathcal{F}_t"
        below = _subscript(reader, self.sign, f"only a time may stand at this sign, as its subscript; {advice}")
        index = index_of(below)
        is_time = index is not None and bool(index.names) and (index.names <= _TIMES or index.offset != 0)
        if not is_time or not below.names().isdisjoint(vocabulary.random):
            readings = "given a time", "over one variable or under another measure"
            raise reader.source.ambiguous(self.sign.start, self.sign.end, *readings, advice)
        return [_time(reader, below)]

    def of(self, body: Operand, time: Sequence[Operand] | None = None) -> Operand:
        value = _call(self.reader, self._word, self.sign, body, *(self._own_time() if time is None else time))
        return replace(value, vector=body.vector, letters=body.letters) if self._word == "E" else value

    def in_brackets(self, group: Node) -> Operand:
        reader, time = self.reader, self._own_time()
        if group.parts[0].kind == "given":
            group, condition = group.parts[0].parts
            time.append(time_of(reader, condition))
        elif self._ends_with_a_time(group):
            time.append(_time(reader, group.parts[1]))
            group = replace(group, parts=group.parts[:1], separators=())
        if len(time) > 1:
            raise reader.source.error("this has two conditions; give the time once", self.sign.start)
        if self._word == "P":
            return self.of(event(reader, group), time)
        operands = [reader.translate(part) for part in group.parts]
        if self._word == "Cov":
            return self._covariance(operands, group, time)
        if self._word == "E" and group.separators == (";",) and reader.vocabulary.sort_of(operands[1].tree) == TRUTH:
            return self.of(times(operands[0], call("indicator", operands[1])), time)
        if len(operands) > 1:
            raise reader.source.error(f"these brackets take one term; {CONDITION}", group.start)
        return self.of(operands[0], time)

    def _ends_with_a_time(self, group: Node) -> bool:
        """As E(X, t) does in core syntax."""
        is_a_call = self._is_typed and self._word != "Cov" and (group.text, group.separators) == ("()", (",",))
        last = group.parts[-1]
        return is_a_call and index_of(last) is not None and is_whole(self.reader, self.reader.translate(last).tree)

    def _covariance(self, operands: Sequence[Operand], group: Node, time: Sequence[Operand]) -> Operand:
        reader = self.reader
        if group.separators != (",",) or any(operand.vector for operand in operands):
            raise reader.source.error("a covariance takes two numbers; claims have no covariance matrices", group.start)
        centred = (plus(repeated(reader.source, x), "-", _call(reader, "E", self.sign, x, *time)) for x in operands)
        return _call(reader, "E", self.sign, times(*centred), *time)

    def check_bare(self, parts: Sequence[Node], end: int, *, is_single: bool, enclosed: bool) -> None:
        """With no brackets, a mean takes the factors that stand side by side, up to `end`, and a variance just one."""
        source, after = self.reader.source, parts[end] if end < len(parts) else None
        if self._word in ("P", "Cov"):
            raise source.error("this needs what it takes in brackets", self.sign.start)
        first = next(part for part in parts if part.start >= self.sign.end)
        is_macro = source.text[self.sign.start : self.sign.head.end].rstrip()[1:] == self._word
        if is_macro and first.head.text == "{}" and (first.scripts or not is_single):
            readings = "a macro that takes what is in the braces", "a sign that takes all that follows"
            raise source.ambiguous(self.sign.start, parts[end - 1].end, *readings, _IN_BRACKETS)
        divided = self._word == "Var" and after is not None and after.kind == "OVER"
        if divided or (not is_single and (enclosed or self._word == "Var")):
            last = parts[-1] if divided else parts[end - 1]
            raise source.ambiguous(self.sign.start, last.end, "of the first factor", "of them all", _IN_BRACKETS)

    def check_scripts(self, factor: Node) -> None:
        """E[X - a]² and E[f(X)]² are means of squares in many books. E[X]² has no other use for its brackets."""
        source, group, script = self.reader.source, factor.head.parts[1], factor.scripts[0]
        as_in_core = (
            self._is_typed
            and group.text == "()"
            and core_tree(source.text) is not None
            and source.text[script.start] == "^"
        )
        is_signed_part = script.kind == "MARK" and script.text in ("plus", "minus")
        if group.parts[0].kind == "given" or (not is_signed_part and (as_in_core or self._word != "E")):
            return
        if is_signed_part or not _needs_no_brackets(group):
            advice = r"write (\mathbb{E}[X])^2 or \mathbb{E}[X^2], with brackets around X if it needs them"
            raise source.ambiguous(factor.start, factor.end, "the script is outside the mean", "inside it", advice)


def _needs_no_brackets(group: Node) -> bool:
    """Whether it holds one symbol, or a power of a norm. Round brackets may keep two superscripts apart."""
    inside = group.parts[0]
    if symbol := symbol_of(inside):
        return len(group.parts) == 1 and not (symbol.rest and group.text == "()")
    return len(group.parts) == 1 and inside.head.text in ("‖‖", "||") and bool(inside.scripts)


def _later_brackets(mean: Node, following: Node) -> tuple[str, ...]:
    """The brackets of a mean with which it may take in this next factor, as they may only group the first one."""
    inside = mean.head.parts[1].parts[0] if mean.head.kind == "APPLY" else None
    if inside is None or symbol_of(inside):
        return ("()",) if following.head.text == "()" else ()
    return ("()", "\\{\\}", *([following.head.text] if inside.kind == "sum" else []))


class Reach:
    """The means so far in one sum or product that may take in what comes later: E X, and the E of E(X - a)(Y - b)."""

    def __init__(self, reader: Reader, part: str) -> None:
        self._source, self._vocabulary, self._part = reader.source, reader.vocabulary, part
        self._open: dict[tuple[str, str], Node] = {}  # by their scripts, and their brackets if any

    def passes(self, factors: Sequence[Node], tree: Expression) -> None:
        """Go past one more term or factor. Refuse it if it is random, and so matters inside such a mean."""
        source, following = self._source, sign_of(factors[0])
        if self._open and self._vocabulary.is_random(tree):
            is_exposed = self._vocabulary.is_random(tree, in_means=False)
            for (scripts, brackets), factor in self._open.items():
                is_alike = self._part == "term" or (following is not None and "" != scripts == self._scripts(following))
                is_typed = (
                    source.text.startswith("E(", factor.start) and "*" in source.text[factor.end : factors[0].start]
                )
                is_closed = brackets and (is_typed or brackets not in _later_brackets(factor, factors[0]))
                if (is_exposed or not is_alike) and not is_closed:
                    readings = f"the last {self._part} is outside the mean", "inside it"
                    raise source.ambiguous(factor.start, factors[-1].end, *readings, _IN_BRACKETS)
        for factor in factors:
            if (sign := sign_of(factor)) is factor:
                self._open[self._scripts(factor), ""] = factor
            elif sign and self._part == "factor" and (sign.head.text == "E" or self._holds_a_constant(factor)):
                self._open[self._scripts(sign), factor.head.parts[1].text] = factor

    def _holds_a_constant(self, factor: Node) -> bool:
        """As the Var(1/n) of Var(1/n) ∑ X_i does."""
        vocabulary = self._vocabulary
        return factor.head.parts[1].names().isdisjoint(vocabulary.random | vocabulary.defined)

    def _scripts(self, sign: Node) -> str:
        return self._source.text[sign.head.end : sign.end]


def relation(reader: Reader, parts: Sequence[Node]) -> Operand:
    """Independence, measurability or equal laws."""
    source, (left, sign, right, *rest) = reader.source, parts
    if rest or sign.text == "mutual":
        raise source.error("give this relation by itself", sign.start)
    if sign.text in ("known", "in"):
        return _call(reader, "known", sign, _variable(reader, left), time_of(reader, right))
    if sign.text == "same_law":
        return _call(reader, "same_law", sign, reader.translate(left), reader.translate(right))
    left, right = (right, left) if is_past(left) else (left, right)
    first = _variable(reader, left)
    second = _call(reader, "past", sign, time_of(reader, right)) if is_past(right) else _variable(reader, right)
    if sign.text == "perp" and first.vector and second.vector:
        advice = r"write \perp\!\!\!\perp, or \langle u, v \rangle = 0"
        raise source.ambiguous(left.start, right.end, "independent", "orthogonal", advice)
    return _call(reader, "independent", sign, first, second)


def _variable(reader: Reader, node: Node) -> Operand:
    """An event is known, or independent, as its indicator is."""
    operand = reader.translate(node)
    return call("indicator", operand) if reader.vocabulary.sort_of(operand.tree) == TRUTH else operand
