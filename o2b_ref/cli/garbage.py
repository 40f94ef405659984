"""Python's collector of reference cycles, held back while certificates are read and checked."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def rare_collections() -> Iterator[None]:
    """A certificate is many small objects with few cycles. Walking them again and again takes longer than the check."""
    usual = gc.get_threshold()
    gc.set_threshold(1_000_000)
    try:
        yield
    finally:
        gc.freeze()
        gc.unfreeze()  # all that is left now counts as old, so the usual threshold starts no collection at once
        gc.set_threshold(*usual)
