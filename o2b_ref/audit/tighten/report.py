"""The search for a best constant, as a report for people."""

from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from itertools import groupby

import msgspec

from ...claims.verdicts import BY_A_POINT, BY_A_PROOF, Evidence
from ...language.printing import rounded
from ..report import MARGIN, Report, colour
from ..results import UNEXPECTED_CITATION
from .boundaries import Boundary
from .result import Tightening
from .values import written


def write(report: Report, result: Tightening) -> None:
    others = {name: body for name, body in result.claim.fields.define.items() if name != result.name}
    fields = msgspec.structs.replace(result.claim.fields, define=others)
    report.line(result.claim.id if result.path else "The claim:", style="bold")
    report.statement(replace(result.claim, fields=fields), full=False)
    report.basis(result.claim, None)
    for boundary in result.boundaries:
        report.console.print()
        _boundary(report, result, boundary)
    report.console.print()
    for text in _remarks(result):
        report.line(text, style="bold")
    report.line(f"The values of {result.name} that were tried, in order. Nothing is claimed about any other.")
    for label, run in groupby(sorted(result.trials), key=lambda value: _label(result, value)):
        report.line(", ".join(map(written, run)), MARGIN, label=f"  {label}")
    reasons = {trial.outcome.reason: value for value, trial in result.trials.items() if trial.outcome.reason}
    for reason, value in list(reasons.items())[-3:]:
        report.line(f"At {result.name} = {written(value)}: {reason}", style="dim")


def _boundary(report: Report, result: Tightening, boundary: Boundary) -> None:
    name, gap = result.name, abs(boundary.proved - boundary.failed)
    given = " given the cited steps" if result.claim.facts() else ""
    which = f"The {boundary.direction} value of {name} that was proved{given}"
    if len(result.boundaries) > 1:
        which = f"The {'lower' if boundary.direction == 'least' else 'upper'} end of a run of proved values{given}"
    style = "bold green" if boundary.close and not given else "bold"
    report.line(f"{which} is {written(boundary.proved)}.", style=style)
    for value in (boundary.proved, boundary.failed):
        trial = result.trials[value]
        outcome = trial.outcome
        basis = "checked by the kernel" if outcome.certificate else "on z3's answer, with no certificate"
        report.line(f"{name} = {written(value)}, {basis}", MARGIN, "", f"  {outcome.verdict}", colour(outcome))
        report.counterexample(outcome.counterexample, MARGIN)
        if outcome.counterexample is not None and result.claim.citations:
            report.line("the point meets the cited steps: it shows that they do not give the conclusion", MARGIN)
        if trial.claim is not None and trial.claim in result.certificates:
            report.line(f"certificate: {result.certificates[trial.claim]}", MARGIN, "dim")
    if boundary.undecided:
        report.line(f"{name} = {', '.join(map(written, boundary.undecided))}", MARGIN, "", "  undecided", "red")
    if not boundary.close:
        report.line(f"The gap of {rounded(gap, 3):g} is wider than was asked for: a better value may lie in it.")


def _remarks(result: Tightening) -> Iterator[str]:
    verdicts = {_label(result, value) for value in result.trials}
    proved = not verdicts.isdisjoint(BY_A_PROOF) or ("by z3" in verdicts and not result.strict)
    if len(result.boundaries) > 1:
        yield f"The claim is not monotone in {result.name}: its verdict changes more than once."
    elif not result.boundaries and proved:
        yield f"No value that was tried has a counterexample, so no best {result.name} was found. There may be none."
    elif not result.boundaries and verdicts and verdicts <= set(BY_A_POINT):
        yield f"Every value that was tried has a counterexample. There may be no {result.name} that works."
    elif not result.boundaries:
        yield f"No value was proved{' with a certificate' * result.strict}, so no best {result.name} was found."
    if "by z3" in verdicts:
        yield "A value marked 'by z3' has only z3's answer" + ("; --strict needs more." if result.strict else ".")
    if result.has_unexpected_citation:
        yield f"The claim does not pass: {UNEXPECTED_CITATION}."
    if not result.finished:
        yield "The time ran out before the search was over; --budget gives it more."


def _label(result: Tightening, value: Fraction) -> str:
    outcome = result.trials[value].outcome
    return "by z3" if outcome.verdict in BY_A_PROOF and outcome.evidence == Evidence.SMT else outcome.verdict
