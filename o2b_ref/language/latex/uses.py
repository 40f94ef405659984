"""How a whole claim uses each letter, which shows whether it is a number or an operator."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from dataclasses import dataclass

from ...errors import InputError
from ..elaborator import CONSTANTS
from ..surface import Expression, Kind
from .entries import Entry
from .grammar import Node
from .indices import COUNTERS, Index, index_of
from .names import TRANSPOSES, Symbol, Vocabulary, leading_symbol, symbol_of, symbols_in
from .source import Source
from .subscripts import Subscripts
from .symbols import GREEK
from .unsupported import DERIVATIVE, EXPECTATION, FUNCTION, VARIANCE, operator_named

_FUNCTIONS = frozenset({"f", "g", "h", "F", "ell", "phi", "psi", "Phi", "Psi"})  # the letters that papers use for one
_OPERATORS = {
    "E": ("an expectation", EXPECTATION),
    "P": ("a mean under a measure", EXPECTATION),
    "V": ("a variance", VARIANCE),
    "Delta": ("an increment", "give the increment a name"),
    "Sigma": ("a summation", r"write \sum with its limits"),
    "Pi": ("a projection, or a product over a range", r"write \prod, or list the set of \Pi_K under 'sets'"),
    "d": ("a differential", DERIVATIVE),
}


@dataclass(frozen=True)
class Use:
    """A symbol in a formula, and the factor that follows it with no operator between."""

    text: str
    symbol: Symbol
    after: Node | None

    @property
    def name(self) -> str:
        """As it is written, without a power or a transpose at its end."""
        last = self.symbol.rest[-1] if self.symbol.rest else None
        return self.text[self.symbol.start : last.start if last and last.end == self.symbol.end else self.symbol.end]

    def ambiguous(self, first: str, second: str, advice: str, *, with_next: bool = False) -> InputError:
        end = self.after.end if with_next and self.after else self.symbol.end
        return Source(self.text).ambiguous(self.symbol.start, end, first, second, advice)


class Uses:
    """The uses of each symbol in a claim. `core` holds its formulas in core syntax, and `trees` the others."""

    def __init__(
        self, trees: Mapping[str, Node], core: Sequence[Entry], vocabulary: Vocabulary, bound: Set[str]
    ) -> None:
        self.trees, self.vocabulary = trees, vocabulary
        self.integers = vocabulary.integers | bound
        self.all = [Use(text, *found) for text, tree in trees.items() for found in symbols_in(tree)]
        self.subscripts = Subscripts.of((use.symbol for use in self.all), vocabulary)
        nodes = [node for entry in core for node in entry.tree.walk()]
        iterates = [node.operands for node in nodes if _may_be_iterate(node)]
        self.core_iterates = {(base.symbol, exponent.symbol) for base, exponent in iterates}
        values = Counter(node.symbol for node in nodes if node.kind in (Kind.NAME, Kind.ELEMENT))
        self.core_values = set(values - Counter(part.symbol for pair in iterates for part in pair))

    def standing(self) -> set[str]:
        """The names that are a value somewhere, and not only a subscript or the superscript of a letter."""
        counts = Counter(use.symbol.name or "" for use in self.all)
        for symbol in (use.symbol for use in self.all):
            scripts = [symbol.subscript, None if symbol.stem == "e" else lettered_superscript(symbol)]
            counts.subtract(inner.name or "" for script in filter(None, scripts) for inner, _ in symbols_in(script))
        factors = (node for tree in self.trees.values() for node in tree.walk() if node.head.kind in ("group", "APPLY"))
        raised = (
            script.parts[0].bare.text
            for node in factors
            if not symbol_of(node)
            for script in node.scripts[:1]
            if script.kind == "SUP"
        )
        counts.subtract(letter for letter in raised if letter in TRANSPOSES)
        return {name for name, count in counts.items() if count > 0} | self.core_values

    def check(self, assumptions: Set[str]) -> None:
        self._check_schedules()
        self._check_functions()
        self._check_subscripts(assumptions)

    def equations_of_symbols(self, texts: Set[str]) -> Iterator[tuple[Use, Node]]:
        """Each equation with one symbol on its left: that symbol, and the right side."""
        for text in sorted(self.trees.keys() & texts):
            left, *rest = self.trees[text].items("statement")[0].items("chain")
            if rest and rest[0].text == "==" and (symbol := symbol_of(left)):
                yield Use(text, symbol, None), rest[1]

    # Letters that may act on what follows them

    def check_operators(self) -> None:
        """`E X` and `x' y` are products only if the first letter is also a value by itself."""
        doubts = [(use, self._as_operator(use)) for use in self.all]
        values = self.core_values | self.vocabulary.whole | self.integers
        alone = (use.symbol for use, doubt in doubts if doubt is None and not _is_applied(use))
        values |= {name for symbol in alone for name in (symbol.stem, symbol.name or "")}
        for use, doubt in doubts:
            if doubt and values.isdisjoint({use.symbol.stem, use.symbol.name}):
                raise use.ambiguous("a product", doubt[0], f"write * for a product; {doubt[1]}", with_next=True)

    def _as_operator(self, use: Use) -> tuple[str, str] | None:
        """What else the symbol may be, and what to write for that."""
        symbol, after = use.symbol, use.after
        if after is None or after.kind in ("TIMES", "OVER") or symbol.stem in self.vocabulary.not_numbers:
            return None
        follower = leading_symbol(after)
        if symbol.name == "D" and after.head.kind == "APPLY" and follower and not symbol.rest:
            return "a derivative", DERIVATIVE
        if symbol.stem in ("Sigma", "Pi") and follower and follower.letter in self.vocabulary.vector_letters:
            return None  # it may be a matrix, which is settled with the product
        if _is_applied(use) and not symbol.stem.endswith(("_prime", "_star")):  # most are refused as functions
            known = symbol.letter == "E" or (symbol.name == "Delta" and not symbol.rest)
            return _OPERATORS[symbol.letter] if known and symbol.stem not in self.vocabulary.sequences else None
        if symbol.name == "V" and not symbol.rest and follower and follower.letter in ("X", "Y", "Z"):
            return _OPERATORS["V"]
        if symbol.stem == "P" and follower and follower.letter in _FUNCTIONS:
            return _OPERATORS["P"]
        if symbol.letter == "E" or (symbol.stem in ("Sigma", "Pi") and not symbol.rest):
            return _OPERATORS[symbol.letter]
        if symbol.stem in ("Delta", "d") and symbol.subscript is None and follower:
            differential = (
                follower.letter in (*"stuvwxyzBWXYZ", "theta") or after.head.kind == "APPLY"
            ) and not symbol.rest
            return _OPERATORS[symbol.stem] if symbol.stem == "Delta" or differential else None
        if len(symbol.letter) > 1 and symbol.letter.removesuffix("_cal")[1:] and symbol.letter not in GREEK:
            cause = operator_named(symbol.letter) or FUNCTION
            return (f"the function {symbol.letter}", cause) if "\\" in use.name else None
        adjoint = symbol.stem.endswith(("_prime", "_star")) and not symbol.rest
        if adjoint and (after.head.text == "()" or (follower and self._may_be_vector(follower))):
            other = "an inner product" if follower else "an inner product, or a function's value"
            return other, r"for an inner product, write \langle u, v \rangle and list u and v under 'vectors'"
        return None

    def _may_be_vector(self, symbol: Symbol) -> bool:
        powers = [script for script in symbol.rest if script.kind == "SUP" and script.parts[0].text != "-"]
        inverse = any(part.text == "-" for script in powers for part in script.parts[0].bare.items("sum")[:1])
        return symbol.name not in self.integers | {"n", "k", "t", "N", "T"} and (inverse or not powers)

    def _check_functions(self) -> None:
        """`f >= 0` is said of a function too, so such a letter must be a value in the formula that applies it."""
        values = {(use.text, use.symbol.name) for use in self.all if not _is_applied(use)}
        declared = self.vocabulary.not_numbers
        for use in self.all:
            applied = use.after is not None and use.after.head.text == "()" and use.symbol.letter in _FUNCTIONS
            if applied and (use.text, use.symbol.name) not in values and use.symbol.stem not in declared:
                advice = f"write * for a product, and {FUNCTION}"
                raise use.ambiguous("a product", f"a value of the function {use.name}", advice, with_next=True)

    def check_defined_functions(self, equations: Iterable[Sequence[Expression]]) -> None:
        """`s(-x)` may apply an s that one of these equations gives in terms of x."""
        variables: dict[str | None, list[set[str]]] = {}
        for left, right in equations:
            if left.is_name() and (names := right.names() - CONSTANTS.keys()):
                variables.setdefault(left.symbol, []).append(names)
        for use in self.all:
            bracket = use.after if use.after and use.after.text == "()" and not use.symbol.rest else None
            if (
                bracket
                and use.symbol.stem not in self.vocabulary.matrices
                and any(_may_be_argument(bracket, names) for names in variables.get(use.symbol.name, ()))
            ):
                advice = "write * for a product, and write the value of a function out"
                raise use.ambiguous("a product", f"a value of the function {use.name}", advice, with_next=True)

    def _check_schedules(self) -> None:
        """A letter before both (t + 1) and (t - 1) may be a function of the step."""
        seen: dict[tuple[str | None, str], int] = {}
        for use in self.all:
            index = index_of(use.after) if use.after and use.after.text == "()" and not use.symbol.rest else None
            if index and index.offset and [count for _, count in index.multiples] == [1]:
                (step,) = index.names
                counts = step in COUNTERS and step.islower() and step != use.symbol.name
                if counts and seen.setdefault((use.symbol.name, step), index.offset) != index.offset:
                    advice = "write * for a product, or a subscript for a sequence"
                    raise use.ambiguous("a product", f"the value of {use.name} at a step", advice, with_next=True)

    # Subscripts

    def equations(self, assumptions: Set[str]) -> dict[str, Index]:
        """The names that are assumed equal to something like an index."""
        found = {left.symbol.name or "": index_of(right) for left, right in self.equations_of_symbols(assumptions)}
        for tree in (Entry(text).tree for text in sorted(assumptions)):
            if tree.signs == ("==",) and tree.operands[0].is_name() and not (value := tree.operands[1]).operands:
                kind = "NAME" if value.is_name() else "NUMBER"
                found[tree.operands[0].symbol] = index_of(Node(kind, value.symbol, 0, 0))
        return {name: index for name, index in found.items() if index}

    def _check_subscripts(self, assumptions: Set[str]) -> None:
        """Two names must not plainly be one element, as `a_1` and `a_n` are where n = 1 is assumed."""
        if clash := self.subscripts.clash(self.equations(assumptions)):
            cause = self.subscripts.readings(*clash)
            use = next((use for use in self.all if use.symbol.name in clash), None)
            raise Source(use.text).error(cause, use.symbol.start) if use else InputError(cause, near=clash[1])


def _may_be_iterate(node: Expression) -> bool:
    """Whether core text is like x^k or x^0."""
    if node.signs != ("^",) or not node.operands[0].is_name():
        return False
    exponent = node.operands[1]
    return exponent.is_number("0", "1") or (exponent.is_name() and len(exponent.symbol) == 1)


def _may_be_argument(bracket: Node, variables: Set[str]) -> bool:
    """Of a function of these: a bracket with just their letters, a multiple of one, a shifted counter, or like (-y)."""
    names, parts = bracket.names(), bracket.parts[0].items("sum")
    if len(names) != 1:
        return names == variables
    negated = len(parts) == 2 and parts[0].text == "-"
    return negated or (names <= variables and (len(variables) == 1 or len(parts) == 1 or names <= COUNTERS))


def _is_applied(use: Use) -> bool:
    return use.after is not None and use.after.head.text in ("()", "[]", "\\{\\}")


def lettered_superscript(symbol: Symbol) -> Node | None:
    """Its superscript, if that could number an iterate or be a label: `k`, `k+1/2` or `LS`, and not `2k` or `-k`."""
    if not symbol.rest or symbol.rest[0].kind != "SUP" or len(symbol.rest[0].parts) > 1:
        return None
    script = symbol.rest[0].parts[0]
    index, inner, (first, *offset) = index_of(script), symbol_of(script.bare), script.bare.items("sum")
    capitals = all(factor.kind == "NAME" and factor.text.isupper() for factor in script.bare.items("term"))
    step = first.text in COUNTERS and not any(part.names() for part in offset)
    shifted = index is not None and [count for _, count in index.multiples] == [1]
    return script if capitals or step or shifted or (inner and not inner.rest) else None
