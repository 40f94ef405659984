"""Model files: JSON with a format version and a checksum. What depends on the kind of model is in ``rules``."""

import hashlib
import json
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import numpy as np

from ...errors import InputError, LimitError
from ...files import write_atomically
from ..readers import labels
from ..readers.columns import Columns
from .features import Features
from .model_fields import numbers, places, require
from .predictors import KINDS, Rule

FORMAT, VERSION = "o2b-model", max(kind.version for kind in KINDS.values())
MAX_MEGABYTES = 2000


@dataclass(frozen=True, eq=False, kw_only=True)
class Model:
    """A file's row becomes ``features``, from which the ``rule`` chooses one of the ``classes``."""

    classes: tuple[str, ...]  # none for a regression
    features: Features
    rule: Rule
    index_base: int | None  # of a LIBSVM training file
    columns: Columns | None  # of a table
    training: dict[str, Any]  # the report of the run, which prediction does not use


def _checksum(content: object) -> str:
    """Of the values, not of their spelling, so that a tool may reformat the file."""
    canonical = json.loads(json.dumps(content), parse_int=float, parse_float=lambda text: float(text) + 0.0)
    return hashlib.sha256(json.dumps(canonical, sort_keys=True, separators=(",", ":")).encode()).hexdigest()


def save(model: Model, path: Path) -> None:
    features = model.features
    content = {
        "kind": model.rule.kind,
        "classes": model.classes,
        "index_base": model.index_base,
        "columns": None if model.columns is None else asdict(model.columns),
        "training": model.training,
        "normalise_rows": features.normalise_rows,
        "indices": features.indices.tolist(),
        "offsets": None if features.offsets is None else features.offsets.tolist(),
        "divisors": None if features.divisors is None else features.divisors.tolist(),
        **model.rule.fields(),
    }
    document = {"format": FORMAT, "version": model.rule.version, "sha256": _checksum(content), "model": content}
    data = json.dumps(document, allow_nan=False).encode() + b"\n"
    if len(data) > MAX_MEGABYTES * 10**6:
        raise LimitError(f"{path}: the model is past the limit of {MAX_MEGABYTES} MB")
    try:
        write_atomically(path, data)
    except OSError as error:
        raise InputError(f"{path}: cannot be written: {error.strerror}") from None


def _document(path: Path) -> Any:
    try:
        with path.open("rb") as file:
            data = file.read(4096)
            if not data.lstrip(b"\xef\xbb\xbf\xff\xfe\0 \t\r\n").startswith(b"{"):
                raise InputError(
                    "not a model: it is not the JSON that `o2b train --model` writes" if data else "it is empty"
                )
            if path.stat().st_size > MAX_MEGABYTES * 10**6:
                raise InputError(f"the model is past the limit of {MAX_MEGABYTES} MB")
            data += file.read()
    except OSError as error:
        raise InputError(f"cannot be read: {error.strerror}") from None
    try:
        return json.loads(data)
    except (ValueError, RecursionError) as error:
        raise InputError(f"the model is damaged or cut short: its JSON is broken ({error})") from None


def _columns(data: Any, count: int) -> Columns:
    match data:
        case {"width": size, "names": list() | None as names, "label": place, "features": list(others)}:
            width, label, *features = places(
                {"columns": [size, place, *others]}, "columns", count + 2, 10**8 + 1
            ).tolist()
            require(max(label, *features) < width and len({label, *features}) == count + 1, "columns")
            require(names is None or (len(names) == width and all(isinstance(name, str) for name in names)), "columns")
            return Columns(width, None if names is None else tuple(names), label, tuple(features))
    raise InputError("the model is damaged: 'columns' is not valid")


def _model(content: dict[str, Any], version: float) -> Model:
    classes, indices, base = content.get("classes"), content.get("indices"), content.get("index_base")
    require(isinstance(kind := content.get("kind"), str) and kind in KINDS and KINDS[kind].version <= version, "kind")
    require(isinstance(classes, list) and all(isinstance(c, str) and labels.is_one_line(c) for c in classes), "classes")
    require(isinstance(indices, list) and indices, "indices")
    assert isinstance(classes, list) and isinstance(indices, list)  # noqa: PT018
    known = numbers(content, "indices", len(indices))
    require((known % 1 == 0).all() and (np.diff(known, prepend=-1, append=1e15) > 0).all(), "indices")
    offsets, divisors = (
        None if content.get(field) is None else numbers(content, field, len(known)) for field in ("offsets", "divisors")
    )
    require(divisors is None or (divisors > 0).all(), "divisors")
    require(isinstance(content.get("normalise_rows"), bool), "normalise_rows")
    require(base in (0, 1) if content.get("columns") is None else base is None, "index_base")
    require(base is not None or known[-1] == len(known) - 1, "indices")
    require(base is None or known[0] >= base, "index_base")
    require(isinstance(content.get("training"), dict), "training")
    rule = KINDS[content["kind"]].read(content, len(known))
    require(len(classes) == rule.classes, "classes")
    return Model(
        classes=tuple(classes),
        features=Features(known.astype(np.int64), offsets, divisors, content["normalise_rows"]),
        rule=rule,
        index_base=None if base is None else int(base),
        columns=None if base is not None else _columns(content["columns"], len(known)),
        training=content["training"],
    )


def load(path: Path) -> Model:
    try:
        document = _document(path)
        if document.get("format") != FORMAT:
            raise InputError(f"not a model: its 'format' is not '{FORMAT}'")
        if (version := document.get("version")) not in range(1, VERSION + 1) or version is True:
            raise InputError(
                f"the model's format version is {json.dumps(version)[:40]}, and this release reads 1 to {VERSION}"
            )
        if not isinstance(content := document.get("model"), dict) or document.get("sha256") != _checksum(content):
            raise InputError("the model is damaged, or was edited: its checksum does not match")
        return _model(content, version)
    except (OverflowError, RecursionError):
        raise InputError(f"{path}: the model is damaged: it holds a value that is too large") from None
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
