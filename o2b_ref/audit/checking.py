"""`o2b check` as a Python function."""

import io
from collections.abc import Iterable
from dataclasses import dataclass, field
from html import escape
from numbers import Real

from rich.console import Console

from ..claims.verdicts import Evidence, Verdict
from ..errors import InputError
from .lint import warnings
from .options import Options
from .report import Report
from .single import audit_one

_COLOURS = {Verdict.PROVED: "#1a7f37", Verdict.UNKNOWN: "#9a6700"}


@dataclass(frozen=True, repr=False, kw_only=True)
class CheckResult:
    """The answer of `check`. It is true exactly when the claim is proved, and under `strict` has a certificate."""

    verdict: Verdict  # proved, refuted, undefined, vacuous or unknown
    evidence: Evidence | None  # "certificate", "smt", or None for unknown
    show: str  # as it was read, in core syntax
    assume: tuple[str, ...]  # likewise
    counterexample: dict[str, str] | None = field(hash=False)  # exact values, in core syntax
    unused: tuple[str, ...]  # members of `assume` that the proof did not need
    warnings: tuple[str, ...]
    reason: str | None  # why it is unknown
    _passes: bool
    _report: str

    def __bool__(self) -> bool:
        return self._passes

    def __repr__(self) -> str:
        return self._report

    def _repr_html_(self) -> str:
        colour, rest = _COLOURS.get(self.verdict, "#cf222e"), self._report.removeprefix(self.verdict)
        label = f'<strong style="color: {colour}">{escape(self.verdict)}</strong>'
        return f'<pre class="tex2jax_ignore mathjax_ignore" style="white-space: pre-wrap">{label}{escape(rest)}</pre>'


def check(
    show: str,
    assume: str | Iterable[str] = (),
    *,
    integers: str | Iterable[str] = (),
    vectors: str | Iterable[str] = (),
    timeout: float = Options.seconds,
    strict: bool = False,
) -> CheckResult:
    """Decide whether `show` is defined and true wherever all of `assume` are, in at most `timeout` seconds.

    Formulas are core syntax, LaTeX or Unicode. Each name is a real number unless it is under `integers` or `vectors`.
    Input that cannot be read raises `o2b_ref.reference.InputError`, which is a `ValueError`.
    """
    if not isinstance(show, str):
        raise InputError(f"show must be text, not {type(show).__name__}")
    if isinstance(timeout, bool) or not isinstance(timeout, Real):
        raise InputError(f"timeout must be a number of seconds, not {type(timeout).__name__}")
    texts = _texts(assume, "assume"), _texts(integers, "integers"), _texts(vectors, "vectors")
    audit = audit_one(show, *texts, seconds=float(timeout), strict=strict)
    (claim,) = audit.claims
    outcome, report = audit.outcomes[claim], io.StringIO()
    Report(Console(file=report, width=100, color_system=None, force_jupyter=False)).single(audit)
    return CheckResult(
        verdict=outcome.verdict,
        evidence=outcome.evidence,
        show=claim.fields.show,
        assume=tuple(claim.fields.assume),
        counterexample=None if outcome.counterexample is None else dict(outcome.counterexample.point),
        unused=tuple(audit.unused(claim)),
        warnings=tuple(warnings(claim)),
        reason=outcome.reason or None,
        _passes=audit.ok,
        _report=report.getvalue().rstrip("\n"),
    )


def _texts(value: object, name: str) -> list[str]:
    items = list(value) if isinstance(value, Iterable) and not isinstance(value, str) else [value]
    if not all(isinstance(item, str) for item in items):
        raise InputError(f"{name} must be text, or a list of texts")
    return [str(item) for item in items]
