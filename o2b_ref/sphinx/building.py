"""The extension's event handlers. Between reading and writing, the main process audits and renders every request.

That happens in every build, whatever has changed, so no saved state can hide a wrong verdict.
"""

import hashlib
from collections import defaultdict
from typing import Any

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment
from sphinx.transforms.post_transforms import SphinxPostTransform
from sphinx.util import logging

from .assets import copy_static, save_downloads
from .auditing import audit_project, options_of
from .domain import O2BDomain
from .markup import Markup
from .rendering import Renderer
from .requests import Placeholder
from .stale_pages import RECORD, PageDigests

_UNUSABLE = "The claim file could not be used, so nothing here was checked."
_logger = logging.getLogger(__name__)


def domain_of(env: BuildEnvironment) -> O2BDomain:
    domain = env.domains[O2BDomain.name]
    assert isinstance(domain, O2BDomain)
    return domain


class Build:
    """The handlers of Sphinx's events, with the state of one build."""

    def __init__(self) -> None:
        self._pages: PageDigests | None = None

    def render(self, app: Sphinx, env: BuildEnvironment) -> list[str]:
        """Audit and render every request, and return the pages to write again."""
        domain, builder = domain_of(env), app.builder
        project = audit_project(domain.requests, options_of(app.config), domain.audit)
        audit, catalogue = project.audit, project.catalogue
        if audit.outcomes:
            cached = sum(claim in audit.cached for claim in audit.outcomes)
            _logger.info("o2b: %d claims audited, %d of them from the cache", len(audit.outcomes), cached)
        for request, fault in project.faults if domain.audit is None else ():
            _logger.error("%s", fault, location=(request.docname, request.line))
            app.statuscode = 1
        downloads = {}
        if builder.format == "html":
            copy_static(app.outdir)
            downloads = save_downloads(app.outdir, audit, catalogue.shown) if _offers_downloads(app) else {}
        domain.targets, domain.rendered = catalogue.targets, {}
        for request in domain.requests:
            if request in project.unusable:
                domain.rendered[request] = [nodes.error("", nodes.paragraph("", _UNUSABLE))]
            else:
                markup = Markup(builder, request.docname, catalogue)
                domain.rendered[request] = Renderer(audit, catalogue, markup, downloads, project.unusable).render(
                    request
                )
        if builder.name == "epub":
            app.config.epub_exclude_files = [*app.config.epub_exclude_files, RECORD]
        self._pages = PageDigests(app.outdir, _digests(domain))
        return self._pages.stale

    def note_written(self, app: Sphinx, doctree: nodes.document, docname: str) -> None:
        if self._pages is not None:
            self._pages.note_written(docname)

    def finish(self, app: Sphinx, error: Exception | None) -> None:
        if error is None and self._pages is not None:
            self._pages.save()


def _offers_downloads(app: Sphinx) -> bool:
    return bool(getattr(app.builder, "download_support", False))


def _digests(domain: O2BDomain) -> dict[str, str]:
    """For each page, a hash of all that the extension puts on it and of where its links lead."""
    digests: dict[str, Any] = defaultdict(hashlib.sha256)
    for request, content in domain.rendered.items():
        digests[request.docname].update("".join(node.pformat(indent="") for node in content).encode())
    for docname, mentions in domain.data["mentions"].items():
        digests[docname].update(ascii([domain.places(*mention) for mention in mentions]).encode())
    return {docname: digest.hexdigest() for docname, digest in digests.items()}


class FillPlaceholders(SphinxPostTransform):
    """Replaces each placeholder with the nodes that were rendered for its request."""

    default_priority = 5  # before links are resolved

    def run(self, **kwargs: Any) -> None:
        rendered = domain_of(self.env).rendered
        for node in list(self.document.findall(Placeholder)):
            labels = nodes.target(ids=node["ids"], names=node["names"])  # of a label that stands before the directive
            content = [each.deepcopy() for each in rendered[node["request"]]]
            node.parent.replace(node, [labels, *content] if node["ids"] else content)
