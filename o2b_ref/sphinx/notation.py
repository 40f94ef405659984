"""Typesetting the formulas of one claim, as its author wrote them and with one set of symbols."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from docutils import nodes

from ..claims.claim import Claim, Hypothesis, Step
from ..claims.fields import StepFields
from ..claims.verdicts import Verdict
from ..errors import InputError
from ..kernel.limits import Rejected
from ..kernel.terms import Term, equal
from ..language.elaborator import Scope
from ..language.printing import show
from ..language.typesetting.terms import Typesetter
from ..language.written import as_written, defined_name
from .explaining.abbreviations import Abbreviations
from .markup import Markup


def _checked(claim: Claim) -> list[Term]:
    """All that it states, with its definitions written out."""
    uses = [use for use in (claim.use, *(step.use for step in claim.steps)) if use is not None]
    terms = [*claim.statement.assumptions, claim.conclusion, *(value for use in uses for value in use.values.values())]
    fields = (term for step in claim.steps for term in (step.relation, step.when, step.unknown, step.expression))
    return [*terms, *(term for term in fields if term is not None)]


class Notation:
    def __init__(self, claim: Claim, markup: Markup) -> None:
        self._claim, self._markup, scope = claim, markup, claim.scope
        self.assumptions = [as_written(text, scope) for text in claim.fields.assume]
        self.conclusion = as_written(claim.fields.show, scope)
        self.checked = _checked(claim)
        self.steps = [self._step(step) for step in claim.steps]
        terms = [*self.assumptions, self.conclusion, *(term for step in self.steps for term in step.values())]
        lines = [step.fields for step in (claim.last_step, *claim.steps)]
        terms += [side for fields in lines for pair in self.values(fields) for side in pair[1:]]
        self.definitions = self._definitions(terms)
        self.terms = [*terms, *self.definitions.values()]
        keys = [as_written(key, Scope()) for fields in lines for key in fields.with_]
        heads = [*keys, *(definition.args[0] for definition in self.definitions.values())]
        self.indices = {head.args[0].name for head in heads if head.is_element}
        self._typesetter = Typesetter(self.terms, self.indices)
        used = [term for other in claim.needs.values() for term in (*other.assumptions, other.conclusion)]
        self._foreign = Typesetter([*keys, *used], self.indices)

    def _step(self, step: Step) -> dict[str, Term]:
        """By field. A step that only names a result shows that result's conclusion, at the values given."""
        terms = {name: as_written(text, self._claim.scope) for name, text in step.fields.formulas.items()}
        if step.use is not None and step.relation is not None and "show" not in terms:
            scope = self._claim.scope
            terms["show"] = Abbreviations([step.relation], scope, scope.definitions, self.checked).shorten(
                step.relation
            )
        return terms

    def values(self, fields: StepFields) -> Iterator[tuple[str, Term]]:
        """Each name under `with`, which is the used result's, and its value here."""
        shown = as_written(fields.show, self._claim.scope) if fields.show else None
        scope = self._claim.scope
        scope = scope.binding(shown.args[1].name) if shown is not None and shown.op == "forall" else scope
        for key, text in fields.with_.items():
            index = key.partition("[")[2].rstrip("]")
            yield key, as_written(str(text), scope.binding(index) if index else scope)

    def _definitions(self, terms: list[Term]) -> dict[str, Term]:
        """Those that are needed, in order. A file's shared definitions are in every claim's table."""
        claim, needed = self._claim, dict[str, Term]()
        names = {part.name for term in terms for part in term.walk()}
        names |= {key.name for use in (claim.use, *(step.use for step in claim.steps)) if use for key in use.values}
        for key, text in reversed(claim.fields.define.items()):
            if (name := key.partition("[")[0]) in names:
                indices = claim.scope.definitions[name].indices
                body = as_written(str(text), claim.scope.binding(*(index.name for index in indices)))
                names |= {part.name for part in body.walk()}
                needed = {name: equal(defined_name(claim.scope, name), body), **needed}
        return needed

    def math(self, term: Term, typesetter: Typesetter | None = None) -> nodes.Element:
        row = (typesetter or self._typesetter).row(term)
        return self._markup.math(row, "" if self._markup.is_html else show(term))

    def cited(self, hypothesis: Hypothesis, verdict: Verdict) -> nodes.Element:
        """With this claim's definitions put back, if it is in this claim's variables."""
        relation, scope = hypothesis.shown(verdict), self._claim.scope
        if hypothesis.owner is not self._claim:
            relation = Abbreviations([relation], Scope(), ()).shorten(relation)
            return self.math(relation, Typesetter([relation], self.indices))
        return self.math(Abbreviations([relation], scope, self.definitions, self.checked).shorten(relation))

    def read(self, text: str) -> nodes.Element:
        """Text that the audit printed. If it renamed an index to one that the grammar lacks, it stays text."""
        try:
            return self.math(as_written(text, replace(self._claim.scope, definitions={})))
        except (InputError, Rejected):
            return self._markup.code(text)

    def foreign(self, key: str) -> nodes.Element:
        """A name of another result, such as `x` or `a[t]`."""
        return self.math(as_written(key, Scope()), self._foreign)

    def vector(self, coordinates: Sequence[Term]) -> nodes.Element:
        return self._markup.math(self._typesetter.vector(coordinates), f"[{', '.join(map(show, coordinates))}]")

    def value(self, text: str) -> nodes.Element:
        """A value of a point, as the audit printed it: a number, or the coordinates of a vector in square brackets."""
        if not text.startswith("["):
            return self.read(text)
        try:
            return self.vector(as_written(f"max(0, {text[1:-1]})", Scope()).args[1:])
        except (InputError, Rejected):
            return self._markup.code(text)
