"""The exact solution of a small SVM dual, by an active-set method in rational arithmetic."""

from collections.abc import Sequence
from fractions import Fraction

Row = Sequence[Fraction]


def solve_dual(rows: Sequence[Row], caps: Sequence[Fraction], lam: Fraction) -> list[Fraction]:
    """Maximise Σβ_i − ‖Σβ_i a_i‖²/(2λ) over 0 ≤ β_i ≤ caps[i], where a_i = y_i x_i is ``rows[i]``.

    With w = Σβ_i a_i/λ, the derivative in β_i is the shortfall 1 − ⟨w, a_i⟩. The rows in ``support`` are linearly
    independent, have shortfall 0, and have β_i strictly inside its range. Each round moves one other row to a
    shortfall of 0 or to an end of its range. It ends on the optimum of a face of the box, with a higher value than
    the round before, so no face comes twice and the method stops.
    """
    beta = [Fraction(0)] * len(rows)
    w = [Fraction(0)] * len(rows[0])
    support: list[int] = []

    def shortfall(i: int) -> Fraction:
        return 1 - rational_dot(w, rows[i])

    def room(i: int, rate: Fraction) -> Fraction:
        return ((caps[i] if rate > 0 else 0) - beta[i]) / rate

    def gain(i: int) -> Fraction:
        slope = shortfall(i)
        return abs(slope) if slope and room(i, slope) else Fraction(0)

    while gain(entering := max(range(len(rows)), key=gain)):
        while gain(entering):
            slope = shortfall(entering)
            # The support moves along with the entering row, so that its own margins stay at 1.
            projection = _coordinates([rows[i] for i in support], rows[entering])
            rates = {entering: slope} | {i: -slope * c for i, c in zip(support, projection, strict=True) if c}
            velocity = [rational_dot(list(rates.values()), [rows[i][j] for i in rates]) / lam for j in range(len(w))]
            limits = [room(i, rate) for i, rate in rates.items()]
            if closing := rational_dot(velocity, rows[entering]):
                limits.append(slope / closing)
            step = min(limits)
            for i, rate in rates.items():
                beta[i] += step * rate
            w = [x + step * v for x, v in zip(w, velocity, strict=True)]
            support = [i for i in support if 0 < beta[i] < caps[i]]
        if 0 < beta[entering] < caps[entering]:
            support.append(entering)
    return beta


def rational_dot(v: Row, w: Row) -> Fraction:
    return sum((a * b for a, b in zip(v, w, strict=True) if a and b), Fraction(0))


def _coordinates(basis: Sequence[Row], v: Row) -> list[Fraction]:
    """The coordinates of v's projection on the span of independent rows. Their Gram matrix needs no pivoting."""
    system = [[rational_dot(a, b) for b in (*basis, v)] for a in basis]
    for i in range(len(system)):
        pivot = [x / system[i][i] for x in system[i]]
        system = [[x - row[i] * p for x, p in zip(row, pivot, strict=True)] for row in system]
        system[i] = pivot
    return [row[-1] for row in system]
