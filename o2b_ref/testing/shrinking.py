"""Shrinking a failing case. Hypothesis shrinks only what it drew; this also takes long runs and users' data."""

from collections.abc import Callable, Iterator
from itertools import product
from typing import Any, Protocol, TypeVar

import numpy as np
from numpy.typing import NDArray

from ..solvers.rows import Indices
from .cases import Case, period

WORK = 250_000  # in all, counted in products of a weight and a feature, so that the result does not depend on a clock
_SIMPLE = (0.0, 1.0, -1.0, 2.0, -2.0, 0.5, -0.5, 3.0, -3.0, 4.0, 0.25, 10.0, 0.1, -0.1, 0.01)


class _Failing(Protocol):
    @property
    def case(self) -> Case: ...


Failing = TypeVar("Failing", bound=_Failing)


def _rank(x: float) -> int:
    return _SIMPLE.index(x) if x in _SIMPLE else len(_SIMPLE) + len(f"{x:.15e}".split("e")[0].rstrip("0"))


def _complexity(case: Case) -> tuple[float, ...]:
    entries = sum(map(_rank, case.X.ravel().tolist()))
    runs = (*case.batches.shape, *case.X.shape, period(case.batches.tolist()))
    return (*runs, _rank(case.lam) + entries, -case.y.sum(), case.batches.sum())


def _simpler(x: float) -> list[float]:
    return [other for other in (*_SIMPLE, *(float(f"{x:.{n}g}") for n in (1, 2, 4, 8))) if _rank(other) < _rank(x)]


def _subsets(count: int) -> Iterator[Indices]:
    """All but a block, from large blocks to single items: at the end, at the start, and among few blocks anywhere."""
    sizes = [count >> n for n in range(1, count.bit_length())]
    blocks = [(count - size, size) for size in sizes] + [(0, size) for size in sizes]
    blocks += [(start, size) for size in sizes if count <= 16 * size for start in range(size, count - size, size)]
    yield from (np.delete(np.arange(count), np.s_[start : start + size]) for start, size in blocks)


def _with_rows(case: Case, kept: Indices) -> Case:
    """A visit to a dropped row goes to the next row that is kept, or else to the last."""
    batches = np.minimum(np.searchsorted(kept, case.batches), len(kept) - 1)
    return Case(case.X[kept], case.y[kept], case.lam, batches)


def _fewer_rows(case: Case) -> Iterator[Case]:
    if case.batches.size:
        yield _with_rows(case, np.unique(case.batches))
    yield from (_with_rows(case, kept) for kept in _subsets(len(case.y)))


def _fewer_features(case: Case) -> Iterator[Case]:
    yield from (case._replace(X=case.X[:, kept]) for kept in _subsets(case.X.shape[1]))


def _smaller_batches(case: Case) -> Iterator[Case]:
    yield from (case._replace(batches=case.batches[:, kept]) for kept in _subsets(case.batches.shape[1]))


def _fewer_steps(case: Case) -> Iterator[Case]:
    for length in range(1, min(4, len(case.batches))):
        yield case._replace(batches=np.resize(case.batches[:length], case.batches.shape))
    yield from (case._replace(batches=case.batches[kept]) for kept in _subsets(len(case.batches)))


def _last_only(array: NDArray[Any], value: int) -> NDArray[Any]:
    result = np.zeros_like(array)
    result.flat[-1:] = value
    return result


def _simpler_numbers(case: Case) -> Iterator[Case]:
    for X in (np.ones_like(case.X), _last_only(case.X, 1), np.sign(case.X), np.round(case.X), np.round(case.X, 1)):
        yield case._replace(X=X + 0.0)
    yield from (case._replace(lam=lam) for lam in _simpler(case.lam) if lam > 0)
    yield case._replace(X=case.X * case.y[:, None] + 0.0, y=np.abs(case.y))
    yield from (case._replace(y=y) for y in (np.abs(case.y), -case.y))
    yield from (case._replace(batches=_last_only(case.batches, row)) for row in (0, len(case.y) - 1))
    for place in np.ndindex(case.X.shape if case.X.size <= 64 else (0,)):
        for value in _simpler(float(case.X[place])):
            X = case.X.copy()
            X[place] = value
            yield case._replace(X=X)


def _tiny(case: Case) -> Iterator[Case]:
    """Fresh cases of the smallest shapes, which small changes may not lead to."""
    random = np.random.default_rng(0)
    for steps, k, m, d in product((1, 2, 3), (1, 2), (1, 2), (1, 2)):
        if (steps, k, m, d) < (*case.batches.shape, *case.X.shape) and len(case.batches) <= 16:
            for _ in range(12 * m * d):
                X, y = random.choice(_SIMPLE[:6], (m, d)), random.choice([1.0, -1.0], m)
                yield Case(X, y, float(random.choice([1, 2, 0.5, 4, 0.25, 0.1])), random.integers(m, size=(steps, k)))


def _cost(case: Case) -> int:
    return 40 + (case.batches.size + 2 * len(case.batches)) * (len(case.X[0]) + 1) + case.X.size // 4


def shrink(found: Failing, attempt: Callable[[Case], Failing | None], work: int = WORK) -> Failing:
    """Greedily, until no change helps or the work is spent. ``attempt`` may cut the case that it is given."""
    tried: set[tuple[object, ...]] = set()

    def improve(change: Callable[[Case], Iterator[Case]]) -> Failing | None:
        nonlocal work
        present = _complexity(found.case)
        for case in change(found.case):
            key = (case.X.shape, case.batches.shape, case.lam, *(x.tobytes() for x in (case.X, case.y, case.batches)))
            if work > 0 and key not in tried and _complexity(case) < present:
                tried.add(key)
                work -= _cost(case)
                if better := attempt(case):
                    return better
        return None

    progress = True
    while progress:
        progress = False
        for change in (_fewer_rows, _smaller_batches, _fewer_features, _fewer_steps, _tiny, _simpler_numbers):
            while better := improve(change):
                found, progress = better, True
    return found
