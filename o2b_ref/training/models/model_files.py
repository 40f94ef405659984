"""Model files: JSON with a format version and a checksum, validated by msgspec."""

import hashlib
import json
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, get_args

import msgspec
import numpy as np

from ...errors import InputError, LimitError
from ...files import write_text
from ..readers import labels
from ..readers.chunks import Floats, Integers
from ..readers.columns import Columns
from .features import Features
from .predictors import AnyPredictor, Predictor, Tagger, require

FORMAT, VERSION = "o2b-model", max(kind.version for kind in get_args(AnyPredictor))
MAX_MEGABYTES = 2000

_Index = Annotated[int, msgspec.Meta(ge=0, lt=10**15)]


class Schema(msgspec.Struct, frozen=True, eq=False, kw_only=True):
    """What a model keeps of its training file."""

    classes: tuple[str, ...]  # none for a regression
    index_base: Annotated[int, msgspec.Meta(ge=0, le=1)] | None = None  # of a LIBSVM file
    columns: Columns | None = None  # of a table
    training: dict[str, Any]  # the report of the run, which prediction does not use


@dataclass(frozen=True, eq=False)
class Model:
    """A file's row becomes ``features``, from which the ``predictor`` chooses one of the ``schema``'s classes.

    In a model file, the fields of all three stand side by side in one object.
    """

    schema: Schema
    features: Features
    predictor: Predictor

    def check(self) -> None:
        """Refuse fields that do not fit each other. Their types are checked already."""
        schema, indices = self.schema, self.features.indices
        offsets, divisors, count = self.features.offsets, self.features.divisors, len(indices)
        require(count and (np.diff(indices) > 0).all(), "indices")
        require(offsets is None or len(offsets) == count, "offsets")
        require(divisors is None or (len(divisors) == count and (divisors > 0).all()), "divisors")
        require((schema.index_base is None) != (schema.columns is None), "index_base")
        require(indices[0] >= (schema.index_base or 0), "index_base")
        if (columns := schema.columns) is not None:
            used = [-1 if columns.label is None else columns.label, *columns.features]
            require(indices[-1] == count - 1, "indices")
            require(len(set(used)) == len(used) == count + 1, "columns")
            require(min(used) >= 0 and max(used) < columns.width <= 10**8, "columns")
            require(columns.names is None or len(columns.names) == columns.width, "columns")
        if isinstance(self.predictor, Tagger):
            require(indices[-1] == count - 1 and schema.index_base == 0, "indices")
        self.predictor.check(count)
        require(len(schema.classes) == self.predictor.classes, "classes")
        require(all(map(labels.is_one_line, schema.classes)), "classes")


def _checksum(content: object) -> str:
    """A digest of the values, not of their spelling, so that a tool may reformat the file."""
    canonical = json.loads(json.dumps(content), parse_int=float, parse_float=lambda text: float(text) + 0.0)
    return hashlib.sha256(json.dumps(canonical, sort_keys=True, separators=(",", ":")).encode()).hexdigest()


def _content(model: Model) -> dict[str, Any]:
    parts = msgspec.to_builtins([model.schema, model.features, model.predictor], enc_hook=lambda array: array.tolist())
    return {name: value for part in parts for name, value in part.items()}


def save(model: Model, path: Path) -> None:
    """Write a model file atomically."""
    content = _content(model)
    document = {"format": FORMAT, "version": model.predictor.version, "sha256": _checksum(content), "model": content}
    text = json.dumps(document, allow_nan=False) + "\n"
    if len(text) > MAX_MEGABYTES * 10**6:
        raise LimitError(f"{path}: the model is past the limit of {MAX_MEGABYTES} MB")
    write_text(path, text)


def _number(text: str) -> float:
    """JSON has one type of number, so 2.0 may stand where an integer is needed."""
    return int(value) if (value := float(text)).is_integer() else value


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
        return json.loads(data, parse_float=_number)
    except (ValueError, RecursionError) as error:
        raise InputError(f"the model is damaged or cut short: its JSON is broken ({error})") from None


def _array(kind: object, values: object) -> Floats | Integers:
    """msgspec's hook for the two types of array: finite numbers, and indices."""
    try:
        if kind == Integers:
            return np.array(msgspec.convert(values, list[_Index]), dtype=np.int64)
        return np.asarray_chkfinite(msgspec.convert(values, list[int | float]), dtype=float)
    except msgspec.ValidationError as error:
        raise ValueError(error) from None  # so that msgspec adds the name of the field


def _record(content: dict[str, Any], kind: Any) -> Any:
    try:
        return msgspec.convert(content, kind, dec_hook=_array)
    except msgspec.ValidationError as error:
        field = re.findall(r"(?:at `\$\.|missing required field `)(\w+)", str(error))[-1]
        raise InputError(f"the model is damaged: '{field}' is not valid") from None


def load(path: Path) -> Model:
    """Read a model file of any released version."""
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
        model = Model(_record(content, Schema), _record(content, Features), _record(content, AnyPredictor))
        require(model.predictor.version <= version, "kind")
        model.check()
        return model
    except (OverflowError, RecursionError):
        raise InputError("the model is damaged: it holds a value that is too large", place=str(path)) from None
    except InputError as error:
        raise InputError(error.cause, place=str(path)) from None
