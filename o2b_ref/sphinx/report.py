"""Building the web site of `o2b report`. No text of a claim file is in its sources, and it has no conf.py."""

import io
import tempfile
from collections.abc import Sequence
from pathlib import Path

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.util.docutils import SphinxDirective, docutils_namespace, patch_docutils

from ..audit.results import Audit
from ..claims.files import Document, bundled_proofs, standard_library
from ..messages import one_line
from .building import domain_of
from .catalogue import Slugs
from .requests import Placeholder, Request
from .stale_pages import RECORD

_ABOUT = """
About this report
=================

It was made by ``o2b report``, from files of claims. Every verdict was computed, and every formula is typeset from the
text that was checked. Titles and notes are their author's own words: nothing checks them, or that a claim says what a
paper does.

A claim speaks of every point at which all its assumptions are defined and true. A name is a real number unless the
claim says otherwise. Vectors are in a real inner-product space of any dimension, logarithms are natural, and an empty
sum is 0.

A claim with random names is checked for every model with finitely many outcomes, and ℱₜ is what is known at time t.
A formula with a random value holds at every outcome.

The search for proofs and counterexamples is not trusted. What it finds is a certificate, which a small kernel checks in
exact arithmetic. To check one yourself, install o2b-ref, download the certificate, and run ``o2b verify FILE``. That
prints the claim that the certificate is for.
"""
_SETTINGS = {
    "extensions": ["o2b_ref.sphinx"],
    "project": "Audit report",
    "html_title": "Audit report",
    "html_theme": "furo",
    "html_copy_source": False,
    "html_show_sourcelink": False,
    "html_show_copyright": False,
    "html_use_index": False,
    "html_permalinks": False,
    "smartquotes": False,
}


def build_site(audit: Audit, folder: Path) -> None:
    """With one file, its results are on the front page. With more, each file has a page."""
    documents = [each for each in audit.documents if each.claims or each.facts]
    covers = [each for each in audit.documents if each not in documents and each.fields.title]
    own = [each for each in documents if not _is_library(each)] or documents
    front = own if len(own) == 1 and not covers else covers[-1:]
    slugs, others = Slugs(), [each for each in dict.fromkeys([*covers, *own, *documents]) if each not in front]
    pages = {f"files/{slugs.new(each.path.stem)}": each for each in others}
    with tempfile.TemporaryDirectory(prefix="o2b-") as scratch, patch_docutils(), docutils_namespace():
        sources = Path(scratch, "sources")
        _write_sources(sources, list(pages), has_graph=len(documents) > 1)
        log = io.StringIO()
        app = Sphinx(sources, None, folder, Path(scratch, "doctrees"), "html", dict(_SETTINGS), None, log)
        app.add_directive("page", _page_directive({**pages, **({"index": front[0]} if front else {})}))
        domain_of(app.env).audit = audit
        app.build()
    for name in (".buildinfo", RECORD):  # they serve a later build, and there is none
        (folder / name).unlink(missing_ok=True)


def _is_library(document: Document) -> bool:
    return document.path.parent == standard_library()


def _write_sources(folder: Path, pages: Sequence[str], *, has_graph: bool) -> None:
    texts = dict.fromkeys(pages, ".. page::\n")
    texts |= {"graph": "Dependency graph\n================\n\n.. o2b:graph::\n"} if has_graph else {}
    texts |= {"about": _ABOUT}
    texts["index"] = ".. page::\n\n   .. toctree::\n      :maxdepth: 1\n\n" + "".join(f"      {x}\n" for x in texts)
    (folder / "files").mkdir(parents=True)
    for name, text in texts.items():
        (folder / f"{name}.rst").write_text(text, encoding="utf-8")


def _page_directive(documents: dict[str, Document]) -> type[SphinxDirective]:
    class Page(SphinxDirective):
        has_content = True

        def run(self) -> list[nodes.Node]:
            name, document = self.env.docname, documents.get(self.env.docname)
            title = "" if document is None else one_line(document.fields.title) or one_line(document.path.name)
            page = nodes.section("", nodes.title("", title or "Audit report"), ids=["top"])
            if name == "index":
                page += Placeholder(request=Request("summary", name, 1, 0))
            if document is not None:
                advice = [] if document.path.is_relative_to(bundled_proofs()) else ["advice"]  # as in `o2b audit`
                flags = frozenset(["no-title", *advice])
                page += Placeholder(request=Request("claims", name, 1, 1, document.path, flags=flags))
            page += self.parse_content_to_nodes()
            return [page]

    return Page
