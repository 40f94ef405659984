"""A certificate on an HTML page: its lines in the claim's own symbols, folded away."""

from collections.abc import Iterator, Sequence

from docutils import nodes

from ..claims.claim import Claim
from ..claims.outcomes import Outcome
from ..kernel.limits import Rejected
from ..kernel.terms import VECTOR, ZERO, Term, equal
from ..kernel.verdicts import read_point
from ..language.typesetting.terms import Typesetter
from .explaining.abbreviations import Abbreviations
from .explaining.replay import Line, Part, explain
from .markup import Inline, Markup, block, joined
from .notation import Notation

MAX_NODES = 20_000  # of the formulas shown for one certificate
_GIVEN = "It takes as given each cited step, of this result and of those that it rests on."
_GUIDE = (
    "Each displayed equation is an identity: multiply it out, with each root, quotient or function as a letter. "
    "The sign under a part is known at that place, and a square is never negative."
)


def folded_certificate(claim: Claim, outcome: Outcome, notation: Notation, markup: Markup) -> list[nodes.Node]:
    assert outcome.certificate is not None
    try:
        lines = explain(claim, outcome.verdict, outcome.certificate["proof"])
        content = [*_Writer(claim, lines, notation, markup).everything()]
    except (Rejected, RecursionError):
        content = [markup.line("It could not be written out here. The download has all of it.")]
    if claim.facts():
        content.insert(0, markup.line(_GIVEN, style="aside"))
    if "point" in outcome.certificate:
        content += _witness(outcome.certificate["point"], claim, notation, markup)
    return markup.fold("The certificate, line by line", content)


def _witness(point: object, claim: Claim, notation: Notation, markup: Markup) -> list[nodes.Node]:
    statement = claim.statement
    names = {part.name for term in statement.assumptions for part in term.walk()}
    values = {key: value for key, value in read_point(point).items() if key.name in names}
    if not values:
        return []
    values = {key: value for key, value in values.items() if not key.is_element or set(value) != {ZERO}}
    if not values:
        return [markup.line("The assumptions can all hold, as they do where every element is 0.")]
    pairs = (
        markup.span(
            "pair", notation.math(key), " = ", notation.vector(value) if key.sort == VECTOR else notation.math(value[0])
        )
        for key, value in values.items()
    )
    rest = "; other elements are 0" * any(part.is_element for term in statement.assumptions for part in term.walk())
    return [markup.line("The assumptions can all hold, as they do at ", *joined(pairs), f"{rest}.")]


class _Writer:
    def __init__(self, claim: Claim, lines: list[Line], notation: Notation, markup: Markup) -> None:
        self._lines, self._notation, self._markup = lines, notation, markup
        terms = [term for top in lines for line in top.walk() for term in line.terms]
        abbreviations = Abbreviations(terms, claim.scope, notation.definitions, [*notation.terms, *notation.checked])
        self._invented = [equal(name, term) for name, term in abbreviations.invent()]
        self._short = {term: abbreviations.shorten(term) for term in set(terms)}
        self._typesetter = Typesetter([*notation.terms, *self._short.values(), *self._invented], notation.indices)
        self._room = MAX_NODES

    def everything(self) -> Iterator[nodes.Node]:
        if any(line.identity is not None for top in self._lines for line in top.walk()):
            yield self._markup.line(_GUIDE, style="aside")
        if self._invented:
            names = (self._notation.math(term, self._typesetter) for term in self._invented)
            yield self._markup.line("For short, write ", *joined((self._markup.span("item", x) for x in names), " "))
        yield from self._written(self._lines)

    def _written(self, lines: Sequence[Line]) -> Iterator[nodes.Node]:
        markup = self._markup
        for at, line in enumerate(lines):
            if self._room < 0:
                left = sum(1 for rest in lines[at:] for _ in rest.walk())
                yield markup.line(f"Lines left out here: {left:,}. The download has them all.", style="aside")
                return
            if line.identity is not None:
                yield markup.line(self._math(line.identity), style="identity")
            heading: list[Inline] = [markup.strong(line.heading), " "] if line.heading else []
            yield markup.line(*heading, *map(self._inline, line.parts), style="part" if heading else "")
            if line.inner:
                yield block("inner", *self._written(line.inner))

    def _inline(self, part: Part) -> Inline:
        return (
            self._math(part) if isinstance(part, Term) else part if isinstance(part, str) else self._markup.link(part)
        )

    def _math(self, term: Term) -> nodes.Element:
        term = self._short[term]
        self._room -= term.nodes
        return self._notation.math(term, self._typesetter)
