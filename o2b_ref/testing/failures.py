"""``CheckFailure``, the formatting of its message, and the options that all checks share."""

import keyword
import textwrap
from collections.abc import Callable, Iterable, Mapping, Sequence

from ..errors import InputError
from ..solvers import validation
from .cases import Case


class CheckFailure(AssertionError):
    """A check has failed. The message explains it, and the attributes hold the same facts for a program."""

    def __init__(
        self,
        message: str,
        part: str = "",
        snippet: str = "",
        case: Case | None = None,
        step: int | None = None,
        faults: Sequence[str] = (),
    ) -> None:
        super().__init__(message)
        self.part = part  #: the part of the check that failed, as ``only`` names it
        self.snippet = snippet  #: Python source that fails again
        self.case = case  #: the smallest failing arguments of a solver or a trainer
        self.step = step  #: the first step or round that is wrong
        self.faults = tuple(faults)  #: the names of the known faults that match


def name_of(function: object, default: str) -> str:
    name = getattr(function, "__name__", default)
    usable = name.isidentifier() and not keyword.iskeyword(name) and name not in ("X", "y", "lam", "batches")
    return name if usable else default


def keywords(options: Mapping[str, object]) -> str:
    return ", ".join(f"{name}={name_of(x, name) if callable(x) else repr(x)}" for name, x in options.items())


def non_default(check: Callable[..., None], options: Mapping[str, object]) -> dict[str, object]:
    """The options that are not the check's defaults."""
    return {name: value for name, value in options.items() if value != (check.__kwdefaults__ or {})[name]}


def snippet(check: str, setup: Iterable[str], arguments: Iterable[str]) -> str:
    return "\n".join([f"from o2b_ref.testing import {check}", *setup, f"{check}({', '.join(filter(None, arguments))})"])


def message(headline: str, facts: Mapping[str, str], source: str) -> str:
    lines = [f"  {label + ':':15}{text}" for label, text in facts.items()]
    return "\n".join([headline, *lines, "To reproduce it:", textwrap.indent(source, "    ")])


def vector(values: Iterable[float]) -> str:
    shown = [repr(float(x) + 0.0) for x in values]
    return f"[{', '.join(shown if len(shown) <= 12 else [*shown[:6], '...', *shown[-5:]])}]"


def chosen_parts(only: object, parts: Sequence[str]) -> list[str]:
    if only is None:
        return list(parts)
    names = [only] if isinstance(only, str) or not isinstance(only, Iterable) else list(only)
    if not names:
        raise InputError("only names no part, so nothing would be checked")
    return [validation.choice(name, "only", parts) for name in names]


def examples_and_seed(examples: object, seed: object) -> tuple[int, int]:
    return validation.count(examples, "examples", 10**6), validation.count(seed, "seed", 2**64 - 1, least=0)
