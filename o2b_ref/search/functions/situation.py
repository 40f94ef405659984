"""All that may bear on one goal: its equations written out, the points that occur, and the laws that hold at them."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import cached_property, partial
from itertools import combinations, product

from ...kernel.geometry import EUCLIDEAN, ORIGIN, SPACE, within
from ...kernel.terms import NUMBER, ONE, VECTOR, ZERO, Term, equal, instance
from ..branch import INEQUALITIES, Branch, subterms
from ..proving import Proving
from .columns import unsquared
from .equations import Equations
from .gradients import Gradients
from .hypotheses import Hypotheses, is_plain
from .laws import Candidate, Law, conjuncts, gap_of, parts_of
from .matching import Points, is_ground, opened
from .norms import Norms, measure
from .quadratics import form_cauchy_schwarz, has_matrix, transpositions
from .segments import Segments, definition_of
from .spans import combination, distinct

_COMPARISONS = (*INEQUALITIES, "==")
_MAX_POINTS, _MAX_EXTRA = 8, 5


class Situation:
    """It takes steps in its branch, which should be one for this goal alone."""

    def __init__(self, prover: Proving, norms: Norms, branch: Branch, goal: Term) -> None:
        self.prover, self.norms, self.branch = prover, norms, branch
        self.hypotheses = hypotheses = Hypotheses(branch)
        self.gradients = Gradients(prover, hypotheses)
        self.segments = Segments(prover, hypotheses, norms, self.gradients)
        self.rewritten = Equations(branch)
        self._goal, self._laws = goal, [Law(fact) for fact in hypotheses["all"]]
        self._known = list(hypotheses["relation"])
        self._members, self._conditions = list(hypotheses["in"]), dict[Term, bool]()
        self._found: dict[int, list[Candidate]] = {}
        self._add_first_order_laws()
        self._add_equations()

    @cached_property
    def goal(self) -> Term:
        return self.rewritten(self._goal)

    @cached_property
    def relations(self) -> list[Term]:
        """The known relations that have not become rules, rewritten."""
        facts = (self.rewritten.carry(self.branch, fact) for fact in self._known)
        return [fact for fact in dict.fromkeys(facts) if self.branch.algebra.poly(fact.args[0] - fact.args[1]).terms]

    def _subterms(self, op: str) -> list[Term]:
        terms = [self._goal, *self._known, *self._members, *(opened(law)[1] for law in self._laws)]
        return distinct(self.branch, (x for term in terms for x in subterms(term) if x.op == op and is_ground(x)))

    def _add_first_order_laws(self) -> None:
        branch, segments, hypotheses = self.branch, self.segments, self.hypotheses
        for projection in self._subterms("proj"):
            self._members.append(branch.axiom("definition", projection))
            self._laws.append(segments.obtuse_angle(projection))
        for found in (found for fact in hypotheses["subgradient"] for found in segments.optimality(branch, fact)):
            if isinstance(found, Law):
                self._laws.append(found)
            else:
                self._known.append(found)
        lower = {fact: law for fact in hypotheses["strongly_convex"] if (law := segments.tangent(branch, fact))}
        self._laws += lower.values()
        for smoothness in hypotheses["smooth"]:
            f, constant, norm = smoothness.args
            above, below = segments.descent(smoothness, ONE), segments.descent(smoothness, -ONE)
            own = {
                fact: law for fact, law in lower.items() if branch.algebra.poly(fact.args[0]) == branch.algebra.poly(f)
            }
            self._laws += [above] if own else [above, below]
            bounds = [(fact.args[1], law) for fact, law in own.items() if fact.args[2:] == (SPACE, EUCLIDEAN)]
            for mu, law in bounds if norm == EUCLIDEAN else ():
                if self.prover.refuter.easy(branch, mu <= constant):
                    self._laws.append(segments.interpolation(f, mu, constant, law, above))

    def _add_equations(self) -> None:
        """Those that are stated, those that the chain rule gives, and the instances of laws that define a function."""
        branch, pending = self.branch, [fact for fact in self._known if fact.op == "=="]
        formulas = (self.gradients.formula(branch, gradient) for gradient in self._subterms("grad"))
        pending += (equation for equation in formulas if equation is not None)
        points = Points(branch, [self._goal, *self._known], self._written(), self.rewritten)
        for law in (Law(fact) for fact in self.hypotheses["all"]):
            variables, body = opened(law)
            if any(fact.op == "==" and not is_plain(fact) and fact.args[0].op != "floor" for _, fact in parts_of(body)):
                for values in points.tuples(variables, body):
                    for candidate in self._instances(law, values):
                        if candidate.fact.op == "==" and candidate.argument(branch) is not False:
                            pending.append(candidate.fact)
        for equation in sorted(dict.fromkeys(pending), key=lambda fact: min(side.nodes for side in fact.args)):
            self._known = [fact for fact in self._known if fact != equation]
            if branch.knows(equation) and not self.rewritten.add(equation):
                self._known.append(equation)
        self._members = [self.rewritten.carry(branch, fact) for fact in self._members]
        for fact in self.hypotheses["differentiable_at"]:
            self.rewritten.carry(branch, fact)
        self._conditions.clear()

    def holds(self, condition: Term) -> bool:
        """Try a condition of a law. It is then known, as it is written."""
        if condition not in self._conditions:
            self._conditions[condition] = False
            if not self.branch.knows(plain := self.rewritten(condition)):
                if plain.op == "in":
                    self._by_convexity(plain)
                if plain.op == "differentiable_at":
                    self.gradients.holds(self.branch, plain)
                elif plain.op != "in":
                    self.prover.refuter.easy(self.branch, plain)
            if self.branch.knows(plain):
                self.rewritten.carry_back(self.branch, condition)
            self._conditions[condition] = self.branch.knows(condition)
        return self._conditions[condition]

    def _by_convexity(self, membership: Term) -> None:
        point, region = membership.args
        members = [
            fact.args[0]
            for fact in self._members
            if self.branch.algebra.poly(fact.args[1]) == self.branch.algebra.poly(region)
        ]
        for a, b in combinations(distinct(self.branch, members)[:_MAX_POINTS], 2):
            if (weights := self._mixture(point, a, b)) is not None:
                self.branch.axiom("convex_set", region, a, b, weights[0])
                self._reweigh(
                    self.branch, lambda beta, a=a, b=b, w=weights: Term("in", w[0] * a + beta * b, region), *weights
                )
                self._members.append(membership)
                return

    def _mixture(self, point: Term, a: Term, b: Term) -> tuple[Term, Term] | None:
        """The weights with which a point is known to be a convex combination of two others."""
        if (weights := combination(self.branch, point, a, b)) is None:
            return None
        (alpha, beta), branch = weights, self.branch
        exact = branch.knows(equal(alpha + beta, 1))
        if not (exact or any(atom.op == "/" for atom in branch.atoms_of(branch.algebra.poly(alpha)))):
            return None
        goals = [equal(ONE - alpha, beta), alpha >= 0, alpha <= 1]
        return weights if all(is_plain(goal) and self.prover.prove(branch, goal, 0) for goal in goals) else None

    def _reweigh(self, branch: Branch, fact: Callable[[Term], Term], alpha: Term, beta: Term) -> None:
        """From a fact with the weight 1 − α, the same with β, which is known to equal that."""
        if branch.algebra.poly(ONE - alpha) != branch.algebra.poly(beta):
            hole = self.prover.new_variable(Term("real", name="h"))
            branch.axiom("congruence", fact(hole), hole, ONE - alpha, beta)

    def _written(self) -> list[Term]:
        """The points that are members of sets, then the vectors and numbers that the goal is made of."""
        goal = self.rewritten(self._goal)
        sides = [x for part in subterms(goal) if part.op in ("dot", "norm", "length", "dual") for x in part.args]
        names = [part for part in subterms(goal) if part.name and part.sort in (NUMBER, VECTOR)]
        members = [fact.args[0] for fact in self._members]
        return [x for x in (*members, *names, *sides) if x.sort in (NUMBER, VECTOR)]

    def _steps(self, points: list[Term]) -> Iterator[Term]:
        """The points that do not occur and often matter: a gradient step, and a step along a subgradient."""
        gradients = [self.rewritten(gradient) for gradient in self._subterms("grad")]
        for f, constant, norm in (fact.args for fact in self.hypotheses["smooth"]):
            if norm == EUCLIDEAN and self.prover.refuter.easy(self.branch, constant > 0):
                starts = [x.args[1] for x in gradients if x.op == "grad"] or points
                yield from (x - Term("grad", f, x) / constant for x in starts if x.sort == f.args[1].sort)
        for g, _, p, _ in (fact.args for fact in self.hypotheses["subgradient"]):
            yield from (p + g, p - g) if self.branch.algebra.poly(g).terms else ()
        if self.hypotheses["psd"]:
            yield from (
                x + sign * y for x, y in combinations(points[:3], 2) for sign in (-ONE, ONE) if x.sort == y.sort
            )
        if self.hypotheses["lipschitz"]:
            yield from (x.args[1] + sign * x for x in gradients if x.op == "grad" for sign in (ONE, -ONE))

    def candidates(self, width: int, lengths: bool) -> list[Candidate]:
        """The known relations, and instances at the points that occur. A greater `width`, up to 2, adds points.

        Without `lengths`, a Euclidean length takes part only by its square.
        """
        if width not in self._found:
            self._found[width] = self._instances_at(self._points(width))
        found = [each for each in self._found[width] if lengths or not self._has_norm(each.fact)]
        found += self._structural(found, lengths)
        formula = self.branch.algebra.formula
        facts = {formula(each.fact): each for each in sorted(found, key=lambda each: -each.weight)}
        return [each for each in facts.values() if self.branch.algebra.poly(gap_of(each.fact)).unknowns]

    def _has_norm(self, relation: Term) -> bool:
        return any(self.branch.algebra.atoms[x].op == "norm" for x in unsquared(self.branch, gap_of(relation)))

    def _points(self, width: int) -> Points:
        terms = [self._goal, *self.hypotheses["relation"], *(opened(law)[1] for law in self._laws)]
        members = [fact.args[0] for fact in self._members]
        points = Points(self.branch, [*map(self.rewritten, terms), *terms], members, self.rewritten)
        extra = [self.rewritten(x) for x in self._steps(points.all)] if width else []
        if width > 1 or not points.all:
            extra += [*points.all, *self._written(), ORIGIN, ZERO, ONE]
        for sort in (NUMBER, VECTOR):
            points.extra += distinct(self.branch, (x for x in extra if x.sort == sort))[:_MAX_EXTRA]
        return points

    def _instances_at(self, points: Points) -> list[Candidate]:
        found = [Candidate(fact, weight=0.2) for fact in self.relations if fact.op != "!=" and not is_plain(fact)]
        for law in self._laws:
            for values in points.tuples(*opened(law)):
                self.prover.refuter.clock.check()
                found += self._instances(law, values)
        found += (x for fact in self.hypotheses["strongly_convex"] for x in self._chords(fact, points))
        found = [self._carried(candidate) for candidate in found]
        return [each for candidate in found for each in self.norms.without_root(candidate)]

    def _carried(self, candidate: Candidate) -> Candidate:
        def argument(branch: Branch) -> None:
            candidate.argument(branch)
            self.rewritten.carry(branch, candidate.fact)

        return Candidate(self.rewritten(candidate.fact), argument, candidate.weight)

    def _instances(self, law: Law, values: tuple[Term, ...]) -> Iterator[Candidate]:
        for conditions, fact in parts_of(law.at(*values)):
            if fact.op in _COMPARISONS and all(map(self.holds, conditions)):
                yield Candidate(fact, lambda branch: law.use(branch, *values), law.weight)

    def _chords(self, convexity: Term, points: Points) -> Iterator[Candidate]:
        """The definition of convexity, where one point is a mixture of two others."""
        f, _, region, _ = convexity.args
        own, law = points.of(instance(f, x := Term(f.args[1].op, name="?0")), x)[:_MAX_POINTS], definition_of(convexity)
        for z in own:
            for a, b in combinations([point for point in own if point is not z], 2):
                if (weights := self._mixture(z, a, b)) is not None and all(map(self.holds, within(region, a, b))):
                    chord = law.at(a, b, weights[0]).args[1].args[1]

                    def below(
                        beta: Term, a: Term = a, b: Term = b, alpha: Term = weights[0], chord: Term = chord
                    ) -> Term:
                        return instance(f, alpha * a + beta * b) <= chord

                    yield Candidate(below(weights[1]), partial(self._use_chord, law, a, b, weights, below), 0.9)

    def _use_chord(
        self, law: Law, a: Term, b: Term, weights: tuple[Term, Term], below: Callable[[Term], Term], branch: Branch
    ) -> None:
        law.use(branch, a, b, weights[0])
        self._reweigh(branch, below, *weights)

    def _structural(self, found: list[Candidate], lengths: bool) -> Iterator[Candidate]:
        """What holds of the norms, matrices and sums in the goal and in other candidates."""
        branch, poly = self.branch, self.branch.algebra.poly
        facts = [self.goal, *(each.fact for each in found)]
        atoms = list(dict.fromkeys(atom for fact in facts for atom in branch.atoms_of(poly(gap_of(fact)))))
        atoms += (
            x
            for atom in list(atoms)
            if atom.op in ("abs", "max", "min")
            for x in branch.atoms_of(poly(Term("+", *atom.args)))
        )
        odd = {branch.algebra.atoms[x] for fact in facts for x in unsquared(branch, gap_of(fact)) if lengths}
        yield from self.norms.candidates(branch, [x for x in atoms if measure(x) and (x.op != "norm" or x in odd)])
        products = [atom for atom in atoms if atom.op == "dot"]
        products += (
            x for atom in atoms if atom.op == "norm" for x in branch.atoms_of(poly(Term("dot", *atom.args * 2)))
        )
        products = [atom for atom in dict.fromkeys(products) if atom.op == "dot"]
        sides = (side.args[1] if side.op == "@" else side for x in products for side in x.args if has_matrix(x))
        for fact, (x, y) in (
            product(self.hypotheses["psd"], combinations(distinct(branch, sides)[:3], 2)) if lengths else ()
        ):
            law = form_cauchy_schwarz(
                self.prover, fact.args[0], definition_of(Term("symmetric", *fact.args)), definition_of(fact)
            )
            yield from self._instances(law, (x, y))
            products += (
                each
                for u, v in product((x, y), repeat=2)
                for each in branch.atoms_of(poly(Term("dot", u, Term("@", fact.args[0], v))))
            )
        symmetric = {fact.args[0]: definition_of(fact) for fact in self.hypotheses["symmetric"]}
        yield from transpositions(branch, products, symmetric)
        vectors = distinct(branch, (side for each in products for side in each.args))
        for equation in (each for each in found if each.fact.op == "==" and each.fact.args[0].sort == VECTOR):
            yield from (self._tested(equation, vector) for vector in vectors)
        for total in (atom for atom in atoms if atom.op == "sum" and atom.sort == NUMBER):
            for condition, fact in (part.args for part in conjuncts(total.operator.definition(total, *total.args))):
                if self.holds(condition):
                    yield self._carried(Candidate(fact, lambda b, total=total: b.axiom("definition", total), 0.3))

    def _tested(self, equation: Candidate, vector: Term) -> Candidate:
        hole = Term("vector", name="h'")

        def argument(branch: Branch) -> None:
            equation.argument(branch)
            branch.axiom("congruence", Term("dot", hole, vector), hole, *equation.fact.args)

        return Candidate(equal(*(Term("dot", side, vector) for side in equation.fact.args)), argument, 0.1)
