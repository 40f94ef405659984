"""Each text that was translated, with the core text that it was read as."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager

from ...errors import InputError
from ..surface import Expression

Readings = list[tuple[str, str]]


@contextmanager
def explaining(trees: Mapping[str, Expression]) -> Iterator[None]:
    """Turn an error in translated text into one at its place in the author's own, which says how that was read.

    `trees` has the surface tree of each text that was translated.
    """
    try:
        yield
    except InputError as error:
        for written, tree in trees.items() if not error.place else ():
            if error.text == (core := tree.text) != written:
                error.cause += f"; it was read as {core if len(core) <= 200 else core[:197] + '...'}"
                error.text, error.offset = written, (tree.source_of(error.offset) or (0,))[0]
                break
            if error.near == core:
                error.near = written
        raise
