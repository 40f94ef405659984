"""`o2b check` as a Python function."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from html import escape
from numbers import Real

from ..claims.verdicts import Evidence, Verdict
from ..errors import InputError
from ..files import Table
from .lint import warnings
from .options import Options
from .report import Report, as_text
from .single import audit_one

_COLOURS = {Verdict.PROVED: "#1a7f37", Verdict.UNKNOWN: "#9a6700"}


@dataclass(frozen=True, repr=False, kw_only=True)
class CheckResult:
    """The answer of `check`. It is true if the claim is proved and, under `strict`, has a certificate.

    Attributes
    ----------
    verdict : str
        "proved", "refuted", "undefined", "vacuous" or "unknown".
    evidence : str or None
        "certificate" if the kernel checked the verdict, "smt" if it rests on z3, and None if it is unknown.
    show : str
        The conclusion as it was read, in core syntax.
    assume : tuple of str
        The assumptions as they were read.
    counterexample : dict or None
        The exact value of each name, in core syntax, at a point where the conclusion is false or undefined.
    unused : tuple of str
        The members of `assume` that the proof did not need.
    warnings : tuple of str
        Likely mistakes in the claim, such as a misspelt name.
    reason : str or None
        Why the verdict is unknown.
    """

    verdict: Verdict
    evidence: Evidence | None
    show: str
    assume: tuple[str, ...]
    counterexample: dict[str, str] | None = field(hash=False)
    unused: tuple[str, ...]
    warnings: tuple[str, ...]
    reason: str | None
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
    functions: Mapping[str, str] | None = None,
    sets: str | Iterable[str] = (),
    norms: str | Iterable[str] = (),
    matrices: str | Iterable[str] = (),
    dimension: str | None = None,
    random: str | Iterable[str] = (),
    define: Mapping[str, str] | None = None,
    timeout: float = Options.seconds,
    strict: bool = False,
) -> CheckResult:
    """Decide whether a conclusion is defined and true wherever all the assumptions are.

    Parameters
    ----------
    show : str
        The conclusion, in core syntax, LaTeX or Unicode. Write LaTeX in a raw string.
    assume : str or iterable of str
        The assumptions.
    integers, vectors : str or iterable of str
        The names that range over the integers, and over vectors. A name that is not declared is a real number.
    functions : mapping of str to str, optional
        The sorts of each function, such as ``{"f": "vector -> real"}``.
    sets, norms, matrices : str or iterable of str
        The names that range over non-empty closed convex sets, over norms, and over square matrices.
    dimension : str, optional
        The name of the vectors' dimension.
    random : str or iterable of str
        The names that depend on the outcome, of which a model has finitely many.
    define : mapping of str to str, optional
        Definitions, such as ``{"h(x)": "f(x) + r(x)"}``. Each may use those before it.
    timeout : float
        The CPU seconds for the search. After them the verdict is "unknown".
    strict : bool
        Whether a proof that rests on z3, with no certificate, makes the result false.

    Raises
    ------
    o2b_ref.reference.InputError
        If an argument cannot be read. It is a `ValueError`.

    Examples
    --------
    >>> check("log(x) <= x - 1", "x > 0").verdict
    'proved'
    >>> check("n^2 > 0", integers="n").counterexample
    {'n': '0'}
    """
    if not isinstance(show, str):
        raise InputError(f"show must be text, not {type(show).__name__}")
    if isinstance(timeout, bool) or not isinstance(timeout, Real):
        raise InputError(f"timeout must be a number of seconds, not {type(timeout).__name__}")
    if not isinstance(dimension, str | None):
        raise InputError(f"dimension must be a name, not {type(dimension).__name__}")
    lists = {"integers": integers, "vectors": vectors, "sets": sets, "norms": norms, "matrices": matrices}
    lists |= {"random": random}
    table: Table = {name: _texts(value, name) for name, value in (lists | {"assume": assume}).items()}
    table |= {"functions": _table(functions, "functions"), "define": _table(define, "define")}
    audit = audit_one(table | {"dimension": dimension, "show": show}, seconds=float(timeout), strict=strict)
    (claim,) = audit.claims
    outcome = audit.outcomes[claim]
    return CheckResult(
        verdict=outcome.verdict,
        evidence=outcome.evidence,
        show=claim.fields.show,
        assume=tuple(claim.fields.assume),
        counterexample=None if outcome.counterexample is None else outcome.counterexample.texts,
        unused=tuple(audit.unused(claim)),
        warnings=tuple(warnings(claim)),
        reason=outcome.reason or None,
        _passes=audit.ok,
        _report=as_text(Report.single, audit),
    )


def _table(value: object, name: str) -> dict[str, str]:
    if value is None:
        return {}
    if not isinstance(value, Mapping) or not all(isinstance(text, str) for item in value.items() for text in item):
        raise InputError(f"{name} must be a dict from texts to texts")
    return dict(value)


def _texts(value: object, name: str) -> list[str]:
    items = list(value) if isinstance(value, Iterable) and not isinstance(value, str) else [value]
    if not all(isinstance(item, str) for item in items):
        raise InputError(f"{name} must be text, or a list of texts")
    return [str(item) for item in items]
