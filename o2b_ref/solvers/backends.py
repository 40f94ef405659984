"""The choice between compiled loops and NumPy alone."""

from collections.abc import Callable
from functools import cache
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from ..errors import InputError
from .online.pegasos.state import State
from .online.pegasos.vectorised import Vectorised
from .rows import Flags, Indices, Rows

BACKENDS = ("auto", "numpy", "numba")


class Engine(Protocol):
    """Steps on one set of rows."""

    tally: NDArray[np.int64]  # row i has passed [2i] margin tests and failed [2i + 1]

    def advance(self, state: State, batches: Indices) -> Flags:
        """Take a step for each batch of row numbers, and return the result of each margin test."""


@cache
def _compiled() -> Callable[[Rows], Engine] | str:
    """The compiled engine, or why there is none. Numba also refuses to load beside a NumPy that is too new for it."""
    try:
        import numba

        if numba.config.DISABLE_JIT:
            return "NUMBA_DISABLE_JIT is set; unset it, or use the backend 'numpy'"
        from .online.pegasos.compiled import Compiled
    except ImportError as error:
        return f"{error}; install the extra 'numba'"
    return Compiled


def choose(backend: str) -> tuple[str, Callable[[Rows], Engine]]:
    """The name and the class of the engine for one of ``BACKENDS``."""
    if backend != "numpy":
        if not isinstance(found := _compiled(), str):
            return "numba", found
        if backend == "numba":
            raise InputError(f"the backend 'numba' cannot be loaded: {found}")
    return "numpy", Vectorised
