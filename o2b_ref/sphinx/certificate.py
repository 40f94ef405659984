"""A certificate on an HTML page: its lines in the claim's own symbols, folded away."""

from collections.abc import Iterator, Sequence
from math import inf

from docutils import nodes

from ..claims.claim import Claim
from ..claims.declarations import name_of
from ..claims.outcomes import Counterexample, Outcome
from ..claims.printed_points import point_in_words
from ..kernel.geometry import DIMENSION
from ..kernel.limits import Fuel, Rejected
from ..kernel.proofs import Statement
from ..kernel.terms import TRUE, VECTOR, ZERO, Term, equal, lift
from ..kernel.verdicts import read_model
from ..language.hiding import free_outcomes
from ..language.randomness import has_probability
from ..language.typesetting.terms import Typesetter
from .explaining.abbreviations import Abbreviations
from .explaining.outcome_names import with_outcomes_named
from .explaining.replay import Line, Part, explain
from .markup import Inline, Markup, block, joined
from .notation import Notation
from .points import abridged, sequences_in
from .spaces import space_nodes

MAX_NODES = 20_000  # of the formulas shown for one certificate
_GIVEN = "It takes as given each cited step, of this result and of those that it rests on."
_GUIDE = (
    "Each displayed equation is an identity: multiply it out, with each root, quotient or function as a letter. "
    "The sign under a part is known at that place, and a square is never negative."
)
_OUTCOMES = (
    "X(ω) is the value of X at the outcome ω, and a mean holds it fixed. "
    "ℱₜ(ω) is all that is known at time t if the outcome is ω."
)


def folded_certificate(claim: Claim, outcome: Outcome, notation: Notation, markup: Markup) -> list[nodes.Node]:
    assert outcome.certificate is not None
    try:
        lines = with_outcomes_named(explain(claim, outcome.verdict, outcome.certificate["proof"]))
        content = [*_Writer(claim, lines, notation, markup).everything()]
    except (Rejected, RecursionError):
        content = [markup.line("It could not be written out here. The download has all of it.")]
    if claim.facts():
        content.insert(0, markup.line(_GIVEN, style="aside"))
    if "point" in outcome.certificate:
        witness = _random_witness if any(map(has_probability, claim.statement.assumptions)) else _witness
        content += witness(outcome.certificate["point"], claim, notation, markup)
    return markup.fold("The certificate, line by line", content)


def _witness(point: object, claim: Claim, notation: Notation, markup: Markup) -> list[nodes.Node]:
    assumptions, model = claim.statement.assumptions, read_model(point, Fuel(inf))
    names = {part.name for term in assumptions for part in term.walk()}
    values = {key: value for key, value in model.point.items() if key.name in names}
    forms = {key: form for key, form in model.forms.items() if name_of(key) in names}
    if not values and not forms:
        return []
    values = {key: value for key, value in values.items() if not key.is_element or set(value) != {ZERO}}
    if not values and not forms:
        return [markup.line("The assumptions can all hold, as they do where every element is 0.")]
    shown = {key: notation.vector(x) if key.sort == VECTOR else notation.math(x[0]) for key, x in values.items()}
    shown |= {key: notation.math(form) for key, form in forms.items()}
    shown |= {DIMENSION: notation.math(lift(model.dimension))} if model.dimension else {}
    pairs = (markup.span("pair", notation.math(key), " = ", value) for key, value in shown.items())
    rest = "; other elements are 0" * bool(sequences_in(assumptions) - set(map(name_of, forms)))
    return [markup.line("The assumptions can all hold, as they do at ", *joined(pairs), f"{rest}.")]


def _random_witness(point: object, claim: Claim, notation: Notation, markup: Markup) -> list[nodes.Node]:
    assumptions, model = claim.statement.assumptions, read_model(point, Fuel(inf))
    names = {part.name for term in assumptions for part in term.walk()}
    own = {key: value for key, value in model.point.items() if key.name in names}
    values, space = point_in_words(Statement(assumptions, TRUE), model, own)
    example = Counterexample(values, space=space)
    shown, rest = abridged(example.untabulated, assumptions)
    pairs: list[Inline] = [markup.span("pair", *notation.pair(key, text)) for key, text in shown.items()]
    pairs.append(f"{len(table.probabilities)} outcomes" if (table := example.tabulated) else "one outcome")
    line = markup.line(
        "The assumptions can all hold, as they do with ", *joined(pairs), "; other elements are 0." if rest else "."
    )
    return [line, *(space_nodes(table, notation, markup) if table else ())]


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
        if any(map(free_outcomes, self._short.values())):
            yield self._markup.line(_OUTCOMES, style="aside")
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
