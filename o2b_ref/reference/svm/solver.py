"""The SVM with a hard or soft margin, an intercept and a kernel, solved in its dual without rounding."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction

from ...errors import InputError, LimitError, O2BError
from ..errors import ConditionError
from ..exact import inputs
from ..exact.inputs import Scalar
from ..exact.reals import Number, sqrt
from .active_set import rational_dot
from .data import labelled_rows
from .duality import INTERCEPTS, NotSeparableError, Witness, dual_value

MAX_ROWS = 200

Vector = Sequence[Fraction]


@dataclass(frozen=True, kw_only=True)
class ExactSvm:
    """The optimum of ‖w‖²/2 + C·Σ hinge, where w = Σ α_i y_i φ(x_i). Its duality gap is exactly 0."""

    alpha: tuple[Fraction, ...]
    weights: tuple[Fraction, ...] | None  # w, without a kernel
    intercept: Fraction  # the middle one, if a free one has a range of best values
    objective: Fraction
    margin: Number | None  # 2/‖w‖, unless w = 0


def _combination(weights: Vector, rows: Sequence[Vector]) -> tuple[Fraction, ...]:
    return tuple(rational_dot(weights, column) for column in zip(*rows, strict=True))


def _check_semidefinite(gram: Sequence[Vector]) -> None:
    """By elimination: no pivot is negative, and a pivot of 0 has a row of zeros."""
    if any(gram[i][j] != gram[j][i] for i in range(len(gram)) for j in range(i)):
        raise ConditionError("the kernel is not symmetric on these rows")
    while gram:
        (pivot, *top), *rest = gram
        if pivot < 0 or (pivot == 0 and any(top)):
            raise ConditionError("the kernel is not positive semidefinite on these rows")
        gram = [[x - row[0] * t / (pivot or 1) for x, t in zip(row[1:], top, strict=True)] for row in rest]


class _Dual:
    """Maximises Σ α_i − ½ Σ α_i α_j Q_ij over 0 ≤ α ≤ cap and, if ``balanced``, Σ α_i y_i = 0.

    A round takes one step that raises the value, and then goes to the optimum of the face of the box that it is on. So
    no face ends two rounds, and the method stops.
    """

    def __init__(self, Q: Sequence[Vector], y: Vector, cap: Fraction | None, balanced: bool) -> None:
        self.Q, self.y, self.cap, self.balanced = Q, y, cap, balanced
        self.alpha, self.slopes = [Fraction(0)] * len(y), [Fraction(1)] * len(y)
        self.ray: Vector | None = None  # a direction in which the value grows without end

    def _can_move(self, i: int, rate: Fraction | int) -> bool:
        return self.alpha[i] != (self.cap if rate > 0 else 0)

    def _vector(self, entries: dict[int, Fraction]) -> Vector:
        return [entries.get(i, Fraction(0)) for i in range(len(self.y))]

    def _ascent_direction(self) -> Vector | None:
        """A feasible direction with a positive slope, on one row or, to keep the balance, on two."""
        y, rows = self.y, range(len(self.y))
        if not self.balanced:
            movable = [i for i in rows if self.slopes[i] and self._can_move(i, self.slopes[i])]
            best = max(movable, key=lambda i: abs(self.slopes[i]), default=None)
            return None if best is None else self._vector({best: self.slopes[best]})
        top, i = max((y[i] * self.slopes[i], i) for i in rows if self._can_move(i, y[i]))
        bottom, j = min((y[j] * self.slopes[j], j) for j in rows if self._can_move(j, -y[j]))
        return self._vector({i: y[i], j: -y[j]}) if top > bottom else None

    def _move(self, direction: Vector) -> bool:
        """Go to the best point of a line. Was it reached without meeting the box?"""
        if not (slope := rational_dot(self.slopes, direction)):
            return True
        direction, slope = [d if slope > 0 else -d for d in direction], abs(slope)
        image = _combination(direction, self.Q)
        pairs = list(zip(self.alpha, direction, strict=True))
        walls = [-a / d for a, d in pairs if d < 0] + [(self.cap - a) / d for a, d in pairs if d > 0 and self.cap]
        top = [slope / curvature] if (curvature := rational_dot(direction, image)) else []
        if not walls + top:
            self.ray = direction
            return False
        step = min(walls + top)
        self.alpha = [a + step * d for a, d in pairs]
        self.slopes = [s - step * x for s, x in zip(self.slopes, image, strict=True)]
        return step not in walls

    def _optimise_face(self) -> bool:
        """One move along each of the face's conjugate directions. False if the box ends this on a smaller face."""
        inside = [i for i in range(len(self.y)) if self._can_move(i, 1) and self._can_move(i, -1)]
        if self.balanced:
            directions = [self._vector({i: self.y[i], inside[0]: -self.y[inside[0]]}) for i in inside[1:]]
        else:
            directions = [self._vector({i: Fraction(1)}) for i in inside]
        while directions:
            if not self._move(direction := directions.pop()):
                return False
            image = _combination(direction, self.Q)
            if curvature := rational_dot(direction, image):
                directions = [
                    _combination([Fraction(1), -rational_dot(other, image) / curvature], [other, direction])
                    for other in directions
                ]
        return True

    def solve(self) -> None:
        while self.ray is None and (direction := self._ascent_direction()):
            self._move(direction)
            while self.ray is None and not self._optimise_face():
                pass


def _witness(ray: Vector, rows: Sequence[Vector] | None, y: Vector) -> Witness:
    meet, used = rational_dot(ray, y) == 0, [i for i, share in enumerate(ray) if share]
    weights = [share * (1 + meet) / sum(ray) for share in ray]
    positive = [weight * (label > 0) for weight, label in zip(weights, y, strict=True)]
    return Witness(
        rows=tuple(used),
        labels=tuple(int(y[i]) for i in used),
        weights=tuple(weights[i] for i in used),
        hulls_meet=meet,
        point=_combination(positive, rows) if meet and rows else None,
    )


def solve_svm(
    X: Iterable[Iterable[Scalar]],
    y: Iterable[Scalar],
    C: Scalar | None,
    *,
    intercept: str = "none",
    kernel: Callable[[Vector, Vector], Scalar] | None = None,
) -> ExactSvm:
    """Minimise ‖w‖²/2 + C·Σ hinge loss exactly.

    Parameters
    ----------
    X, y
        At most 200 rational rows, and their labels of ±1.
    C : rational or None
        None is the hard margin, which raises `NotSeparableError` if it is impossible.
    intercept : {"none", "regularised", "free"}
    kernel : callable, optional
        From two rows of Fractions to a rational. It must be symmetric and positive semidefinite on the rows.

    Examples
    --------
    >>> svm = solve_svm([[0], [2]], [-1, 1], None, intercept="free")
    >>> svm.weights, svm.intercept
    ((Fraction(1, 1),), Fraction(-1, 1))
    """
    rows, labels = labelled_rows(X, y)
    if (m := len(rows)) > MAX_ROWS:
        raise LimitError(f"{m} rows are past the exact solver's limit of {MAX_ROWS}")
    cap = None if C is None else inputs.rational(inputs.positive(C, "C"), "C")
    if intercept not in INTERCEPTS:
        raise InputError(f"intercept must be one of {', '.join(map(repr, INTERCEPTS))}, not {intercept!r}")
    if intercept == "free" and len(set(labels)) < 2:
        raise InputError("a free intercept needs rows of both classes")
    name, inner = "a value of the kernel", kernel or rational_dot
    gram = [[inputs.rational(inputs.computed(inner(u, v), name), name) for v in rows] for u in rows]
    _check_semidefinite(gram)

    constant = intercept == "regularised"
    Q = [[labels[i] * labels[j] * (gram[i][j] + constant) for j in range(m)] for i in range(m)]
    (dual := _Dual(Q, labels, cap, intercept == "free")).solve()
    if dual.ray is not None:
        raise NotSeparableError(_witness(dual.ray, None if kernel else rows, labels))

    signed = [a * label for a, label in zip(dual.alpha, labels, strict=True)]
    scores, b = _combination(signed, gram), constant * sum(signed, Fraction(0))
    norm = rational_dot(signed, scores)
    size = norm + b * b
    if intercept == "free":  # the sum of the losses is least between these two of its kinks
        kinks = sorted(label - score for label, score in zip(labels, scores, strict=True))
        positives = labels.count(1)
        b = (kinks[positives - 1] + kinks[positives]) / 2
    hinge = sum(max(Fraction(0), 1 - label * (score + b)) for label, score in zip(labels, scores, strict=True))
    objective = size / 2 + (cap or 0) * hinge
    if (hinge and not cap) or objective != dual_value(total=sum(dual.alpha, Fraction(0)), squared_norm=size):
        raise O2BError("internal error: the SVM solution failed its optimality certificate")
    return ExactSvm(
        alpha=tuple(dual.alpha),
        weights=None if kernel else _combination(signed, rows),
        intercept=b,
        objective=objective,
        margin=2 / sqrt(norm) if norm else None,
    )
