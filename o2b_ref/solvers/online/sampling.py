"""Sampling of row numbers, in bounded memory. A longer run with the same seed starts with the same rows."""

from collections.abc import Iterator

import numpy as np

from ..rows import Indices

PIECE = 2**16


def in_batches(order: Indices, batch_size: int) -> Iterator[Indices]:
    """Each of these rows once: the whole batches, and then a short one if rows are left."""
    whole, size = len(order) - len(order) % batch_size, max(1, PIECE // batch_size) * batch_size
    for start in range(0, whole, size):
        yield order[start : min(start + size, whole)].reshape(-1, batch_size)
    if whole < len(order):
        yield order[None, whole:]


def batches(sampling: str, rows: int, batch_size: int, seed: int) -> Iterator[Indices]:
    """Arrays of shape (steps, batch size). Only "one-pass" comes to an end."""
    random, left = np.random.default_rng(seed), np.zeros(0, dtype=np.intp)
    if sampling == "one-pass":
        yield from in_batches(random.permutation(rows), batch_size)
        return
    while sampling == "replacement":
        yield random.integers(rows, size=(max(1, PIECE // batch_size), batch_size), dtype=np.intp)
    epochs = np.tile(np.arange(rows), (-(-PIECE // rows), 1))
    while True:
        order = np.append(left, random.permuted(epochs, axis=1) if sampling == "epochs" else epochs)
        whole = len(order) - len(order) % batch_size
        yield from in_batches(order[:whole], batch_size)
        left = order[whole:]
