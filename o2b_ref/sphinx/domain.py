"""The `o2b` domain: what each page asks for, and links to results and facts."""

from collections.abc import Iterator, Mapping, Set
from typing import Any, ClassVar

from docutils import nodes
from sphinx.addnodes import pending_xref
from sphinx.builders import Builder
from sphinx.domains import Domain, ObjType
from sphinx.environment import BuildEnvironment
from sphinx.roles import XRefRole
from sphinx.util import logging
from sphinx.util.nodes import make_refnode

from ..audit.results import Audit
from ..messages import one_line, printable
from .catalogue import Place
from .directives import Claims, Graph, Summary
from .requests import Placeholder, Request

_KINDS = ("claim", "fact")
_logger = logging.getLogger(__name__)


class O2BDomain(Domain):
    """Only what the pages say is kept between builds. Verdicts are not: each build audits again."""

    name = label = "o2b"
    object_types: ClassVar = {kind: ObjType(kind, kind) for kind in _KINDS}
    directives: ClassVar = {"claims": Claims, "graph": Graph, "summary": Summary}
    roles: ClassVar = {kind: XRefRole(warn_dangling=True) for kind in _KINDS}
    dangling_warnings: ClassVar = {kind: f"no page shows the {kind} %(target)r" for kind in _KINDS}
    initial_data: ClassVar = {"requests": {}, "mentions": {}}

    def __init__(self, env: BuildEnvironment) -> None:
        super().__init__(env)
        self.audit: Audit | None = None  # given by `o2b report`, which has made one already
        self.rendered: dict[Request, list[nodes.Node]] = {}
        self.targets: Mapping[tuple[str, str], list[tuple[str, Place]]] = {}

    @property
    def requests(self) -> list[Request]:
        return [request for _, requests in sorted(self.data["requests"].items()) for request in requests]

    def process_doc(self, env: BuildEnvironment, docname: str, document: nodes.document) -> None:
        if requests := [node["request"] for node in document.findall(Placeholder)]:
            self.data["requests"][docname] = requests
        links = (node for node in document.findall(pending_xref) if node.get("refdomain") == self.name)
        if mentions := [(node["reftype"], node["reftarget"]) for node in links]:
            self.data["mentions"][docname] = mentions

    def clear_doc(self, docname: str) -> None:
        for name in self.initial_data.keys() - {"version"}:
            self.data[name].pop(docname, None)

    def merge_domaindata(self, docnames: Set[str], otherdata: dict[str, Any]) -> None:
        for name in self.initial_data.keys() - {"version"}:
            self.data[name].update((docname, item) for docname, item in otherdata[name].items() if docname in docnames)

    def places(self, kind: str, target: str) -> list[Place]:
        """A target is an id, or `FILE#ID` with as much of the file's path as tells it from the others."""
        if kind == "place":
            return [Place(*target.rsplit("#", 1))]
        if (kind, target) in self.targets:
            return [place for _, place in self.targets[kind, target]]
        file, _, name = target.partition("#")
        return [place for path, place in self.targets.get((kind, name), []) if path.endswith(f"/{file}")]

    def resolve_xref(
        self,
        env: BuildEnvironment,
        fromdocname: str,
        builder: Builder,
        typ: str,
        target: str,
        node: pending_xref,
        contnode: nodes.Element,
    ) -> nodes.reference | None:
        if not (places := self.places(typ, target)):
            return None
        if len(places) > 1:
            message = "several files have the %s '%s'; write FILE#ID"
            _logger.warning(message, typ, printable(target), location=node, type="ref", subtype="o2b")
        return make_refnode(builder, fromdocname, places[0].docname, places[0].anchor, contnode)

    def resolve_any_xref(
        self,
        env: BuildEnvironment,
        fromdocname: str,
        builder: Builder,
        target: str,
        node: pending_xref,
        contnode: nodes.Element,
    ) -> list[tuple[str, nodes.reference]]:
        """An id such as `lemma-4` is often a page's name too, so only the roles reach a result."""
        return []

    def get_objects(self) -> Iterator[tuple[str, str, str, str, str, int]]:
        """For the search and for intersphinx."""
        for (kind, name), ((_, place), *_) in self.targets.items():
            yield one_line(name), one_line(name), kind, place.docname, place.anchor, 1
