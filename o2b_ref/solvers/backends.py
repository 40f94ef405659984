"""The choice between loops that Numba compiles and NumPy alone."""

from functools import cache

from ..errors import InputError

BACKENDS = ("auto", "numpy", "numba")


@cache
def _why_not_numba() -> str | None:
    """Numba may be absent or switched off. It also refuses to load beside a NumPy that is too new for it."""
    try:
        import numba
    except ImportError as error:
        return f"{error}; install the extra 'numba'"
    return "NUMBA_DISABLE_JIT is set; unset it, or use the backend 'numpy'" if numba.config.DISABLE_JIT else None


def resolve(backend: str) -> str:
    """The backend, "numba" or "numpy", that one of ``BACKENDS`` stands for here."""
    if backend == "numba" and (reason := _why_not_numba()):
        raise InputError(f"the backend 'numba' cannot be loaded: {reason}")
    return "numpy" if backend == "numpy" or _why_not_numba() else "numba"
