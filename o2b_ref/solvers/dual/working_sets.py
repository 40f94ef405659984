"""Iterates for a kernel SVM, by ascent on working sets of a few hundred rows.

A working set needs only its own block of the kernel matrix, and then one whole row for each coefficient that moved.
If that is slow to converge and the matrix has a factor that fits in memory, Newton's method takes the factor as rows.
"""

import math
from collections.abc import Iterator

import numpy as np

from ..certificates.svm_dual import SvmDual
from ..kernels.gram import Gram, Scores
from ..rows import EPSILON, Flags, Floats, Indices, Rows
from . import greedy, newton
from .stopping import SMALL, DualIterate

LEAST, MOST = 256, 1024  # rows in a working set
SHARE = 0.1  # of a working set's violation, which may be left
STEPS = 10  # for each row of a working set
NEWTON_AFTER = 30  # steps for each row of the data
MOST_RANK = 3000
PATIENCE = 2000  # steps for each row of the data, in which the gap must halve
IDLE_ROUNDS = 50  # in a row, in which the dual does not rise beyond rounding


def _largest(values: Floats, allowed: Flags, count: int) -> Indices:
    places = np.flatnonzero(allowed)
    return places if len(places) <= count else places[np.argpartition(values[places], -count)[-count:]]


def _working_set(problem: SvmDual, c: Floats, g: Floats, previous: Indices, most: int) -> Indices:
    """The rows that most want to rise and to fall, and then the latest ones that are between their bounds."""
    if len(c) <= SMALL:
        return np.arange(len(c))
    rising, falling = c < problem.high, c > problem.low
    inside = rising & falling
    size = min(most, max(LEAST, int(np.count_nonzero(inside))))
    if problem.free:
        fresh = np.union1d(_largest(g, rising, size // 4), _largest(-g, falling, size // 4))
    else:
        fresh = _largest(np.abs(g), np.where(g > 0, rising, falling), size // 2)
    inside[fresh] = False
    return np.concatenate([fresh, previous[inside[previous]]])[:size]


def _factor(gram: Gram, most: int) -> Floats | None:
    """Rows whose inner products are the kernel's, to within rounding, by Cholesky's method with pivots."""
    left, columns = gram.diagonal.copy(), np.empty((min(len(gram), most, gram.room // len(gram)), len(gram)))
    for rank in range(len(columns) + 1):
        left[left <= (rank + 8) * 4 * EPSILON * gram.diagonal] = 0
        if not left[pivot := int(left.argmax())] > 0:
            return np.ascontiguousarray(columns[:rank].T) if rank else None
        if rank < len(columns):
            column = gram.combine(np.array([pivot]), np.ones(1)) - columns[:rank, pivot] @ columns[:rank]
            columns[rank] = column / math.sqrt(left[pivot])
            left -= np.square(columns[rank])
            left[pivot] = 0
    return None


def _measured(problem: SvmDual, scores: Scores) -> DualIterate:
    return DualIterate(scores.c.copy(), None, problem.measure(scores.vector(), scores.c))


def candidates(gram: Gram, problem: SvmDual, *, compiled: bool) -> Iterator[DualIterate]:
    """The scores are computed afresh only when the rounding that they have gathered holds the gap up."""
    rows = len(gram)
    if compiled:
        from .compiled import pair_steps, single_steps
    else:
        pair_steps, single_steps = greedy.pair_steps, greedy.single_steps
    ascend, most = pair_steps if problem.free else single_steps, min(MOST, max(LEAST, math.isqrt(gram.room // 4)))

    scores, chosen = Scores(gram, np.zeros(rows)), np.zeros(0, dtype=np.intp)
    steps, newton_at = 0, math.inf if problem.indefinite else NEWTON_AFTER * rows
    halved_at, gap, highest, idle, patience = 0, math.inf, -math.inf, 0, PATIENCE
    while steps - halved_at <= patience * rows and idle < IDLE_ROUNDS:
        c, g = scores.c, problem.y - scores.values
        if not len(chosen := _working_set(problem, c, g, chosen, most)):
            break
        part, bounds = c[chosen], (problem.low[chosen], problem.high[chosen])
        steps += ascend(gram.block(chosen), part, g[chosen], *bounds, SHARE, STEPS * len(chosen))
        if not (moved := part != c[chosen]).any():
            break
        scores.move(chosen[moved], part[moved])
        if (candidate := _measured(problem, scores)).measure.estimate < candidate.measure.gap / 2:
            candidate = _measured(problem, scores := Scores(gram, c))
        yield candidate

        value = float(c @ (problem.y - scores.values / 2))
        idle, highest = 0 if value > highest else idle + 1, max(highest, value)
        if candidate.measure.gap < gap / 2:
            halved_at, gap, idle = steps, candidate.measure.gap, 0
        if steps >= newton_at:
            rank = min(MOST_RANK, 100 * math.isqrt(steps // rows))  # so a factor costs no more than the steps have
            newton_at = 4 * steps if rank < min(rows, MOST_RANK) else math.inf
            if (factor := _factor(gram, rank)) is not None:
                for point, _ in newton.rounds(Rows(factor, problem.y), problem, c, c @ factor):
                    yield (candidate := _measured(problem, fresh := Scores(gram, point)))
                    if candidate.measure.gap < gap:
                        scores, gap = fresh, candidate.measure.gap
                newton_at, halved_at, patience = math.inf, steps, NEWTON_AFTER  # what is left is mostly rounding
    yield _measured(problem, Scores(gram, scores.c))
