"""Proofs that no hard margin exists. A linear programme proposes the rows, and exact arithmetic checks them."""

import math
from collections.abc import Callable, Iterator
from fractions import Fraction
from itertools import combinations_with_replacement, product
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.optimize import linprog

from ...reference.svm.duality import Witness
from ..kernels.functions import Kernel
from ..rows import Floats, Indices, Matrix, Rows, dense
from .positive_solutions import positive_solution

MOST_ENTRIES = 4 * 10**6  # of features that have to be written out
MOST_ITERATIONS = 50_000
ATTEMPTS = 5

_exactly: Callable[[Floats], NDArray[Any]] = np.frompyfunc(Fraction, 1, 1)


def _witness(rows: Rows, kernel: Kernel, chosen: Indices, weights: list[Any], hulls_meet: bool) -> Witness:
    chosen, weights = chosen[np.flatnonzero(weights)], list(filter(None, weights))
    point = None
    if hulls_meet and kernel.name == "linear":
        point = [0 * weights[0]] * rows.features
        for i, weight in zip(chosen, weights, strict=True):
            row = sparse.csr_array(rows.X[i : i + 1])
            for j, x in zip(row.indices.tolist(), row.data.tolist(), strict=True) if rows.y[i] > 0 else ():
                point[j] += weight * Fraction(x)
    return Witness(
        rows=tuple(chosen.tolist()),
        labels=tuple(map(int, rows.y[chosen])),
        weights=tuple(weights),
        hulls_meet=hulls_meet,
        point=None if point is None else tuple(point),
    )


def repeated_row(rows: Rows, kernel: Kernel) -> Witness | None:
    """One row with both labels. No kernel separates that, and an RBF kernel separates everything else."""
    X = sparse.csr_array(rows.X, copy=True)
    X.eliminate_zeros()
    X.sort_indices()
    first: dict[bytes, int] = {}
    for i, (start, stop) in enumerate(zip(X.indptr[:-1].tolist(), X.indptr[1:].tolist(), strict=True)):
        j = first.setdefault(X.indices[start:stop].tobytes() + X.data[start:stop].tobytes(), i)
        if rows.y[j] != rows.y[i]:
            return _witness(rows, kernel, np.array([j, i]), [Fraction(1)] * 2, True)
    return None


def _monomials(X: NDArray[Any], kernel: Kernel) -> NDArray[Any]:
    """A polynomial kernel's features, but for positive factors that do not bear on separability."""
    if kernel.coef0:
        X = np.hstack([X, X[:, :1] * 0 + 1])
    powers = np.array(list(combinations_with_replacement(range(X.shape[1]), kernel.degree)))
    return np.asarray(math.prod(X[:, factor] for factor in powers.T))


def _features(rows: Rows, kernel: Kernel, matrix: Floats | None) -> tuple[Matrix, Callable[[Indices], Any]] | None:
    """The rows in the feature space, and a function that gives some of them exactly."""
    X = rows.X
    if kernel.name == "linear":
        return X, lambda chosen: _exactly(dense((part := X[chosen])[:, np.flatnonzero(abs(part).sum(axis=0))]))
    if kernel.name == "poly" and len(rows) * math.comb(rows.features + kernel.degree, kernel.degree) <= MOST_ENTRIES:
        shrunk = dense(X) / np.maximum(np.abs(dense(X)).max(axis=0), 1e-300)
        return _monomials(shrunk, kernel), lambda chosen: _monomials(_exactly(dense(X[chosen])), kernel)
    if matrix is not None and matrix.size <= MOST_ENTRIES // 16:  # a row's features are its values with every row
        return matrix.T, lambda chosen: _exactly(matrix.T[chosen])
    return None


def _proposed(signed: sparse.csr_array, y: Floats, hulls_meet: bool, barred: list[int]) -> Floats | None:
    """A vertex of the weights ≥ 0 with Σ weight·y·φ(x) = 0, and the right sums."""
    sums = np.array([y > 0, y < 0] if hulls_meet else [y != 0], dtype=float)
    bounds = np.tile([0, np.inf], (len(y), 1))
    bounds[barred] = 0
    return linprog(  # type: ignore[no-any-return]
        np.zeros(len(y)),
        A_eq=sparse.vstack([signed, sparse.csr_array(sums)]),
        b_eq=np.append(np.zeros(signed.shape[0]), np.ones(len(sums))),
        bounds=bounds,
        method="highs-ds",
        options={"maxiter": MOST_ITERATIONS, "primal_feasibility_tolerance": 1e-10},
    ).x


def _samples(c: Floats, least: int) -> Iterator[Indices]:
    """Growing sets of rows, up to all, with the support vectors first. A few rows often cannot be separated either."""
    order = np.random.default_rng(0).permutation(len(c))
    order = order[np.argsort(c[order] == 0, kind="stable")]
    while 2 * least < len(order):
        yield np.sort(order[:least])
        least *= 4
    yield np.arange(len(c))


def search(rows: Rows, kernel: Kernel, matrix: Floats | None, c: Floats, *, intercept: bool) -> Witness | None:
    """Hulls that meet are the stronger evidence, so they are looked for first.

    ``matrix`` is a user's kernel matrix, and ``c`` is the solver's dual point.
    """
    if (found := _features(rows, kernel, matrix)) is None:
        return None
    features, exact = sparse.csr_array(found[0]), found[1]
    sizes = np.maximum(dense(abs(features).max(axis=0)).ravel(), 1e-300)
    signed = sparse.csr_array(sparse.diags_array(rows.y) @ features @ sparse.diags_array(1 / sizes))
    for hulls_meet, sample in product((True,) if intercept else (True, False), _samples(c, 3 * len(sizes) + 6)):
        barred: list[int] = []
        while len(barred) < ATTEMPTS:
            if (shares := _proposed(signed[sample].T, rows.y[sample], hulls_meet, barred)) is None:
                break
            chosen = sample[shares > 1e-13]
            y = rows.y[chosen].astype(int).astype(object)
            sums = [y > 0, y < 0] if hulls_meet else [y != 0]
            equations = [[*column, Fraction(0)] for column in exact(chosen).T * y]
            equations += [[*map(Fraction, members.tolist()), Fraction(1)] for members in sums]
            if weights := positive_solution(equations):
                return _witness(rows, kernel, chosen, weights, hulls_meet)
            barred.append(int(shares.argmax()))
    return None
