"""Numba's compiler, with a cache on disk that follows changes in other files. Importing this module needs Numba."""

import hashlib
import inspect
import numbers
from collections.abc import Callable
from pathlib import Path
from types import FunctionType
from typing import Any, TypeVar, cast

import numba

Function = TypeVar("Function", bound=Callable[..., Any])


def _fingerprint(function: Callable[..., Any]) -> str:
    """A hash of what the function can take from its module's globals: constants, and the package's own code.

    A compiled callee has its own fingerprint in its name, so this also covers the files that it uses in turn.
    """
    package, digest, files = function.__module__.partition(".")[0], hashlib.sha256(), set()
    for name, value in function.__globals__.items():
        if isinstance(value, numbers.Number | tuple):
            digest.update(f"{name} = {value!r}\n".encode())
        elif (module := inspect.getmodule(value)) and module.__name__.partition(".")[0] == package:
            digest.update(f"{name} = {getattr(value, '__qualname__', '')}\n".encode())
            files.add(inspect.getfile(module))
    for file in sorted(files):
        digest.update(Path(file).read_bytes())
    return digest.hexdigest()[:12]


def jit(**options: Any) -> Callable[[Function], Function]:
    """Numba copies callees and constants into a loop, but checks only the loop's own file before it reuses the result.

    It names the cached files after the function, so a copy is compiled whose name ends in the fingerprint.
    """

    def decorate(function: Function) -> Function:
        named = FunctionType(function.__code__, function.__globals__, argdefs=function.__defaults__)
        named.__qualname__ = f"{function.__qualname__}_{_fingerprint(function)}"
        settings = {"nogil": True, "forceinline": True, "error_model": "numpy", **options}
        try:
            return cast(Function, numba.njit(cache=True, **settings)(named))
        except RuntimeError:  # neither the package's folder nor the user's cache can be written
            return cast(Function, numba.njit(**settings)(named))

    return decorate
