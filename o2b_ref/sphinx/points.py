"""Shortening a counterexample for display."""

import re
from collections.abc import Iterable, Mapping

from ..audit.results import is_single_element
from ..kernel.terms import BOUND, Term
from ..language.randomness import indices_of


def abridged(point: Mapping[str, str], terms: Iterable[Term] = ()) -> tuple[dict[str, str], str]:
    """The point without the elements of sequences that are 0, and the words that say so. It is a point of `terms`."""
    kept = {key: x for key, x in point.items() if not is_single_element(key) or not re.fullmatch(r"[][0, ]+", x)}
    whole = {key.partition("[")[0] for key in point if "[" in key and not is_single_element(key)}
    if len(kept) == len(point) and sequences_in(terms) <= whole:
        return kept, ""
    return kept, "; other elements are 0" if kept else "all elements are 0"


def sequences_in(terms: Iterable[Term]) -> set[str]:
    """The names of the sequences of numbers and of vectors."""
    return {part.name for term in terms for part in term.walk() if part.op in BOUND and indices_of(part)}
