"""The results and facts of a project: the file that has each, the page that shows it, and what uses it."""

import os
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from ..claims.claim import Claim, Fact
from ..claims.files import Document
from ..errors import InputError
from ..messages import quoted, suggestion
from .requests import Request


@dataclass(frozen=True)
class Place:
    docname: str
    anchor: str


class Slugs:
    """Distinct names that are safe in a URL, a LaTeX label and any file system."""

    def __init__(self) -> None:
        self._taken: set[str] = set()
        self._copies: Counter[str] = Counter()

    def new(self, text: str) -> str:
        slug = stem = re.sub(r"[^a-z0-9]+", "-", text.lower())[:80].strip("-") or "file"
        while slug in self._taken:
            self._copies[stem] += 1
            slug = f"{stem}-{self._copies[stem] + 1}"
        self._taken.add(slug)
        return slug


class Catalogue:
    """An index of the documents that a build has read, to which `show` adds what each page shows."""

    def __init__(self, documents: Sequence[Document]) -> None:
        # The standard library is read twice if a page shows it too. The later reading has every lemma.
        self._documents = {os.path.realpath(document.path): document for document in documents}
        self._named = {(d, claim.id): claim for d in self._documents.values() for claim in d.claims}
        self._files = {claim: self._documents[os.path.realpath(d.path)] for d in documents for claim in d.claims}
        self._places: dict[Claim | int, Place] = {}
        self._owners: dict[Claim | int, Request] = {}
        self._shown: dict[Claim, None] = {}
        self._users: dict[Claim, list[Claim]] = {}
        self._targets: dict[tuple[str, str], list[tuple[Document, Place]]] = {}
        self._slugs = Slugs()
        self.audited: list[Claim] = []  # all that any directive covers, whether or not a page shows it

    def file(self, request: Request) -> Document:
        assert request.path is not None
        return self._documents[os.path.realpath(request.path)]

    def file_of(self, claim: Claim) -> Document:
        return self._files[claim]

    def canonical(self, claim: Claim) -> Claim:
        """The claim as the catalogue holds it, if its file was read twice."""
        return self._named[self._files[claim], claim.id]

    def needs(self, claim: Claim) -> list[Claim]:
        return [self.canonical(needed) for needed in claim.needs.values()]

    def own(self, request: Request) -> list[Claim]:
        """The one result that is asked for, or else the file's own."""
        document = self.file(request)
        if request.id is None:
            return document.claims
        if (document, request.id) not in self._named:
            hint = suggestion(request.id, document.tables, "claims")
            raise InputError(f"there is no claim {quoted(request.id)}{hint}", place=str(request.path))
        return [self._named[document, request.id]]

    def covered(self, request: Request) -> list[Claim]:
        """The claims that a request has audited, with includes and all that is used. Each comes after what it uses."""
        if request.path is None:
            return self._closure(self.audited, self._documents.values())
        files = _with_includes(self.file(request), {})
        claims = self.own(request) if request.id is not None else (claim for file in files for claim in file.claims)
        return self._closure(claims, [*(file for file in self._documents.values() if file not in files), *files])

    def _closure(self, claims: Iterable[Claim], files: Iterable[Document]) -> list[Claim]:
        """In the order of `files`, as far as that puts each after what it uses."""
        wanted = {self.canonical(each) for claim in claims for each in claim.with_needs()}
        order: dict[Claim, None] = {}
        for claim in (claim for file in files for claim in file.claims if claim in wanted):
            order.update(dict.fromkeys(map(self.canonical, claim.with_needs())))
        return list(order)

    def show(self, request: Request) -> None:
        """Note what a `claims` directive shows. Links go to the first place that shows a result or a fact."""
        document = self.file(request)
        for claim in self.own(request):
            if claim not in self._shown:
                self._shown[claim] = None
                for needed in self.needs(claim):
                    self._users.setdefault(needed, []).append(claim)
        for item in [*self.own(request), *(document.facts.values() if request.id is None else ())]:
            if "no-index" not in request.flags and _key(item) not in self._places:
                kind = "claim" if isinstance(item, Claim) else "fact"
                place = self._places[_key(item)] = Place(request.docname, self._slugs.new(f"{kind}-{item.id}"))
                self._owners[_key(item)] = request
                self._targets.setdefault((kind, item.id), []).append((document, place))

    @property
    def shown(self) -> list[Claim]:
        return list(self._shown)

    @property
    def targets(self) -> dict[tuple[str, str], list[tuple[str, Place]]]:
        """By kind and id, the path of each file that has it, and its place."""
        return {
            key: [(os.path.abspath(document.path).replace(os.sep, "/"), place) for document, place in found]
            for key, found in self._targets.items()
        }

    def users(self, claim: Claim) -> list[Claim]:
        return self._users.get(claim, [])

    def place(self, item: Claim | Fact) -> Place | None:
        return self._places.get(_key(self.canonical(item) if isinstance(item, Claim) else item))

    def anchors(self, item: Claim | Fact, request: Request) -> list[str]:
        """The item's anchor, if this request is the one that links go to."""
        return [self._places[_key(item)].anchor] if self._owners.get(_key(item)) is request else []


def _with_includes(document: Document, seen: dict[Document, None]) -> dict[Document, None]:
    """Each file after those that it includes. Files may include each other."""
    seen[document] = None
    for other in document.includes:
        if other not in seen:
            _with_includes(other, seen)
    seen[document] = seen.pop(document)
    return seen


def _key(item: Claim | Fact) -> Claim | int:
    """Two files may state the same fact, and each has its own place."""
    return item if isinstance(item, Claim) else id(item)
