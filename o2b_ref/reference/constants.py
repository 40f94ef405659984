"""The constants L, ν and B of assumption LIST for each built-in loss and regulariser. ``bounds`` exports them."""

from dataclasses import dataclass
from fractions import Fraction

from ..errors import InputError
from .errors import ConditionError
from .exact import inputs
from .exact.inputs import Scalar
from .exact.reals import Number, log, show, sqrt

SCORE_LOSSES = ("hinge", "logistic", "squared")
LOSSES = (*SCORE_LOSSES, "multiclass", "sequence")


@dataclass(frozen=True, eq=False, kw_only=True)
class Constants:
    """A set S that holds the iterates and the minimiser, and the constants of LIST on it."""

    radius: Number  # of a ball that holds S
    lipschitz: Number
    convexity: Number
    loss_bound: Number
    gradient_bound: Number | None = None  # G, for the loss without its regulariser
    start_bound: Number | None = None  # at least f at the first iterate

    @property
    def kappa(self) -> Number:
        return self.lipschitz**2 / self.convexity


def _on_ball(loss: str, row_norm: Scalar, target_bound: Scalar | None, radius: Number) -> tuple[Number, Number]:
    """G and M: bounds on the loss's subgradient and on the loss, for weights of norm at most ``radius``."""
    r = inputs.nonnegative(row_norm, "row_norm")
    if (loss == "squared") != (target_bound is not None):
        raise ConditionError(
            "the squared loss needs target_bound, a limit on the size of the targets; no other takes it"
        )
    if target_bound is not None:
        slope = r * radius + inputs.nonnegative(target_bound, "target_bound")
        return slope * r, slope**2 / 2
    gradient = sqrt(2 * r**2) if loss == "multiclass" else sqrt(2 * r**2 + 2) if loss == "sequence" else r
    return gradient, (log(2) if loss == "logistic" else 1) + gradient * radius


def require_loss(loss: object, choices: tuple[str, ...]) -> None:
    if loss not in choices:
        raise InputError(f"loss must be one of {', '.join(map(repr, choices))}, not {loss!r}")


def loss_constants(
    *, loss: str, lam: Scalar, row_norm: Scalar, project: bool = True, target_bound: Scalar | None = None
) -> Constants:
    """The Euclidean constants of LIST for f = λ‖w‖²/2 + a loss, on a ball S that holds the unconstrained minimiser.

    Parameters
    ----------
    loss : {"hinge", "logistic", "squared", "multiclass", "sequence"}
    lam, row_norm
        λ, and a limit on ‖x‖ for every row.
    project : bool
        Whether the iterates are projected onto S. The squared loss needs it.
    target_bound : number, optional
        A limit on the size of every target. The squared loss needs it, and no other takes it.

    Examples
    --------
    >>> loss_constants(loss="squared", lam=2, row_norm=1, target_bound=2).lipschitz
    Fraction(5, 1)
    """
    require_loss(loss, LOSSES)
    nu = inputs.positive(lam, "lam")
    gradient, at_zero = _on_ball(loss, row_norm, target_bound, Fraction(0))
    if not inputs.flag(project, "project") and loss == "squared":
        raise ConditionError("the squared loss needs the projection: without it no constant bounds its gradient")
    radius = sqrt(at_zero / nu) if project else gradient / nu
    gradient, ceiling = _on_ball(loss, row_norm, target_bound, radius)
    return Constants(
        radius=radius,
        lipschitz=nu * radius + gradient,
        convexity=nu,
        loss_bound=nu / 2 * radius**2 + ceiling,
        gradient_bound=gradient,
        start_bound=at_zero,
    )


def least_weight(min_weight: Scalar, dimension: int) -> Number:
    """ε, which must leave the simplex more than one point."""
    if not (eps := inputs.positive(min_weight, "min_weight")) * inputs.integer(dimension, "dimension") < 1:
        raise ConditionError(f"min_weight must be below 1/{dimension}, as the weights add up to 1, not {show(eps)}")
    return eps


def entropy_constants(
    *, loss: str, lam: Scalar, row_norm: Scalar, dimension: int, min_weight: Scalar, target_bound: Scalar | None = None
) -> Constants:
    """The L1 constants of LIST for f = λ Σ w_i ln(d w_i) + a loss, on the simplex with every w_i ≥ ε.

    Parameters
    ----------
    loss : {"hinge", "logistic", "squared"}
    lam, row_norm
        λ, and a limit on the size of every entry of a row.
    dimension, min_weight
        d, and ε in (0, 1/d).
    target_bound : number, optional
        As in `loss_constants`.

    Examples
    --------
    >>> entropy_constants(loss="hinge", lam=1, row_norm=1, dimension=2, min_weight="0.01").lipschitz
    ≈6.605170186
    """
    require_loss(loss, SCORE_LOSSES)
    nu, eps = inputs.positive(lam, "lam"), least_weight(min_weight, dimension)
    gradient, ceiling = _on_ball(loss, row_norm, target_bound, Fraction(1))
    return Constants(
        radius=Fraction(1),
        lipschitz=nu * (1 + log(1 / eps)) + gradient,
        convexity=nu,
        loss_bound=nu * log(dimension) + ceiling,
        gradient_bound=gradient,
        start_bound=ceiling,
    )
