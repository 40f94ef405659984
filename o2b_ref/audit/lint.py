"""Warnings about a claim that may not say what its author meant. They never change a verdict."""

import re
from collections import Counter
from collections.abc import Iterator

from ..claims.claim import Claim
from ..kernel.terms import OUTCOME, Term
from ..language.latex.symbols import GREEK
from ..language.printing import show
from ..language.randomness import has_probability, is_random, opened, surely
from ..messages import quoted

MAX_NAMES = 200
_MIRRORED = {">=": "<=", ">": "<"}


def warnings(claim: Claim) -> list[str]:
    terms = [*claim.assumptions, claim.conclusion, *(s.relation for s in claim.steps if s.relation is not None)]
    about_names = [*_typos(claim, terms), *_identity(claim), *_constants(claim)]
    return list(dict.fromkeys([*_repetition(claim), *about_names, *_one_outcome(claim)]))


def _one_outcome(claim: Claim) -> Iterator[str]:
    for statement in map(opened, (*claim.assumptions, claim.conclusion)):
        condition, consequence = statement.args if statement.op == "implies" else (statement, statement)
        if is_random(condition) and has_probability(consequence) and not is_random(consequence):
            text = quoted(show(surely(condition), claim.scope))
            yield f"{text} is supposed of one outcome only; for every outcome, put it under 'assume'"


def _repetition(claim: Claim) -> Iterator[str]:
    assumed = {each for assumption in claim.assumptions for each in _relations(assumption)}
    if assumed.issuperset(_relations(claim.conclusion)):
        yield "the conclusion only repeats what is assumed"


def _identity(claim: Claim) -> Iterator[str]:
    matrix = Term("matrix", name="I")
    used = any(matrix in term.free for term in (*claim.assumptions, claim.conclusion))
    if used and all(term.free != {matrix} for term in claim.assumptions):
        yield "'I' ranges over all matrices; for the identity, assume all(I*z == z, z)"


def _constants(claim: Claim) -> Iterator[str]:
    """A name that is missing from 'random' makes the claim a special case, which may well be true."""
    stated, scope = [*claim.assumptions, claim.conclusion], claim.scope
    parts = list(dict.fromkeys(part for term in stated for part in term.walk()))
    for variable in (part for part in parts if part.op == "random" and part.args[1] not in part.args[0].free):
        body = variable.args[0].args[0] if variable.args[0].op == "indicator" else variable.args[0]
        if not has_probability(body) and any(part.name for part in body.walk()):
            yield f"{quoted(show(body, scope))} is not random; is a name missing from 'random'?"
    marks = {"bar", "hat", "tilde", "prime", *scope.integers}
    for name in sorted({part.name for part in parts} - scope.declared):
        stem, _, mark = name.rpartition("_")
        if stem in scope.random and (mark in marks or mark.isdigit()):
            yield f"'{name}' is a name of its own, and is not random as '{stem}' is"


def _relations(statement: Term) -> Iterator[tuple[str, object]]:
    """The relations of a chain, each the same whichever way round it is written."""
    statement = opened(statement)
    for part in statement.args if statement.op == "and" else [statement]:
        if part.op in _MIRRORED:
            yield _MIRRORED[part.op], part.args[::-1]
        else:
            yield part.op, frozenset(part.args) if part.op in ("==", "!=") else part.args


def _typos(claim: Claim, terms: list[Term]) -> Iterator[str]:
    counts = Counter(part.name for term in terms for part in term.walk() if part.name and part.sort != OUTCOME)
    declared = {*claim.scope.declared, *claim.scope.definitions}
    declared |= {part.name for each in claim.scope.definitions.values() for part in each.body.walk()}
    names = sorted((counts.keys() | declared) - {""}, key=lambda name: (-counts[name], name))
    if len(names) > MAX_NAMES:
        return
    assumed = {part.name for term in claim.assumptions for part in term.walk()}
    used_once = {name for name in names if counts[name] == 1 and name not in declared}
    for name in (name for name in names if name in used_once):
        if other := next((other for other in names if _resembles(name, other)), None):
            if other not in used_once or (name in assumed, name) < (other in assumed, other):  # one warning for a pair
                yield f"'{name}' occurs just once; is it a typo of '{other}'?"
        elif 1 < len(name) <= 4 and name not in GREEK and set(name) <= set(names):
            yield f"'{name}' occurs just once, and is one name; for a product, write {'*'.join(name)}"


def _resembles(name: str, other: str) -> bool:
    """Whether one may be a typo of the other. Letters, Greek letters, subscripts and digits differ on purpose."""
    if name == other or min(len(name), len(other)) < 2:
        return False
    if name.lower().replace("_", "") == other.lower().replace("_", ""):
        return len(name.partition("_")[0]) > 1 or name.replace("_", "") == other.replace("_", "")
    (stem, tail), (other_stem, other_tail) = (re.split(r"(?=[_0-9]|$)", each, maxsplit=1) for each in (name, other))
    if stem == other_stem:
        return min(len(tail), len(other_tail)) > 3 and not re.search(r"\d", tail) and _one_edit_apart(tail, other_tail)
    if tail != other_tail or {stem, other_stem} <= GREEK or min(len(stem), len(other_stem)) < 3:
        return False
    is_long = max(len(stem), len(other_stem)) > 3
    return _one_edit_apart(stem, other_stem) and (is_long or sorted(stem) == sorted(other_stem))


def _one_edit_apart(a: str, b: str) -> bool:
    """A letter is missing, added or changed, or two neighbours are swapped."""
    at = next((at for at, (x, y) in enumerate(zip(a, b, strict=False)) if x != y), min(len(a), len(b)))
    a, b = a[at:], b[at:]
    return a[1:] == b or a == b[1:] or a[1:] == b[1:] or (a[:2] == b[1::-1] and a[2:] == b[2:])
