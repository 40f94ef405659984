"""The sorts of a claim's names, and from them the sort of a surface tree. The elaborator checks them afterwards."""

from collections.abc import Set
from dataclasses import dataclass, field

from ...kernel.functions import PROPERTIES
from ...kernel.terms import MATRIX, NORM, NUMBER, SET, TRUTH, VECTOR
from ..chance import WORDS
from ..surface import Expression, Kind

_GIVES = {
    **dict.fromkeys(("proj", "unit"), VECTOR),
    **dict.fromkeys(("transpose", "outer"), MATRIX),
    **dict.fromkeys(("ball", "halfspace"), SET),
    **dict.fromkeys(("l1", "l2", "linf"), NORM),
    **dict.fromkeys(("and", "or", "not", "implies", "all", "forall", "exists"), TRUTH),
    **dict.fromkeys(("known", "independent", "same_law"), TRUTH),
    **{operator.name: TRUTH for operator in PROPERTIES},
}


@dataclass(frozen=True)
class Function:
    """The sorts of a function's arguments, and of its value."""

    arguments: tuple[str, ...]
    value: str


@dataclass
class Sorts:
    """The names that are not numbers, whether they are declared or defined."""

    vectors: set[str] = field(default_factory=set)
    matrices: set[str] = field(default_factory=set)
    sets: set[str] = field(default_factory=set)
    norms: set[str] = field(default_factory=set)
    statements: set[str] = field(default_factory=set)
    functions: dict[str, Function] = field(default_factory=dict)
    random: set[str] = field(default_factory=set)  # of any sort

    @property
    def _groups(self) -> dict[str, set[str]]:
        return {VECTOR: self.vectors, MATRIX: self.matrices, SET: self.sets, NORM: self.norms, TRUTH: self.statements}

    @property
    def not_numbers(self) -> set[str]:
        return set(self.functions).union(*self._groups.values())

    def define(self, name: str, parameters: tuple[str, ...], body: Expression) -> None:
        if body.kind is Kind.BINDER and body.symbol == "fn":
            parameters, body = tuple(body.variables), body.operands[0]
        if self.is_random(body, frozenset(parameters)):
            self.random.add(name)
        if parameters:
            arguments = tuple(VECTOR if x in self.vectors else NUMBER for x in parameters)
            self.functions[name] = Function(arguments, self.sort_of(body))
        elif body.kind in (Kind.NAME, Kind.ELEMENT) and body.symbol in self.functions:
            self.functions[name] = self.functions[body.symbol]
        else:
            self._groups.get(self.sort_of(body), set()).add(name)

    def is_random(self, tree: Expression, bound: Set[str] = frozenset(), *, in_means: bool = True) -> bool:
        """Whether its value may vary with the outcome. Without `in_means`, a conditional mean does not count."""
        if not self.random or (tree.is_name() and tree.symbol in bound):
            return False
        if tree.kind in (Kind.CALL, Kind.BINDER) and tree.symbol in WORDS and tree.symbol not in self.functions:
            return in_means and tree.symbol in ("E", "Var", "P") and len(tree.operands) > 1
        return tree.symbol in self.random or any(
            self.is_random(*each, in_means=in_means) for each in tree.scoped(bound)
        )

    def is_matrix(self, tree: Expression) -> bool:
        return bool(self.matrices) and self.sort_of(tree) == MATRIX

    def sort_of(self, tree: Expression) -> str:
        if tree.kind in (Kind.NAME, Kind.ELEMENT):
            return next((sort for sort, names in self._groups.items() if tree.symbol in names), NUMBER)
        if tree.kind is Kind.CHAIN:
            return TRUTH
        name = tree.operands[0].symbol if tree.kind is Kind.APPLICATION else tree.symbol
        if name in self.functions or name in self.norms:
            return self.functions[name].value if name in self.functions else NUMBER
        if tree.kind in (Kind.SUM, Kind.PRODUCT, Kind.SIGNED) or name in ("sum", "E", "cases", "grad"):
            found = set(map(self.sort_of, tree.operands[:1] if name in ("sum", "E") else tree.operands))
            return next((sort for sort in (VECTOR, MATRIX) if sort in found), NUMBER)
        return _GIVES.get(name, NUMBER)
