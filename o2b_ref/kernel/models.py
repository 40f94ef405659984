"""What a model has beside numbers: its dimension and outcomes, closed forms for names, and facts proved of it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from .context import Context
from .geometry import ORIGIN
from .limits import Rejected
from .spaces import Space
from .terms import NUMBER, VECTOR, ZERO, Term, all_of, equal, lift, negation, substitute

# A variable, or an element such as a[3], and its coordinates: closed terms, exactly one for a number.
# An element of a sequence that is not listed is 0, and so are the further coordinates of a vector.
Point = Mapping[Term, tuple[Term, ...]]


class Undecided(Rejected):
    """The enclosure of this term is too wide to tell its sign."""

    def __init__(self, term: Term, cause: str = "a comparison is too close to decide at the point") -> None:
        super().__init__(cause)
        self.term = term


class Unproved(Undecided):
    """Only a proof can tell whether this statement holds, or give this supremum its value, and there is none."""

    def __init__(self, term: Term) -> None:
        super().__init__(term, "a statement about all values is neither proved nor disproved in the model")


@dataclass(frozen=True)
class Model:
    """With `dimension` 0 it is any that holds the point's vectors, and nothing that depends on it can be evaluated."""

    point: Point
    dimension: int = 0
    forms: Mapping[Term, Term] = field(default_factory=dict)  # such as f(x) ↦ x²/2, K ↦ a ball, a[t] ↦ 1/2^t
    suprema: Sequence[Term] = ()  # constants, among which is the value of each supremum
    ties: Context | None = None  # facts that are proved with no assumption but the dimension
    space: Space = field(default_factory=Space)

    def unfolded(self, term: Term) -> Term:
        return substitute(term, self.forms) if self.forms else term

    def with_numbers(self, term: Term) -> Term:
        numbers = {key: value[0] for key, value in self.point.items() if key.is_variable and key.sort == NUMBER}
        return substitute(term, numbers)

    def closed(self, term: Term) -> Term:
        """The term with each name replaced by its value. Vectors need a dimension for that, and otherwise stay."""
        term, sorts = self.unfolded(term), (NUMBER, VECTOR) if self.dimension else (NUMBER,)
        values = {key: self._value(key) for key in term.free if key in self.point and key.sort in sorts}
        for element in {x.family: x for x in term.walk() if x.is_element and x.sort in sorts}.values():
            pattern = element.with_args(*(Term("int", name=f"i{n}") for n in range(len(element.args))))
            rows = [
                Term("indicator", all_of(*map(equal, pattern.args, key.args))) * self._value(key)
                for key in self.point
                if key.family == element.family
            ]
            values[pattern] = Term("+", *rows, ZERO if element.sort == NUMBER else ORIGIN)
        return substitute(term, values)

    def _value(self, key: Term) -> Term:
        return _vector(self.point[key]) if key.sort == VECTOR else self.point[key][0]

    def _knows(self, statement: Term) -> bool:
        return self.ties is not None and self.ties.knows(statement)

    def is_zero(self, term: Term) -> bool:
        """Whether that is proved."""
        if self.ties is None:
            return False
        return self._knows(equal(self.with_numbers(term), 0)) or self._knows(equal(self.closed(term), 0))

    def truth(self, statement: Term) -> bool:
        """As it is proved, with no regard to domains."""
        closed = self.closed(statement)
        if not (holds := self._knows(closed)) and not self._knows(negation(closed)):
            raise Unproved(closed)
        return holds

    def supremum(self, term: Term) -> Term:
        closed = self.closed(term)
        for value in self.suprema:
            if self._knows(equal(closed, value)):
                return value
        raise Unproved(closed)


def _vector(coordinates: Sequence[Term]) -> Term:
    return Term("+", *(x * Term("unit", lift(i)) for i, x in enumerate(coordinates, 1)))
