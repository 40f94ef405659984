"""The analysis of a study: every bound judged at every T."""

from bisect import bisect_left
from collections.abc import Mapping
from dataclasses import dataclass

from ..solvers.certificates.guarantees import MOST_STEPS, Guarantees
from .binomial import BinomialTest
from .candidates import BoundFunction, candidates
from .cells import Cell, Excess, judge
from .design import Design
from .optimum import Bracket
from .problem import Problem
from .table import Table


@dataclass(frozen=True)
class Finding:
    """One bound, judged at each T."""

    name: str
    kind: str
    cells: tuple[Cell, ...]

    @property
    def flagged(self) -> bool:
        return any(cell.flagged for cell in self.cells)


@dataclass(frozen=True, eq=False, kw_only=True)
class Analysis:
    """Everything that the report and the plot show."""

    problem: Problem
    design: Design
    optimum: Bracket
    test: BinomialTest
    findings: tuple[Finding, ...]
    medians: tuple[tuple[float, float], ...]  # of the true excess, enclosed, at each T
    quantiles: tuple[tuple[float, float], ...]  # at the confidence: the least constant that would be a valid bound
    crossing: int | None


def crossing(known: Guarantees) -> int | None:
    """The T from which `paper` is at most `azuma`, with the regret at its bound; None past ``MOST_STEPS``.

    `paper` is the greater at T = 3 and 4, and from there the ratio of their deviation terms falls, so they cross once.
    """
    steps = range(3, MOST_STEPS + 1)
    found = bisect_left(steps, True, key=lambda t: known.fixed_length("paper", t) <= known.fixed_length("azuma", t))
    return steps[found] if found < len(steps) else None


def analyse(
    problem: Problem, design: Design, table: Table, optimum: Bracket, functions: Mapping[str, BoundFunction]
) -> Analysis:
    judged, places = candidates(problem, design, functions), range(len(design.steps))
    test = BinomialTest(design.runs, float(problem.guarantees.failure), len(judged) * len(places))
    excesses = [Excess.of(table.column("low", i), table.column("high", i), optimum) for i in places]
    findings = tuple(
        Finding(
            bound.name,
            bound.kind,
            tuple(judge(design.steps[i], *bound.values(table, i), excesses[i], test) for i in places),
        )
        for bound in judged
    )
    return Analysis(
        problem=problem,
        design=design,
        optimum=optimum,
        test=test,
        findings=findings,
        medians=tuple(excess.quantile(0.5) for excess in excesses),
        quantiles=tuple(excess.quantile(problem.confidence) for excess in excesses),
        crossing=crossing(problem.guarantees),
    )
