"""Shortening a counterexample for display."""

import re
from collections.abc import Mapping


def abridged(point: Mapping[str, str], *, has_elements: bool = False) -> tuple[dict[str, str], str]:
    """The point without the elements of sequences that are 0, and the words that say so."""
    kept = {name: value for name, value in point.items() if "[" not in name or not re.fullmatch(r"[][0, ]+", value)}
    if not has_elements and len(kept) == len(point):
        return kept, ""
    return kept, "; other elements are 0" if kept else "all elements are 0"
