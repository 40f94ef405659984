"""A user's loss, and assumption LIST tested on it in floating point. The parts are those of the reference's check."""

import math
import reprlib
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ...errors import InputError
from .. import validation
from ..rows import Floats

TOLERANCE = 1e-9  # of the sizes that an inequality compares, which are measured and never declared
THETAS = (0.25, 0.5, 0.75)
NORMS = {"l2": (2, 2), "l1": (1, math.inf)}  # each with its dual


@dataclass(frozen=True, kw_only=True)
class Loss:
    """f(w; z), regulariser included, on a compact convex set S, with the constants of LIST that you declare for it.

    `train_declared` has an example.

    Parameters
    ----------
    value, subgradient : callable
        Each takes an array w and an example z.
    project : callable
        Gives the point of S that is nearest to w in the Euclidean norm.
    dimension : int
        The length of w.
    lipschitz, convexity, loss_bound : float
        L, ν and B.
    norm : {"l2", "l1"}
        The norm in which L and ν hold.
    """

    value: Callable[[Floats, Any], float]
    subgradient: Callable[[Floats, Any], ArrayLike]
    project: Callable[[Floats], ArrayLike]
    dimension: int
    lipschitz: float
    convexity: float
    loss_bound: float
    norm: str = "l2"

    def __post_init__(self) -> None:
        if not all(map(callable, (self.value, self.subgradient, self.project))):
            raise InputError("value, subgradient and project must be functions")
        validation.count(self.dimension, "dimension", validation.MAX_FEATURES)
        validation.choice(self.norm, "norm", tuple(NORMS))
        for name in ("lipschitz", "convexity", "loss_bound"):
            object.__setattr__(self, name, validation.regularisation(getattr(self, name), name))


def vector(result: object, dimension: int, name: str) -> Floats:
    """A copy of what a user's function returned, which none of them can change."""
    try:
        array = np.atleast_1d(np.array(result, dtype=np.float64))
    except (TypeError, ValueError):
        array = np.zeros(0)
    if array.shape != (dimension,) or not np.isfinite(array).all():
        raise InputError(f"{name} must be {dimension} finite numbers, not {reprlib.repr(result)}")
    array.flags.writeable = False
    return array


def value(loss: Loss, w: Floats, z: Any) -> float:
    result = loss.value(w, z)
    if isinstance(result, float) and math.isfinite(result):
        return float(result)
    return float(vector(result, 1, "the loss's value")[0])


def projected(loss: Loss, w: Floats) -> Floats:
    return vector(loss.project(w.copy()), loss.dimension, "the projection")


class Evaluation(NamedTuple):
    """The value f and a subgradient g of the loss at w."""

    w: Floats
    f: float
    g: Floats

    @classmethod
    def of(cls, loss: Loss, w: Floats, z: Any) -> "Evaluation":
        return cls(w, value(loss, w, z), vector(loss.subgradient(w, z), loss.dimension, "the subgradient"))


class FloatInequality(NamedTuple):
    """The claim ``left ≤ right``, between numbers that were computed from terms of this ``size``."""

    part: str
    left: float
    right: float
    size: float
    cancels: bool = False  # it compares values of the loss, in which larger terms may have cancelled

    @property
    def fails(self) -> bool:
        return self.left > self.right + TOLERANCE * self.size


def in_range(loss: Loss, f: float) -> Iterator[FloatInequality]:
    """0 ≤ f ≤ B."""
    yield FloatInequality("nonnegative", 0.0, f, abs(f), cancels=True)
    yield FloatInequality("bounded", f, loss.loss_bound, abs(f))


def at_point(loss: Loss, here: Evaluation) -> Iterator[FloatInequality]:
    """The parts of LIST that concern one point."""
    yield from in_range(loss, here.f)
    size = float(np.linalg.norm(here.g, NORMS[loss.norm][1]))
    yield FloatInequality(
        "squared subgradient norm", size * size, loss.lipschitz**2, min(size * size, sys.float_info.max)
    )


def at_pair(loss: Loss, z: Any, here: Evaluation, there: Evaluation) -> Iterator[FloatInequality]:
    """The parts of LIST that concern two points: f is Lipschitz and strongly convex, and g is a subgradient."""
    distance = float(np.linalg.norm(here.w - there.w, NORMS[loss.norm][0]))
    size = abs(here.f) + abs(there.f)
    yield FloatInequality("lipschitz", abs(here.f - there.f), loss.lipschitz * distance, size, cancels=True)
    for base, other in ((here, there), (there, here)):
        yield FloatInequality("subgradient", base.f + float(base.g @ (other.w - base.w)), other.f, size, cancels=True)
    for theta in THETAS:
        mixed = value(loss, theta * here.w + (1 - theta) * there.w, z)
        sag = loss.convexity / 2 * theta * (1 - theta) * distance**2
        yield FloatInequality(
            "strongly convex", mixed, theta * here.f + (1 - theta) * there.f - sag, size, cancels=True
        )
