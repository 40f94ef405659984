"""The options of an audit, which the commands, `check`, the pytest plugin and the Sphinx extension share."""

import math
from dataclasses import dataclass

from ..errors import InputError


@dataclass(frozen=True, kw_only=True)
class Options:
    """The limits on the search for each claim, and what it takes to pass."""

    seconds: float = 30
    megabytes: int = 2000
    jobs: int | None = None  # the claims to work on at once; by default, one a core
    cache: bool = True  # whether to read and write the user's cache of certificates
    strict: bool = False  # whether z3's answer, or a conditional verdict that is not expected, fails a claim


def check_seconds(name: str, seconds: float) -> float:
    """Return a time limit, or raise an `InputError` that calls it `name`."""
    if type(seconds) not in (int, float) or not 0 < seconds < math.inf:
        raise InputError(f"{name} must be a number of seconds above 0")
    return seconds
