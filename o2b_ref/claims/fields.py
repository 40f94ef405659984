"""The fields that each table of a claim file may have, and their types."""

import re
from collections.abc import Callable, Mapping
from typing import Any

from ..errors import InputError
from ..files import Table
from ..messages import quoted, suggestion

_Kind = tuple[str, Callable[[Any], bool]]


def _list_of(*types: type) -> Callable[[Any], bool]:
    return lambda value: isinstance(value, list) and all(isinstance(item, types) for item in value)


def _is_formula(value: Any) -> bool:
    return type(value) is str or (type(value) is int and value.bit_length() <= 64)  # TOML's own range of integers


def _table_of(accept: Callable[[Any], bool]) -> Callable[[Any], bool]:
    return lambda value: isinstance(value, dict) and all(map(accept, value.values()))


_TEXT: _Kind = ("text in quotes", lambda value: isinstance(value, str))
_TEXTS: _Kind = ('a list of texts, such as ["a", "b"]', _list_of(str))
_FORMULAS: _Kind = ('a table of formulas in quotes, such as { x = "1/2" }', _table_of(_is_formula))
_VALUES: _Kind = (
    'a table of values in quotes, such as { x = "1/2", u = ["1", "0"] }',
    _table_of(lambda value: _is_formula(value) or (isinstance(value, list) and all(map(_is_formula, value)))),
)
_THEOREM: _Kind = (
    'the name of a Coq theorem, such as "theorem_2"',
    lambda value: isinstance(value, str) and bool(re.fullmatch(r"[A-Za-z]\w{0,99}", value, re.ASCII)),
)
_PROSE = {"title": _TEXT, "source": _TEXT, "note": _TEXT}

FILE = {
    **_PROSE,
    "repair": _TEXT,
    "include": _TEXTS,
    "define": _FORMULAS,
    "fact": ("tables headed [[fact]]", _list_of(dict)),
    "claim": ("tables headed [[claim]]", _list_of(dict)),
}
FACT = {"id": _TEXT, "statement": _TEXT, "source": _TEXT}
FACT_IN_FILE = {**FACT, "coq": _THEOREM}
CLAIM = {
    **_PROSE,
    "id": _TEXT,
    "coq": _THEOREM,
    "integers": _TEXTS,
    "vectors": _TEXTS,
    "define": _FORMULAS,
    "assume": _TEXTS,
    "show": _TEXT,
    "use": _TEXT,
    "with": _FORMULAS,
    "needs": _TEXTS,
    "expect": _TEXT,
    "example": _VALUES,
    "step": ("a list of formulas, or tables headed [[claim.step]]", _list_of(str, dict)),
}
STEP = {
    **dict.fromkeys(("show", "when", "use", "cite", "solve", "for", "simplify", "note"), _TEXT),
    "with": _FORMULAS,
    "needs": _TEXTS,
}


def check(table: Table, fields: Mapping[str, _Kind], *required: str) -> None:
    for name, value in table.items():
        if name not in fields:
            raise InputError(f"unknown field {quoted(name)}{suggestion(name, fields, 'fields here')}", near=name)
        description, accept = fields[name]
        if not accept(value):
            raise InputError(f"'{name}' must be {description}", near=name)
    for name in required:
        if not table.get(name, "").strip():
            raise InputError(f"'{name}' is missing or empty")
