"""Typesetting the formulas of one claim, as its author wrote them and with one set of symbols."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace

from docutils import nodes

from ..claims.claim import Claim, Hypothesis, Step
from ..claims.declarations import name_of, read_key
from ..claims.verdicts import Verdict
from ..errors import InputError
from ..kernel.limits import Rejected
from ..kernel.terms import TRUTH, VARIABLES, Term
from ..language.elaborator import Scope
from ..language.parser import KEY
from ..language.printing import at_one_outcome, show
from ..language.typesetting.terms import Typesetter
from ..language.written import Meaning, as_written, meaning_as_written, spelt
from .explaining.abbreviations import Abbreviations
from .markup import Inline, Markup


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
        values = [value for step in (claim.last_step, *claim.steps) for value in self.values(step)]
        terms += [value.body for value in values]
        self.definitions = self._definitions(terms)
        self.terms = [*terms, *(side for definition in self.definitions.values() for side in definition)]
        self.terms += [Term("dimension", name=scope.dimension)] if scope.dimension else []
        heads = [meaning.head for meaning in (*values, *self.definitions.values())]
        self.indices = {x.name for head in heads for x in head.free if x.op == "int"}
        self._typesetter = Typesetter(self.terms, self.indices)
        used = [term for other in claim.needs.values() for term in (*other.assumptions, other.conclusion)]
        self._foreign = Typesetter([*(value.head for value in values), *used], self.indices)

    def _step(self, step: Step) -> dict[str, Term]:
        """By field. A step that only names a result shows that result's conclusion, at the values given."""
        terms = {name: as_written(text, self._claim.scope) for name, text in step.fields.formulas.items()}
        if step.use is not None and step.relation is not None and "show" not in terms:
            scope = self._claim.scope
            stated = at_one_outcome(step.relation)
            terms["show"] = Abbreviations([stated], scope, scope.definitions, self.checked).shorten(stated)
        return terms

    def values(self, step: Step) -> Iterator[Meaning]:
        """Each name under `with`, which is the used result's, and its value here."""
        scope, inside = self._claim.scope, step.relation if step.fields.show else None
        while inside is not None and inside.op in ("forall", "all"):
            scope, inside = scope.within(inside), inside.args[0]
        sorts = {name_of(key): key.sort for key in step.use.values} if step.use else {}
        for key, text in step.fields.with_.items():
            yield meaning_as_written(key, str(text), scope, sorts.get(read_key(key).name))

    def _definitions(self, terms: list[Term]) -> dict[str, Meaning]:
        """Those that are needed, in order. A file's shared definitions are in every claim's table."""
        claim, needed = self._claim, dict[str, Meaning]()
        names = {part.name for term in terms for part in term.walk()}
        uses = (claim.use, *(step.use for step in claim.steps))
        names |= {name_of(key) for use in uses if use for key in use.values}
        for key, text in reversed(claim.fields.define.items()):
            if (name := read_key(key).name) in names:
                meaning = meaning_as_written(key, str(text), claim.scope)
                names |= {part.name for part in meaning.body.walk()}
                needed = {name: meaning, **needed} if meaning.head != meaning.body else needed
        return needed

    def math(self, term: Term, typesetter: Typesetter | None = None) -> nodes.Element:
        row = (typesetter or self._typesetter).row(term)
        return self._markup.math(row, "" if self._markup.is_html else spelt(term))

    def meaning(self, head: Term, body: Term) -> nodes.Element:
        """A definition, or a name with its value in a model."""
        row = self._typesetter.meaning(self._typesetter.row(head), body)
        return self._markup.math(row, f"{spelt(head)} {'mean' if body.sort == TRUTH else '=='} {spelt(body)}")

    def declared(self, name: str) -> nodes.Element:
        """A name, with its sorts if it is a function."""
        if (signature := self._claim.scope.functions.get(name)) is None:
            return self._markup.math((self._typesetter.names.symbol(name),), name)
        text = f"{name}: {', '.join(signature.arguments)} -> {signature.value}"
        return self._markup.math(self._typesetter.signature(name, *signature), text)

    def cited(self, hypothesis: Hypothesis, verdict: Verdict) -> nodes.Element:
        """With this claim's definitions put back, if it is in this claim's variables."""
        relation, scope = at_one_outcome(hypothesis.shown(verdict)), self._claim.scope
        if hypothesis.owner is not self._claim:
            relation = Abbreviations([relation], Scope(), ()).shorten(relation)
            return self.math(relation, Typesetter([relation], self.indices))
        return self.math(Abbreviations([relation], scope, self.definitions, self.checked).shorten(relation))

    def read(self, text: str, point: Mapping[str, str] | None = None) -> nodes.Element:
        """Text that the audit printed, perhaps of a point, which may have vectors beside the claim's own."""
        scope = self._claim.scope
        vectors = {name for name, value in (point or {}).items() if re.match(r"\[[^[]", value)} - scope.declared
        return self._read(text, replace(scope, vectors=scope.vectors | vectors))

    def _read(self, text: str, scope: Scope) -> nodes.Element:
        """If the audit renamed a variable to one that the grammar lacks, it stays text."""
        try:
            return self.math(as_written(text, replace(scope, definitions={})))
        except (InputError, Rejected):
            return self._markup.code(text)

    def foreign(self, head: Term) -> nodes.Element:
        """A name of another result, such as `x`, `a[t]` or `f(x)`."""
        return self.math(head, self._foreign)

    def vector(self, coordinates: Sequence[Term]) -> nodes.Element:
        return self._markup.math(self._typesetter.vector(coordinates), f"[{', '.join(map(show, coordinates))}]")

    def pair(self, key: str, text: str) -> list[Inline]:
        """A name of a model with its value, as the audit printed them. What cannot be read back stays text."""
        scope, match = self._claim.scope, KEY.fullmatch(key)
        name, parameters = (match[1], re.findall(r"\w+", match[3] or "")) if match else ("", [])
        kinds = scope.functions[name].arguments if name in scope.functions else ("vector",)
        vectors = frozenset(x for x, kind in zip(parameters, kinds, strict=False) if kind == "vector")
        own = Scope(vectors=vectors, functions=scope.functions, norms=scope.norms) if parameters else scope
        head = self._read(key, own)
        for declared in (vectors, frozenset[str]()):  # in one dimension, a vector is written as a number
            with suppress(InputError, Rejected):
                body = meaning_as_written("value", text, Scope(vectors=declared), VARIABLES.get(scope.kind(name))).body
                return [head, " = ", self._markup.math(self._typesetter.row(body), text)]
        return [head, " is ", text] if text.startswith("the ") else [head, " = ", self._markup.code(text)]
