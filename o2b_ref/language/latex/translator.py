"""The translator: from the layout tree of a formula to its surface tree. It refuses what has two readings."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from ...errors import InputError
from ...kernel.terms import MATRIX, NUMBER, SET
from .. import surface
from ..operators import NOTATIONS, Precedence
from ..parser import MAX_NESTING, TOO_DEEP, is_core, words
from ..surface import SEVERAL_VARIABLES, Kind
from . import chance, statements
from .evidence import is_not_negative
from .folds import Fold
from .functions import value_of
from .grammar import Node
from .indices import COUNTERS, index_of
from .names import TRANSPOSES, Symbol, Vocabulary, symbol_of
from .norms import length
from .operands import Operand, binder, call, negative, numeral, of_sort, over, plus, power, repeated, times
from .products import Factors, Product, surely_a_vector
from .ranges import Range
from .scripts import Scripts
from .source import Source
from .symbols import BINDERS
from .unsupported import CONDITION, COORDINATE, DERIVATIVE, FUNCTION, INVERSE, ORDER, operator_named
from .variables import Variables

_PLAIN = ("()", "[]", "{}", "\\{\\}")
_BETWEEN = ("TIMES", "OVER", "SIGN")
_LACKS = {
    "nabla": rf"\nabla needs a function's value after it, as in \nabla f(x); {FUNCTION}",
    "partial": rf"\partial is read only as in g \in \partial f(x); {DERIVATIVE}",
    "proj": "a projection needs its point in brackets",
    "past": f"a filtration is no value; {CONDITION}; a name under 'define' or 'random' may have its letter",
    **dict.fromkeys(("E", "P", "Var", "Cov"), "this needs something to apply to; put that in brackets"),
    "indicator": "an indicator needs its statement in brackets, and claims have no vector of ones",
}
_ENCLOSING = {"".join(notation.fences): name for name, notation in NOTATIONS.items() if notation.fences}


@dataclass(frozen=True)
class Translator:
    """Translates one formula, given what the whole claim says of its names."""

    source: Source
    vocabulary: Vocabulary
    bound: frozenset[str]  # the names that are an index anywhere in the formula
    indices: frozenset[str]  # those that are one here
    variables: frozenset[str] = frozenset()  # the names that take every value of their sort here
    places: frozenset[str] = frozenset()  # the indices that run up to the dimension
    depth: int = 0

    def translate(self, node: Node) -> Operand:
        match node.kind:
            case "statement":
                operand = statements.statement(self, node)
            case "logic":
                operand = statements.logic(self, node.parts)
            case "given":
                raise self._error(CONDITION, node)
            case "chain" if _is_of_chance(node):
                operand = chance.relation(self, node.parts)
            case "chain":
                operand = statements.relation(self, node.parts)
            case _:
                operand = self._sum(node.parts) if node.kind == "sum" else self.term(node.items("term"))
        return operand.at(node, node)

    @property
    def _variables(self) -> Variables:
        scope = self.bound, self.indices, self.variables, self.places
        return Variables(self.source, self.vocabulary, *scope, self.translate)

    def _error(self, cause: str, node: Node) -> InputError:
        return self.source.error(cause, node.start)

    def _ambiguous(self, start: Node, end: Node, first: Operand, second: Operand) -> InputError:
        return self.source.ambiguous(start.start, end.end, first.text, second.text)

    def over(self, span: Range) -> Translator:
        is_place = span.last.kind == "NAME" and span.last.text == self.vocabulary.dimension
        places = self.places | {span.index} if is_place else self.places - {span.index}
        return replace(self, indices=self.indices | {span.index}, places=places)

    def with_variable(self, name: str) -> Translator:
        if name in self.vocabulary.integers:
            return replace(self, indices=self.indices | {name}, places=self.places - {name})
        return replace(self, variables=self.variables | {name})

    def ranged(self, name: str, body: Operand, span: Range) -> Operand:
        first, last = self.translate(span.first), self.translate(span.last)
        cause = f"the range from {first.text} to {last.text} has two readings: it rises, or it counts down"
        advice = f"start at its lower end; if it may be empty, write {first.text} <= {span.index} <= {last.text}"
        refusal = self.source.error(f"{cause}; {advice}", span.first.start)
        self.vocabulary.provided(lambda shown: span.rises(shown, first.tree, last.tree), refusal)
        return binder(name, body, Operand(surface.name(span.index)), first, last)

    # Sums

    def _sum(self, parts: Sequence[Node]) -> Operand:
        total, signs, reach = None, [], chance.Reach(self, "term")
        ended: dict[str, Node] = {}  # the summation signs of earlier terms, by their indices
        for number, part in enumerate(parts):
            if part.kind == "SIGN":
                signs.append(part.text)
                continue
            self._check_extent(parts, number)
            operand = self.translate(part)
            for index in sorted(operand.tree.free_names() & ended.keys() - self.indices if ended else ()):
                readings = f"a term after the {ended[index].head.text} over {index}", "one inside it"
                advice = f"put all of the summation's terms in brackets, or use another letter for one {index}"
                raise self.source.ambiguous(ended[index].start, part.end, *readings, advice)
            reach.passes(part.items("term"), operand.tree)
            signs_here = (factor for factor in part.items("term") if factor.head.kind == "SUM")
            ended |= {letter: factor for factor in signs_here for letter in Fold(self, factor).letters}
            operand = negative(operand) if signs[total is not None :] == ["-"] else operand
            total, signs = operand if total is None else plus(total, signs[0], operand), []
        assert total is not None
        self.vocabulary.alike.append(total.letters)
        return total

    def _check_extent(self, parts: Sequence[Node], number: int) -> None:
        factors = parts[number].items("term")
        at = next((at for at, factor in enumerate(factors) if factor.head.kind == "SUM"), None)
        if at is not None and number + 1 < len(parts) and (fold := Fold(self, factors[at])).letters:
            is_added = at == 0 and all(sign.text != "-" for sign in parts[max(0, number - 2) : number])
            fold.check_extent(factors[at + 1 :], parts[number + 1 :], is_added=is_added)

    # Products

    def term(self, parts: Sequence[Node]) -> Operand:
        return self._product(self._factors(parts)[0], parts)

    def _factors(self, parts: Sequence[Node], *, in_a_mean: bool = False) -> tuple[Factors, int]:
        """With the position after them. Those `in_a_mean` end at an operator, or at the next mean."""
        operands: Factors = []
        at, previous, reach = 0, 0, chance.Reach(self, "factor")
        while at < len(parts):
            if in_a_mean and at and (parts[at].kind in _BETWEEN or chance.sign_of(parts[at])):
                break
            operator, negated = "", False
            if parts[at].kind in ("TIMES", "OVER"):
                operator, negated = parts[at].text, parts[at + 1].text == "-"
                at += 2 if parts[at + 1].kind == "SIGN" else 1
            if parts[at].text == "{}" and parts[at].parts[0].kind == "sum" and len(parts) > 1 and operator != "/":
                raise self._error("braces do not show, so they may not be meant to group; write ( )", parts[at])
            operand, end = self._operand(parts, at, enclosed=operator == "/")
            operand = operand.at(parts[at], parts[end - 1])
            reach.passes(parts[at:end], operand.tree)
            if operands and not operator:
                if operands[-1][0] == "/":
                    top, bottom = self._product(operands[:-1], parts), operands[-1][1]
                    readings = times(over(top, bottom), operand), over(top, times(bottom, operand))
                    raise self._ambiguous(parts[0], parts[end - 1], *readings)
                self._check_neighbours(parts[at - 1], parts[at], operands[-1][1], operand, alone=previous == at - 1)
            operands.append((operator, negative(operand) if negated else operand))
            previous, at = at, end
        return operands, at

    def _check_neighbours(self, left: Node, right: Node, first: Operand, second: Operand, *, alone: bool) -> None:
        """Refuse two factors side by side that may not be a product. `alone` says that `left` is all of `first`."""
        product, head = times(first, second), right.head
        if left.text == "0" or (head.kind == "NUMBER" and (left.kind == "NUMBER" or not right.scripts)):
            raise self._error("an operator is missing before this", right)
        if left.kind == "NUMBER" and head.kind == "FRAC" and all(part.bare.text.isdigit() for part in head.parts):
            raise self._ambiguous(left, right, product, plus(first, "+", second))
        if left.text == "‖‖" and head.kind == "NAME" and left.end == right.start and not self.source.is_latex:
            raise self.source.ambiguous(left.start, right.end, product.text, "another norm", "write * for a product")
        last = left.scripts[-1] if left.scripts else left
        if last.kind == "SUP" and last.parts[-1].kind != "group" and last.end == right.start:
            signed = len(last.parts) > 1
            if signed or (not self.source.is_latex and (head.kind == "NAME" or last.parts[0].kind == "NAME")):
                base = self._factor(replace(left, parts=left.parts[:-1]))
                raise self._ambiguous(left, right, product, power(base, times(self._exponent(last), second)))
        letter = last.parts[0].bare.text if last.kind == "SUP" and len(last.parts) == 1 else ""
        unused = letter in TRANSPOSES and letter not in self.vocabulary.integers | self.vocabulary.standing
        is_matrix = self.vocabulary.is_matrix(first.tree)
        if unused and left.head.kind == "group" and not first.transposed and not is_matrix and not _adds_one(left.head):
            advice = f"list vectors under 'vectors' and write ^\\top, or list {letter} under 'integers'"
            raise self.source.ambiguous(left.start, right.end, product.text, "a transpose in an inner product", advice)
        if is_matrix and head.text in ("()", "[]") and (index := index_of(head.parts[0])) is not None:
            counts = index.names <= self.indices | self.vocabulary.integers | COUNTERS
            if counts and self.vocabulary.sort_of(second.tree) == NUMBER:
                advice = "write * for a product, and a subscript for a sequence"
                raise self.source.ambiguous(left.start, right.end, product.text, "one of a family of matrices", advice)
        if alone and not first.transposed and not is_matrix and (symbol := symbol_of(left)):
            self._check_after_name(symbol, left, right, first, second)

    def _check_after_name(self, symbol: Symbol, left: Node, right: Node, first: Operand, second: Operand) -> None:
        """A name may be a function of what follows it, a sequence, or a transposed vector."""
        vocabulary, product, head = self.vocabulary, times(first, second).text, right.head
        if (
            first.tree.kind is Kind.POWER
            and first.tree.operands[1].is_name("T")
            and "T" not in vocabulary.integers | vocabulary.standing
        ):
            advice = "list vectors under 'vectors', or write * for a product"
            raise self.source.ambiguous(left.start, right.end, product, "an inner product", advice)
        if head.text not in ("()", "[]", "\\{\\}"):
            return
        if head.text == "[]" and (not self.source.is_latex or head.names() <= self.indices | vocabulary.integers):
            advice = "write * for a product, and list the names in an index under 'integers'"
            advice += f"; {cause}" if (cause := operator_named(symbol.letter)) else ""
            element = f"{first.text}[{self.translate(head.parts[0]).text}]"
            raise self.source.ambiguous(left.start, right.end, product, element, advice)
        step = index_of(head.parts[0]) if symbol.stem in vocabulary.random and head.text == "()" else None
        if step and step.names and step.names <= self.indices | vocabulary.integers | COUNTERS:
            advice = "write * for a product, or a subscript for a sequence"
            raise self.source.ambiguous(left.start, right.end, product, f"the value of {first.text} at a step", advice)
        if symbol.name not in vocabulary.values or head.parts[0].kind == "NUMBER" or symbol_of(head.parts[0]):
            advice = f"write * for a product, and {FUNCTION}"
            cause = ORDER if symbol.letter in ("Theta", "Omega") else operator_named(symbol.letter)
            advice += f"; {cause}" if cause and symbol.letter != "V" else ""
            applied = f"the function {first.text} at {second.text}"
            raise self.source.ambiguous(left.start, right.end, product, applied, advice)

    def _product(self, operands: Factors, parts: Sequence[Node]) -> Operand:
        return Product(self.source, self.vocabulary, parts[0], parts[-1]).of(operands)

    def _operand(self, parts: Sequence[Node], at: int, *, enclosed: bool) -> tuple[Operand, int]:
        """One factor, or a function or summation with what it takes, and the position after it."""
        node, after = parts[at], parts[at + 1] if at + 1 < len(parts) else None
        if self.depth > MAX_NESTING:
            raise self._error(TOO_DEEP, node)
        if node.head.kind in ("FUNCTION", "SUM") or chance.is_mean(node):
            if after is None or after.kind in _BETWEEN:
                raise self._error(f"'{node.head.text}' needs something to apply to; put that in brackets", node)
            deeper = replace(self, depth=self.depth + 1)
            if node.head.kind == "SUM":
                return Fold(deeper, node).read(parts, at, enclosed=enclosed)
            return (
                deeper._bare_mean(parts, at, enclosed=enclosed) if chance.is_mean(node) else deeper._function(parts, at)
            )
        if after is not None and after.head.text == "[]":
            symbol = symbol_of(node)
            if symbol and not symbol.rest and symbol.subscript is None and symbol.stem in self.vocabulary.sequences:
                element = self._variables.element(symbol.stem, after.head.parts, node)
                return self._scripted(element, after.scripts, node), at + 2
            if symbol and symbol.stem in ("E", "P", "Var") and not after.names().isdisjoint(self.vocabulary.random):
                advice = r"write \mathbb{E} or \Pr for the sign, and * for a product"
                raise self.source.ambiguous(node.start, after.end, "a mean or a probability", "a product", advice)
        return self._factor(node), at + 1

    def _bare_mean(self, parts: Sequence[Node], at: int, *, enclosed: bool) -> tuple[Operand, int]:
        mean, (operands, count) = chance.Mean(self, parts[at]), self._factors(parts[at + 1 :], in_a_mean=True)
        end = at + 1 + count
        mean.check_bare(parts, end, is_single=len(operands) == 1, enclosed=enclosed)
        return mean.of(self._product(operands, parts[at + 1 : end])), end

    # Functions

    def _function(self, parts: Sequence[Node], at: int) -> tuple[Operand, int]:
        function, argument = parts[at], parts[at + 1]
        name = function.head.text
        following = parts[at + 2] if at + 2 < len(parts) else None
        goes_on = following is not None and following.kind != "TIMES" and following.head.kind not in ("FUNCTION", "SUM")
        unseen = argument.head.text == "{}" and (argument.scripts or (goes_on and name in ("log", "ln", "exp")))
        if argument.head.text in _PLAIN and not unseen:
            arguments = self._arguments(name, argument.head)
            value = self._applied(function, *arguments)
            if argument.scripts and self._may_be_raised_inside(name, argument):
                inside = self._applied(function, self._scripted(arguments[0], argument.scripts, argument))
                raise self._ambiguous(function, argument, self._scripted(value, argument.scripts, argument), inside)
            if name in ("log", "ln") and (later := _next_sum_in_brackets(parts[at + 1 : at + 4])):
                join, other = over if following is not later else times, self._factor(later)
                raise self._ambiguous(
                    function, later, join(value, other), self._applied(function, join(arguments[0], other))
                )
            return self._scripted(value, argument.scripts, function), at + 2
        if name not in ("log", "ln", "exp", "sqrt", "√"):
            raise self._error(f"'{name}' needs its arguments in brackets", function)
        operand, end = self._operand(parts, at + 1, enclosed=True)
        value, is_root = self._applied(function, operand), name in ("sqrt", "√")
        if is_root and operand.tree.kind is Kind.POWER:
            raise self.source.ambiguous(function.start, parts[end - 1].end, value.text, "that power of the root")
        if end == len(parts) or parts[end].kind == "TIMES" or _ends_before(name, argument, parts[end].head):
            return value, end
        divides = parts[end].kind == "OVER"
        if divides and is_root:
            return value, end
        start = next(later for later in range(end, len(parts)) if parts[later].kind not in _BETWEEN)
        (other, stop), join = self._operand(parts, start, enclosed=False), over if divides else times
        raise self._ambiguous(
            function, parts[stop - 1], join(value, other), self._applied(function, join(operand, other))
        )

    def _may_be_raised_inside(self, function: str, argument: Node) -> bool:
        """In print, log(x)² is often log(x²). Typed with ^ it is as in core syntax, unless like ln(1 + x)^T."""
        text, script, compound = self.source.text, argument.scripts[0], argument.head.bare.kind == "sum"
        printed = self.source.is_latex or text[script.start] not in "^*"
        if function in ("log", "ln"):
            return printed or (not is_core(text) and (compound or bool(script.names())))
        return function == "√" or (printed and function == "exp" and compound)

    def _arguments(self, function: str, group: Node) -> list[Operand]:
        while group.text == "{}" and len(group.parts) == 1 and group.parts[0].text in _PLAIN:
            group = group.parts[0]
        body, *rest = group.parts
        if function in BINDERS and len(rest) == 3:
            inner = self.over(Range(rest[0].text, rest[1], rest[2]))
            return [inner.translate(body), inner.translate(rest[0]), *map(self.translate, rest[1:])]
        if function == "norm" and [part.kind for part in rest] == ["INFINITY"]:
            return [self.translate(body), Operand(surface.name("inf"))]
        inner = self
        for variable in rest if function in SEVERAL_VARIABLES else rest[:1] if function in ("sup", "inf") else ():
            inner = inner.with_variable(self.translate(variable).text)
        return [inner.translate(body), *map(self.translate, rest)]

    def _applied(self, function: Node, *arguments: Operand) -> Operand:
        name = {"√": "sqrt", "ln": "log"}.get(function.head.text, function.head.text)
        binds = name in (*BINDERS, *SEVERAL_VARIABLES, "sup", "inf") and arguments[1:] and arguments[1].tree.is_name()
        binds = binds and (name != "independent" or len(arguments) == 4)
        value = (binder if binds else call)(name, *arguments)
        if name in words():
            value = of_sort(Operand(value.tree), self.vocabulary.sort_of(value.tree))
        if name in ("norm", "dot", "proj", "grad", "dual", "coord", "subgradient", "minimises"):
            surely_a_vector(self.vocabulary, *arguments)
        scripts = {script.kind: script for script in function.scripts}
        if scripts and (name != "log" or len(scripts) != len(function.scripts) or scripts.keys() - {"SUB", "SUP"}):
            raise self._error(f"'{name}' cannot have this subscript or superscript", function)
        if "SUB" in scripts:
            value = over(value, call("log", self._exponent(scripts["SUB"])))
        if "SUP" in scripts:
            exponent = self._exponent(scripts["SUP"])
            if (
                next(node for node in exponent.tree.walk() if node.kind is not Kind.SUM).is_negative
                or scripts["SUP"].in_parentheses
            ):
                other = "the inverse or the repeated function"
                raise self.source.ambiguous(function.start, function.end, power(value, exponent).text, other)
            value = power(value, exponent)
        return value

    # Factors

    def _factor(self, node: Node) -> Operand:
        if symbol := symbol_of(node):
            if index := self._variables.iterate(symbol):
                return self._scripted(self._variables.element(symbol.stem, [index], node), symbol.rest[1:], node)
            self._check_last_iterate(symbol, node)
            return self._scripted(self._variables.symbol(symbol, node), symbol.rest, node)
        head, scripts = node.head, node.scripts
        if head.text == "||" and [part.text for part in head.parts] == ["||"]:
            head = replace(head.parts[0], text="‖‖")
        if head.text in ("‖‖", "||") and len(head.parts) == 1:
            return self._bars(head, scripts, node)
        operand = self._primary(head)
        if scripts and head.kind == "APPLY" and (sign := chance.sign_of(node)):
            chance.Mean(self, sign).check_scripts(node)
        if (
            head.text == "{}"
            and scripts
            and (operand.tree.precedence < Precedence.ATOM or chance.sign_of(head.parts[0]))
            and head.parts[0].kind != "group"
        ):
            raise self._error("braces do not show, so they may not be meant to group; write ( )", head)
        return self._scripted(operand, scripts, node)

    def _check_last_iterate(self, symbol: Symbol, node: Node) -> None:
        """Where x^t are iterates, x^T may be the last of them."""
        vocabulary, raised = self.vocabulary, [script.parts[-1].bare.text for script in symbol.rest[:1] if script.parts]
        if raised == ["T"] and symbol.subscript is None and symbol.stem in vocabulary.vectors:
            advice = "write ^\\top for a transpose, and ^{(T)} for an iterate"
            refusal = self.source.ambiguous(node.start, node.end, "a transpose", "an iterate", advice)
            vocabulary.provided(lambda _: symbol.stem not in vocabulary.iterated, refusal)

    def _primary(self, node: Node) -> Operand:
        if node.kind == "NUMBER":
            return numeral(node.text)
        if node.kind == "group":
            return statements.cases(self, node) if node.text == "casescases" else self._group(node)
        if node.kind == "APPLY" and (sign := chance.sign_of(node)):
            return chance.Mean(self, sign).in_brackets(node.parts[1])
        if node.kind == "APPLY":
            return statements.indicator(self, node) if node.parts[0].head.text == "indicator" else value_of(self, node)
        if node.kind == "OPERATOR":
            raise self._error(_LACKS[node.text], node)
        if node.kind == "FRAC":
            return over(*map(self._argument, node.parts))
        if node.kind == "SQRT":
            return call("sqrt", self._argument(node.parts[0]))
        if node.kind == "ROOT":
            return self._root(*map(self._argument, node.parts))
        causes = {
            "ACCENT": "an accent goes on one letter",
            "DOTS": "dots cannot be read here; write a summation",
            "INFINITY": "infinity can only be an end of an interval, or name a norm",
            "NUMBERS": r"a set of numbers is read only after \in; a name is real unless it is declared",
            "OTHERWISE": "only the last case may say 'otherwise'",
        }
        raise self._error(causes[node.kind], node)

    def _root(self, degree: Operand, operand: Operand) -> Operand:
        """A negative number has an odd root, but no such power."""
        exponent = over(numeral("1"), degree)
        odd = degree.tree.is_number() and re.fullmatch(r"[0-9]*[13579]", degree.tree.symbol)
        if not odd or is_not_negative(operand.tree, self.vocabulary.not_negative - self.indices):
            return power(operand, exponent)
        operand = repeated(self.source, operand)
        above, below = (power(call("max", part, numeral("0")), exponent) for part in (operand, negative(operand)))
        return plus(above, "-", below)

    def _argument(self, node: Node) -> Operand:
        return self.translate(node.parts[0]) if node.text in _PLAIN and len(node.parts) == 1 else self._factor(node)

    def _group(self, node: Node) -> Operand:
        if node.text not in (*_PLAIN, *_ENCLOSING):
            raise self._error("the closing bracket does not match this one", node)
        if self.vocabulary.random and node.text in _PLAIN and node.parts[1:] and node.parts[0].kind == "chain":
            return statements.event(self, node)
        if len(node.parts) != (2 if node.text == "⟨⟩" else 1):
            needs = "two vectors" if node.text == "⟨⟩" else f"one expression; {FUNCTION}"
            raise self._error(f"these brackets take {needs}", node)
        operands = [self.translate(part) for part in node.parts]
        if node.text == "⟨⟩":
            surely_a_vector(self.vocabulary, *operands)
            Product(self.source, self.vocabulary, node, node).check_quadratic_form(*operands)
        return operands[0] if node.text in _PLAIN else call(_ENCLOSING[node.text], *operands)

    def _bars(self, bars: Node, scripts: Sequence[Node], start: Node) -> Operand:
        inside = self.translate(bars.parts[0])
        if bars.text == "||":
            self._check_bars(bars, inside)
            if not inside.vector:
                return self._scripted(call("abs", inside), scripts, start)
        else:
            surely_a_vector(self.vocabulary, inside)
        return self._scripted(*length(self, bars, inside, scripts), start)

    def _check_bars(self, node: Node, inside: Operand) -> None:
        """Single bars also give the length of a vector, and the size of a set."""
        symbol = symbol_of(node.parts[0])
        if (sort := self.vocabulary.sort_of(inside.tree) if symbol else "") in (MATRIX, SET):
            raise self._error(INVERSE if sort == MATRIX else "claims have no sizes of sets", node)
        if inside.vector and symbol and inside.tree.kind is Kind.ELEMENT:
            advice = f"write double bars for a norm; {COORDINATE}"
            raise self.source.ambiguous(node.start, node.end, f"norm({inside.text})", "a coordinate's size", advice)
        letters = node.names()
        if inside.like_a_vector or (len(letters) > 1 and all(letter.endswith("_cal") for letter in letters)):
            other = "the length of a vector" if inside.like_a_vector else "the size of a set"
            advice = f"write abs({inside.text}) for a number, and give a length or a size a name"
            refusal = self.source.ambiguous(node.start, node.end, f"abs({inside.text})", other, advice)
            self.vocabulary.provided(lambda shown: shown.is_number(inside.tree), refusal)

    def _exponent(self, script: Node) -> Operand:
        operand = self._argument(script.parts[-1])
        return negative(operand) if script.parts[0].text == "-" else operand

    def _scripted(self, operand: Operand, scripts: Sequence[Node], start: Node) -> Operand:
        return Scripts(self.source, self.vocabulary, self._exponent).applied(operand, scripts, start)


def _is_of_chance(chain: Node) -> bool:
    signs = [part.text for part in chain.parts[1::2]]
    return not set(signs).isdisjoint(chance.RELATIONS) or (signs == ["in"] and chance.is_past(chain.parts[2]))


def _ends_before(function: str, argument: Node, following: Node) -> bool:
    """Whether an argument without brackets plainly ends there: in `log x log y` and `log T Σ`, not in `log ½ Σ`."""
    if following.kind not in ("FUNCTION", "SUM"):
        return False
    if function in ("log", "ln"):
        plain = argument.kind == "NUMBER" or ((symbol := symbol_of(argument)) is not None and not symbol.rest)
        return following.text in ("log", "ln") or (following.text != "exp" and plain)
    return following.text == "exp" if function == "exp" else following.head.text not in ("log", "ln")


def _next_sum_in_brackets(factors: Sequence[Node]) -> Node | None:
    """The second bracket of (1 + x)(1 + y) or of (1 + x)/(1 + y), which a logarithm before them may take in."""
    pair = [factor for factor in factors if factor.kind != "OVER"][:2]
    like = len(pair) == 2 and all(factor.text == "()" and factor.bare.kind == "sum" for factor in pair)
    return pair[1] if like else None


def _adds_one(group: Node) -> bool:
    """As (1 - p) does, which is then no vector."""
    return any(term.text == "1" for term in group.bare.items("sum"))
