"""``as_tests``: a check as parametrised pytest tests, one for each of its parts."""

import inspect
from collections.abc import Callable, Mapping
from typing import Any

from ..errors import InputError
from . import failures, learners, pegasos, trainers

_PARTS: dict[object, tuple[str, ...]] = {
    pegasos.check_pegasos: pegasos.PARTS,
    learners.check_learner: learners.PARTS,
    trainers.check_trainer: trainers.PARTS,
}


def as_tests(
    check: Callable[..., None],
    subject: Callable[..., object],
    *,
    expected_failures: Mapping[str, str] | None = None,
    **options: Any,
) -> Callable[[str], None]:
    """Make a pytest test for each part of a check. Assign the result to a name that starts with ``test_``.

    Parameters
    ----------
    check : {check_pegasos, check_learner, check_trainer}
    subject, **options
        The tests run ``check(subject, **options)``, one part at a time.
    expected_failures : mapping, optional
        From a part to the reason why it fails. Such a test fails once the part passes.

    Examples
    --------
    >>> test_idle = as_tests(check_learner, lambda game: None, only="regret", expected_failures={"regret": "no play"})
    """
    import pytest

    if not callable(check) or check not in _PARTS:
        raise InputError(f"check must be check_pegasos, check_learner or check_trainer, not {check!r}")
    if check is pegasos.check_pegasos and options.get("cases") is not None:
        raise InputError("your own cases have no parts; call check_pegasos with them in an ordinary test")
    inspect.signature(check).bind(subject, **options)
    parts, reasons = failures.chosen_parts(options.pop("only", None), _PARTS[check]), dict(expected_failures or {})
    if unknown := [part for part in reasons if part not in parts]:
        raise InputError(f"expected_failures names {unknown[0]!r}, but the parts are {', '.join(map(repr, parts))}")

    def marks(part: str) -> list[pytest.MarkDecorator]:
        if part not in reasons:
            return []
        return [pytest.mark.xfail(reason=reasons[part], raises=failures.CheckFailure, strict=True)]

    @pytest.mark.parametrize("part", [pytest.param(part, id=part, marks=marks(part)) for part in parts])
    def test(part: str) -> None:
        __tracebackhide__ = True
        check(subject, only=part, **options)

    return test
