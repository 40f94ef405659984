"""The outcomes of a counterexample on a page: a table of the random names, and the filtration as a tree."""

from collections.abc import Iterable, Sequence

from docutils import nodes

from ..claims.printed_spaces import PrintedSpace
from .markup import Inline, Markup, block
from .notation import Notation

_MOST_COLUMNS_IN_PRINT = 8


def space_nodes(space: PrintedSpace, notation: Notation, markup: Markup) -> list[nodes.Node]:
    rows: list[list[Inline]] = [list(row) for row in space.rows[:2]]
    for name, values in space.values.items():
        pairs = [notation.pair(name, value) for value in values]
        rows.append([pairs[0][0], *(pair[-1] for pair in pairs)])
    count = len(space.probabilities)
    width = count if markup.is_html else _MOST_COLUMNS_IN_PRINT
    parts = ([[_copy(row[0]), *row[start : start + width]] for row in rows] for start in range(1, count + 1, width))
    return [block("outcomes", *(_table(part, markup) for part in parts)), *_tree(space.tree(), markup)]


def _copy(cell: Inline) -> Inline:
    return cell if isinstance(cell, str) else cell.deepcopy()


def _table(rows: Sequence[Sequence[Inline]], markup: Markup) -> nodes.table:
    entries = [[nodes.entry("", markup.line(cell)) for cell in row] for row in rows]
    head, *body = (nodes.row("", *row) for row in entries)
    widths = (max(len(entry.astext()) for entry in column) + 2 for column in zip(*entries, strict=True))
    columns = [nodes.colspec(colwidth=width) for width in widths]
    group = nodes.tgroup("", *columns, nodes.thead("", head), nodes.tbody("", *body), cols=len(columns))
    return nodes.table("", group, classes=["colwidths-auto"])


def _tree(branchings: Iterable[tuple[int, str]], markup: Markup) -> list[nodes.Node]:
    """Nested lists. LaTeX allows only a few levels of them, so there the list is flat."""
    lists: list[nodes.Element] = []  # the open ones, outermost first
    item = root = nodes.list_item()
    for depth, text in branchings:
        del lists[depth + 1 if markup.is_html else 1 :]
        if not lists or (markup.is_html and depth == len(lists)):
            lists.append(nodes.bullet_list(bullet="-"))
            item.append(lists[-1])
        lists[-1].append(item := nodes.list_item("", markup.line(text.capitalize())))
    return list(root.children)
