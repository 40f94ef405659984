"""From the runs of a study to its result."""

from bisect import bisect_left
from collections.abc import Mapping

from ..solvers.certificates.guarantees import MOST_STEPS, Guarantees
from .binomial import Rule
from .candidates import BoundFunction, candidates
from .cells import Excess, judge
from .design import Design
from .optimum import Bracket
from .problem import Problem
from .report import Finding, Study
from .table import Table


def crossing(known: Guarantees) -> int | None:
    """The T from which `paper` is at most `azuma`, with the regret at its bound; None past ``MOST_STEPS``.

    `paper` is the greater at T = 3 and 4, and from there the ratio of their deviation terms falls, so they cross once.
    """
    steps = range(3, MOST_STEPS + 1)
    found = bisect_left(steps, True, key=lambda t: known.fixed_length("paper", t) <= known.fixed_length("azuma", t))
    return steps[found] if found < len(steps) else None


def analyse(
    problem: Problem, design: Design, table: Table, optimum: Bracket, functions: Mapping[str, BoundFunction]
) -> Study:
    judged, places = candidates(problem, design, functions), range(len(design.steps))
    rule = Rule(design.runs, float(problem.guarantees.failure), len(judged) * len(places))
    excesses = [Excess.of(table.column("low", i), table.column("high", i), optimum) for i in places]
    findings = tuple(
        Finding(
            bound.name,
            bound.kind,
            tuple(judge(design.steps[i], *bound.values(table, i), excesses[i], rule) for i in places),
        )
        for bound in judged
    )
    return Study(
        _problem=problem,
        _design=design,
        _optimum=optimum,
        _rule=rule,
        _findings=findings,
        _medians=tuple(excess.quantile(0.5) for excess in excesses),
        _quantiles=tuple(excess.quantile(problem.confidence) for excess in excesses),
        crossing=crossing(problem.guarantees),
    )
