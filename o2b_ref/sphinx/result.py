"""One result on a page: its statement, derivation, verdict and evidence."""

from collections.abc import Iterator

from docutils import nodes
from sphinx import addnodes

from ..audit.coq_check import UNCHECKED
from ..audit.lint import warnings
from ..audit.results import ABOUT_CITATIONS, Audit
from ..claims.claim import Claim, Fact, Hypothesis, Step
from ..claims.outcomes import Counterexample
from ..claims.printed_spaces import OUTCOMES_CHECKED
from ..claims.verdicts import Verdict
from ..kernel.terms import RELATIONS, Term
from ..language.randomness import indices_of
from .catalogue import Catalogue
from .certificate import folded_certificate
from .markup import Inline, Markup, block, joined
from .notation import Notation
from .points import abridged
from .spaces import space_nodes
from .status import status_of

_SORTS = {
    "integers": ("an integer", "integers"),
    "vectors": ("a vector", "vectors"),
    "functions": ("a function", "functions"),
    "sets": ("a non-empty closed convex set", "non-empty closed convex sets"),
    "norms": ("a norm", "norms"),
    "matrices": ("a square matrix", "square matrices"),
}


def fact_statement(fact: Fact) -> str:
    return " ".join(fact.statement.split()) + (f" [{fact.source}]" if fact.source else "")


def coq_remark(item: Claim | Fact, audit: Audit, markup: Markup) -> Iterator[nodes.Node]:
    if theorem := audit.named_theorem(item):
        yield markup.remark("Coq", markup.code(theorem), f" ({UNCHECKED}).")


class Result:
    """Renders one claim."""

    def __init__(self, claim: Claim, audit: Audit, catalogue: Catalogue, markup: Markup) -> None:
        self.claim, self.audit, self.catalogue, self.markup = claim, audit, catalogue, markup
        self.outcome, self.status = audit.outcomes[claim], status_of(audit, claim)
        self.notation = Notation(claim, markup)

    def node(self, anchors: list[str], download: str | None, *, advice: bool) -> nodes.Element:
        """`download` is the certificate's path among the site's downloads."""
        markup, fields = self.markup, self.claim.fields
        title: list[Inline] = [markup.strong(fields.title), " "] if fields.title else []
        return block(
            f"result {self.status.kind}" + " unexpected" * (not self.status.passes),
            *markup.rule(),
            *([nodes.target(ids=anchors)] if anchors else []),
            markup.line(markup.badge(self.status), " ", *title, markup.link(self.claim), style="head"),
            *markup.prose(fields.source, "aside"),
            *markup.prose(fields.note),
            *self._statement(),
            *self._derivation(),
            *self._counterexample(self.outcome.counterexample, self.notation.conclusion),
            block("basis", *self._verdict(download), *self._links(), *(self._advice() if advice else ())),
            *self._folds(),
        )

    def _statement(self) -> Iterator[nodes.Node]:
        markup, notation = self.markup, self.notation
        if groups := [*self._declarations(), *(notation.meaning(*each) for each in notation.definitions.values())]:
            yield markup.labelled("Let", *self._spaced(groups))
        if notation.assumptions:
            yield markup.labelled("If", *self._spaced(list(map(notation.math, notation.assumptions))))
        if hypotheses := self.claim.hypotheses:
            yield markup.labelled("Given", *self._spaced(list(map(self._hypothesis, hypotheses))))
        yield markup.labelled(
            "Then" if notation.assumptions or hypotheses else "Claim", notation.math(notation.conclusion)
        )

    def _declarations(self) -> Iterator[Inline]:
        fields = self.claim.fields
        for field, (one, many) in _SORTS.items():
            if names := list(getattr(fields, field)):
                one = f"a sequence of {many}" if self._is_sequence(names[0]) else one
                kind = one if len(names) == 1 else many
                yield self.markup.span("kind", *joined(map(self.notation.declared, names)), f" be {kind}")
        if fields.dimension:
            yield self.markup.span("kind", self.notation.declared(fields.dimension), " be the dimension")
        if fields.random:
            random = joined(map(self.notation.declared, fields.random))
            yield self.markup.span("kind", *random, f" be random, on {OUTCOMES_CHECKED}")

    def _hypothesis(self, hypothesis: Hypothesis) -> Inline:
        markup = self.markup
        where: list[Inline] = [] if hypothesis.owner is self.claim else [" in ", markup.link(hypothesis.owner)]
        source = markup.span("aside", "(cited from ", markup.link(hypothesis.fact), *where, ")")
        return markup.span("hypothesis", self.notation.cited(hypothesis, self.outcome.verdict), " ", source)

    def _is_sequence(self, name: str) -> bool:
        parts = (part for term in self.notation.terms for part in term.walk())
        return any(part.is_element and part.name == name and indices_of(part) for part in parts)

    def _spaced(self, items: list[Inline]) -> list[Inline]:
        ends = [";"] * (len(items) - 1) + [""]
        return joined((self.markup.span("item", *pair) for pair in zip(items, ends, strict=True)), " ")

    def _derivation(self) -> Iterator[nodes.Node]:
        if self.claim.steps:
            items = (nodes.list_item("", *self._step(number)) for number in range(len(self.claim.steps)))
            yield self.markup.line(self.markup.strong("Steps"), style="caption")
            yield nodes.enumerated_list("", *items, enumtype="arabic", prefix="", suffix=".", classes=["o2b-steps"])
        if self.claim.use is not None:
            yield self.markup.line("The conclusion is drawn ", *self._use(self.claim.last_step), ".", style="aside")

    def _step(self, number: int) -> Iterator[nodes.Node]:
        markup, step, outcome = self.markup, self.claim.steps[number], self.audit.step(self.claim, number)
        terms = self.notation.steps[number]
        math = {field: self.notation.math(term) for field, term in terms.items()}
        parts: list[Inline] = ["When ", math["when"], ": "] if "when" in math else []
        if "solve" in math:
            parts += ["Solve ", math["solve"], " for ", math["for"]]
        else:
            parts += ["Simplify ", math["simplify"]] if "simplify" in math else [math["show"]]
        if outcome.found:
            yield markup.line(*parts)
            parts = ["SymPy found ", self.notation.read(outcome.found)]
        basis: list[Inline] = [markup.badge(status_of(self.audit, self.claim, number))]
        if step.use is not None:
            basis += [" ", *self._use(step)]
        if step.fact is not None:
            basis += [" from ", markup.link(step.fact), ", and not checked"]
        if needs := step.fields.needs:
            basis += ["; it needs ", *joined(markup.link(self.claim.needs[name]) for name in needs)]
        yield markup.line(markup.span("step", *parts), " ", markup.span("aside reason", *basis))
        yield from markup.prose(step.fields.note)
        if self.outcome.counterexample is None:  # or else the step fails at the claim's own, which comes next
            yield from self._counterexample(outcome.counterexample, terms.get("show", terms.get("solve")))

    def _use(self, step: Step) -> list[Inline]:
        markup, notation = self.markup, self.notation
        values = [
            markup.span("pair", notation.foreign(key), " := ", notation.math(value))
            for key, value in notation.values(step)
        ]
        return [
            "by ",
            markup.link(self.claim.needs[step.fields.use]),
            *([", with "] if values else []),
            *joined(values),
        ]

    def _counterexample(self, example: Counterexample | None, written: Term | None) -> Iterator[nodes.Node]:
        if example is None:
            return
        markup, notation = self.markup, self.notation
        space = example.tabulated
        point, rest = abridged(example.untabulated, notation.checked)
        pairs: list[Inline] = [markup.span("pair", *notation.pair(k, v)) for k, v in point.items()]
        if example.space is not None:
            pairs.append(f"{len(space.probabilities)} outcomes" if space else "one outcome")
            rest = rest and "; other elements are 0"
        rest = rest if pairs or rest else "there is no variable to choose"
        lines: list[nodes.Node] = [markup.line(markup.strong("Counterexample: "), *joined(pairs), rest)]
        lines += space_nodes(space, notation, markup) if space else []
        where = (
            "At that point, " if not space else f"At outcome {space.outcome}, " if space.outcome else "In this model, "
        )
        if example.undefined is not None:
            lines.append(markup.line(where, notation.read(example.undefined, point), " has no value."))
        else:
            is_single = written is not None and written.op in RELATIONS
            false = (
                notation.math(written)
                if written is not None and is_single
                else notation.read(example.relation or "", point)
            )
            lines.append(markup.line(where, false, " is false."))
            if example.left is not None and example.right is not None:
                lines.append(markup.line(f"Its left side is {example.left}, and its right side is {example.right}."))
        if self.claim.citations and example is self.outcome.counterexample:
            lines.append(markup.line("The point meets each cited step."))
        yield block("counterexample", *lines)

    def _verdict(self, download: str | None) -> Iterator[nodes.Node]:
        markup, outcome, claim = self.markup, self.outcome, self.claim
        parts: list[Inline] = [self.status.meaning]
        if (failure := self.audit.failure(claim)) in ABOUT_CITATIONS:
            parts += [" ", markup.span("alarm", markup.strong(f"It does not pass: {failure}."))]
        elif not self.audit.has_expected_verdict(claim):
            parts += [" ", markup.span("alarm", markup.strong(f"The file expects '{claim.expect}' instead."))]
        elif not self.status.passes:
            parts += [" ", markup.span("alarm", markup.strong("A certificate was required."))]
        elif claim.expect != Verdict.PROVED:
            parts.append(" This is the expected verdict.")
        if download is not None:
            text = nodes.inline("", "Download the certificate")
            parts += [" ", addnodes.download_reference("", "", text, reftarget=download, filename=download)]
        yield markup.remark("Verdict", *parts)
        if outcome.reason:
            yield markup.remark("Why", outcome.reason)
        if outcome.tried:
            yield markup.remark("Tried", "; ".join(outcome.tried))

    def _links(self) -> Iterator[nodes.Node]:
        markup, catalogue = self.markup, self.catalogue
        if facts := self.claim.facts():
            stated = (
                markup.link(fact)
                if catalogue.place(fact)
                else markup.span("fact", markup.link(fact), f": {fact_statement(fact)}")
                for fact in facts
            )
            yield markup.remark("Cites", *joined(stated))
        yield from coq_remark(self.claim, self.audit, markup)
        for label, others in (("Uses", catalogue.needs(self.claim)), ("Used by", catalogue.users(self.claim))):
            if others:
                yield markup.remark(label, *joined(map(self._mention, others)))

    def _mention(self, other: Claim) -> Inline:
        status, link = status_of(self.audit, other), self.markup.link(other)
        return link if status.kind == Verdict.PROVED else self.markup.span("mention", link, f" ({status.label})")

    def _advice(self) -> Iterator[nodes.Node]:
        if unused := [self.notation.math(self.notation.assumptions[at]) for at in self.outcome.unused]:
            yield self.markup.remark("Advice", "The proof did not need ", *joined(unused, "; "), ".")
        for text in warnings(self.claim):
            yield self.markup.remark("Advice", text)

    def _folds(self) -> Iterator[nodes.Node]:
        markup, outcome = self.markup, self.outcome
        if not markup.is_html:
            return
        if readings := self.catalogue.file_of(self.claim).readings.get(self.claim.id):
            lines = [
                markup.line(markup.code(written), " was read as ", markup.code(core)) for written, core in readings
            ]
            yield from markup.fold("How the LaTeX and Unicode were read", lines)
        if outcome.certificate is not None and "proof" in outcome.certificate:
            yield from folded_certificate(self.claim, outcome, self.notation, markup)
