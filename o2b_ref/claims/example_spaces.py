"""The probability space that `example` gives: the outcomes' probabilities, and what is known at each time."""

import re
from fractions import Fraction
from typing import Any

from ..errors import InputError
from ..files import Table
from ..kernel.algebra import Algebra
from ..kernel.limits import MAX_OUTCOMES, Fuel
from ..kernel.spaces import Space
from ..kernel.terms import NUMBER, Term, equal, lift, substitute
from ..language.elaborator import parse
from ..language.randomness import OMEGA, OUTCOME_NUMBER
from ..language.scope import Scope
from ..messages import quoted

OUTCOMES = "outcomes"
_PAST = re.compile(r"past\(\s*(-?[0-9]{1,9})\s*\)")


def is_of_the_space(key: str) -> bool:
    return key == OUTCOMES or bool(_PAST.fullmatch(key))


def read_space(table: Table) -> Space:
    """Nothing is known before the first time that is listed, and everything after the last, or else from time 1."""
    chances = _probabilities(table.get(OUTCOMES, 1))
    times = sorted((int(match[1]), key) for key in table if (match := _PAST.fullmatch(key)))
    splits: dict[int, int] = {}  # the time at which each outcome is told from the next
    for time, key in times:
        ends = _ends(key, table[key], len(chances))
        if not ends >= splits.keys():
            raise InputError(f"{quoted(key)} must tell apart all outcomes that an earlier time does", near=key)
        splits = dict.fromkeys(ends, time) | splits
    after = times[-1][0] + 1 if times else 1
    return Space(list(map(lift, chances)), [lift(splits.get(k, after)) for k in range(1, len(chances))])


def _probabilities(value: object) -> list[Fraction]:
    if type(value) is int and 1 <= value <= MAX_OUTCOMES:
        return [Fraction(1, value)] * value
    if isinstance(value, list) and len(value) <= MAX_OUTCOMES and not any(isinstance(p, list) for p in value):
        algebra = Algebra(Fuel())
        chances = [algebra.poly(parse(str(p), Scope(), NUMBER)).constant or Fraction(0) for p in value]
        if sum(chances) == 1 and min(chances) > 0:
            return chances
    cause = f"a number of equally likely outcomes, up to {MAX_OUTCOMES}, or as many positive fractions that add up to 1"
    raise InputError(f"'{OUTCOMES}' must be {cause}", near=OUTCOMES)


def _ends(key: str, groups: Any, count: int) -> set[int]:
    """The last outcome of each group."""
    is_nested = isinstance(groups, list) and all(isinstance(group, list) and group for group in groups)
    if is_nested and [k for group in groups for k in group] == list(range(1, count + 1)):
        return {int(group[-1]) for group in groups}
    cause = f"{quoted(key)} must put the outcomes 1 to {count} in groups, in order, as in [[1, 2], [3, 4]]"
    raise InputError(cause, near=key)


def as_one_form(pairs: list[tuple[Term, Term]]) -> tuple[Term, Term]:
    """From a name's pattern and form at each outcome, those of the name with an outcome's number as its last index."""
    pattern, last = pairs[-1]
    if OMEGA not in pattern.inputs:
        return pattern, last
    k, form = OUTCOME_NUMBER, last
    for number, (own, each) in reversed(list(enumerate(pairs, 1))):
        renamed = substitute(each, dict(zip(own.inputs, pattern.inputs, strict=True)))
        form = form if each == last else Term("cases", equal(k, number), renamed, form)
    return substitute(pattern, {OMEGA: k}), form
