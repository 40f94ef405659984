"""Proof that a linear system with rational entries has a solution without a negative entry."""

import math
from collections.abc import Iterable, Sequence
from fractions import Fraction

import numpy as np

from ..rows import EPSILON

QUICK = 30  # unknowns, up to which exact elimination goes first
MOST_WORK = 10**10  # products of 30-bit digits in that elimination

Equations = list[tuple[int, ...]]  # the coefficients, and then the right side


def _whole(equation: Sequence[Fraction]) -> tuple[int, ...]:
    """The one multiple in whole numbers that has no common factor and starts with a positive one."""
    denominator = math.lcm(*(x.denominator for x in equation))
    numbers = [x.numerator * (denominator // x.denominator) for x in equation]
    factor = math.gcd(*numbers) * (1 if next(filter(None, numbers)) > 0 else -1)
    return tuple(x // factor for x in numbers)


def _exact(equations: Equations) -> list[Fraction] | None:
    """Bareiss's elimination, whose result is then put into every equation."""
    table, count, previous, work = np.array(equations, dtype=object), len(equations[0]) - 1, 1, 0
    for k in range(count):
        if not (usable := np.flatnonzero(table[k:, k])).size:
            return None
        table[[k, k + usable[0]]] = table[[k + usable[0], k]]
        pivot, rest = table[k, k], table[k + 1 :, k + 1 :]
        if (work := work + rest.size * (100 + (pivot.bit_length() // 30) ** 2)) > MOST_WORK:
            return None
        rest[:] = (rest * pivot - np.outer(table[k + 1 :, k], table[k, k + 1 :])) // previous
        previous = pivot
    x = np.zeros(count + 1, dtype=object)  # the solution times the determinant
    x[-1] = -previous
    for k in reversed(range(count)):
        x[k] = -(table[k, k + 1 :] @ x[k + 1 :]) // table[k, k]
    solution = [Fraction(value, previous) for value in x[:-1]]
    return solution if min(solution) >= 0 and not any(np.array(equations, dtype=object) @ x) else None


def _enclosed(equations: Equations) -> list[float] | None:
    """For a square system. If ‖I − RA‖ ≤ 1/2 for some R, the solution exists, and is within 2‖R‖‖Ax − b‖ of any x."""
    if (count := len(equations)) != len(equations[0]) - 1:
        return None
    tops = [max(map(abs, equation)) for equation in equations]
    table = np.array([[x / top for x in equation] for equation, top in zip(equations, tops, strict=True)])
    A, b, rounding = table[:, :-1], table[:, -1], (count + 8) * EPSILON  # no entry is above 1, or off by ε
    try:
        inverse = np.linalg.inv(A)
    except np.linalg.LinAlgError:
        return None
    x, size = inverse @ b, np.linalg.norm(inverse, np.inf)
    defect = np.linalg.norm(np.eye(count) - inverse @ A, np.inf) + rounding * count * size
    residual = np.abs(A @ x - b).max() + rounding * (np.abs(x).sum() + 1)
    return list(x.tolist()) if defect < 0.4 and x.min() > 2.5 * size * residual else None


def positive_solution(equations: Iterable[Sequence[Fraction]]) -> list[Fraction] | list[float] | None:
    """The only solution, exactly or nearly, if it is proved to exist and to have no negative entry."""
    whole = list(dict.fromkeys(_whole(equation) for equation in equations if any(equation)))
    return (_enclosed(whole) if len(whole[0]) > QUICK else None) or _exact(whole)
