"""The inner products behind kernel values of sparse rows, compiled. Importing this module needs Numba."""

import numpy as np

from ..jit import jit
from ..rows import Floats, Indices

TILE = 512  # columns of a product, so that their part of the right factor stays in the cache


@jit(fastmath={"contract"})
def sparse_products(left: tuple[Floats, Indices, Indices], rows: Indices, right: Floats) -> Floats:
    """Some rows of a CSR matrix, times a dense one."""
    (values, columns, starts), width = left, right.shape[1]
    result = np.empty((len(rows), width))
    for first in range(0, width, TILE):
        for place, row in enumerate(rows):
            out, p, stop = result[place, first : first + TILE], starts[row], starts[row + 1]
            out[:] = 0.0
            while p < stop:  # four entries at a time, padded with zeros
                q, r, s = min(p + 1, stop - 1), min(p + 2, stop - 1), min(p + 3, stop - 1)
                a, b, c, d = values[p], values[q] * (q > p), values[r] * (r > q), values[s] * (s > r)
                u, v = right[columns[p], first:], right[columns[q], first:]
                w, x = right[columns[r], first:], right[columns[s], first:]
                for j in range(np.uint64(len(out))):
                    out[j] += a * u[j] + b * v[j] + c * w[j] + d * x[j]
                p += 4
    return result
