"""One search for the best value of a constant, from the claim to the result."""

import time
from collections.abc import Callable
from fractions import Fraction
from pathlib import Path

from ...claims.claim import Claim
from ...claims.files import load
from ...errors import InputError
from ...messages import quoted, suggestion
from ..runner import Runner
from .boundaries import BoundarySearch
from .family import Family
from .result import Tightening
from .trials import Trials


def find_best_constant(
    family: Family, path: Path | None, runner: Runner, tolerance: Fraction, announce: Callable[[Fraction], None]
) -> Tightening:
    """Try values until the runner's deadline. `path` is the claim's file, and `announce` is told each value."""
    started, trials = time.monotonic(), Trials(family, runner, announce)
    search = BoundarySearch(trials, tolerance)
    finished = search.run(family.start)
    strict, seconds = runner.options.strict, time.monotonic() - started
    return Tightening(family.claim, family.name, path, search.boundaries(), trials.made, strict, finished, seconds)


def claim_in_file(path: Path, wanted: str | None) -> Claim:
    """The claim with the id `wanted`, or with None the file's only claim."""
    if path.is_dir():
        raise InputError("--file takes a claim file, not a folder", place=str(path))
    claims = {claim.id: claim for claim in load([path])[-1].claims}
    if not claims:
        raise InputError("the file has no claim of its own; name the one that it includes", place=str(path))
    if wanted is None and len(claims) == 1:
        return next(iter(claims.values()))
    if wanted is None:
        raise InputError(f"say which claim with --id{suggestion('', claims, 'claims')}", place=str(path))
    if wanted not in claims:
        raise InputError(f"no claim has the id {quoted(wanted)}{suggestion(wanted, claims, 'claims')}", place=str(path))
    return claims[wanted]
