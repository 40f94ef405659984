"""The ways to write the range of an index, under a sum or after "for all"."""

from collections.abc import Sequence
from dataclasses import dataclass

from ..surface import Expression, Kind
from .evidence import Evidence, without_offset
from .grammar import Node
from .indices import index_of


@dataclass(frozen=True)
class Range:
    """An index with its first and last value."""

    index: str
    first: Node
    last: Node
    is_interval: bool = False  # written as first <= index <= last, which reals can be too
    is_listed: bool = False  # written as first, ..., last, which may count down

    def rises(self, shown: Evidence, start: Expression, end: Expression) -> bool:
        """Whether it plainly does not count down, where it would be read as empty. Its ends are given translated."""
        first, last = index_of(self.first), index_of(self.last)
        low, high = without_offset(start), without_offset(end)
        if not self.is_listed:
            to_the_start = first and first.names and last and not last.names and last.offset in (0, 1)
            falls = shown.is_below(end, start) and not shown.is_below(start, end)
            return not (to_the_start or falls) or self.is_interval
        if low != high and (shown.is_below(low, high) or shown.is_below(high, low)):
            return shown.is_below(low, high)
        if first is None or last is None:
            leading = end.operands[0] if end.kind is Kind.SUM else end
            return _is_share(low, high) or (not self.first.names() and not leading.is_negative)
        length = last.plus(first, -1)
        signs = [count > 0 for _, count in length.multiples] or [length.offset >= 0]
        return all(signs) or (not first.names and any(signs))


def _is_share(part: Expression, whole: Expression) -> bool:
    """Whether it is like T/2, rounded or not."""
    part = part.operands[0] if part.kind is Kind.CALL and part.symbol in ("floor", "ceil") else part
    return part.signs == ("/",) and part.operands[0] == whole and part.operands[1].is_number()


def range_of(clauses: Sequence[Node]) -> Range | None:
    """`1 <= t <= T`, `t in [T]`, `t in {1, ..., T}` or `t = 1, ..., T`, split at its commas."""
    parts = clauses[0].items("chain") if clauses else ()
    relations = [part.text for part in parts[1::2]]
    if relations == ["<=", "<="] and len(clauses) == 1 and parts[2].kind == "NAME":
        return Range(parts[2].text, parts[0], parts[4], is_interval=True)
    if len(relations) != 1 or parts[0].kind != "NAME":
        return None
    index, members = parts[0].text, parts[2]
    if relations == ["in"] and len(clauses) == 1 and members.text == "[]" and len(members.parts) == 1:
        return Range(index, Node("NUMBER", "1", members.start, members.end), members.parts[0])
    if relations == ["in"] and len(clauses) == 1 and members.text in ("{}", "\\{\\}"):
        return _listed(index, members.parts)
    return _listed(index, [members, *clauses[1:]]) if relations == ["=="] else None


def _listed(index: str, members: Sequence[Node]) -> Range | None:
    if len(members) == 4 and (members[0].text, members[1].text) in (("0", "1"), ("1", "2")):
        members = [members[0], *members[2:]]
    if len(members) != 3 or members[1].kind != "DOTS":
        return None
    first, _, last = members
    return Range(index, first, last, is_listed=True)


def limits_of(factor: Node) -> Range | None:
    """The range of a summation sign, or of another large operator."""
    scripts = {script.kind: script.parts[0].bare for script in factor.scripts if len(script.parts) == 1}
    if len(scripts) != len(factor.scripts) or "SUB" not in scripts:
        return None
    if "SUP" not in scripts:
        return range_of([scripts["SUB"]])
    match scripts["SUB"].items("chain"):
        case (Node("NAME", index), Node("RELATION", "=="), first):
            return Range(index, first, scripts["SUP"])
    return None
