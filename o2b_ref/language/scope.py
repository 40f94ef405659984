"""What the names of one claim mean: its declarations, its definitions, and the variables that are bound."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from ..kernel.terms import Term


class Signature(NamedTuple):
    """The kinds, "real" or "vector", of a function's arguments and of its value."""

    arguments: tuple[str, ...]
    value: str

    def symbol(self, name: str, *indices: Term) -> Term:
        return Term("function" if self.value == "real" else "field", *indices, name=name)


class Definition(NamedTuple):
    """A term in some variables: `"h[t](x)" = "..."` has the index t and the parameter x."""

    indices: tuple[Term, ...]
    parameters: tuple[Term, ...]
    body: Term

    @property
    def variables(self) -> tuple[Term, ...]:
        return (*self.indices, *self.parameters)


@dataclass(frozen=True)
class Scope:
    integers: frozenset[str] = frozenset()
    vectors: frozenset[str] = frozenset()
    definitions: Mapping[str, Definition] = field(default_factory=dict)
    indices: frozenset[str] = frozenset()  # bound by a range or as an index, and so integers
    bound: frozenset[str] = frozenset()  # bound otherwise, and so of their declared sorts
    functions: Mapping[str, Signature] = field(default_factory=dict)
    sets: frozenset[str] = frozenset()
    norms: frozenset[str] = frozenset()
    matrices: frozenset[str] = frozenset()
    dimension: str = ""
    random: frozenset[str] = frozenset()

    def binding(self, *indices: str) -> Scope:
        return replace(self, indices=self.indices.union(indices), bound=self.bound.difference(indices))

    def with_parameters(self, *names: str) -> Scope:
        return replace(self, indices=self.indices.difference(names), bound=self.bound.union(names))

    def within(self, binder: Term) -> Scope:
        """The scope of a binder's body."""
        variable = binder.args[1]
        return (self.binding if variable.op == "int" else self.with_parameters)(variable.name)

    @property
    def declared(self) -> frozenset[str]:
        names = (*self.integers, *self.vectors, *self.functions, *self.sets, *self.norms, *self.matrices)
        return frozenset({*names, *self.random, self.dimension} - {""})

    def kind(self, name: str) -> str:
        """The operator of the term that a name is, if it is neither defined nor a function."""
        if name in self.indices:
            return "int"
        groups = {"int": self.integers, "vector": self.vectors, "set": self.sets, "any_norm": self.norms}
        groups |= {"matrix": self.matrices, "dimension": frozenset([self.dimension])}
        return next((kind for kind, names in groups.items() if name in names), "real")

    def is_bound(self, name: str) -> bool:
        return name in self.indices or name in self.bound
