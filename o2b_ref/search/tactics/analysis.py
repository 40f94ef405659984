"""The sign prover with the tactics of analysis, and the order in which it tries them."""

from __future__ import annotations

from ...kernel.polynomials import Poly
from ...kernel.terms import Term
from ..branch import Branch
from ..polynomial.rewriting import cleared, root_of
from ..refuter import Refuter
from .atom_bounds import is_beside_a_logarithm
from .bisection import by_bisection, by_enclosure
from .derivatives import by_changing_sign, by_clearing, by_slope
from .ellipsoids import by_ellipsoid
from .estimates import by_estimate
from .log_sums import by_log_sum, by_logarithms
from .merging import by_merging
from .pieces import by_pieces
from .signs import SignProver, Tactic, above_zero, is_transcendental

_TACTICS: list[Tactic] = [
    by_pieces,
    by_ellipsoid,
    by_enclosure,
    by_clearing,
    by_log_sum,
    by_logarithms,
    by_merging,
    by_slope,
    by_changing_sign,
    by_estimate,
    by_bisection,
]


class AnalysisProver(SignProver):
    """Squares a root beside a logarithm only as a last resort, since no derivative removes a logarithm's square."""

    def __init__(self, refuter: Refuter, *first: Tactic) -> None:
        super().__init__(refuter, [*first, *_TACTICS, self._by_late_squaring])

    def _by_pieces(self, branch: Branch, poly: Poly, atom: Term, strict: bool, depth: int) -> bool:
        if depth > 0 and is_transcendental(branch, branch.term_of(poly)):
            return False  # `by_pieces` also reaches inside the functions
        return super()._by_pieces(branch, poly, atom, strict, depth)

    def _by_squaring(
        self, branch: Branch, poly: Poly, x: int, root: tuple[int, Poly], strict: bool, depth: int
    ) -> bool:
        postponed = depth > 0 and is_beside_a_logarithm(branch, poly, x)
        return not postponed and super()._by_squaring(branch, poly, x, root, strict, depth)

    def _by_late_squaring(self, _: SignProver, branch: Branch, f: Term, strict: bool, depth: int) -> bool:
        form = cleared(branch, branch.algebra.poly(f))
        whole = form.numerator.scaled(form.sign)
        for x in sorted(whole.unknowns, reverse=True):
            root = root_of(branch, x) if is_beside_a_logarithm(branch, whole, x) else None
            if root is not None and super()._by_squaring(branch, whole, x, root, strict, depth):
                form.conclude(branch, branch.term_of(form.numerator))
                break
        return branch.knows(above_zero(f, strict))
