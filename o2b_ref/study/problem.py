"""What a study needs of a problem, and what one run of it gives."""

from typing import Any, NamedTuple, Protocol

from ..reference.bounds import RunningSums, observed_supremum
from ..reference.exact.inputs import number
from ..reference.exact.reals import Number
from ..solvers.certificates.guarantees import Guarantees
from .optimum import Bracket


class Outcome(NamedTuple):
    """A run that was planned to take T steps, and took them. A journal stores the fields in this order.

    Each bound is its value, or the reason to withhold it.
    """

    low: float  # F(w̄) is between these two, on the scale of the problem's ``optimum``
    high: float
    regret: float
    azuma: float | str
    paper: float | str
    sharp: float | str
    observed: float | str


class Problem(Protocol):
    """A learning problem with its learner. It is sent to the workers, so it must be picklable."""

    @property
    def title(self) -> str: ...

    @property
    def confidence(self) -> float: ...

    @property
    def guarantees(self) -> Guarantees:
        """The constants, and the bounds that are known before a run."""

    def settings(self) -> dict[str, Any]:
        """All that determines a run beside its seed and its length, as JSON."""

    def optimum(self) -> Bracket: ...

    def run(self, seed: int, steps: int) -> Outcome: ...


def linearised_regret(sums: RunningSums, lam: float) -> Number:
    """The regret if each loss is replaced by its tangent at w_t. It is at least Reg_T, and equal for a linear loss."""
    supremum = observed_supremum(sums, number(lam, "lam"), q=number(0, "q"))
    assert supremum is not None  # with q = 0 the curvature is λT/2
    return supremum
