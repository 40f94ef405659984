"""A claim's definitions, put back into its Coq statement as `let`s."""

from collections.abc import Mapping
from typing import NamedTuple

from ...claims.claim import Claim
from ...kernel.terms import NUMBER, OUTCOME, VECTOR, Term
from ...language.randomness import OMEGA
from ..terms import SPACE, Name, Printer, name_of

_TYPES = {NUMBER: "R", VECTOR: SPACE, OUTCOME: "outcome"}


class _Let(NamedTuple):
    name: str
    inputs: tuple[Term, ...]  # its indices, its parameters, and the outcome if it is random
    body: Term


class Abbreviating(Printer):
    """Prints a defined name wherever its body was written out. `variables` are those that the statement binds."""

    def __init__(self, claim: Claim, variables: frozenset[Term]) -> None:
        super().__init__()
        lets = (
            _Let(name, (*indices, *parameters, *({OMEGA} & body.free)), body)
            for name, (indices, parameters, body) in claim.scope.definitions.items()
            if body.sort in (NUMBER, VECTOR) and body.args
        )
        self._lets = [let for let in lets if set(let.inputs) <= let.body.free <= variables.union(let.inputs)]
        self._used: set[str] = set()

    def lets(self) -> list[str]:
        """Those that the text printed so far needs. Each may use earlier ones, so they are printed last first."""
        lines = []
        while self._lets:
            name, inputs, body = self._lets.pop()
            if name in self._used:
                typed = "".join(f" ({self.name(name_of(x))} : {_TYPES[x.sort]})" for x in inputs)
                with self._scope(*inputs, among_vectors=False):
                    value = self.value(body)
                lines.append(f"let {self.name(Name('defined', name))}{typed} : {_TYPES[body.sort]} := {value} in")
        return lines[::-1]

    def _abbreviated(self, term: Term) -> tuple[str, int] | None:
        for let in reversed(self._lets):
            captured = not self._indices.isdisjoint(let.body.free.difference(let.inputs))
            if let.body.op == term.op and not captured and (args := _arguments(let, term)) is not None:
                self._used.add(let.name)
                return self._applied(self.name(Name("defined", let.name)), *args)
        return None


def _arguments(let: _Let, term: Term) -> list[Term] | None:
    """The inputs at which a definition gives this very term, up to the names of bound variables."""
    found: dict[Term, Term] = {}

    def fits(pattern: Term, value: Term, bound: Mapping[Term, Term], taken: frozenset[Term]) -> bool:
        """`bound` pairs the variables of the binders around the two, and `taken` has all those around the value."""
        if pattern in bound:
            return bound[pattern] == value
        if pattern.is_variable:
            meant = found.setdefault(pattern, value) if pattern in let.inputs else pattern
            return meant == value and pattern.sort == value.sort and value.free.isdisjoint(taken)
        if any(getattr(pattern, field) != getattr(value, field) for field in ("op", "name", "value")):
            return False
        # With a numeral for its exponent, a power is printed as another function.
        if len(pattern.args) != len(value.args) or (
            pattern.op == "^" and pattern.args[1].op != value.args[1].op == "num"
        ):
            return False
        if pattern.is_binder:
            (body, x), (other, y) = pattern.args[:2], value.args[:2]
            inner = {key: each for key, each in bound.items() if each != y}
            hidden = any(key in body.free - {x} for key in bound.keys() - inner.keys())
            if x.op != y.op or hidden or not fits(body, other, inner | {x: y}, taken | {y}):
                return False
        return all(fits(a, b, bound, taken) for a, b in zip(pattern.operands, value.operands, strict=True))

    return [found[x] for x in let.inputs] if fits(let.body, term, {}, frozenset()) else None
