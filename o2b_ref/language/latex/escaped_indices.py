"""Assumptions that use the index of a sum from outside it, and so may be meant for each of its values."""

from collections.abc import Mapping, Set

from ..surface import Expression, Kind
from .source import Source


def check_escaped_indices(assumptions: Mapping[str, Expression], conclusion: Expression, integers: Set[str]) -> None:
    """Refuse `a_t >= 0` and `eta = 1/t` as assumptions of a claim that only ever sums over t."""
    summed = conclusion.bound_names() - conclusion.free_names()
    bound = summed.union(*(tree.bound_names() for tree in assumptions.values())) - conclusion.free_names()
    for text, tree in sorted(assumptions.items()):
        free, values = tree.free_names(), tree.free_names(in_indices=False)
        for index in sorted(free & bound):
            others = values - {index} - (set() if "==" in tree.signs else integers)
            if index in values and others:
                name = min(others)
                advice = f"give {name} the subscript {index} and add its range, or use another letter for one index"
            elif index in summed and any(index in node.names() for node in tree.walk() if node.kind is Kind.ELEMENT):
                advice = f"add its range, as in \\forall {index} = 1, ..., T, or use another letter for one index"
            else:
                continue
            raise Source(text).ambiguous(0, len(text), f"an assumption for one {index}", f"for every {index}", advice)
