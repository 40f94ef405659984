"""What a directive asks for. Reading a page only records that; it is audited and rendered once all are read."""

from dataclasses import dataclass
from pathlib import Path

from docutils import nodes


@dataclass(frozen=True)
class Request:
    """`kind` is the directive's name. With no `path`, it is about every result that the build audits."""

    kind: str
    docname: str
    line: int
    serial: int  # tells apart the requests of one page
    path: Path | None = None
    id: str | None = None
    flags: frozenset[str] = frozenset()


class Placeholder(nodes.General, nodes.Element):
    """Marks the place in a page for the content of its `request`."""
