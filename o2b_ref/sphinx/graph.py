"""The dependency graph as SVG: a row for each result, and beside the rows a line from each to those that use it.

A layered drawing of a hundred results is several screens wide. Rows stay readable at any number, and on a phone.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from html import escape

from .status import KINDS, Status

_ROW, _BOX, _LANE, _GAP, _CHARACTER = 32, 26, 9, 14, 7.3  # pixels
_LONGEST = 44


@dataclass(frozen=True)
class Vertex:
    """`needs` are the positions of earlier vertices. `group` heads a run of vertices that share it."""

    name: str
    title: str
    status: Status
    address: str | None
    needs: Sequence[int]
    group: str = ""


def svg(vertices: Sequence[Vertex]) -> str:
    lanes = _lanes(vertices)
    left = _GAP + _LANE * (max(lanes.values(), default=0) + 1)
    labels = [(_clipped(vertex.name), _verdict(vertex.status)) for vertex in vertices]
    width = round(_CHARACTER * max(len(name) + len(verdict) + 3 for name, verdict in labels)) + 16
    middles: list[int] = []
    rows, top = [], 2
    for at, (vertex, (name, verdict)) in enumerate(zip(vertices, labels, strict=True)):
        if vertex.group and (not at or vertex.group != vertices[at - 1].group):
            heading = escape(_clipped(vertex.group, int(width / _CHARACTER)))
            rows.append(f'<text class="o2b-group" x="{left}" y="{top + 16}">{heading}</text>')
            top += 22
        middles.append(middle := top + _BOX // 2)
        edges = "".join(_edge(left, lanes[used], middles[used] + 6, middle - 5) for used in vertex.needs)
        arrow = f'<path class="o2b-arrow" d="M{left} {middle - 5}l-7 -4v8z"/>' if vertex.needs else ""
        box = (
            f"<title>{escape(vertex.title)}</title>"
            f'<rect x="{left}" y="{top}" width="{width}" height="{_BOX}" rx="4"/>'
            f'<text x="{left + 8}" y="{middle + 4}">{escape(name)}</text>'
            f'<text class="o2b-verdict" x="{left + width - 8}" y="{middle + 4}" text-anchor="end">{verdict}</text>'
        )
        box = f"<g>{box}</g>" if vertex.address is None else f'<a href="{escape(vertex.address)}">{box}</a>'
        style = f"o2b-vertex o2b-{vertex.status.kind}" + " o2b-unexpected" * (not vertex.status.passes)
        rows.append(f'<g class="{style}">{edges}{arrow}{box}</g>')
        top += _ROW
    size = f'width="{left + width + 2}" height="{top}" viewBox="0 0 {left + width + 2} {top}"'
    return f'<svg xmlns="http://www.w3.org/2000/svg" aria-label="Dependency graph" {size}>{"".join(rows)}</svg>'


def _verdict(status: Status) -> str:
    return "unexpected: " * (not status.passes) + f"{status.label} {KINDS[status.kind][0]}"


def _clipped(text: str, length: int = _LONGEST) -> str:
    return text if len(text) <= length else text[: length - 1] + "…"


def _edge(left: int, lane: int, start: int, end: int) -> str:
    x = left - _GAP - _LANE * lane
    return f'<path class="o2b-edge" d="M{left} {start}H{x + 6}q-6 0 -6 6V{end - 6}q0 6 6 6H{left - 6}"/>'


def _lanes(vertices: Sequence[Vertex]) -> Mapping[int, int]:
    """A lane for each vertex that is used, clear from its row to its last user's. Short lines get the inner lanes."""
    last = {used: at for at, vertex in enumerate(vertices) for used in vertex.needs}
    taken: list[int] = []  # for each lane, a bit for each gap between rows that a line passes
    lanes = {}
    for start in sorted(last, key=lambda start: last[start] - start):
        span = (1 << last[start]) - (1 << start)
        lanes[start] = next((lane for lane, busy in enumerate(taken) if not busy & span), len(taken))
        taken += [0] * (lanes[start] == len(taken))
        taken[lanes[start]] |= span
    return lanes
