"""The directives. None reads a claim file, so reading pages in parallel starts no audit."""

from pathlib import Path
from typing import ClassVar

from docutils import nodes
from docutils.parsers.rst import directives
from sphinx.util.docutils import SphinxDirective
from sphinx.util.typing import OptionSpec

from .requests import Placeholder, Request


class Summary(SphinxDirective):
    """`o2b:summary` counts the verdicts of a file, or of the project."""

    kind = "summary"
    optional_arguments = 1
    final_argument_whitespace = True

    def run(self) -> list[nodes.Node]:
        if "id" in self.options and not self.arguments:
            raise self.error("the option 'id' needs a claim file")
        path = self._path(Path(self.arguments[0])) if self.arguments else None
        flags = frozenset(self.options.keys() - {"id"})
        place = (self.env.docname, self.lineno, self.env.new_serialno("o2b"))
        node = Placeholder(request=Request(self.kind, *place, path, self.options.get("id"), flags))
        self.set_source_info(node)
        return [node]

    def _path(self, name: Path) -> Path:
        """Not `relfn2path`, which follows links: `o2b audit` reads a file's includes beside the link."""
        if name.parts[:1] in (("/",), ("\\",)):
            return Path(self.env.srcdir, *name.parts[1:])
        return Path(self.env.doc2path(self.env.docname)).parent / name


class Graph(Summary):
    """`o2b:graph` draws which results use which."""

    kind = "graph"
    option_spec: ClassVar[OptionSpec] = {"id": directives.unchanged_required}


class Claims(Summary):
    """`o2b:claims` shows the results of a file, or one of them."""

    kind = "claims"
    required_arguments, optional_arguments = 1, 0
    option_spec: ClassVar[OptionSpec] = {
        **Graph.option_spec,
        **dict.fromkeys(("advice", "no-graph", "no-index", "no-title"), directives.flag),
    }
