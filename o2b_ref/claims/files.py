"""Claim files: TOML, includes, the lookup of names, and the place of each error."""

from __future__ import annotations

import json
import os
import re
import tomllib
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from ..errors import InputError
from ..files import Table, read_text
from ..language.latex.entries import entries
from ..language.latex.escapes import escaped_strings, swallowed_command
from ..language.latex.readings import Readings
from ..messages import quoted, suggestion
from .claim import Claim, Fact
from .fields import FileClaimFields, FileFactFields, FileFields, SettingFields, validate
from .reading import MAX_CHAIN, chain_too_long, check_total_size, read_claim
from .settings import within

MAX_MEGABYTES = 2
LIBRARY_PREFIX = "std:"
LIBRARY_FILES = ("standard.toml", "concentration.toml")  # each uses only those before it
_TOO_DEEP = "nesting is past the limit of 50 levels"
_SINGLE_QUOTES = "put LaTeX in single quotes ('...'), where a backslash is not an escape"
_PASTED = {"“”‘’": 'use straight quotes (")', "\u00a0": "replace the no-break space", "`": "remove the Markdown fence"}


@dataclass(eq=False)
class Document:
    """One claim file. `tables` holds the text of its claims by id, and `claims` their meaning, in the same order.

    A claim's own `table` is in core syntax, and `readings` says by id what was translated to get it.
    """

    path: Path
    text: str = ""
    fields: FileFields = field(default_factory=FileFields)
    includes: list[Document] = field(default_factory=list)
    facts: dict[str, Fact] = field(default_factory=dict)
    settings: dict[str, Table] = field(default_factory=dict)
    tables: dict[str, Table] = field(default_factory=dict)
    claims: list[Claim] = field(default_factory=list)
    readings: dict[str, Readings] = field(default_factory=dict)

    def named(self, kind: str) -> Collection[str]:
        """The ids of its claims, facts or settings."""
        return self.facts if kind == "fact" else self.settings if kind == "setting" else self.tables

    def reachable(self) -> list[Document]:
        """Itself and all that it includes, directly or not."""
        found, seen = [self], {self}
        for document in found:
            found.extend(other for other in dict.fromkeys(document.includes) if other not in seen)
            seen.update(document.includes)
        return found

    @contextmanager
    def locating(self, kind: str = "", number: int = 0) -> Iterator[None]:
        """Give errors in the file as a whole, or in one of its tables of some kind, their place."""
        try:
            yield
        except InputError as error:
            error.place = error.place or self._place(error, kind, number)
            raise

    def _place(self, error: InputError, kind: str, number: int) -> str:
        heads = [match.start(1) for match in re.finditer(rf"^[ \t]*(\[\[\s*{kind}\s*\]\])", self.text, re.MULTILINE)]
        start, end = [*heads, len(self.text)][number : number + 2] if number < len(heads) else (0, len(self.text))
        if error.text is None:
            patterns = [
                rf"(?<![\w-](?=[\w-])){re.escape(error.near[:200])}{tail}" for tail in (r"\W?\s*=", r"(?![\w-])")
            ]
        else:
            line = error.text[: error.offset].rpartition("\n")[2] + error.text[error.offset :].partition("\n")[0]
            patterns = [rf"[\"']{re.escape(line[:200])}[\"']", re.escape(line[:200])]
            patterns.append(re.escape(json.dumps(line[:200], ensure_ascii=False)[1:-1]))  # as in double quotes
        spans = ((start, end), (0, len(self.text))) if error.text else ((start, end),)
        found = (re.compile(pattern).search(self.text, *span) for span in spans for pattern in patterns)
        position = next((match.start() for match in found if match and (error.near or error.text)), start)
        place = f"{self.path}:{self.text.count(chr(10), 0, position) + 1}"
        if not kind:
            return place
        name = getattr(self.fields, kind)[number].get("id")
        return f"{place}: {kind} {quoted(name) if isinstance(name, str) else f'number {number + 1}'}"


def bundled_proofs() -> Path:
    """The folder of the paper's derivations: inside the installed package, or beside it in a checkout."""
    package = Path(__file__).resolve().parent.parent
    return package / "_proofs" if (package / "_proofs").is_dir() else package.parent / "proofs"


def standard_library() -> Path:
    """The folder of the lemmas whose ids start with `std:`."""
    return bundled_proofs() / "library"


def load(paths: Sequence[Path], *, need_a_claim: bool = True) -> list[Document]:
    """Read claim files, or folders of them, with all that they include. An included file comes first."""
    loader = _Loader()
    for path in paths:
        files = (
            sorted(path.glob("*.toml"), key=lambda p: (p.name != "index.toml", p)) if os.path.isdir(path) else [path]
        )
        if not files:
            raise InputError("the folder holds no claim file (*.toml)", place=str(path))
        for file in files:
            loader.document(file, 0)
    for document in loader.order:
        _write_in_settings(document)
    for document in loader.order:
        document.claims = [loader.claim(document, name, ()) for name in document.tables]
    loader.add_library()
    if need_a_claim and not any(document.claims for document in loader.order):
        raise InputError("there is no [[claim]] to audit", place=", ".join(map(str, paths)))
    return loader.order


class _Loader:
    def __init__(self) -> None:
        self.order: list[Document] = []
        self._documents: dict[str, Document] = {}
        self._claims: dict[tuple[Document, str], Claim] = {}
        self._size = 0
        self._library: dict[str, Document] = {}  # the files of it that have been read

    def _find(self, document: Document, name: str) -> Document:
        """The file with this claim. The library is read one file at a time, until the name is found."""
        if not name.startswith(LIBRARY_PREFIX) or any(name in other.tables for other in document.reachable()):
            return _owner(document, name, "claim")
        for file in LIBRARY_FILES:
            if file not in self._library:
                path = standard_library() / file
                self._library[file] = self._documents.get(os.path.realpath(path)) or _read(path)
            if name in self._library[file].tables:
                return self._library[file]
        hint = suggestion(name, [known for each in self._library.values() for known in each.tables], "lemmas")
        raise InputError(f"the library has no lemma {quoted(name)}{hint}", near=name)

    def add_library(self) -> None:
        """Only the lemmas in use are audited."""
        for document in reversed(self._library.values()):
            if document in self.order:
                self.order.remove(document)
            else:
                document.claims = [claim for (owner, _), claim in self._claims.items() if owner is document]
            self.order[:0] = [document] if document.claims else []

    def document(self, path: Path, depth: int) -> Document:
        if os.path.realpath(path) not in self._documents:
            document = self._documents[os.path.realpath(path)] = _read(path)
            with document.locating():
                for name in document.fields.include:
                    if not name.endswith(".toml") or not os.path.isfile(path.parent / name):
                        raise InputError(f"the included {quoted(name)} is not a .toml file that exists", near=name)
                    if depth >= MAX_CHAIN:
                        raise InputError(f"includes are past the limit of {MAX_CHAIN} levels", near=name)
                    document.includes.append(self.document(path.parent / name, depth + 1))
            self.order.append(document)
        return self._documents[os.path.realpath(path)]

    def claim(self, document: Document, name: str, open_claims: tuple[tuple[Document, str], ...]) -> Claim:
        key = (document, name)
        if key in open_claims:
            cycle = " -> ".join(other for _, other in (*open_claims[open_claims.index(key) :], key))
            raise InputError(f"results use each other in a cycle: {cycle}", near=name)
        if len(open_claims) > MAX_CHAIN:
            raise chain_too_long(name)
        if key not in self._claims:
            from .translation import read_written  # slow to import, and certificates hold only core syntax

            try:
                claim, document.readings[name] = read_written(
                    document.tables[name],
                    lambda table: read_claim(
                        table,
                        lambda used: self.claim(self._find(document, used), used, (*open_claims, key)),
                        lambda cited: _owner(document, cited, "fact").facts[cited],
                    ),
                )
                self._claims[key] = claim
                self._size += claim.size
                check_total_size(self._size)
            except InputError:
                with document.locating("claim", list(document.tables).index(name)):
                    raise
        return self._claims[key]


def _write_in_settings(document: Document) -> None:
    for number, (name, table) in enumerate(document.tables.items()):
        with document.locating("claim", number):
            document.tables[name] = _standing_alone(document, table, 0, document)


def _standing_alone(document: Document, table: Table, depth: int, home: Document) -> Table:
    """`home` is the file of the claim."""
    if (name := table.get("setting")) is None:
        return table
    if depth >= MAX_CHAIN:
        raise InputError(f"settings extend each other in a cycle, or past the limit of {MAX_CHAIN}", near=name)
    owner = _owner(document, name, "setting")
    with owner.locating("setting", list(owner.settings).index(name)):
        setting = _standing_alone(owner, owner.settings[name], depth + 1, home)
    for key, text in owner.fields.define.items():
        if home.fields.define.get(key) != text:
            cause = f"the setting may need {quoted(key)}, which is defined only for the claims of {owner.path}"
            raise InputError(f"{cause}; define it in the setting", near=name)
    return within(setting, table)


def _owner(document: Document, name: str, kind: str) -> Document:
    """The file that a name refers to: this one, or else the one included file that has it."""
    if name in document.named(kind):
        return document
    names = {other: other.named(kind) for other in document.reachable()}
    owners = [other for other in names if name in names[other]]
    if not owners:
        hint = suggestion(name, {known for group in names.values() for known in group}, f"{kind}s")
        raise InputError(f"no {kind} {quoted(name)} is in this file or in one that it includes{hint}", near=name)
    if len(owners) > 1:
        raise InputError(f"both {owners[0].path} and {owners[1].path} have a {kind} {quoted(name)}", near=name)
    return owners[0]


def _read(path: Path) -> Document:
    """One file with its tables validated. Its includes and the meaning of its claims are left to the loader."""
    document = Document(path, read_text(path, MAX_MEGABYTES))
    with document.locating():
        document.fields = validate(_toml(path, document.text), FileFields)
    for number, table in enumerate(document.fields.fact):
        with document.locating("fact", number):
            fact = validate(table, FileFactFields)
            if fact.id in document.facts:
                raise InputError("another fact in this file has the same id", near="id")
            document.facts[fact.id] = Fact(fact.id, fact.statement, fact.source)
    shared, escaped = document.fields.define, escaped_strings(document.text)
    for number, table in enumerate(document.fields.setting):
        with document.locating("setting", number):
            if (name := validate(table, SettingFields).id) in document.settings:
                raise InputError("another setting in this file has the same id", near="id")
            document.settings[name] = table
            _check_escapes(table, escaped)
    for number, table in enumerate(document.fields.claim):
        with document.locating("claim", number):
            claim = validate(table, FileClaimFields)
            if claim.id in document.tables:
                raise InputError("another claim in this file has the same id", near="id")
            for name in shared.keys() & claim.define:
                raise InputError(f"{quoted(name)} is already defined for the whole file", near=name)
            document.tables[claim.id] = {**table, "define": shared | claim.define} if shared else table
            _check_escapes(document.tables[claim.id], escaped)
    return document


def _check_escapes(table: Table, escaped: dict[str, str]) -> None:
    for text in (entry.text for entry in entries(table)) if escaped else ():
        if text in escaped and (swallowed := swallowed_command(text)):
            cause = f"TOML takes the start of {swallowed[0]} for a control character; {_SINGLE_QUOTES}"
            raise InputError(cause, near=escaped[text])


def _toml(path: Path, text: str) -> Table:
    if re.search(r"^[ \t\[]*+(?:[\w\"' -]++\.){50}[^\n=\]]*+[=\]]", text, re.MULTILINE):
        raise InputError(_TOO_DEEP, place=str(path))
    try:
        table = tomllib.loads(text)
        repr(table)  # raises ValueError for a hexadecimal integer that is too long to write in decimal
    except RecursionError:
        raise InputError(_TOO_DEEP, place=str(path)) from None
    except tomllib.TOMLDecodeError as error:
        cause, _, where = str(error).rpartition(" (at ")
        lines = text.rstrip("\n").split("\n")
        row, column = map(int, re.findall(r"\d+", where) or (len(lines), len(lines[-1]) + 1))
        line = lines[min(row, len(lines)) - 1]
        hint = next((f"; {advice}" for marks, advice in _PASTED.items() if set(marks) & set(line)), "")
        if re.search(r'"[^"]*\\', line[:column]) and re.search(r"[Ee]scape|hex value", cause):
            hint = f"; {_SINGLE_QUOTES}"
        ids = re.findall(r"""^\s*id\s*=\s*["'](.*?)["']""", "\n".join(lines[:row]).rpartition("[[claim]]")[2], re.M)
        place = f"{path}:{row}" + (f": claim {quoted(ids[0])}" if ids else "")
        raise InputError(f"not valid TOML: {cause}{hint}", place=place, text=line, offset=column - 1) from None
    except ValueError:
        raise InputError("a number is past the limit of 4,000 digits", place=str(path)) from None
    return table
