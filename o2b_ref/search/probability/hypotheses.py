"""What a branch states, taken apart into single assertions with the quantifiers and conditions around them."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Protocol

from ...kernel.formulas import YES
from ...kernel.terms import OUTCOME, Term, all_of, implies, instance, integer, substitute
from ..branch import Branch, denial
from ..proving import Proving
from .matching import matches
from .parts import is_algebraic
from .scopes import assuming, for_any, in_range, settled

Values = Mapping[Term, Term]
_Layer = tuple[Term, Term | None]  # a quantified statement with its variable, or a condition


class Instantiating(Proving, Protocol):
    def is_an_instance(self, branch: Branch, goal: Term, depth: int = 2) -> bool: ...


@dataclass(frozen=True)
class Hypothesis:
    """`body` has variables that no claim can name."""

    layers: tuple[_Layer, ...]
    body: Term

    @property
    def variables(self) -> list[Term]:
        return [x for _, x in self.layers if x is not None and x.sort != OUTCOME]

    @property
    def outcomes(self) -> list[Term]:
        return [x for _, x in self.layers if x is not None and x.sort == OUTCOME]

    def at(self, outcome: Term) -> dict[Term, Term]:
        return dict.fromkeys(self.outcomes, outcome)

    def places(self, branch: Branch, terms: Sequence[Term]) -> Iterator[dict[Term, Term]]:
        """Values of the variables, but for the outcomes, at which it speaks of what the terms do."""
        return matches(branch, self.body, self.variables, terms)

    def use(self, prover: Instantiating, branch: Branch, values: Values, depth: int = 1) -> Term | None:
        """Make an instance known, if its conditions plainly hold, or are instances of others to this depth."""
        if branch.knows(fact := substitute(self.body, values)):
            return fact
        for layer, x in self.layers:
            statement = substitute(layer, values)
            if x is None:
                if not (prover.refuter.easy(branch, statement) or prover.is_an_instance(branch, statement, depth)):
                    return None
            elif statement.op == "forall":
                k, (first, last) = values[x], statement.args[2:]
                if not prover.refuter.easy(branch, all_of(integer(k), first <= k, k <= last)):
                    return None
                branch.axiom("forall_instance", statement, k)
            else:
                branch.axiom("all_instance", statement, values[x])
        return fact if settled(branch, fact) else None

    def written(self, values: Values) -> Term:
        """The statement that is left when some of the variables have values."""
        fact = self.body
        for layer, x in reversed(self.layers):
            if x is None:
                fact = implies(layer, fact)
            elif x not in values:
                fact = layer.with_args(substitute(fact, {x: (y := _spare(layer, fact))}), y, *layer.args[2:])
        return substitute(fact, values)

    def throughout(
        self,
        prover: Instantiating,
        branch: Branch,
        values: Values,
        method: Callable[[Branch, Values], Iterable[Term]],
    ) -> list[Term]:
        """Quantify what the method derives at any values of the other variables. It must choose the outcomes left."""

        def under(inner: Branch, layers: Sequence[_Layer], chosen: Values) -> Iterable[Term]:
            if not layers:
                return method(inner, chosen)
            (layer, x), rest = layers[0], layers[1:]
            if x is not None and (x in chosen or x.sort == OUTCOME):
                return under(inner, rest, chosen)
            around = [substitute(part, chosen) for part in ([layer] if x is None else layer.operands)]
            if not all(is_algebraic(part) and part.free.isdisjoint(self.outcomes) for part in around):
                return []
            if x is None:
                return assuming(inner, around, lambda below: under(below, rest, chosen))
            y = prover.new_variable(layer.args[1])
            if around:
                return in_range(inner, y, around[0], around[1], lambda below: under(below, rest, {**chosen, x: y}))
            return for_any(inner, y, lambda below: under(below, rest, {**chosen, x: y}))

        return list(under(branch, self.layers, values))


def _spare(binder: Term, body: Term) -> Term:
    x = binder.args[1]
    while x in body.free:
        x = Term(x.op, name=x.name + "'")
    return x


def taken_apart(branch: Branch, fact: Term, layers: tuple[_Layer, ...] = ()) -> Iterator[Hypothesis]:
    if branch.algebra.formula(fact) == YES:
        return
    match fact.op, fact.args:
        case "and", parts:
            yield from (found for part in parts for found in taken_apart(branch, part, layers))
        case (("if" | "implies"), (condition, consequence)):
            is_idle = branch.algebra.formula(condition) == YES
            yield from taken_apart(branch, consequence, layers if is_idle else (*layers, (condition, None)))
        case (("all" | "forall"), (_, variable, *_)):
            x = Term(variable.op, name=f"?{len(layers)}")
            yield from taken_apart(branch, instance(fact, x), (*layers, (fact, x)))
        case "mutually_independent", _ if (meaning := fact.meaning) is not None:
            yield from taken_apart(branch, meaning, layers)
        case "not", (part,) if (denied := denial(part)).op != "not":
            yield from taken_apart(branch, denied, layers)
        case _:
            yield Hypothesis(layers, fact)
