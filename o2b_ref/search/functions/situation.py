"""All that may bear on one goal: its equations written out, the points that occur, and the laws that hold at them."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cached_property, partial
from itertools import islice, product

from ...kernel.geometry import EUCLIDEAN, SPACE, size
from ...kernel.terms import NUMBER, ONE, TRUE, VECTOR, Term
from ..branch import INEQUALITIES, Branch, subterms, suppose
from ..proving import Method, Proving
from .equations import Equations
from .gradients import Gradients
from .ground import from_only
from .hypotheses import Hypotheses, is_plain
from .laws import Candidate, Law, parts_of
from .matching import Points, is_ground, opened
from .mixtures import mixtures
from .norms import Norms
from .recursions import linearity, recursions
from .segments import Segments
from .spans import distinct

_COMPARISONS = (*INEQUALITIES, "==")
_SIDE_GOAL = "side goal"  # in `Branch.done`: a condition of a law is being proved, so no other gets a search


class Situation:
    """It takes steps in its branch, which should be one for this goal alone. `prove` is for side goals."""

    def __init__(self, prover: Proving, norms: Norms, branch: Branch, goal: Term, prove: Method) -> None:
        self.prover, self.norms, self.branch, self._prove = prover, norms, branch, prove
        self.hypotheses = hypotheses = Hypotheses(branch, about=goal)
        for rule in (recursions, linearity):
            for equation in list(rule(prover, branch, goal, hypotheses["relation"])):
                hypotheses.add(equation)
        self.gradients = Gradients(prover, hypotheses)
        self.segments = Segments(prover, hypotheses, norms, self.gradients)
        self.rewritten = Equations(branch)
        self.terms, self.laws = [goal, *hypotheses["relation"]], [Law(fact) for fact in hypotheses["all"]]
        self._known = list(hypotheses["relation"])
        self.members, self._conditions = list(hypotheses["in"]), dict[Term, bool]()
        self._add_first_order_laws()
        self._add_equations()

    @cached_property
    def goal(self) -> Term:
        return self.rewritten(self.terms[0])

    @cached_property
    def relations(self) -> list[Term]:
        """The known relations that have not become rules, rewritten."""
        facts = (self.rewritten.carry(self.branch, fact) for fact in self._known)
        return [fact for fact in dict.fromkeys(facts) if self.branch.algebra.poly(fact.args[0] - fact.args[1]).terms]

    def subterms(self, op: str) -> list[Term]:
        terms = [self.terms[0], *self._known, *self.members, *(opened(law)[1] for law in self.laws)]
        return distinct(self.branch, (x for term in terms for x in subterms(term) if x.op == op and is_ground(x)))

    def _add_first_order_laws(self) -> None:
        branch, segments, hypotheses = self.branch, self.segments, self.hypotheses
        for projection in self.subterms("proj"):
            self.members.append(branch.axiom("definition", projection))
            self.laws.append(segments.obtuse_angle(projection))
        for found in (found for fact in hypotheses["subgradient"] for found in segments.optimality(branch, fact)):
            if isinstance(found, Law):
                self.laws.append(found)
            else:
                self._known.append(found)
        lower = {fact: law for fact in hypotheses["strongly_convex"] if (law := segments.tangent(branch, fact))}
        self.laws += lower.values()
        bounded = (fact for fact in hypotheses["lipschitz"] if self.subterms("grad"))
        self.laws += filter(None, (segments.slope_bound(branch, fact) for fact in bounded))
        for smoothness in hypotheses["smooth"]:
            f, constant, norm = smoothness.args
            above, below = segments.descent(smoothness, ONE), segments.descent(smoothness, -ONE)
            own = {
                fact: law for fact, law in lower.items() if branch.algebra.poly(fact.args[0]) == branch.algebra.poly(f)
            }
            self.laws += [above] if own else [above, below]
            bounds = [(fact.args[1], law) for fact, law in own.items() if fact.args[2:] == (SPACE, EUCLIDEAN)]
            for mu, law in bounds if norm == EUCLIDEAN else ():
                if self.prover.refuter.easy(branch, mu <= constant):
                    self.laws.append(segments.interpolation(f, mu, constant, law, above))

    def _add_equations(self) -> None:
        """Those that are stated, those that the chain rule gives, and the instances of laws that define a function."""
        branch, pending = self.branch, [fact for fact in self._known if fact.op == "=="]
        formulas = (self.gradients.formula(branch, gradient) for gradient in self.subterms("grad"))
        pending += (equation for equation in formulas if equation is not None)
        points = Points(branch, [self.terms[0], *self._known], self.written(), self.rewritten)
        for law in (Law(fact) for fact in self.hypotheses["all"]):
            variables, body = opened(law)
            if any(fact.op == "==" and not is_plain(fact) and fact.args[0].op != "floor" for _, fact in parts_of(body)):
                for values in points.tuples(variables, body):
                    for candidate in self.instances(law, values):
                        if candidate.fact.op == "==" and candidate.argument(branch) is not False:
                            pending.append(candidate.fact)
        for equation in sorted(dict.fromkeys(pending), key=lambda fact: min(side.nodes for side in fact.args)):
            self._known = [fact for fact in self._known if fact != equation]
            if branch.knows(equation) and not self.rewritten.add(equation):
                self._known.append(equation)
        self.members = [self.rewritten.carry(branch, fact) for fact in self.members]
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
        (point, region), poly = membership.args, self.branch.algebra.poly
        members = distinct(self.branch, (fact.args[0] for fact in self.members if poly(fact.args[1]) == poly(region)))
        for mixture in islice(mixtures(self.prover, self.branch, point, members), 1):
            mixture.add_membership(self.branch, region)
            self.members.append(membership)

    def written(self) -> list[Term]:
        """The points that are members of sets, then the vectors and numbers that the goal is made of."""
        goal = self.rewritten(self.terms[0])
        sides = [x for part in subterms(goal) if part.op in ("dot", "norm", "length", "dual") for x in part.args]
        names = [part for part in subterms(goal) if part.name]
        return [x for x in (*(fact.args[0] for fact in self.members), *names, *sides) if x.sort in (NUMBER, VECTOR)]

    def carried(self, candidate: Candidate) -> Candidate:
        """The same fact, rewritten."""

        def argument(branch: Branch) -> None:
            candidate.argument(branch)
            self.rewritten.carry(branch, candidate.fact)

        return Candidate(self.rewritten(candidate.fact), argument, candidate.weight)

    def instances(self, law: Law, values: Sequence[Term], thorough: bool = False) -> Iterator[Candidate]:
        """The relations of a law at some values, where their conditions hold. If `thorough`, those get a search."""
        for conditions, fact in parts_of(law.at(*values)):
            if fact.op in _COMPARISONS and all(self.holds(x) or (thorough and self._sought(x)) for x in conditions):
                yield Candidate(fact, lambda branch: law.use(branch, *values), law.weight)

    def slope_bounds(self) -> Iterator[Candidate]:
        """That a subgradient of a Lipschitz function is no longer than the constant."""
        poly, whole = self.branch.algebra.poly, (SPACE, EUCLIDEAN)
        for lipschitz, fact in product(self.hypotheses["lipschitz"], self.hypotheses["subgradient"]):
            g, f, _, region = fact.args
            applies = poly(f) == poly(lipschitz.args[0]) and (region, EUCLIDEAN) == lipschitz.args[2:] == whole
            bound = size(EUCLIDEAN, g) <= lipschitz.args[1]
            if applies and g in subterms(self.goal) and _SIDE_GOAL not in self.branch.done:
                yield Candidate(
                    bound,
                    partial(from_only, facts=[lipschitz, fact], goal=bound, method=partial(self._side_goal, bound)),
                )

    def _sought(self, condition: Term) -> bool:
        if condition.op not in INEQUALITIES or is_plain(condition) or _SIDE_GOAL in self.branch.done:
            return False

        return suppose(self.branch, TRUE, condition, partial(self._side_goal, condition), stated=False)

    def _side_goal(self, goal: Term, branch: Branch) -> bool:
        branch.done.add(_SIDE_GOAL)
        return self._prove(branch, goal)
