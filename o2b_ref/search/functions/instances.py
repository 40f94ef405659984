"""The candidate facts of a situation: instances of its laws, and what holds of their norms, matrices and sums."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import combinations, product

from ...kernel.axioms import definition
from ...kernel.geometry import ORIGIN, within
from ...kernel.operators import dot
from ...kernel.terms import NUMBER, ONE, VECTOR, ZERO, Term, equal, instance, substitute
from ..branch import INEQUALITIES, Branch
from ..shapes import pieces_of
from .columns import unsquared
from .hypotheses import is_plain
from .jensen import of_several_points
from .laws import Candidate, Law, definition_of, gap_of, parts_of
from .matching import Points, opened
from .mixtures import mixtures
from .norms import measure
from .quadratics import form_cauchy_schwarz, has_matrix, transpositions
from .situation import Situation
from .spans import distinct
from .trial_points import trial_points, vertex

_MAX_EXTRA, _MAX_VERTICES, _MAX_FORMS = 5, 4, 3


class Instances:
    def __init__(self, situation: Situation) -> None:
        self.situation, self.branch = situation, situation.branch
        self._found: dict[int, list[Candidate]] = {}

    def candidates(self, width: int, lengths: bool) -> list[Candidate]:
        """The known relations, and instances at the points that occur. A greater `width`, up to 2, adds points.

        Without `lengths`, a Euclidean length takes part only by its square, and there is no triangle inequality.
        """
        if width not in self._found:
            self._found[width] = self._of_laws(width)
        found = [each for each in self._found[width] if lengths or not self._norms_in(each.fact)]
        found += self._of_atoms(found, lengths)
        formula = self.branch.algebra.formula
        facts = {formula(each.fact): each for each in sorted(found, key=lambda each: -each.weight)}
        return [each for each in facts.values() if self.branch.algebra.poly(gap_of(each.fact)).unknowns]

    def _norms_in(self, relation: Term) -> list[Term]:
        atoms = (self.branch.algebra.atoms[x] for x in unsquared(self.branch, gap_of(relation)))
        return [atom for atom in atoms if atom.op == "norm"]

    def _points(self, width: int) -> Points:
        situation = self.situation
        terms = [*situation.terms, *(opened(law)[1] for law in situation.laws)]
        members = [fact.args[0] for fact in situation.members]
        points = Points(self.branch, [*map(situation.rewritten, terms), *terms], members, situation.rewritten)
        extra = list(map(situation.rewritten, trial_points(situation, points.all))) if width else []
        if width > 1 or not points.all:
            extra += [*points.all, *situation.written(), ORIGIN, ZERO, ONE]
        for sort in (NUMBER, VECTOR):
            points.extra += distinct(self.branch, (x for x in extra if x.sort == sort))[:_MAX_EXTRA]
        return points

    def _of_laws(self, width: int) -> list[Candidate]:
        situation, points = self.situation, self._points(width)
        if width:
            points.extra += distinct(self.branch, self._vertices(points))[:_MAX_VERTICES]
        found = [Candidate(fact, weight=0.2) for fact in situation.relations if fact.op != "!=" and not is_plain(fact)]
        for law in situation.laws:
            for values in points.tuples(*opened(law)):
                situation.prover.refuter.clock.check()
                found += situation.instances(law, values, thorough=any(value in points.extra for value in values))
        found += situation.slope_bounds()
        for convexity in situation.hypotheses["strongly_convex"]:
            f, _, region, _ = convexity.args
            own = points.of(instance(f, x := Term(f.args[1].op, name="?0")), x)
            for z in own:
                found += of_several_points(situation.prover, self.branch, convexity, z, situation.holds)
            for mixture in (mixture for z in own for mixture in mixtures(situation.prover, self.branch, z, own)):
                if all(map(situation.holds, within(region, mixture.a, mixture.b))):
                    found.append(mixture.chord(convexity))
        return [each for candidate in found for each in situation.norms.without_root(situation.carried(candidate))]

    def _vertices(self, points: Points) -> Iterator[Term]:
        """Where the hypotheses that are quadratic in a variable say most."""
        for variables, body in (opened(Law(fact)) for fact in self.situation.hypotheses["all"]):
            for (_, fact), x in product(parts_of(body), variables[:2]):
                others = [other for other in variables if other != x]
                for values in points.tuples(others, body) if fact.op in INEQUALITIES and x.op != "int" else ():
                    at_others = substitute(fact, dict(zip(others, values, strict=True)))
                    if (point := vertex(self.branch, at_others, x)) is not None:
                        yield self.situation.rewritten(point)

    def _of_atoms(self, found: list[Candidate], lengths: bool) -> Iterator[Candidate]:
        situation, facts = self.situation, [self.situation.goal, *(each.fact for each in found)]
        atoms = self._atoms([gap_of(fact) for fact in facts])
        atoms += self._atoms([piece for atom in atoms for piece in pieces_of(atom)])
        odd = {atom for fact in facts for atom in self._norms_in(fact) if lengths}
        yield from situation.norms.candidates(
            self.branch, [x for x in atoms if measure(x) and (x.op != "norm" or x in odd)], lengths
        )
        squares = self._atoms([dot(*atom.args * 2) for atom in atoms if atom.op == "norm"])
        products = [atom for atom in dict.fromkeys([*atoms, *squares]) if atom.op == "dot"]
        vectors = distinct(self.branch, (side for each in products for side in each.args))
        equations = (each for each in found if each.fact.op == "==" and each.fact.args[0].sort == VECTOR)
        yield from (tested := [_tested(equation, vector) for equation in equations for vector in vectors])
        more = (atom for atom in self._atoms([gap_of(each.fact) for each in tested]) if atom.op == "dot")
        yield from self._of_matrices(list(dict.fromkeys([*products, *more])), lengths)
        for total in (atom for atom in atoms if atom.op == "sum" and atom.sort == NUMBER):
            yield from self._of_a_sum(total)

    def _atoms(self, terms: Sequence[Term]) -> list[Term]:
        return list(
            dict.fromkeys(atom for term in terms for atom in self.branch.atoms_of(self.branch.algebra.poly(term)))
        )

    def _of_matrices(self, products: list[Term], lengths: bool) -> Iterator[Candidate]:
        situation = self.situation
        sides = (side.args[1] if side.op == "@" else side for x in filter(has_matrix, products) for side in x.args)
        pairs = combinations(distinct(self.branch, sides)[: _MAX_FORMS * lengths], 2)
        for fact, pair in product(situation.hypotheses["psd"], pairs):
            (matrix,), symmetry = fact.args, definition_of(Term("symmetric", *fact.args))
            law = form_cauchy_schwarz(situation.prover, matrix, symmetry, definition_of(fact))
            yield from situation.instances(law, pair)
            forms = self._atoms([dot(u, Term("@", matrix, v)) for u, v in product(pair, repeat=2)])
            products = list(dict.fromkeys([*products, *(atom for atom in forms if atom.op == "dot")]))
        symmetric = {fact.args[0]: definition_of(fact) for fact in situation.hypotheses["symmetric"]}
        yield from transpositions(self.branch, products, symmetric)

    def _of_a_sum(self, total: Term) -> Iterator[Candidate]:
        """It is empty, or has a last term, before which it may be empty."""
        shorter = total.with_args(*total.args[:3], total.args[3] - 1)
        for each, parts in ((total, slice(None)), (shorter, slice(1))):
            for conditions, fact in list(parts_of(definition(each)))[parts]:
                if all(map(self.situation.holds, conditions)):
                    yield self.situation.carried(Candidate(fact, partial(_define, each), 0.3))


def _define(atom: Term, branch: Branch) -> None:
    branch.axiom("definition", atom)


def _tested(equation: Candidate, vector: Term) -> Candidate:
    """The inner product of an equation with a vector."""
    hole = Term("vector", name="h'")

    def argument(branch: Branch) -> None:
        equation.argument(branch)
        branch.axiom("congruence", dot(hole, vector), hole, *equation.fact.args)

    return Candidate(equal(*(dot(side, vector) for side in equation.fact.args)), argument, 0.1)
