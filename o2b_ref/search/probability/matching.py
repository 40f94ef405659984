"""The values of a pattern's variables at which its indices, times and arguments are those of other terms."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import chain, islice, permutations, product

from ...kernel.terms import NUMBER, OUTCOME, RELATIONS, VECTOR, Term, substitute
from ..branch import Branch
from ..functions.spans import distinct, ratio
from ..polynomial.elimination import split

_Site = tuple[object, Term]  # an operator or a name with a place among its arguments, and that argument
_ANYWHERE = Term("outcome", name="?")
_MAX_MATCHES = 36


@lru_cache(maxsize=1 << 12)
def _sites(term: Term) -> tuple[_Site, ...]:
    """All bound outcomes count as one."""
    found: list[_Site] = []
    for part in _blurred(term).walk():
        if part.is_element or part.op == "past":
            found += [((part.name, at), x) for at, x in enumerate(part.args) if x.sort == NUMBER]
        elif part.op == "call":
            found += [((part.args[0].name, "at", at), x) for at, x in enumerate(part.args[1:])]
        elif part.is_binder:
            found += [(("limit", at), x) for at, x in enumerate(part.operands) if x.sort == NUMBER]
        elif part.op == "indicator":
            sides = (x.args for x in part.walk() if x.op in RELATIONS and x.args[0].sort == NUMBER)
            found += [("event", x) for a, b in sides for x in (a - b, b - a)]
        elif part.operator.is_function or part.op in ("dot", "norm", "grad", "random", "^"):
            found += [(part.op, x) for x in part.args if x.sort in (NUMBER, VECTOR)]
    return tuple(dict.fromkeys(found))


def _blurred(term: Term) -> Term:
    if term.is_binder and term.args[1].sort == OUTCOME:
        return term.with_args(_blurred(substitute(term.args[0], {term.args[1]: _ANYWHERE})), term.args[1])
    return term.with_args(*map(_blurred, term.args)) if term.args else term


def candidates(branch: Branch, pattern: Term, x: Term, others: Sequence[Term], terms: Iterable[Term]) -> list[Term]:
    """Values for x. `others` are the pattern's further variables."""
    poly, terms, found = branch.algebra.poly, list(terms), []
    for key, argument in _sites(pattern):
        if x not in argument.free or any(y in argument.free for y in others if y != x):
            continue
        if x.op == "int" and key in ("random", "dot", "norm"):
            continue
        powers = split(poly(argument), min(poly(x).unknowns))
        if len(powers) != 2 or any(x in atom.free for each in powers for atom in branch.atoms_of(each)):
            continue
        for term in terms:
            for value in (value for place, value in _sites(term) if place == key and value.sort == argument.sort):
                if (solved := ratio(poly(value) - powers[0], powers[1])) is not None:
                    written = value if argument == x else branch.term_of(solved)
                    found += [written] if written.sort == x.sort and written.free <= term.free else []
    return [value for value in distinct(branch, found) if x.op != "int" or branch.algebra.is_integer(poly(value))]


def matches(
    branch: Branch, pattern: Term, variables: Sequence[Term], terms: Sequence[Term]
) -> Iterator[dict[Term, Term]]:
    choices = [candidates(branch, pattern, x, variables, terms) for x in variables]
    if any(choices) and not all(choices):  # a variable may stand only beside another, as in s·X[i]
        x, found = next(pair for pair in zip(variables, choices, strict=True) if pair[1])
        rest = [y for y in variables if y != x]
        later = ({x: v, **more} for v in found for more in matches(branch, substitute(pattern, {x: v}), rest, terms))
        return islice(later, _MAX_MATCHES)
    return (dict(zip(variables, values, strict=True)) for values in islice(product(*choices), _MAX_MATCHES))


def match(
    branch: Branch, pattern: Term, variables: Sequence[Term], term: Term, likely: Collection[Term] = ()
) -> dict[Term, Term] | None:
    """Values at which the pattern has the term's normal form. The `likely` ones are tried first."""
    if pattern.sort != term.sort:
        return None
    orders = permutations(sorted(likely, key=repr), len(variables))
    guesses = (
        dict(zip(variables, xs, strict=True)) for xs in orders if [x.op for x in xs] == [x.op for x in variables]
    )
    found = chain(guesses, matches(branch, pattern, variables, [term]))
    return next((values for values in found if is_same(branch, substitute(pattern, values), term)), None)


def is_same(branch: Branch, a: Term, b: Term) -> bool:
    return a == b or (a.sort == b.sort and branch.algebra.poly(a) == branch.algebra.poly(b))
