"""Which outcomes go without saying in print.

A random name with no outcome shown is at that of the nearest mean around it, or else of its statement. So a value that
a mean holds fixed, such as the W of F(W) where F(v) is E(loss(v, Z)), has to be written outside that mean.
"""

from collections.abc import Callable, Iterator
from itertools import chain, count
from typing import NamedTuple

from ..kernel.terms import NUMBER, OUTCOME, VECTOR, Term, fresh, instance, is_integer_by_form, substitute
from .application import is_plainly_defined
from .randomness import is_sure
from .scope import Scope

HERE = Term("outcome", name="here")  # stands for the outcome that is not shown
MEANS = ("E", "Var", "P")
OVER_OUTCOMES = (*MEANS, "known", "independent", "mutually_independent", "same_law", "jointly", "random")
_LETTERS = {"vector": "vuw", "int": "kjm", "real": "zys"}


class Freezing(NamedTuple):
    """A term in some variables, and the values that they are held at."""

    body: Term
    values: dict[Term, Term]


class _Entangled(Exception):
    """A value at the outcome mentions a variable that is bound inside the mean, or is no number or vector."""


def free_outcomes(term: Term) -> set[Term]:
    return {x for x in term.free if x.sort == OUTCOME}


def shown_outcome(number: int) -> Term:
    """ω, ω′, ω″ and so on."""
    return Term("outcome", name="omega" + "'" * number)


def _spare_outcome(term: Term) -> Term:
    return fresh("outcome", shown_outcome(0).name, term)


def hidden(term: Term, outcome: Term) -> Term:
    """With this outcome unshown, if a reader could then still tell it from those of the means."""
    return _told_apart(substitute(term, {outcome: HERE if _can_hide(term, outcome) else _spare_outcome(term)}))


def _told_apart(term: Term) -> Term:
    """With another name for each bound variable that would print as a random name in its scope does."""
    if HERE not in term.free or not term.args:
        return term
    if term.is_binder and _shadows(term):
        x, taken = term.args[1], {part.name for part in term.walk()}
        y = Term(x.op, name=next(name for n in count(1) if (name := f"{x.name}{n}") not in taken))
        term = term.with_args(instance(term, y), y, *term.operands)
    return term.with_args(*map(_told_apart, term.args))


def _shadows(binder: Term) -> bool:
    return any(part.name == binder.args[1].name and part.args == (HERE,) for part in binder.args[0].walk())


def entered(binder: Term) -> tuple[Term, Term]:
    """The body of a random variable or of a statement about every outcome, and its outcome: `HERE`, or one to show.

    Where a statement has several outcomes, it shows them all.
    """
    body, outcome = binder.args
    is_one_of_several = binder.op == "all" and (bool(free_outcomes(binder)) or _relates(body, outcome))
    if HERE not in binder.free and not is_one_of_several and _can_hide(body, outcome):
        return _told_apart(instance(binder, HERE)), HERE
    return instance(binder, shown := _spare_outcome(binder)), shown


def averaged(mean: Term) -> tuple[str, Term, Term]:
    """The word for a mean, and what `entered` gives for its variable. A probability is that of a statement."""
    body, outcome = entered(mean.args[0])
    if mean.op == "P":
        return ("P", body.args[0], outcome) if body.op == "indicator" else ("E", body, outcome)
    return mean.op, body, outcome


def freezing(term: Term, scope: Scope | None = None) -> Freezing | None:
    """Of a mean or the like that holds some value at `HERE` fixed. With a `scope`, each variable has its sort there."""
    if not _holds_fixed(term, HERE):
        return None
    widest, variables = _held(term, HERE), dict[Term, Term]()
    taken = {part.name for part in term.walk()}

    def variable_for(value: Term) -> Term:
        if value not in variables:
            name = next(name for name in _names_for(value, scope) if name not in taken)
            variables[value] = Term("vector" if value.sort == VECTOR else "real", name=name)
            taken.add(name)
        return variables[value]

    def is_least(value: Term) -> bool:
        return all(part == value or part not in widest for part in value.walk())

    body = _set_apart(term, HERE, variable_for, is_least)
    return Freezing(body, {variable: value for value, variable in variables.items()})


def _names_for(value: Term, scope: Scope | None) -> Iterator[str]:
    letters = _LETTERS["vector" if value.sort == VECTOR else "int" if is_integer_by_form(value) else "real"]
    names = chain(letters, (f"{letters[0]}{number}" for number in count(1)))
    if scope is None:
        return names
    parameters = {x.name for definition in scope.definitions.values() for x in definition.parameters}
    vectors = sorted(scope.vectors, key=lambda name: (name in scope.random, name not in parameters, name))
    return chain(vectors if value.sort == VECTOR else (), (name for name in names if name not in scope.declared))


def _relates(statement: Term, outcome: Term) -> bool:
    return any(is_sure(part) and outcome in part.free for part in statement.walk())


def _enclosed(term: Term) -> tuple[Term, ...]:
    """All its arguments but the outcome that a conditional mean is at."""
    return term.args[:2] if term.op in MEANS else term.args


def _holds_fixed(term: Term, outcome: Term) -> bool:
    if term.op in MEANS:
        return any(outcome in arg.free for arg in _enclosed(term))
    return term.op in OVER_OUTCOMES and outcome in term.free


def _can_hide(term: Term, outcome: Term) -> bool:
    if outcome not in term.free:
        return True
    try:
        parts = _held(term, outcome) if _holds_fixed(term, outcome) else term.args
    except _Entangled:
        return False
    return all(_can_hide(part, outcome) for part in parts)


def _held(term: Term, outcome: Term) -> set[Term]:
    """The largest parts of a mean that are values at the outcome."""
    found: set[Term] = set()

    def note(value: Term) -> Term:
        found.add(value)
        return value

    _set_apart(term, outcome, note, lambda _: True)
    return found


def _set_apart(term: Term, outcome: Term, put: Callable[[Term], Term], prefers: Callable[[Term], bool]) -> Term:
    """A part that may have no value is taken whole only if it must be, as an argument always needs one."""

    def is_value(part: Term, bound: frozenset[Term]) -> bool:
        return part.sort in (NUMBER, VECTOR) and bound.isdisjoint(part.free)

    def scoped(part: Term, bound: frozenset[Term]) -> Iterator[tuple[Term, frozenset[Term]]]:
        for at, arg in enumerate(part.args):
            yield arg, bound | {part.args[1]} if part.is_binder and at < 2 else bound

    def splits(part: Term, bound: frozenset[Term]) -> bool:
        inside = [(arg, inner) for arg, inner in scoped(part, bound) if outcome in arg.free - inner]
        return part != outcome and all(is_value(*each) or splits(*each) for each in inside)

    def visit(part: Term, bound: frozenset[Term]) -> Term:
        if outcome not in part.free - bound:
            return part
        if is_value(part, bound) and ((prefers(part) and is_plainly_defined(part)) or not splits(part, bound)):
            return put(part)
        if part == outcome:
            raise _Entangled
        return part.with_args(*(visit(*each) for each in scoped(part, bound)))

    inside = (visit(*each) for each, _ in zip(scoped(term, frozenset()), _enclosed(term), strict=False))
    return term.with_args(*inside, *term.args[len(_enclosed(term)) :])
