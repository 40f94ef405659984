"""Rendering the `claims`, `graph` and `summary` directives as document nodes."""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass

from docutils import nodes

from ..audit.results import Audit
from ..claims.claim import Claim
from ..claims.verdicts import Verdict
from ..messages import one_line
from .catalogue import Catalogue
from .graph import Vertex, svg
from .markup import Markup, block, joined
from .requests import Request
from .result import Result, coq_remark, fact_statement
from .status import Status, status_of

_READING = "An arrow leads from a result down to each one that uses it. Point at a result to pick out what it uses."


@dataclass(frozen=True)
class Renderer:
    """Turns the requests of one page into document nodes. `downloads` has the path of each certificate."""

    audit: Audit
    catalogue: Catalogue
    markup: Markup
    downloads: Mapping[Claim, str]
    unusable: Collection[Request] = ()

    def render(self, request: Request) -> list[nodes.Node]:
        if request.kind == "claims":
            return list(self._claims(request))
        claims = self.catalogue.covered(request)
        if request.kind == "graph":
            return list(self._graph(claims)) if claims else []
        unusable = self.unusable if request.path is None else ()
        return list(self._summary(claims, unusable)) if claims or unusable else []

    def _claims(self, request: Request) -> Iterator[nodes.Node]:
        catalogue, claims = self.catalogue, self.catalogue.own(request)
        if request.id is None:
            yield from self._file(request)
        for claim in claims:
            result = Result(claim, self.audit, catalogue, self.markup)
            yield result.node(
                catalogue.anchors(claim, request), self.downloads.get(claim), advice="advice" in request.flags
            )
        if self.markup.is_html and "no-graph" not in request.flags and any(claim.needs for claim in claims):
            near = {*claims, *(needed for claim in claims for needed in catalogue.needs(claim))}
            drawn = [claim for claim in catalogue.covered(request) if request.id is not None or claim in near]
            yield from self.markup.fold("Dependency graph", list(self._graph(drawn)), is_open=request.id is None)

    def _file(self, request: Request) -> Iterator[nodes.Node]:
        markup, document = self.markup, self.catalogue.file(request)
        fields = document.fields
        if fields.title and "no-title" not in request.flags:
            yield markup.line(markup.strong(fields.title), style="title")
        source = [fields.source, "; "] if fields.source else []
        yield markup.line(*source, "from " if source else "From ", markup.code(document.path.name), style="aside")
        yield from markup.prose(fields.note)
        if fields.repair:
            yield markup.line(markup.strong("Repair. "), fields.repair, style="note")
        for fact in document.facts.values():
            anchors = self.catalogue.anchors(fact, request)
            head = markup.line(markup.badge(Status(Verdict.CITED)), " ", markup.link(fact), style="head")
            target = [nodes.target(ids=anchors)] if anchors else []
            basis = [block("basis", remark) for remark in coq_remark(fact, self.audit, markup)]
            yield block("result cited", *markup.rule(), *target, head, markup.line(fact_statement(fact)), *basis)

    def _summary(self, claims: Sequence[Claim], unusable: Collection[Request]) -> Iterator[nodes.Node]:
        markup, statuses = self.markup, {claim: status_of(self.audit, claim) for claim in claims}
        counts = Counter(Status(status.verdict, status.by_z3, status.cites) for status in statuses.values())
        failed = [claim for claim in claims if not statuses[claim].passes]
        total = f"{len(claims):,} result{'s' * (len(claims) != 1)}. "
        if failed:
            yield markup.line(total, markup.span("alarm", markup.strong(f"Not as expected: {len(failed):,}.")))
            yield nodes.bullet_list("", *(nodes.list_item("", self._entry(claim)) for claim in failed), bullet="-")
        else:
            expected = all(statuses[claim].verdict == claim.expect for claim in claims)
            ending = "Each has its expected verdict." if expected else "Each passes, but some only given cited steps."
            yield markup.line(total, "" if unusable else ending)
        if unusable:
            alarm = markup.strong(f"Not checked: {len(unusable):,} directive{'s' * (len(unusable) != 1)}")
            pages = map(markup.code, sorted({request.docname for request in unusable}))
            yield markup.line(
                markup.span("alarm", alarm), " whose claim file could not be used, on ", *joined(pages), "."
            )
        for status, count in counts.most_common():
            yield markup.line(markup.strong(f"{count:,}"), " ", markup.badge(status), " ", status.meaning)

    def _entry(self, claim: Claim) -> nodes.paragraph:
        title = claim.fields.title
        badge = self.markup.badge(status_of(self.audit, claim))
        return self.markup.line(badge, " ", self.markup.link(claim), f": {title}" if title else "")

    def _graph(self, claims: Sequence[Claim]) -> Iterator[nodes.Node]:
        """Each claim comes after those that it uses. A format with no SVG gets a list."""
        markup, catalogue = self.markup, self.catalogue
        if not markup.is_html:
            entries = [self._entry(claim) for claim in claims]
            for entry, claim in zip(entries, claims, strict=True):
                entry += markup.inlines(
                    [". Uses ", *joined(map(markup.link, catalogue.needs(claim)))] * bool(claim.needs)
                )
            yield nodes.bullet_list("", *(nodes.list_item("", entry) for entry in entries), bullet="-")
            return
        positions = {claim: at for at, claim in enumerate(claims)}
        several = len({catalogue.file_of(claim) for claim in claims}) > 1
        vertices = [
            Vertex(
                one_line(claim.id),
                one_line(claim.fields.title or claim.id),
                status_of(self.audit, claim),
                markup.address(claim),
                [positions[needed] for needed in catalogue.needs(claim) if needed in positions],
                one_line(catalogue.file_of(claim).path.name) if several else "",
            )
            for claim in claims
        ]
        if any(vertex.needs for vertex in vertices):
            yield markup.line(_READING, style="aside")
        yield nodes.container("", markup.html(svg(vertices)), classes=["o2b-graph", "no-search"])
