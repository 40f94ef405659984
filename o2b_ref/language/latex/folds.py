"""Sums, products and extrema: what each runs over, and how far it reaches."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from ...messages import quoted
from .. import surface
from ..surface import Expression, Kind
from .functions import set_of
from .grammar import Node
from .indices import COUNTERS
from .operands import Operand, binder, call, chain, negative, plus, repeated
from .products import surely_a_vector
from .quantifiers import Binding, Variable, bound_by, name_of
from .ranges import Range
from .reader import Reader

_OVER_A_RANGE = {
    "sum": "sum",
    "prod": "prod",
    "max": "max_over",
    "min": "min_over",
    "sup": "max_over",
    "inf": "min_over",
    "bigcup": "exists",
    "bigcap": "forall",
}
_OVER_VALUES = {"max": "sup", "min": "inf", "sup": "sup", "inf": "inf"}
_WORDS = {"sum": "summation", "prod": "product", "bigcup": "union", "bigcap": "intersection"}
_BETWEEN = ("TIMES", "OVER", "SIGN")


def variable_of(reader: Reader, variable: Variable) -> Operand:
    """It is a plain name."""
    name = reader.translate(variable.node)
    if not name.tree.is_name():
        cause = f"{quoted(name.text)} is an element of a sequence, and cannot be a variable"
        raise reader.source.error(cause, variable.node.start)
    return name


@dataclass(frozen=True)
class Fold:
    """One large operator, with its scripts."""

    reader: Reader
    sign: Node

    @property
    def _bindings(self) -> list[Binding]:
        name, bound = self.sign.head.text, bound_by(self.sign)
        if name in _WORDS and not (bound and all(isinstance(each, Range) for each in bound)):
            cause = f"a {_WORDS[name]} needs its index and both limits, rising, as in \\{name}_{{t=1}}^T"
        elif not bound:
            cause = rf"'{name}' needs what it runs over, as in \{name}_{{1 \le i \le n}} or \{name}_{{x \in K}}"
        elif counters := [x.node.text for x in bound if isinstance(x, Variable) and self._may_count(x)]:
            advice = rf"give its range, as in 1 \le {counters[0]} \le T, or write {counters[0]} \in \mathbb{{R}}"
            readings = "over all numbers", "over a range that is understood"
            raise self.reader.source.ambiguous(self.sign.start, self.sign.end, *readings, advice)
        else:
            return bound
        raise self.reader.source.error(cause, self.sign.start)

    def _may_count(self, variable: Variable) -> bool:
        vocabulary = self.reader.vocabulary
        counters = (COUNTERS | vocabulary.integers | vocabulary.summed_over) - vocabulary.vectors
        return variable.condition is None and variable.node.text in counters

    @property
    def letters(self) -> set[str]:
        return set(map(name_of, bound_by(self.sign)))

    @property
    def _inner(self) -> Reader:
        inner = self.reader
        for each in self._bindings:
            inner = inner.over(each) if isinstance(each, Range) else inner.with_variable(variable_of(inner, each).text)
        return inner

    def of(self, body: Operand) -> Operand:
        name = self.sign.head.text
        if name not in _OVER_A_RANGE:
            cause = rf"'{name}' is read only as a whole side, as in x \in \arg\min_{{z \in K}} f(z)"
            raise self.reader.source.error(cause, self.sign.start)
        bound = self._bindings
        for at, each in reversed(list(enumerate(bound))):
            if isinstance(each, Variable):
                body = binder(_OVER_VALUES[name], body, *self._values(each))
                continue
            outer = self.reader
            for span in (span for span in bound[:at] if isinstance(span, Range)):
                outer = outer.over(span)
            body = outer.ranged(_OVER_A_RANGE[name], body, each)
        return body

    def _values(self, variable: Variable) -> list[Operand]:
        """The variable, and its set unless that is everything."""
        source, vocabulary, sign = self.reader.source, self.reader.vocabulary, self.sign
        name = variable_of(self.reader, variable)
        if variable.condition is None:
            if name.vector and vocabulary.sets:
                advice = rf"write {name.text} \in \mathbb{{R}}^d, or name the set"
                raise source.ambiguous(sign.start, sign.end, "over all vectors", f"over {min(vocabulary.sets)}", advice)
            return [name]
        _, relation, region = variable.condition.parts
        if relation.text == "in" and is_own_sort(self.reader, name, region):
            return [name]
        if relation.text != "in" or region.kind == "group":
            cause = "an extremum runs over a range of integers, a declared set, or all values of its variable"
            raise source.error(cause, relation.start)
        values = set_of(self.reader, region)
        return [name] if values.tree.is_name("space") and name.vector else [name, values]

    def read(self, parts: Sequence[Node], at: int, *, enclosed: bool) -> tuple[Operand, int]:
        """It takes the rest of the product, up to a divisor or another such operator that is free of its index.

        A factor without the index gives a sum the same value inside or out, unless the sum is a divisor or an argument.
        """
        inner, letters, is_sum = self._inner, self.letters, self.sign.head.text == "sum"
        last = at + 1  # the last factor that must be in the term
        for later in range(at + 1, len(parts)):
            if parts[later].head.kind == "SUM" and letters & Fold(self.reader, parts[later]).letters:
                break
            last = later if letters & parts[later].names() else last
        cuts = (
            later - (parts[later - 1].kind in ("TIMES", "OVER"))
            for later in range(last + 1, len(parts))
            if ((is_sum and parts[later - 1].kind == "OVER") or parts[later].head.kind == "SUM")
            and parts[later - 1].head.kind not in ("FUNCTION", "SUM", "SIGN")
            and not (parts[later - 1].kind == "OVER" and parts[later - 3].head.kind == "FUNCTION")
        )
        end = next(cuts, len(parts))
        nested = not is_sum and any(part.head.kind == "SUM" for part in parts[at + 1 : last])
        trailing = last + 1 < (len(parts) if enclosed else 0 if is_sum or nested else end)
        if trailing and parts[last].head.kind not in ("FUNCTION", "SUM") and not self._ends_a_form(parts[last:end]):
            whole, short = (self.of(inner.term(parts[at + 1 : stop])) for stop in (None, last + 1))
            readings = whole.text, f"{short.text}, with the rest outside"
            raise self.reader.source.ambiguous(self.sign.start, parts[-1].end, *readings)
        return self.of(inner.term(parts[at + 1 : end])), end

    def _ends_a_form(self, factors: Sequence[Node]) -> bool:
        """As in x^T A y, which must be whole."""
        vocabulary = self.reader.vocabulary
        transposed = any(script.text == "top" or script.names() == {"T"} for script in factors[0].scripts)
        letters = vocabulary.vector_letters | vocabulary.matrices
        return transposed and all(factor.names() & letters for factor in factors)

    def check_extent(self, body: Sequence[Node], later: Sequence[Node], *, is_added: bool) -> None:
        """It ends before a + or - only if its term is in brackets, or if another such operator comes next.

        `later` are the signs and terms after it. An extremum that `is_added` as it stands may take in a constant.
        """
        sign, following, letters = later[0], later[1], self.letters
        if not body or following.kind == "SIGN":
            name = _WORDS.get(self.sign.head.text, "extremum")
            raise self.reader.source.error(f"put the {name}'s term in brackets", sign.start)
        bracketed = all(factor.head.kind == "SUM" for factor in body[:-1]) and body[-1].text in ("()", "[]", "\\{\\}")
        if any(factor.head.kind == "SUM" for factor in following.items("term")):
            return
        shifts = is_added and all(x.head.text not in _WORDS for x in (self.sign, *body) if x.head.kind == "SUM")
        if (bracketed or shifts) and letters.isdisjoint(following.names()):
            return
        inner = self._inner
        if self.sign.head.text not in _WORDS and body[0].head.kind == "SUM" and body[0].head.text in _WORDS:
            Fold(inner, body[0]).check_extent(body[1:], later, is_added=False)  # the doubt is about that one
        term, after = inner.term(body), inner.translate(following)
        short, long = plus(self.of(term), sign.text, after), self.of(plus(term, sign.text, after))
        raise self.reader.source.ambiguous(self.sign.start, following.end, short.text, long.text)

    def is_attained_at(self, point: Operand, objective: Node) -> Operand:
        """That the point is in this arg min or arg max."""
        bound, is_least = self._bindings, self.sign.head.text == "argmin"
        if len(bound) != 1:
            raise self.reader.source.error("a minimiser is of one variable", self.sign.start)
        body = self._inner.translate(objective)
        if isinstance(span := bound[0], Range):
            if point.tree.names() & {span.index, *body.tree.bound_names()}:
                raise self.reader.source.error(
                    "give the index another letter than those of the left side", point.tree.start
                )
            copies = 4 + sum(node.is_name(span.index) for node in repeated(self.reader.source, body).tree.walk())
            repeated(self.reader.source, point, copies)
            best = Operand(_replaced(body.tree, span.index, point.tree))
            beats = self.reader.ranged("forall", chain([best, body], ["<=" if is_least else ">="]), span)
            first, last = map(Operand, beats.tree.operands[2:])
            whole = [] if is_whole(self.reader, point.tree) else [chain([call("floor", point), point], ["=="])]
            return call("and", *whole, chain([first, point, last], ["<=", "<="]), beats)
        surely_a_vector(self.reader.vocabulary, point)
        variable, *region = self._values(span)
        function = binder("fn", body if is_least else negative(body), variable)
        if is_least and body.tree.kind is Kind.CALL and body.tree.operands == (variable.tree,):
            named = body.tree.symbol in self.reader.vocabulary.functions
            function = Operand(surface.name(body.tree.symbol)) if named else function
        return call("minimises", point, function, *region)


def is_whole(reader: Reader, tree: Expression) -> bool:
    """Whether it is plainly an integer."""
    if tree.kind in (Kind.NAME, Kind.ELEMENT):
        return tree.symbol in reader.indices | reader.vocabulary.integers
    if tree.kind in (Kind.SUM, Kind.SIGNED):
        return all(is_whole(reader, operand) for operand in tree.operands)
    return tree.is_number() and tree.symbol.isdigit()


def is_own_sort(reader: Reader, name: Operand, region: Node) -> bool:
    """Whether the region is the reals for a real, or the integers for an integer."""
    own = "Z" if name.text in reader.vocabulary.integers else "R"
    return not name.vector and (region.kind, region.text) == ("NUMBERS", own)


def minimiser_in(side: Node) -> tuple[Node, Node] | None:
    """The arg min or arg max that starts a side, and all the rest of the side."""
    first, *later = side.items("sum")
    sign, *factors = first.items("term")
    if sign.head.kind != "SUM" or not sign.head.text.startswith("arg") or not (factors or later):
        return None
    if factors and factors[0].kind in _BETWEEN:
        return None
    terms = [replace(first, start=factors[0].start, parts=tuple(factors))] if len(factors) > 1 else factors
    parts = (*terms, *later)
    return sign, parts[0] if len(parts) == 1 else replace(side, start=parts[0].start, parts=parts)


def _replaced(tree: Expression, name: str, value: Expression) -> Expression:
    if tree.is_name(name):
        return value
    operands = (part if name in bound else _replaced(part, name, value) for part, bound in tree.scoped(frozenset()))
    return replace(tree, operands=tuple(operands), depth=0)
