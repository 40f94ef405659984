"""The one audit of a Sphinx build, which covers all that its directives ask for, and its settings."""

import os
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from sphinx.application import Sphinx
from sphinx.config import Config
from sphinx.errors import ConfigError, ExtensionError

from ..audit.options import Options, check_seconds
from ..audit.pool import WorkerError
from ..audit.results import ABOUT_CITATIONS, Audit
from ..audit.runner import run_audit
from ..claims.claim import Claim
from ..claims.files import Document, load
from ..errors import InputError
from ..messages import printable, quoted
from .catalogue import Catalogue
from .points import abridged
from .requests import Request

SETTINGS = {
    "o2b_timeout": Options.seconds,
    "o2b_memory": Options.megabytes,
    "o2b_strict": False,
    "o2b_jobs": 0,
    "o2b_cache": True,
}


@dataclass
class ProjectAudit:
    """The audit of a build. `unusable` requests name a file or id that cannot be read. Any fault fails the build."""

    audit: Audit
    catalogue: Catalogue
    unusable: set[Request] = field(default_factory=set)
    faults: list[tuple[Request, str]] = field(default_factory=list)


def read_timeout(app: Sphinx, config: Config) -> None:
    """Convert the text that `-D` gives. `options_of` refuses one that is not a number."""
    if isinstance(config.o2b_timeout, str):
        with suppress(ValueError):
            config.o2b_timeout = float(config.o2b_timeout)


def options_of(config: Config) -> Options:
    """The options that conf.py sets. One that cannot be used is a `ConfigError`."""
    try:
        seconds = check_seconds("o2b_timeout", config.o2b_timeout)
    except InputError as error:
        raise ConfigError(str(error)) from None
    for name, least in (("o2b_memory", 1), ("o2b_jobs", 0)):
        if type(config[name]) is not int or config[name] < least:
            raise ConfigError(f"{name} must be a whole number, at least {least}")
    megabytes, jobs = config.o2b_memory, config.o2b_jobs or None
    return Options(seconds=seconds, megabytes=megabytes, jobs=jobs, cache=config.o2b_cache, strict=config.o2b_strict)


def audit_project(requests: Sequence[Request], options: Options, given: Audit | None) -> ProjectAudit:
    """Decide every claim that the requests cover, unless an audit of them is `given`."""
    paths = list(dict.fromkeys(request.path for request in requests if request.path is not None))
    documents, errors = (given.documents, {}) if given else _load(paths)
    catalogue, unusable = Catalogue(documents), dict[Request, str]()
    requesters: dict[Claim, Request] = {}
    for request in sorted((r for r in requests if r.path is not None), key=lambda r: r.kind != "claims"):
        try:
            if request.path in errors:
                raise errors[request.path]
            if given is None and request.path is not None:
                _check_includes(request.path, catalogue.file(request), set())
            for claim in catalogue.covered(request):
                requesters.setdefault(claim, request)
            if request.kind == "claims":
                catalogue.show(request)
                requesters.update(dict.fromkeys(catalogue.own(request), request))
        except InputError as error:
            unusable[request] = str(error)
    catalogue.audited = list(requesters)
    audit = given or _audit(documents, list(requesters), options)
    wrong = [
        (request, _error_message(audit, catalogue, claim))
        for claim, request in requesters.items()
        if not audit.passes(claim)
    ]
    return ProjectAudit(audit, catalogue, set(unusable), [*unusable.items(), *wrong])


def _load(paths: Sequence[Path]) -> tuple[Sequence[Document], dict[Path, InputError]]:
    """Read the files together, so that they share what they include. After an error, read each alone to place it."""
    errors = {path: InputError("name a claim file, not a folder", place=str(path)) for path in paths if path.is_dir()}
    while usable := [path for path in paths if path not in errors]:
        try:
            return load(usable, need_a_claim=False), errors
        except InputError as together:
            errors |= {path: error for path in usable if (error := _error_in(path))} or dict.fromkeys(usable, together)
    return [], errors


def _check_includes(path: Path, document: Document, seen: set[tuple[Document, str]]) -> None:
    """A file is read once. Through a link in another folder, its `include` may name files that were then not read."""
    if (key := (document, os.path.realpath(path.parent))) in seen:
        return
    seen.add(key)
    for name, included in zip(document.fields.include, document.includes, strict=True):
        if os.path.realpath(path.parent / name) != os.path.realpath(included.path):
            cause = f"it is the same file as {document.path}, but {quoted(name)} beside it is not; name only one"
            raise InputError(cause, place=str(path))
        _check_includes(path.parent / name, included, seen)


def _error_in(path: Path) -> InputError | None:
    try:
        load([path], need_a_claim=False)
    except InputError as error:
        return error
    return None


def _audit(documents: Sequence[Document], claims: Sequence[Claim], options: Options) -> Audit:
    try:
        return run_audit(documents, options, claims)
    except WorkerError as error:
        raise ExtensionError(str(error)) from None


def _error_message(audit: Audit, catalogue: Catalogue, claim: Claim) -> str:
    outcome = audit.outcomes[claim]
    head = f"{catalogue.file_of(claim).path}: claim {quoted(claim.id)}"
    if (failure := audit.failure(claim)) in ABOUT_CITATIONS:
        return printable(f"{head} is {outcome.verdict}: {failure}")
    if outcome.verdict == claim.expect:
        return printable(f"{head} has only z3's answer, and o2b_strict needs a certificate")
    point, rest = abridged(outcome.counterexample.texts if outcome.counterexample else {})
    detail = ", ".join(f"{name} = {value}" for name, value in point.items()) + rest or outcome.reason
    return printable(f"{head} is {outcome.verdict}, not {claim.expect}" + (f" ({detail})" if detail else ""))
