"""A random term as a sum of independent terms, or of terms that each become known in turn."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace

from ....kernel.polynomials import Poly
from ....kernel.probability import past
from ....kernel.terms import NUMBER, ONE, RELATIONS, ZERO, Term, all_of, instance, substitute
from ....language.randomness import OMEGA, time_of
from ...branch import Branch, names_in
from ...functions.spans import ratio
from ...shapes import added, normalised, offset, same_range
from ..information import times_for
from ..parts import random_names
from ..proving import Averaging
from .estimates import Estimates, by_part
from .lemmas import INDEX


@dataclass(frozen=True)
class Series:
    """The sum of `term`, at `INDEX` from 1 to `length`. The term with index j is new at the time j + `delay`."""

    term: Term
    length: Term
    delay: int | None = None  # None if the terms are independent
    shift: int = 0  # `INDEX` less the index as it was written

    def estimates(self, prover: Averaging, branch: Branch) -> Estimates:
        """At `INDEX`."""
        inner = branch.child()
        inner.assume(all_of(INDEX >= 1, self.length >= INDEX))
        return Estimates(prover, inner, None if self.delay is None else past(INDEX + (self.delay - 1)))

    def sum_of(self, term: Term, last: Term | None = None) -> Term:
        return Term("sum", term, INDEX, ONE, self.length if last is None else last)

    def total(self, estimates: Estimates, term: Term, last: Term | None = None) -> Term:
        """The sum of a term, over the range as it was written. It is a multiple of a sum that occurs, if it can be."""
        branch, end = estimates.branch, self.length if last is None else last
        poly, place = branch.algebra.poly, normalised(branch, INDEX - self.shift)
        span = Term("sum", ZERO, INDEX, *(normalised(branch, x - self.shift) for x in (ONE, end)))
        written = (x for x in list(branch.algebra.atoms) if x.op == "sum" and x.sort == NUMBER and x.args[1] != INDEX)
        for whole in written if INDEX in term.free else ():
            if same_range(branch, whole, span) and names_in(whole.args[0]) - {whole.args[1].name} <= names_in(term):
                factor = ratio(poly(term), poly(estimates.normal(instance(whole, place))))
                if factor is not None and INDEX not in branch.term_of(factor).free:
                    return branch.term_of(factor) * whole
        parts = by_part(branch, poly(term), lambda atom: INDEX in atom.free)
        moved = {INDEX: normalised(branch, INDEX + self.shift)}
        bodies = {m: substitute(branch.term_of(Poly.of(1, *m)), moved) for m in parts}
        sums = {m: span.with_args(body, *span.args[1:]) if m else end for m, body in bodies.items()}
        return normalised(branch, added(branch.term_of(parts[m]) * sums[m] for m in sorted(parts)))


def series_of(prover: Averaging, branch: Branch, term: Term) -> Iterator[Series]:
    """For a term at `OMEGA` that has no constant part."""
    plain = _as_one_sum(branch, term) or _as_a_telescope(prover, branch, term)
    if plain is None or INDEX in term.free:
        return
    names = random_names(plain.term)
    sources = (each.body.args[1] for each in prover.hypotheses(branch, "independent"))
    if any(source.op == "jointly" and random_names(source) & names for source in sources):
        yield plain
    inner = plain.estimates(prover, branch).branch
    times = map(time_of, [*plain.term.walk(), *times_for(prover, inner, Term("random", plain.term, OMEGA))])
    delays = {offset(branch, time, INDEX - 1) for time in times if time is not None}
    if not delays - {None}:
        delays = {offset(branch, time, INDEX) for time in _times_known(prover, inner, plain.term)}
    yield from (replace(plain, delay=delay) for delay in sorted((x for x in delays if x is not None), key=abs)[:1])


def _times_known(prover: Averaging, branch: Branch, term: Term) -> Iterator[Term]:
    for each in prover.hypotheses(branch, "known"):
        if random_names(each.body) == random_names(term) and (time := time_of(each.body.args[1])) is not None:
            yield from (substitute(time, values) for values in each.places(branch, [term]))


def _as_one_sum(branch: Branch, term: Term) -> Series | None:
    parts = by_part(branch, branch.algebra.poly(term), lambda atom: OMEGA in atom.free)
    sums = [branch.algebra.atoms[monomial[0]] for monomial in parts if len(monomial) == 1]
    if not sums or len(sums) < len(parts) or not all(x.op == "sum" and same_range(branch, x, sums[0]) for x in sums):
        return None
    first, last = sums[0].args[2:]
    if (shift := offset(branch, ONE, first)) is None or OMEGA in last.free:
        return None
    place = normalised(branch, INDEX - shift)
    body = added(branch.term_of(c) * instance(x, place) for x, c in zip(sums, parts.values(), strict=True))
    return Series(normalised(branch, body), normalised(branch, last + shift), shift=shift)


def _as_a_telescope(prover: Averaging, branch: Branch, term: Term) -> Series | None:
    """A process at some time, less its start unless that is 0."""
    parts = by_part(branch, branch.algebra.poly(term), lambda atom: OMEGA in atom.free)
    ends = {branch.algebra.atoms[m[0]]: c for m, c in parts.items() if len(m) == 1}
    if len(ends) < len(parts) or not all(x.is_element and len(x.args) == 2 for x in ends):
        return None
    moving, fixed = ([x for x in ends if bool(x.args[0].free) == side] for side in (True, False))
    if len(moving) != 1 or len(fixed) > 1 or any(x.family != moving[0].family for x in fixed):
        return None
    end = moving[0]
    relations = (each.body for each in prover.hypotheses(branch, *RELATIONS))
    mentions = ({x.args[0] for x in relation.walk() if x.family == end.family} for relation in relations)
    if all(len(indices) < 2 for indices in mentions):  # nothing is said of its steps
        return None
    if (shift := offset(branch, ZERO, fixed[0].args[0] if fixed else ZERO)) is None:
        return None
    after, before = (end.with_args(normalised(branch, INDEX - (shift + back)), OMEGA) for back in (0, 1))
    return Series(branch.term_of(ends[end]) * (after - before), normalised(branch, end.args[0] + shift), shift=shift)
