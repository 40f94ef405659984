"""The max-margin loss of multiclass labels and of label sequences, by trying every labelling."""

from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from itertools import accumulate, pairwise, product

from ...errors import InputError, LimitError
from ..exact import inputs
from ..exact.inputs import Point, Scalar
from ..exact.reals import Number, exceeds, maximum
from ..exact.vectors import dot, scale, subtract
from .data import rational_rows

MAX_LABELLINGS = 10_000


class StructuredLoss:
    """Rows ``X`` with labels ``y`` from 0 to K − 1. ``lengths`` cuts them into sequences; without it, each is alone.

    The loss of n rows is the largest (wrong labels + score of a labelling − score of the true one)/n. Weight jK + k is
    that of feature j under label k. For sequences, weight (d + a)K + b is that of label b after label a.
    """

    def __init__(
        self, X: Iterable[Iterable[Scalar]], y: Iterable[int], *, lengths: Iterable[int] | None = None
    ) -> None:
        self._y = [inputs.integer(label, f"y[{i}]", 0) for i, label in enumerate(inputs.sequence(y, "y"))]
        self.rows, self._classes = rational_rows(X, len(self._y)), max(self._y) + 1
        self.name = "multiclass" if lengths is None else "sequence"
        self.dimension = (len(self.rows[0]) + self._classes * (lengths is not None)) * self._classes
        self.target_bound: Fraction | None = None
        sizes = [1] * len(self._y)
        if lengths is not None:
            sizes = [inputs.integer(n, "a length") for n in inputs.sequence(lengths, "lengths")]
        if sum(sizes) != len(self._y):
            raise InputError(f"the lengths add up to {sum(sizes)}, but there are {len(self._y)} rows")
        if self._classes ** max(sizes) > MAX_LABELLINGS:
            raise LimitError(f"an example has more than the limit of {MAX_LABELLINGS:,} labellings")
        self._spans = [range(start, stop) for start, stop in pairwise(accumulate(sizes, initial=0))]

    def __len__(self) -> int:
        return len(self._spans)

    def _features(self, i: int, labels: Sequence[int]) -> Point:
        result = [Fraction(0)] * self.dimension
        for row, label in zip(self._spans[i], labels, strict=True):
            for j, x in enumerate(self.rows[row]):
                result[j * self._classes + label] += x
        for before, label in pairwise(labels):
            result[(len(self.rows[0]) + before) * self._classes + label] += 1
        return tuple(result)

    def rivals(self, i: int) -> Iterator[tuple[Fraction, Point]]:
        """For each labelling: its share of wrong labels, and its features minus the true ones, divided by n."""
        truth = [self._y[row] for row in self._spans[i]]
        true_features, share = self._features(i, truth), Fraction(1, len(truth))
        for labels in product(range(self._classes), repeat=len(truth)):
            wrong = sum(a != b for a, b in zip(labels, truth, strict=True))
            yield wrong * share, scale(share, subtract(self._features(i, labels), true_features))

    def loss(self, w: Point, i: int) -> Number:
        largest: Number = Fraction(0)
        for wrong, psi in self.rivals(i):
            largest = maximum(largest, wrong + dot(w, psi))
        return largest

    def subgradient(self, w: Point, i: int) -> Point:
        """That of the first best labelling, in the order of a dictionary."""
        largest = self.loss(w, i)
        return next(psi for wrong, psi in self.rivals(i) if not exceeds(largest, wrong + dot(w, psi)))
