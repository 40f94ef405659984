"""A name as it is declared, defined or given a value, with its indices and parameters."""

import re
from typing import NamedTuple

from ...errors import InputError
from ...messages import quoted
from .. import surface
from ..parser import KEY
from ..surface import Expression, Kind
from .grammar import Node
from .names import Symbol, symbol_of


class WrittenKey(NamedTuple):
    """Its `indices` are those in square brackets. Whether its subscript holds any depends on the claim."""

    symbol: Symbol
    indices: tuple[str, ...] = ()
    parameters: tuple[str, ...] = ()

    @property
    def subscripts(self) -> tuple[str, ...]:
        """The names in its subscript, if that is a list of names."""
        below = self.symbol.subscript
        parts = () if below is None else below.parts if below.text == "{}" else (below,)
        return tuple(part.text for part in parts) if all(part.kind == "NAME" for part in parts) else ()


class Key(NamedTuple):
    name: str
    indices: tuple[str, ...] = ()
    parameters: tuple[str, ...] = ()

    @property
    def tree(self) -> Expression:
        head = Expression(
            Kind.ELEMENT if self.indices else Kind.NAME, self.name, tuple(map(surface.name, self.indices))
        )
        parameters = tuple(map(surface.name, self.parameters))
        if parameters and self.indices:
            return Expression(Kind.APPLICATION, "", (head, *parameters))
        return Expression(Kind.CALL, self.name, parameters) if parameters else head


def core_key(text: str) -> WrittenKey:
    if not (match := KEY.fullmatch(text)):
        return WrittenKey(Symbol(text))
    return WrittenKey(Symbol(match[1]), *(tuple(re.findall(r"\w+", names or "")) for names in match.groups()[1:]))


def written_key(text: str, tree: Node) -> WrittenKey:
    name, *rest = tree.items("term")
    symbol, lists = symbol_of(name), {group.text: tuple(map(_plain_name, group.parts)) for group in rest}
    fits = [group.text for group in rest] in ([], ["[]"], ["()"], ["[]", "()"]) and all(map(all, lists.values()))
    if symbol is None or symbol.rest or symbol.name is None or not fits:
        raise InputError(f"{quoted(text)} is not a name that can be used", near=text)
    return WrittenKey(symbol, lists.get("[]", ()), lists.get("()", ()))


def _plain_name(node: Node) -> str:
    return symbol.name or "" if (symbol := symbol_of(node)) and not symbol.rest else ""
