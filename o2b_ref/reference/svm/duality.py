"""The formulas of SVM duality, for ‖w‖²/2 + C·Σ hinge, and the evidence that a hard margin has no solution."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction

from ..errors import ConditionError

INTERCEPTS = ("none", "regularised", "free")
_SHOWN = 8  # coordinates or rows in a message


def box(*, lam: Fraction, rows: int | Fraction) -> Fraction:
    """C = 1/(λm), for m rows or a total weight of m. The relation is symmetric, so this also turns C into λ."""
    return 1 / (lam * rows)


def dual_value(*, total: Fraction, squared_norm: Fraction) -> Fraction:
    """W(α), from Σ α_i and ‖Σ α_i y_i x_i‖²."""
    return total - squared_norm / 2


def exact_gap(
    rows: Iterable[Iterable[tuple[int, float]]],
    y: Sequence[float],
    *,
    weights: Sequence[float],
    b: float,
    alpha: Sequence[float | Fraction],
    lam: Fraction,
    intercept: str,
    hard: bool,
    sample_weight: Sequence[float] | None = None,
) -> Fraction:
    """The duality gap of a linear model on the scale λ‖w‖²/2 + mean hinge loss, with every float taken exactly.

    A row is its pairs of column and value. For a free intercept, the heavier class's α is scaled to Σ α_i y_i = 0.
    Then α is replaced by its best multiple t, with t ≤ 1 for a soft margin. With ``sample_weight`` the mean is
    weighted, and a row's α is at most C times its weight.
    """
    w, offset, shares = list(map(Fraction, weights)), Fraction(b), [Fraction(a) for a in alpha]
    counts = [Fraction(1)] * len(y) if sample_weight is None else list(map(Fraction, sample_weight))
    cap = box(lam=lam, rows=sum(counts))
    if any(a < 0 or (not hard and a > cap * count) for a, count in zip(shares, counts, strict=True)):
        raise ConditionError("every α must lie between 0 and C times its row's weight")
    if intercept == "none" and offset:
        raise ConditionError("the intercept must be 0")
    mass = {sign: sum(a for a, label in zip(shares, y, strict=True) if label == sign) for sign in (1, -1)}
    if intercept == "free":
        shares = [a and a * min(mass.values()) / mass[int(label)] for a, label in zip(shares, y, strict=True)]
    hinge, pull = Fraction(0), [Fraction(0)] * len(w)
    for row, sign, share, count in zip(rows, map(int, y), shares, counts, strict=True):
        entries = [(j, Fraction(value)) for j, value in row]
        hinge += count * max(Fraction(0), 1 - sign * sum((w[j] * x for j, x in entries), offset))
        for j, x in entries if share else ():
            pull[j] += sign * share * x
    if hard and hinge:
        raise ConditionError("a row has a margin below 1, so the model does not meet a hard margin")
    if intercept == "regularised":
        w, pull = [*w, offset], [*pull, Fraction(mass[1] - mass[-1])]
    total, squared_pull = sum(shares, Fraction(0)), sum((x * x for x in pull), Fraction(0))
    t = total / squared_pull if squared_pull and (hard or total < squared_pull) else Fraction(1)
    dual = dual_value(total=t * total, squared_norm=t * t * squared_pull)
    return lam * sum(x * x for x in w) / 2 + hinge / sum(counts) - lam * dual


def _spelled(x: Fraction | float) -> str:
    return str(x) if isinstance(x, Fraction) and x.denominator <= 1000 and abs(x) < 10**6 else f"{float(x):.6g}"


@dataclass(frozen=True, kw_only=True)
class Witness:
    """Positive ``weights`` on some ``rows``, numbered from 0, with Σ weight·y·φ(x) = 0. Then nothing separates them.

    If ``hulls_meet``, each class's weights sum to 1, and the classes' convex hulls share a point. Otherwise all the
    weights sum to 1, which rules out only a separator without an intercept. Fractions are exact. Floats are close to
    exact weights whose existence was proved.
    """

    rows: tuple[int, ...]
    labels: tuple[int, ...]
    weights: tuple[Fraction | float, ...]
    hulls_meet: bool
    point: tuple[Fraction | float, ...] | None  # in both hulls, for a linear kernel

    def _sum(self, signs: tuple[int, ...], first: int) -> str:
        terms = [
            f"{_spelled(weight)} of row {row + first}"
            for row, label, weight in zip(self.rows, self.labels, self.weights, strict=True)
            if label in signs
        ]
        return " + ".join(terms[:_SHOWN]) + f" + shares of {len(terms) - _SHOWN} more" * (len(terms) > _SHOWN)

    def explain(self, first: int = 0) -> str:
        """In words, with the rows numbered from ``first``."""
        if not self.hulls_meet:
            return (
                "the classes are not separable without an intercept: with each row times its label, "
                f"{self._sum((1, -1), first)} is 0"
            )
        place = "a point of the kernel's feature space"
        if self.point is not None:
            place = f"the point ({', '.join(map(_spelled, self.point[:_SHOWN]))}{', …' * (len(self.point) > _SHOWN)})"
        return (
            f"the classes are not separable: {place} is in both convex hulls, "
            f"as {self._sum((-1,), first)}, and as {self._sum((1,), first)}"
        )


class NotSeparableError(ConditionError):
    """A hard margin has no solution, as ``witness`` shows."""

    def __init__(self, witness: Witness) -> None:
        super().__init__(witness.explain())
        self.witness = witness

    def __reduce__(self) -> tuple[type, tuple[Witness]]:
        return type(self), (self.witness,)
