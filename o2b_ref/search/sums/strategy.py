"""The order in which the rules for sums are tried on a goal."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial

from ...kernel.terms import NUMBER, TRUE, VECTOR, ZERO, Term, equal, instance
from ...language.operators import NOTATIONS
from ..branch import INEQUALITIES, Branch, excess, subterms, suppose
from ..congruence import rewrite, same_as
from ..proving import Proving
from ..sample_points import is_scalar_formula
from ..shapes import added, has_coordinates, has_elements, pieces_of, replaced, summands, sums_in, tidied
from ..tactics.both_sides import BothSides
from ..theories.selection import define_atoms
from ..theories.sums import SumInstantiator, known_relations
from . import inequalities, ranges
from .comparison import by_comparison, by_comparison_with_a_hypothesis
from .increments import is_short, moved, settled, up_to
from .jensen import by_jensen
from .linearity import collapsed, has_vector_sum, normal_forms, projected, projections, pulled_out
from .series import SeriesProver

_MAX_DEPTH = 6  # of rules within each other
_MAX_SUMS = 10
SUMS_ARE_ATOMS = "sums are atoms"  # marks a branch in which all that matters about them is known
_COMPARISONS = (by_comparison, by_comparison_with_a_hypothesis)
Move = Callable[[Branch, Term], Term | None]  # it adds facts to a branch, and gives a term that equals the gap


def stated_sums(branch: Branch) -> list[Term]:
    """The sums of numbers in the hypotheses, the latest first."""
    stated = (relation for relation in known_relations(branch) if ("derived", relation) not in branch.done)
    found = (total for relation in stated for total in sums_in(relation))
    return list({branch.algebra.poly(total): total for total in found if total.sort == NUMBER}.values())


class SumProver:
    def __init__(self, prover: Proving) -> None:
        self.prover = prover
        self.depth = 0
        self._failed: set[object] = set()

    def prove(self, branch: Branch, goal: Term, level: int) -> bool:
        """Try a relation that has sums, or that may follow from hypotheses that do."""
        attempt = (tuple(branch.stated), branch.algebra.formula(goal), level)
        if attempt in self._failed or self.depth >= _MAX_DEPTH:
            return False
        self.depth, expiries = self.depth + 1, self.prover.refuter.clock.expiries
        try:
            if self._prove(branch, goal, level):
                return True
        finally:
            self.depth -= 1
        if expiries == self.prover.refuter.clock.expiries:
            self._failed.add(attempt)
        return False

    def _prove(self, branch: Branch, goal: Term, level: int) -> bool:
        prover = self.prover
        if goal.args[0].sort == VECTOR:
            difference = goal.args[0] - goal.args[1]
            goal = Term(goal.op, Term("dot", difference, difference), ZERO)
        gap, op = goal.args[0] - goal.args[1], goal.op
        if op in INEQUALITIES:
            gap, strict = excess(goal)
            op = ">" if strict else ">="
        gap = tidied(branch, gap)

        def after(move: Move) -> bool:
            def method(inner: Branch) -> bool:
                if (value := move(inner, gap)) is None:
                    return False
                changed = inner.algebra.poly(value) != inner.algebra.poly(gap)
                if not (prover.prove if changed else prover.without_sum_rules)(inner, Term(op, value, ZERO), level):
                    return False
                inner.sign(value + (gap - value))
                return True

            with prover.refuter.clock.share(0.6):
                suppose(branch, TRUE, goal, method, stated=False)
            return branch.knows(goal)

        if any(is_short(branch, total) for total in sums_in(gap)):
            return after(lambda inner, gap: None if (value := settled(prover, inner, gap)) == gap else value)
        own, guessing = _numbers(sums_in(gap)), level // 2  # what is only guessed to be of use gets less effort
        if branch.inducting and any(branch.indices[-1] in total.args[3].free for total in own):
            inequalities.add_signs(prover, branch, own, guessing)
            return after(self._peel) or after(partial(self._relate, guessing))
        if after(partial(self._peel, entirely=True)):
            return True
        ordered = op in (">", ">=")
        if after(partial(self._change_ranges, ranges.splittings)) or (
            ordered and self._by_dropping(branch, gap, op, level)
        ):
            return True
        inequalities.add_basel(branch, own, gap)
        if level and op != "!=" and self._by_series(branch, gap, op):
            return True
        if ordered:
            inequalities.add_triangles(prover, branch, gap)
        if op != "!=" and any(method(prover, branch, gap, op, level) for method in _COMPARISONS):
            return True
        inequalities.add_signs(prover, branch, own, guessing)
        inequalities.add_term_bounds(prover, branch, own, gap, guessing)
        define_atoms(branch, prover.refuter.easy)
        return (
            prover.refuter.easy(branch, goal)
            or after(self._peel)
            or (ordered and self._by_pieces(branch, gap, op, level))
            or after(partial(self._each, collapsed))
            or (_is_one_product_a_side(gap) and after(partial(self._each, pulled_out)))
            or (ordered and "jensen" not in branch.done and self._by_jensen(branch, gap, op, level))
            or after(self._project)
            or after(partial(self._change_ranges, ranges.exchanges))
            or (ordered and self._by_inverting(branch, gap, op, level))
            or after(partial(self._relate, guessing))
            or after(partial(self._change_ranges, ranges.reversals))
        )

    def _by_series(self, branch: Branch, gap: Term, op: str) -> bool:
        """Closed forms and integrals, for sums of explicit terms."""
        own = sums_in(gap)
        if own and all(is_scalar_formula(total.args[0]) for total in own):
            with self.prover.refuter.clock.share(0.7 if len(own) == 1 else 0.3):
                series = SeriesProver(self.prover)
                return series.prove(branch, gap, op == ">") and (op != "==" or series.prove(branch, -gap, False))
        return False

    def _by_dropping(self, branch: Branch, gap: Term, op: str, level: int) -> bool:
        """Where all sums are explicit, drop the elements that only help, such as what is left after telescoping."""
        if not sums_in(gap) or any(map(has_elements, sums_in(gap))):
            return False
        parts = [
            part if sign > 0 else -part for sign, part in summands(gap) if has_elements(part) and not sums_in(part)
        ]
        helping = added(part for part in parts if self.prover.refuter.easy(branch, part >= 0))
        weaker = Term(op, tidied(branch, gap - helping), ZERO)
        if helping != ZERO and self.prover.models.allow(branch, weaker) and self.prover.prove(branch, weaker, level):
            branch.sign(weaker.args[0] + helping)
        return branch.knows(Term(op, gap, ZERO))

    def _by_pieces(self, branch: Branch, gap: Term, op: str, level: int) -> bool:
        """An `abs`, `max` or `min` of sums is one of its pieces, so a goal that holds for each holds for it."""
        prover = self.prover
        for atom in branch.atoms_of(branch.algebra.poly(gap)):
            if NOTATIONS[atom.op].piecewise and sums_in(atom):
                goals = [Term(op, replaced(gap, same_as(branch, atom), piece), ZERO) for piece in pieces_of(atom)]
                with prover.refuter.clock.share(0.7):
                    if all(prover.models.allow(branch, goal) for goal in goals):
                        proved = all(prover.prove(branch, goal, level) for goal in goals)
                        return proved and prover.refuter.by_contradiction(branch, Term(op, gap, ZERO), 0)
        return False

    def _by_inverting(self, branch: Branch, gap: Term, op: str, level: int) -> bool:
        def leaf(inner: Branch, goal: Term) -> bool:
            return self.prover.models.allow(inner, goal) and self.prover.prove(inner, goal, level)

        own = sums_in(gap)
        is_flat = has_coordinates(gap) or not any(sums_in(total.args[0]) for total in own)
        if is_flat and len({total.args[3] for total in own}) == 1:
            for total in own:  # a bound on |a[t]| is then known not to be negative
                SumInstantiator(branch, 0, self.prover.refuter.easy).instances_for(instance(total, total.args[2]))
            define_atoms(branch, self.prover.refuter.easy)
            with self.prover.refuter.clock.share(0.6):
                BothSides(self.prover, branch, leaf).invert(gap, op.replace(">", "<"))
        return branch.knows(Term(op, gap, ZERO))

    def _by_jensen(self, branch: Branch, gap: Term, op: str, level: int) -> bool:
        branch.done.add("jensen")  # what is left after one tangent is not to get another
        try:
            return by_jensen(self.prover, branch, gap, op, level)
        finally:
            branch.done.remove("jensen")

    def _each(self, rule: Callable[[Proving, Branch, Term], Term | None], branch: Branch, gap: Term) -> Term | None:
        """Rewrite each sum that is not inside a function."""
        own = [total for total in branch.atoms_of(branch.algebra.poly(gap)) if total.op == "sum"]
        values = {total: value for total in own if (value := rule(self.prover, branch, total)) is not None}
        return rewrite(branch, gap, values) if values else None

    def _peel(self, branch: Branch, gap: Term, *, entirely: bool = False) -> Term | None:
        """Where the goal has one sum with two upper limits, write the longer through the shorter.

        With `entirely`, only if no sum is then left.
        """
        own, poly = _numbers(sums_in(gap)), branch.algebra.poly
        shorter = {total: up_to(total, total.args[3] - 1) for total in own}
        pairs = [(total, short) for total, short in shorter.items() if poly(short) in map(poly, own)]
        values = {total: moved(self.prover, branch, total, short.args[3]) for total, short in pairs}
        value = tidied(branch, rewrite(branch, gap, known := {x: y for x, y in values.items() if y is not None}))
        return value if known and not (entirely and sums_in(value)) else None

    def _project(self, branch: Branch, gap: Term) -> Term | None:
        """Make each inner product with a sum of vectors a sum of inner products."""
        if any(has_vector_sum(total.args[0]) for total in sums_in(gap)):
            return None
        values = {}
        for part in dict.fromkeys(subterms(gap)):
            sides = part.args if part.op == "dot" else ()
            if part.op == "coord":
                sides = (part.args[0], Term("unit", part.args[1]))
            if part.op == "^" and part.args[0].op == "norm" and part.args[1].value == 2:
                sides = part.args[0].args * 2
            for u, v in [sides, sides[::-1]] if sides else ():
                if (
                    has_vector_sum(u)
                    and part not in values
                    and (value := projected(self.prover, branch, u, v)) is not None
                ):
                    values[part] = value
        return rewrite(branch, gap, values) if values else None

    def _change_ranges(
        self, equations: Callable[[Proving, Branch, list[Term]], Iterator[ranges.Equation]], branch: Branch, gap: Term
    ) -> Term | None:
        own, values = _numbers(sums_in(gap)), {}
        for total, prove in equations(self.prover, branch, own):
            if branch.first_time((equations, total)) and (value := prove(branch)) is not None:
                values[total] = value
                branch.done |= {(equations, part) for part in sums_in(value) if equations is not ranges.splittings}
                if equations is ranges.exchanges:
                    break
        return tidied(branch, rewrite(branch, gap, values)) if values else None

    def _relate(self, level: int, branch: Branch, gap: Term) -> Term | None:
        """Bring the sums of the goal and of the hypotheses to normal form, and add what is known about them."""
        prover, poly, before = self.prover, branch.algebra.poly, len(branch.inferences)
        own = _numbers(sums_in(gap))
        others = [total for total in stated_sums(branch) if poly(total) not in set(map(poly, own))][:_MAX_SUMS]
        key = ("related", frozenset(map(poly, own)), level)
        if not branch.first_time(key):
            return None
        values = inequalities.add_comparisons(prover, branch, own, others, level)
        if values:
            return tidied(branch, rewrite(branch, gap, values))
        made = projections(prover, branch, [gap, *(total.args[0] for total in own)], gap.free)
        if branch.first_time(("bounded", level)):
            made += inequalities.add_bounds(prover, branch, own + others, level)
        values = normal_forms(prover, branch, own + others + made)
        for total, value in values.items():
            branch.stated.append((equal(total, value), False))
        value = tidied(branch, rewrite(branch, gap, values))
        plain = _numbers(sums_in(value))
        branch.done.add(("related", frozenset(map(poly, plain)), level))
        inequalities.add_signs(prover, branch, plain + others, level)
        for sums in dict.fromkeys([tuple(own + others), tuple(plain + others)]):
            inequalities.add_cauchy_schwarz(prover, branch, list(sums), level)
        return value if len(branch.inferences) > before else None


def _is_one_product_a_side(gap: Term) -> bool:
    """Then the constant factors of its sums may be shared with the other side."""
    return len(summands(gap)) == 2


def _numbers(sums: list[Term]) -> list[Term]:
    return [total for total in sums if total.sort == NUMBER][:_MAX_SUMS]
