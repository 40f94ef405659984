"""Normal forms in one dimension, as the search's tactics can take them: each coordinate looks like a real variable."""

from collections.abc import Hashable
from math import inf
from typing import Any

from ...kernel.algebra import Algebra
from ...kernel.limits import Fuel
from ...kernel.polynomials import Poly
from ...kernel.terms import Term, encode


class CoordinateAlgebra(Algebra):
    """As the kernel's algebra with a dimension, but for the terms that stand for the coordinates' atoms."""

    def __init__(self, dimension: int) -> None:
        super().__init__(Fuel(inf), dimension=dimension)
        self._meanings: dict[str, Term] = {}

    def _atom(self, key: Hashable, term: Term, *, is_integer: bool = False) -> Poly:
        if term.op != "dot" or not self.dimension or key in self._numbers:
            return super()._atom(key, term, is_integer=is_integer)
        alias = Term("real", name=f"c'{len(self.atoms)}_")
        self._meanings[alias.name] = term
        self._polys[alias] = super()._atom(key, alias)
        return self._polys[alias]

    def restored(self, data: Any) -> Any:
        """An encoded proof, with each coordinate written as the kernel knows it."""
        if isinstance(data, dict):
            return {field: self.restored(value) for field, value in data.items()}
        if isinstance(data, list):
            return list(map(self.restored, data))
        return self.restored(encode(self._meanings[data])) if data in self._meanings else data
