"""Each text that was translated, with the core text that it was read as."""

from collections.abc import Iterator
from contextlib import contextmanager

from ...errors import InputError

Readings = list[tuple[str, str]]


@contextmanager
def explaining(readings: Readings) -> Iterator[None]:
    """Turn an error in translated text into one in the author's own, which says how that was read."""
    try:
        yield
    except InputError as error:
        for written, core in readings if not error.place else ():
            if error.text == core:
                error.cause += f"; it was read as {core if len(core) <= 200 else core[:197] + '...'}"
                error.text, error.offset = written, 0
                break
            if error.near == core:
                error.near = written
        raise
