"""The order of the search on a goal with random names.

The goal's logic is taken apart first. A relation is then tried as algebra about its means, as written and in normal
form, then at each outcome, then with the standard inequalities for its means, and last by induction.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from itertools import product

from ...kernel.formulas import YES
from ...kernel.terms import NUMBER, OUTCOME, RELATIONS, Term, instance, substitute
from ...language.randomness import OMEGA
from ..branch import Branch, denial, generalise, subterms, suppose
from ..clock import Clock
from ..prover import Prover
from . import consequences
from .algebra import Algebra
from .events import by_events, indicators_in
from .hypotheses import Hypothesis, Values, taken_apart
from .induction import INDUCTING, by_induction, on_a_limit
from .information import is_independent, is_known
from .lifting import by_lifting, conditions_in, gap_of, remainders
from .means import Means, is_conditional, towered
from .parts import FOLDS, has_means, is_algebraic, means_in, occurrences, outcomes_of, with_hole
from .scopes import hole_for, in_range, privately, settled, visit

_ALGEBRA_SECONDS = (0.4, 1.2, 3.0, 6.0)  # for one attempt, at each level
_MAX_EVENTS = 5
LIFTED = "lifted"  # in `Branch.done`: the goal is what must hold at one outcome, for a relation between means


class ProbabilityProver(Prover):
    def __init__(self, clock: Clock) -> None:
        super().__init__(clock)
        self.algebra, self.means = Algebra(clock), Means(self)
        self._parts: dict[Term, list[Hypothesis]] = {}

    def new_index(self) -> Term:
        return self.new_variable(Term("int", name="k"))

    def new_variable(self, like: Term) -> Term:
        """Its name is none that the general prover makes up."""
        name = super().new_variable(like).name.replace("'", "''").replace("?", "x")
        return Term(like.op, name=name)

    def hypotheses(self, branch: Branch, *operators: str) -> list[Hypothesis]:
        """Those whose assertion has one of these operators, or else all."""
        for fact, _ in branch.stated:
            if fact not in self._parts:
                self._parts[fact] = list(taken_apart(branch, fact))
        found = dict.fromkeys(each for fact, _ in branch.stated for each in self._parts[fact])
        return [each for each in found if not operators or each.body.op in operators]

    def has_sign(self, branch: Branch, goal: Term) -> bool:
        """A side condition on numbers that are not random."""
        return consequences.has_evident_sign(self, branch, goal) or self.by_algebra(branch, goal, 0)

    def prove(self, branch: Branch, goal: Term, level: int) -> bool:
        if branch.knows(goal):
            return True
        self.refuter.clock.check()
        goal = denial(goal.args[0]) if goal.op == "not" else goal
        if is_algebraic(goal) and not has_means(goal) and goal.op not in ("and", "if", "implies", *RELATIONS):
            if self.by_algebra(branch, goal, level):
                return True
        match goal.op, goal.args:
            case "and", parts:
                return privately(branch, goal, lambda inner: all(self._prove_and_state(inner, x, level) for x in parts))
            case (("if" | "implies"), (condition, fact)):
                return suppose(branch, condition, fact, lambda inner: self.prove(inner, fact, level), stated=False)
            case "all", (_, variable):
                return generalise(branch, goal, x := self.new_variable(variable), lambda inner, body: self._at(inner, x, body, level))
            case "forall", _:
                directly = self.for_each(branch, goal, lambda inner, k: self.prove(inner, instance(goal, k), level))
                return directly or by_induction(self, branch, goal, level)
            case "known", (x, information):
                return is_known(self, branch, x, information)
            case "independent", (x, y):
                return is_independent(self, branch, x, y)
            case "same_law", _:
                return self._same_law(branch, goal, level)
        if goal.op in RELATIONS:
            return self.refuter.easy(branch, goal) or privately(branch, goal, lambda inner: self._relation(inner, goal, level))
        if is_algebraic(goal) and has_means(goal) and self.by_algebra(branch, goal, level):
            return True
        meaning = goal.meaning if goal.op != "exists" and (has_means(goal) or not is_algebraic(goal)) else None
        return meaning is not None and self.prove(branch, meaning, level)

    def _prove_and_state(self, branch: Branch, goal: Term, level: int) -> bool:
        if not self.prove(branch, goal, level):
            return False
        branch.stated.append((goal, False))
        return True

    def _at(self, branch: Branch, x: Term, body: Term, level: int) -> bool:
        if x.sort == OUTCOME:
            visit(branch, x)
        return self.prove(branch, body, level)

    def _same_law(self, branch: Branch, goal: Term, level: int) -> bool:
        for each in self.hypotheses(branch, "same_law"):
            for values in each.places(branch, [goal]):
                if (law := each.use(self, branch, values | each.at(OMEGA))) is not None and not branch.knows(goal):
                    for x, y in (law.args, law.args[::-1]):
                        for side in goal.args:
                            old = instance(x, OMEGA)
                            pattern = with_hole(instance(side, OMEGA), old, hole := hole_for(old))
                            if OMEGA not in pattern.free:
                                branch.axiom("equal_laws", x, y, hole, hole)
                                branch.axiom("equal_laws", y, x, hole, hole)
                                branch.axiom("equal_laws", x, y, pattern, hole)
                                branch.axiom("equal_laws", y, x, pattern, hole)
        if not branch.knows(goal):
            self.prove(branch, branch.axiom("definition", goal).args[0], level)
        return branch.knows(goal)

    # Relations

    def _relation(self, branch: Branch, goal: Term, level: int) -> bool:
        if not has_means(goal):
            return self._at_an_outcome(branch, goal, level) or (
                any(has_means(each.body) for each in self.hypotheses(branch)) and self._in_normal_form(branch, goal, level)
            )
        normal = self.means.normal.restated(branch, goal)
        if self.refuter.easy(branch, normal.after):
            return normal.backwards(branch)
        stated = {branch.algebra.poly(x) for x in means_in(*(each.body for each in self.hypotheses(branch)))}
        has_folds = any(bound for _, bound in occurrences(goal))
        is_about_stated = has_folds or any(each.variables for each in self.hypotheses(branch) if has_means(each.body))
        is_about_stated = is_about_stated or stated.issuperset(map(branch.algebra.poly, means_in(goal)))
        if (is_about_stated or outcomes_of(goal)) and self._at_an_outcome(branch, goal, level):
            return True
        if self._in_normal_form(branch, goal, level):
            return True
        if goal.op != "!=" and LIFTED not in branch.done and self._by_lifting(branch, goal, level):
            return True
        if goal.op == "==" and goal.args[0].sort == NUMBER and LIFTED not in branch.done:
            if all(self._by_lifting(branch, Term(op, *goal.args), level) for op in ("<=", ">=")):
                return True
        return INDUCTING not in branch.done and LIFTED not in branch.done and on_a_limit(self, branch, goal, level)

    def _at_an_outcome(self, branch: Branch, goal: Term, level: int) -> bool:
        """As algebra, where need be for each value of the goal's indicators."""

        def leaf(inner: Branch, part: Term) -> bool:
            return consequences.has_evident_sign(self, inner, part) or self.by_algebra(inner, part, level)

        if 0 < len(indicators_in(branch, goal)) <= _MAX_EVENTS:
            return by_events(branch, goal, leaf, lambda inner, event: self.prove(inner, event, level))
        return leaf(branch, goal)

    def _in_normal_form(self, branch: Branch, goal: Term, level: int) -> bool:
        normal = self.means.normal.restated(branch, goal)
        facts = self.facts_for(branch, goal, normal.after)
        return self._from(branch, normal.after, facts, level) and normal.backwards(branch)

    def facts_for(self, branch: Branch, goal: Term, normal: Term) -> list[Term]:
        """The hypotheses in normal form, with what follows at once for the means that occur."""
        written = self.stated_for(branch, goal, normal)
        facts = self.in_normal_form(branch, written, throughout=True)
        terms = [normal, *(x for x in facts if has_means(x) and x.op in RELATIONS)]
        facts += self._about(branch, [goal, *written], terms)
        if has_means(normal):
            facts += consequences.averaged_throughout(self, branch, [normal])
        for fold in dict.fromkeys(x for x in subterms(normal) if x.op in FOLDS and has_means(x.args[0])):
            k = self.new_variable(fold.args[1])
            body = instance(fold, k)
            facts += in_range(branch, k, fold.args[2], fold.args[3], lambda inner, body=body: self._about(inner, [], [body]))
        return list(dict.fromkeys(facts))

    def _about(self, branch: Branch, written: Sequence[Term], terms: Sequence[Term]) -> list[Term]:
        facts = self.in_normal_form(branch, consequences.averaged(self, branch, terms))
        seen: set[object] = set()
        for _ in range(2):
            for mean in means_in(*terms, *facts):
                if (poly := branch.algebra.poly(mean)) not in seen:
                    seen.add(poly)
                    facts += self.in_normal_form(branch, consequences.conditioned(self, branch, mean))
        seen.clear()
        for mean in means_in(*written, *terms, *facts):
            if (poly := branch.algebra.poly(mean)) not in seen:
                seen.add(poly)
                facts += self.in_normal_form(branch, consequences.signs(self, branch, mean))
        return facts

    def in_normal_form(self, branch: Branch, facts: Iterable[Term], throughout: bool = False) -> list[Term]:
        """Known facts, restated. With `throughout`, so is what stands under their quantifiers."""
        found = []
        for fact in list(facts):
            if throughout and fact.op in ("forall", "all") and has_means(fact):
                for each in taken_apart(branch, fact):

                    def method(inner: Branch, values: Values, each: Hypothesis = each) -> list[Term]:
                        return self.in_normal_form(inner, [x for x in [each.use(self, inner, values)] if x is not None])

                    found += each.throughout(self, branch, {}, method)
            elif (same := self.means.normal.restated(branch, fact)).forwards(branch):
                found.append(same.after)
        return [fact for fact in found if branch.algebra.formula(fact) != YES]

    def _by_lifting(self, branch: Branch, goal: Term, level: int) -> bool:
        gap, op = gap_of(goal)
        facts = [*self.stated_for(branch, goal), *self._summed(branch, goal)]
        for multiples in remainders(self, branch, gap, op, facts):
            rest = Term("+", gap, *(-x for x in multiples))
            for like in conditions_in(branch, goal):
                if self._each_outcome(branch, rest, op, like, level):
                    branch.sign(Term("+", rest, *multiples)) if multiples else None
                    return settled(branch, goal) or self._from(branch, goal, [*facts, Term(op, rest, rest * 0), *(x >= 0 for x in multiples)], level)
        return False

    def _each_outcome(self, branch: Branch, gap: Term, op: str, like: Term, level: int) -> bool:
        def pointwise(inner: Branch, goal: Term) -> bool:
            inner.done.add(LIFTED)
            return self.refuter.easy(inner, goal) or self._at_an_outcome(inner, goal, level)

        return by_lifting(self, branch, gap, op, like, pointwise)

    def _summed(self, branch: Branch, goal: Term) -> Iterator[Term]:
        yield from ()

    # Algebra

    def stated_for(self, branch: Branch, *terms: Term) -> list[Term]:
        """The hypotheses that are algebra, at the terms' outcomes, and those about means also at the terms' indices."""
        found, outcomes = [], outcomes_of(*terms) or outcomes_of(*(fact for fact, _ in branch.stated)) or [OMEGA]
        for each in self.hypotheses(branch):
            if not is_algebraic(each.body):
                continue
            for outcome in outcomes if each.outcomes else outcomes[:1]:
                found += self._quantified(branch, each, each.at(outcome))
                for values in each.places(branch, terms) if each.variables and has_means(each.body) else ():
                    found += [x for x in [each.use(self, branch, values | each.at(outcome))] if x is not None]
        return list(dict.fromkeys(found))

    def _quantified(self, branch: Branch, each: Hypothesis, values: Values) -> list[Term]:
        for layer, x in each.layers[:1]:
            if x is not None and x in values:
                branch.axiom("all_instance", layer, values[x])
        if is_algebraic(fact := each.written(values)) and settled(branch, fact):
            return [fact]
        return each.throughout(self, branch, values, lambda inner, at: [x for x in [each.use(self, inner, at)] if x is not None])

    def by_algebra(self, branch: Branch, goal: Term, level: int, more: Sequence[Term] = ()) -> bool:
        """From the hypotheses as they are written, and `more` that is known."""
        return self._from(branch, goal, [*self.stated_for(branch, goal), *more], level)

    def _from(self, branch: Branch, goal: Term, facts: Sequence[Term], level: int) -> bool:
        if self.refuter.easy(branch, goal):
            return True
        return is_algebraic(goal) and self.algebra.prove(branch, goal, facts, max(level, 1), _ALGEBRA_SECONDS[level])
