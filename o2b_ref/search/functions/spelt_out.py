"""Smoothness that a claim spells out with `all`, and does not name."""

from __future__ import annotations

from ...kernel.geometry import EUCLIDEAN
from ...kernel.terms import Term
from ..branch import INEQUALITIES, Branch, subterms
from ..proving import Proving
from ..tactics.both_sides import sides
from .hypotheses import Hypotheses
from .laws import Law, parts_of
from .matching import is_ground, opened
from .spans import ratio


def add_smoothness(prover: Proving, branch: Branch) -> None:
    """Where a hypothesis bounds the change of a gradient by a multiple of the distance."""
    hypotheses, poly = Hypotheses(branch), branch.algebra.poly
    for statement in () if hypotheses["smooth"] else hypotheses["all"]:
        variables, body = opened(Law(statement))
        for conditions, fact in parts_of(body) if len(variables) == 2 else ():
            if conditions or fact.op not in INEQUALITIES:
                continue
            low, high = sides(fact)[:2]
            functions = {part.args[0] for part in subterms(low) if part.op == "grad"}
            for distance in (part for part in subterms(high) if part.op in ("norm", "abs", "length")):
                constant = ratio(poly(high), poly(distance))
                if len(functions) == 1 and constant and is_ground(bound := branch.term_of(constant)):
                    norm = distance.args[0] if distance.op == "length" else EUCLIDEAN
                    smooth = Term("smooth", *functions, bound, norm)
                    if is_ground(smooth) and branch.first_time(smooth) and prover.prove(branch, smooth, 0):
                        branch.stated.append((smooth, False))
