"""The directives. None reads a claim file, so reading pages in parallel starts no audit."""

from pathlib import Path
from typing import ClassVar

from docutils import nodes
from docutils.parsers.rst import directives
from sphinx.util.docutils import SphinxDirective
from sphinx.util.typing import OptionSpec

from .requests import Placeholder, Request


class Summary(SphinxDirective):
    kind = "summary"
    optional_arguments = 1
    final_argument_whitespace = True

    def run(self) -> list[nodes.Node]:
        if "id" in self.options and not self.arguments:
            raise self.error("the option 'id' needs a claim file")
        path = Path(self.env.relfn2path(self.arguments[0])[1]) if self.arguments else None
        flags = frozenset(self.options.keys() - {"id"})
        place = (self.env.docname, self.lineno, self.env.new_serialno("o2b"))
        node = Placeholder(request=Request(self.kind, *place, path, self.options.get("id"), flags))
        self.set_source_info(node)
        return [node]


class Graph(Summary):
    kind = "graph"
    option_spec: ClassVar[OptionSpec] = {"id": directives.unchanged_required}


class Claims(Summary):
    kind = "claims"
    required_arguments, optional_arguments = 1, 0
    option_spec: ClassVar[OptionSpec] = {
        **Graph.option_spec,
        **dict.fromkeys(("advice", "no-graph", "no-index", "no-title"), directives.flag),
    }
