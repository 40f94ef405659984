"""Document nodes for one page in one output format. A file's words become text nodes, and are never parsed."""

import re
from collections.abc import Iterable, Sequence
from html import escape

from docutils import nodes
from sphinx import addnodes
from sphinx.builders import Builder

from ..claims.claim import Claim, Fact
from ..language.latex.symbols import GREEK, TOKENS
from ..language.typesetting import boxes
from ..language.typesetting.boxes import Row
from ..language.typesetting.mathml import mathml
from ..messages import paragraphs, printable
from .catalogue import Catalogue
from .status import KINDS, Status

Inline = str | nodes.Node
_SYMBOLS = {
    **{text: f"\\{name}" for text, (_, name) in TOKENS.items() if len(text) == 1 and name in GREEK - {"omicron"}},
    **{"≤": r"\le", "≥": r"\ge", "≠": r"\ne", "−": "-", "√": r"\surd", "∈": r"\in", "∀": r"\forall", "∑": r"\sum"},
    **{"‖": r"\Vert", "⟨": r"\langle", "⟩": r"\rangle", "≈": r"\approx", "∞": r"\infty"},
}


def joined(items: Iterable[Inline], separator: str = ", ") -> list[Inline]:
    return [part for item in items for part in (separator, item)][1:]


def block(name: str, *children: nodes.Node) -> nodes.Element:
    return nodes.container("", *children, classes=[f"o2b-{each}" for each in name.split()])


class Markup:
    """Makes text, formulas, badges and links in the form that the builder's format needs."""

    def __init__(self, builder: Builder, docname: str, catalogue: Catalogue) -> None:
        self._builder, self._docname, self._catalogue = builder, docname, catalogue
        self.is_html, self._is_latex = builder.format == "html", builder.format == "latex"

    def inlines(self, parts: Iterable[Inline]) -> list[nodes.Node]:
        return [node for part in parts for node in (self._text(part) if isinstance(part, str) else [part])]

    def _text(self, text: str) -> list[nodes.Node]:
        """pdfLaTeX stops at a character that it does not know, so each one beyond ASCII gets a stand-in."""
        text = printable(re.sub(r"\s+", " ", text))
        if not self._is_latex or self._builder.config.latex_engine != "pdflatex":
            return [nodes.Text(text)]
        result: list[nodes.Node] = []
        for at, piece in enumerate(re.split(r"([^ -~])", text)):
            if at % 2:
                other = rf"\ensuremath{{{_SYMBOLS[piece]}}}" if piece in _SYMBOLS else f"{{[U+{ord(piece):04X}]}}"
                known = rf"\ifcsname u8:\detokenize{{{piece}}}\endcsname {piece}\else{other}\fi{{}}"
                result.append(nodes.raw("", other if piece in _SYMBOLS else known, format="latex"))
            elif piece:
                result.append(nodes.Text(piece))
        return result

    def line(self, *parts: Inline, style: str = "") -> nodes.paragraph:
        return nodes.paragraph("", "", *self.inlines(parts), classes=[f"o2b-{each}" for each in style.split()])

    def labelled(self, label: str, *parts: Inline) -> nodes.paragraph:
        return self.line(self.strong(label), " ", self.span("body", *parts), style="labelled")

    def remark(self, label: str, *parts: Inline) -> nodes.paragraph:
        """In HTML a column sets the label apart, and elsewhere a colon."""
        return self.labelled(label if self.is_html else f"{label}:", *parts)

    def rule(self) -> list[nodes.Node]:
        """Print has no box around a result."""
        return [nodes.raw("", r"\par\medskip\hrule\nobreak\smallskip", format="latex")] if self._is_latex else []

    def prose(self, text: str, style: str = "note") -> list[nodes.Node]:
        return [self.line(paragraph.strip(), style=style) for paragraph in paragraphs(text)]

    def span(self, style: str, *parts: Inline) -> nodes.Element:
        return nodes.inline("", "", *self.inlines(parts), classes=[f"o2b-{each}" for each in style.split()])

    def strong(self, text: str) -> nodes.Element:
        return nodes.strong("", "", *self._text(text))

    def code(self, text: str) -> nodes.Element:
        return self.span("code", text) if self.is_html else nodes.literal("", "", *self._text(text))

    def math(self, row: Row, text: str) -> nodes.Element:
        """`text` is the formula in core syntax, for formats that have no mathematics."""
        if self.is_html:
            return nodes.inline("", "", self.html(mathml(row)), classes=["o2b-math", "no-search"])
        return nodes.math("", rf"\displaystyle {boxes.printed(row)}") if self._is_latex else self.code(text)

    def badge(self, status: Status) -> nodes.Element:
        if not self.is_html:
            return self.strong(f"[{status.label}]")
        sign = self.html(f'<span aria-hidden="true">{KINDS[status.kind][0]}&#160;</span>')
        return self.span(f"badge {status.kind}", sign, status.label)

    def link(self, item: Claim | Fact) -> nodes.Element:
        """Its id, as a link if some page shows it."""
        name, place = self.code(item.id), self._catalogue.place(item)
        if place is None:
            return name
        target = {"refdomain": "o2b", "reftype": "place", "reftarget": f"{place.docname}#{place.anchor}"}
        return addnodes.pending_xref("", name, refdoc=self._docname, refexplicit=True, **target)

    def address(self, claim: Claim) -> str | None:
        """For a link in raw HTML."""
        if (place := self._catalogue.place(claim)) is None:
            return None
        page = self._builder.get_relative_uri(self._docname, place.docname).partition("#")[0]
        return f"{page}#{place.anchor}"

    def fold(self, summary: str, content: Sequence[nodes.Node], *, is_open: bool = False) -> list[nodes.Node]:
        """Only for HTML. What is folded stays out of the search index."""
        state = ' open="open"' * is_open
        start = f'<details class="o2b-fold"{state}><summary>{escape(summary)}</summary>'
        return [self.html(start), nodes.container("", *content, classes=["no-search"]), self.html("</details>")]

    @staticmethod
    def html(source: str) -> nodes.Element:
        return nodes.raw("", source, format="html")
