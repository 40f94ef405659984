"""Inequalities between exact numbers, with a verdict: holds, fails or undecided."""

from abc import ABC, abstractmethod
from dataclasses import KW_ONLY, dataclass
from fractions import Fraction
from functools import cached_property
from typing import Literal, TypeAlias

from ...errors import UndecidedError
from . import inputs
from .reals import Number, at_most, exceeds, show

Verdict: TypeAlias = Literal["holds", "fails", "undecided"]


class Check(ABC):
    """Anything with a verdict. Its truth value is the verdict, so ``assert check`` means what it says."""

    @property
    @abstractmethod
    def verdict(self) -> Verdict: ...

    def __bool__(self) -> bool:
        if self.verdict == "undecided":
            raise UndecidedError(f"the check is neither true nor false: {self}")
        return self.verdict == "holds"


@dataclass(frozen=True, eq=False, repr=False)
class Inequality(Check):
    """The claim ``lhs ≤ rhs``. It can be ``undecided`` only if a side is not rational and they agree to 2^-256."""

    lhs: Number
    rhs: Number
    _: KW_ONLY
    name: str = "inequality"

    def __post_init__(self) -> None:
        inputs.set_fields(self, lhs=inputs.number(self.lhs, "lhs"), rhs=inputs.number(self.rhs, "rhs"))

    @cached_property
    def slack(self) -> Number:
        """``rhs − lhs``, which is negative when the claim fails."""
        return self.rhs - self.lhs

    @property
    def verdict(self) -> Verdict:
        answer = at_most(0, self.slack)
        return "undecided" if answer is None else "holds" if answer else "fails"

    def __repr__(self) -> str:
        return f"{self.name}: {show(self.lhs)} ≤ {show(self.rhs)} {self.verdict}, slack {show(self.slack)}"


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class TailInequality(Inequality):
    """The claim that a failure probability ``lhs`` is at most ``rhs``.

    ``lhs`` is the probability of the histories that certainly fail, and ``undecided`` that of the histories whose
    two sides cannot be ordered. The claim holds only if it does with those counted as failures.
    """

    undecided: Fraction

    @property
    def verdict(self) -> Verdict:
        if at_most(self.undecided, self.slack):
            return "holds"
        return "fails" if exceeds(0, self.slack) else "undecided"

    @property
    def vacuous(self) -> bool:
        """Whether the claim allows a probability of 1 or more, and so could not have failed."""
        return not exceeds(1, self.rhs)

    def __repr__(self) -> str:
        doubt = f", undecided with probability {show(self.undecided)}" if self.undecided else ""
        return super().__repr__() + doubt + (" (vacuous)" if self.vacuous else "")
