"""Names for the outcomes of a certificate: ω for the first that is in play, then ω′, and so on."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from ...kernel.terms import OUTCOME, Term
from ...language.hiding import free_outcomes, shown_outcome
from .replay import Line


def with_outcomes_named(lines: Sequence[Line]) -> list[Line]:
    """Each is then shown, wherever no mean binds it. A name is free again after the part that introduced it."""
    unintroduced = dict.fromkeys(_unintroduced(lines, set()))
    return _named(lines, {outcome: shown_outcome(at) for at, outcome in enumerate(unintroduced)})


def _introduced(line: Line) -> list[Term]:
    return [term for term in line.terms if term.sort == OUTCOME]


def _unintroduced(lines: Sequence[Line], known: set[Term]) -> Iterator[Term]:
    for line in lines:
        known = known.union(_introduced(line))
        yield from (outcome for term in line.terms for outcome in sorted(free_outcomes(term) - known, key=repr))
        yield from _unintroduced(line.inner, known)


def _named(lines: Sequence[Line], names: Mapping[Term, Term]) -> list[Line]:
    named = []
    for line in lines:
        for outcome in _introduced(line):
            spare = (name for at in range(len(names) + 1) if (name := shown_outcome(at)) not in names.values())
            names = {**names, outcome: next(spare)}
        named.append(replace(line.renamed(names), inner=_named(line.inner, names)))
    return named
