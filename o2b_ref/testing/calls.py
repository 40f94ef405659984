"""Calling the function under test on copies of its arguments, and reporting its exceptions and writes."""

import reprlib
import warnings
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import numpy as np

from ..errors import InputError
from ..solvers.rows import Floats

# NumPy's words for a write. Compiled code that merely refuses read-only buffers says something else.
_WRITES = ("assignment destination is read-only", "output array is read-only")


class Misbehaviour(Exception):
    """What a function did wrong, as the predicate of a sentence. ``kind`` is equal for two findings that are alike."""

    def __init__(self, kind: str, predicate: str, error: Exception | None = None) -> None:
        super().__init__(predicate)
        self.kind, self.error = kind, error


def require_function(value: object, name: str) -> None:
    if not callable(value):
        raise InputError(f"{name} must be a function, not {reprlib.repr(value)}")


@contextmanager
def guarded() -> Iterator[None]:
    """Warnings are not findings: min(1, r/0) in NumPy warns and is right."""
    with warnings.catch_warnings(), np.errstate(all="ignore"):
        warnings.simplefilter("ignore")
        try:
            yield
        except Misbehaviour:
            raise
        except Exception as error:
            raise Misbehaviour(type(error).__name__, f"raised {type(error).__name__}: {error}", error) from error


def call(function: Callable[..., object], arguments: Mapping[str, Any], *, watch: bool = True) -> object:
    """With ``watch``, changing an argument is a finding."""
    copies = {name: x.copy() if isinstance(x, np.ndarray) else x for name, x in arguments.items()}
    with guarded():
        result = function(*copies.values())
    for name, x in arguments.items():
        if watch and not np.array_equal(x, copies[name]):
            change = f"{reprlib.repr(x.tolist())} to {reprlib.repr(copies[name].tolist())}"
            raise Misbehaviour(f"writes {name}", f"changed its argument {name} from {change}")
    return result


def forbid_writes(function: Callable[..., object], arguments: Mapping[str, Any]) -> None:
    """Find a write that happens to change nothing here, such as ``y[y == 0] = -1``."""
    for name, array in arguments.items():
        if isinstance(array, np.ndarray):
            copies = {other: x.copy() if isinstance(x, np.ndarray) else x for other, x in arguments.items()}
            copies[name].setflags(write=False)
            try:
                with guarded():
                    function(*copies.values())
            except Misbehaviour as found:
                if any(words in str(found) for words in _WRITES):
                    predicate = f"writes to its argument {name}, as a read-only array shows"
                    raise Misbehaviour(f"writes {name}", predicate, found.error) from None


def numbers(result: Any, count: int, meaning: str) -> Floats:
    """A vector, or the parts of a tuple such as (w, b) one after another."""
    try:
        parts = [np.asarray(part) for part in (result if isinstance(result, tuple | list) else (result,))]
        if result is None or any(part.dtype.kind not in "iufO" or part.squeeze().ndim > 1 for part in parts):
            raise TypeError
        flat = np.concatenate([np.array([float(x) for x in part.flat]) for part in parts])
    except (TypeError, ValueError, OverflowError):
        raise Misbehaviour("shape", f"returned {reprlib.repr(result)}, which is not {meaning}") from None
    if len(flat) != count:
        raise Misbehaviour("shape", f"returned {len(flat)} numbers, but {meaning} has {count}")
    if not np.isfinite(flat).all():
        raise Misbehaviour("not finite", f"returned {reprlib.repr(flat.tolist())}, which is not finite")
    return flat
