"""For each built-in loss and regulariser, the solver that finishes what the online run is too slow for.

The methods are imported late: SciPy's optimisers are slow to load, and most runs need none.
"""

from collections.abc import Callable, Iterator

from ...certificates.duality import Finisher, Gap
from ...rows import Floats
from ...settings import Settings
from ..chains import ChainLoss
from ..losses import BuiltIn

Measure = Callable[[Floats, BuiltIn], Gap]  # of some weights, against the dual point that the loss holds


def ridge_finisher(loss: BuiltIn, gap: Measure, settings: Settings) -> Finisher:
    """The hinge loss has ``finishing.dual_finisher`` instead."""

    def candidates() -> Iterator[tuple[Floats, Gap]]:
        from . import block_ascent, newton

        if not isinstance(loss, ChainLoss):
            points = newton.smooth_points(loss, settings.lam)
        elif loss.pairs.size:
            points = block_ascent.sequence_points(loss, settings.lam, settings.seed, settings.backend)
        else:
            points = newton.multiclass_points(loss, settings.lam)
        return ((w, gap(w, dual)) for w, dual in points)

    return Finisher("dual" if isinstance(loss, ChainLoss) else "newton", candidates)


def entropy_finisher(loss: BuiltIn, gap: Measure, lam: float, least: float, at_start: float) -> Finisher:
    def candidates() -> Iterator[tuple[Floats, Gap]]:
        from .barrier import entropy_points

        return ((w, gap(w, dual)) for w, dual in entropy_points(loss, lam, least, max(at_start, 1e-40)))

    return Finisher("newton", candidates)
