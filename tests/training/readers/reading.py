"""Read a training file the way `o2b train` does, into plain lists."""

import numpy as np

from o2b_ref.training.datasets import Dataset
from o2b_ref.training.options import ReadOptions
from o2b_ref.training.readers.sources import Source


def saved(folder, content, name="data"):
    path = folder / name
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def dataset(folder, content, *, scaling="none", normalise_rows=False, **options):
    with Source(saved(folder, content), options.get("encoding")) as source:
        return Dataset(source, ReadOptions(**options), scaling=scaling, normalise_rows=normalise_rows)


def read(folder, content, **options):
    """The rows, and their labels as spelled."""
    data = dataset(folder, content, **options)
    rows = data.take_rows()
    X = rows.X if isinstance(rows.X, np.ndarray) else rows.X.toarray()
    return X.tolist(), [data.classes[int(sign > 0)] for sign in rows.y]
