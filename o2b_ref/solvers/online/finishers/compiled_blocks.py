"""The arithmetic of ``block_ascent`` as Numba compiles it. Importing this module needs Numba."""

import numpy as np

from ...jit import jit
from ...rows import Floats, Indices


@jit(forceinline=False)
def scores(weights: Floats, columns: Indices, values: Floats, truth: Indices) -> Floats:
    result = np.ones((len(truth), weights.shape[1]))
    for row in range(len(truth)):
        result[row, truth[row]] = 0
        for place in range(columns.shape[1]):
            column, x = columns[row, place], values[row, place]
            for label in range(weights.shape[1]):
                result[row, label] += x * weights[column, label]
    return result


@jit(forceinline=False)
def path_scores(labellings: Indices, own: Floats, transitions: Floats) -> Floats:
    result, n = np.zeros(len(labellings)), labellings.shape[1]
    for j in range(len(labellings)):
        for row in range(n):
            result[j] += own[row, labellings[j, row]] / n
            if row:
                result[j] += transitions[labellings[j, row - 1], labellings[j, row]] / n
    return result


@jit(forceinline=False)
def shift(matrix: Floats, columns: Indices, values: Floats, up: Indices, down: Indices, times: float) -> float:
    links, grown = len(matrix) - matrix.shape[1], 0.0
    for labels, step in ((up, times), (down, -times)):
        for row in range(len(labels)):
            for place in range(columns.shape[1] if up[row] != down[row] else 0):
                x = step * values[row, place]
                grown += x * (2 * matrix[columns[row, place], labels[row]] + x)
                matrix[columns[row, place], labels[row]] += x
            if row and (up[row] != down[row] or up[row - 1] != down[row - 1]):
                grown += step * (2 * matrix[links + labels[row - 1], labels[row]] + step)
                matrix[links + labels[row - 1], labels[row]] += step
    return grown
