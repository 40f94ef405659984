"""The order of the search on a goal with random names.

The goal's logic is taken apart first. A relation is then tried as algebra about its means, as written and in normal
form, then at each outcome, then with the standard inequalities for its means, and last by induction.
"""

from __future__ import annotations

from collections.abc import Sequence

from ...kernel.terms import NUMBER, ONE, OUTCOME, RELATIONS, ZERO, Term, implies, instance, substitute
from ...language.randomness import OMEGA
from ..branch import INEQUALITIES, Branch, denial, generalise, suppose
from ..clock import Clock
from ..prover import Prover
from ..shapes import has_choices
from . import consequences
from .algebra import Algebra
from .concentration import by_concentration
from .events import by_events, indicators_in
from .facts import Facts
from .hypotheses import Hypothesis, taken_apart
from .inclusion import POINTWISE, by_inclusion
from .induction import INDUCTING, by_induction, on_a_limit
from .information import has_same_law, is_independent, is_known, times_for
from .lifting import by_conditioning, by_lifting, conditions_in, gap_of, remainders
from .matching import is_same
from .means import UNROLL, Means
from .objectives import jensen
from .objectives import strategy as objectives
from .parts import has_means, is_a_probability, is_algebraic, means_in, outcomes_of, random_names, with_hole
from .scopes import in_both_cases, privately, settled, visit
from .unions import counts, summed

_ALGEBRA_SECONDS = (0.4, 1.2, 3.0, 6.0)  # for one attempt, at each level
_MAX_EVENTS = 5
CONJUNCT = "conjunct"  # in `Branch.done`: the goal is within one part of a step
CONDITIONED = "conditioned"  # in `Branch.done`: the goal is the conditional form of another


class ProbabilityProver(Prover):
    def __init__(self, clock: Clock, *, with_library: bool = True) -> None:
        super().__init__(clock)
        self.with_library = with_library
        self.algebra, self.means, self.facts = Algebra(clock), Means(self), Facts(self)
        self.conjunct: Term | None = None  # the link of a step, or the condition for its value, that was tried last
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

    def outcome_of(self, branch: Branch) -> Term:
        """The one that the branch took up last."""
        return branch.witnesses[-1]

    def has_sign(self, branch: Branch, goal: Term) -> bool:
        """A side condition on numbers that are not random."""
        return consequences.has_evident_sign(self, branch, goal) or self.by_algebra(branch, goal, 0)

    def prove(self, branch: Branch, goal: Term, level: int) -> bool:
        if branch.knows(goal):
            return True
        self.refuter.clock.check()
        goal = denial(goal.args[0]) if goal.op == "not" else goal
        if self.is_an_instance(branch, goal):
            return True
        is_plain = is_algebraic(goal) and not has_means(goal) and goal.op not in ("and", "if", "implies", *RELATIONS)
        has_events = goal.op in ("all", "forall") and has_choices(goal)  # each is taken case by case, at an index
        if is_plain and not has_events and self.by_algebra(branch, goal, level):
            return True
        match goal.op, goal.args:
            case "and", parts:
                return privately(branch, goal, lambda inner: all(self._prove_and_state(inner, x, level) for x in parts))
            case (("if" | "implies"), (condition, fact)):
                return suppose(branch, condition, fact, lambda inner: self.prove(inner, fact, level), stated=False)
            case "all", (_, variable):
                return generalise(
                    branch, goal, x := self.new_variable(variable), lambda inner, body: self._at(inner, x, body, level)
                )
            case "forall", _:
                directly = self.for_each(branch, goal, lambda inner, k: self.prove(inner, instance(goal, k), level))
                return directly or by_induction(self, branch, goal, level)
            case "known", (x, information):
                return is_known(self, branch, x, information)
            case "independent", (x, y):
                return is_independent(self, branch, x, y)
            case "same_law", _:
                return has_same_law(self, branch, goal, level)
        if goal.op in RELATIONS:
            return self.refuter.easy(branch, goal) or privately(
                branch, goal, lambda inner: self._relation(inner, goal, level)
            )
        if goal.op == "in" and jensen.is_member(self, branch, goal):
            return True
        if is_algebraic(goal) and has_means(goal) and self.by_algebra(branch, goal, level):
            return True
        meaning = goal.meaning if goal.op != "exists" and (has_means(goal) or not is_algebraic(goal)) else None
        return meaning is not None and self.prove(branch, meaning, level)

    def is_an_instance(self, branch: Branch, goal: Term, depth: int = 2) -> bool:
        """Of one hypothesis, whose conditions plainly hold or are such instances too."""
        if goal.op == "and":
            return all(branch.knows(x) or self.is_an_instance(branch, x, depth) for x in goal.args)
        for each in self.hypotheses(branch, goal.op) if depth else ():
            if not each.layers or not random_names(each.body) <= random_names(goal):
                continue
            for values in each.places(branch, [goal]):
                values |= each.at((outcomes_of(goal) or [OMEGA])[-1])
                if branch.algebra.formula(substitute(each.body, values)) != branch.algebra.formula(goal):
                    continue
                if each.use(self, branch, values, depth - 1) is not None:
                    return branch.knows(goal)
        return False

    def contradict(self, branch: Branch, level: int) -> None:
        """Try to show that the hypotheses cannot all hold."""
        self._forwards(branch, ONE <= ZERO, level)

    def _prove_and_state(self, branch: Branch, goal: Term, level: int) -> bool:
        if is_outermost := branch.first_time(CONJUNCT):
            self.conjunct = goal
        if not self.prove(branch, goal, level):
            return False
        branch.done -= {CONJUNCT} if is_outermost else set()
        branch.stated.append((goal, False))
        return True

    def _at(self, branch: Branch, x: Term, body: Term, level: int) -> bool:
        if x.sort == OUTCOME:
            visit(branch, x)
        return self.prove(branch, body, level)

    # Relations

    def _relation(self, branch: Branch, goal: Term, level: int) -> bool:
        if POINTWISE in branch.done:
            return self.pointwise(branch, goal, level)
        averages = [each for each in self.hypotheses(branch) if has_means(each.body)]
        if not has_means(goal):
            return self.pointwise(branch, goal, level) or (bool(averages) and self._forwards(branch, goal, level))
        with self.refuter.clock.share(0.5):
            if by_inclusion(self, branch, goal, level):
                return True
        with self.refuter.clock.share(0.9):
            if self.with_library and by_concentration(self, branch, goal, level):
                return True
        normal = self.means.normal.restated(branch, goal)
        if self.refuter.easy(branch, normal.after):
            return normal.backwards(branch)
        if objectives.at_first(self, branch, goal, level):
            return True
        is_outermost = INDUCTING not in branch.done and CONDITIONED not in branch.done
        if (inducts := is_outermost and _has_a_random_fold(normal.after)) and self._briefly(branch, goal, level):
            return True
        stated = {branch.algebra.poly(x) for x in means_in(*(each.body for each in averages))}
        if (
            not any(isinstance(mark, tuple) and mark[0] == UNROLL for mark in branch.done)
            and (
                outcomes_of(goal)
                or any(each.variables for each in averages)
                or stated.issuperset(map(branch.algebra.poly, means_in(goal)))
            )
            and self.pointwise(branch, goal, level)
        ):
            return True
        if self._forwards(branch, goal, level):
            return True
        if objectives.at_last(self, branch, goal, level):
            return True
        if goal.op == "==" and goal.args[0].sort == NUMBER:
            halves = [Term(op, *goal.args) for op in ("<=", ">=")]
            if all(self._backwards(branch, half, level) for half in halves):
                return True
        return (is_outermost and (level > 0 or not inducts) and on_a_limit(self, branch, goal, level)) or (
            self._in_either_order(branch, goal, level)
        )

    def _in_either_order(self, branch: Branch, goal: Term, level: int) -> bool:
        """Of two integers that differ, one is the earlier."""
        for each in self.hypotheses(branch, "!="):
            a, b = each.body.args
            if each.layers or a.op != "int" or b.op != "int":
                continue
            if branch.truth(branch.algebra.formula(a < b))[0] is None:
                return in_both_cases(branch, a < b, goal, lambda inner, _: self.prove(inner, goal, level))
        return False

    def _briefly(self, branch: Branch, goal: Term, level: int) -> bool:
        with self.refuter.clock.share(0.3):
            return on_a_limit(self, branch, goal, level)
        return False

    def pointwise(self, branch: Branch, goal: Term, level: int) -> bool:
        """As algebra from the hypotheses as they are written, and for each value of the goal's indicators."""

        def holds(inner: Branch, event: Term) -> bool:
            def plainly(scope: Branch) -> bool:
                scope.done.add(POINTWISE)
                return self.prove(scope, event, level) or self._by_contraposition(scope, event, level)

            return privately(inner, event, plainly)

        def leaf(inner: Branch, part: Term) -> bool:
            if consequences.has_evident_sign(self, inner, part):
                return True
            bounds = list(counts(self, inner, part, holds)) if part.op in INEQUALITIES else []
            rest = part
            for bound in reversed(bounds):  # the count of events is done with, and what is left is about numbers
                rest = with_hole(rest, bound.args[0], bound.args[1])
            if rest != part and self.by_algebra(inner, rest, level) and self.refuter.linear(inner, part):
                return True
            return self.by_algebra(inner, part, level, bounds)

        if 0 < len(indicators_in(branch, goal)) <= _MAX_EVENTS:
            return by_events(branch, goal, leaf, holds)
        return leaf(branch, goal)

    def _by_contraposition(self, branch: Branch, goal: Term, level: int) -> bool:
        """Where no index can be named for an `exists`, its failure may refute the case in hand."""
        case = branch.stated[-1][0]
        if goal.op != "exists" or case.op not in INEQUALITIES:
            return False
        return self.prove(branch, implies(denial(goal), denial(case)), level) and settled(branch, goal)

    def _forwards(self, branch: Branch, goal: Term, level: int) -> bool:
        """In normal form, from what is known of the means that occur. The standard inequalities are the last resort."""
        normal = self.means.normal.restated(branch, goal)
        facts = self.facts.immediate(branch, goal, normal.after)
        if not self.from_facts(branch, normal.after, facts, level):
            with self.refuter.clock.share(0.6):
                if has_means(goal) and self._backwards(branch, goal, level):
                    return True
            more = self.facts.standard(branch, goal, normal.after, facts)
            if not (more and self.from_facts(branch, normal.after, [*facts, *more], level)):
                return False
        return normal.backwards(branch)

    def _backwards(self, branch: Branch, goal: Term, level: int) -> bool:
        """Take off multiples of the hypotheses, and prove the rest at each outcome, or given the past."""
        if goal.op == "!=":
            return False
        (gap, op), facts = (
            gap_of(goal),
            [*self.facts.stated(branch, goal), *summed(self, branch, self.hypotheses(branch))],
        )
        times = [] if CONDITIONED in branch.done else times_for(self, branch, goal)

        def at_an_outcome(inner: Branch, part: Term) -> bool:
            if self.pointwise(inner, part, level):
                return True
            normal = self.means.normal.restated(inner, part) if has_means(part) else None
            if normal is None or inner.algebra.formula(normal.after) == inner.algebra.formula(part):
                return False
            return self.pointwise(inner, normal.after, level) and normal.backwards(inner)

        def given_the_past(inner: Branch, part: Term) -> bool:
            inner.done.add(CONDITIONED)
            return self.prove(inner, part, level)

        for multiples in remainders(self, branch, gap, op, facts):
            rest = Term("+", gap, *(-x for x in multiples))
            for like in conditions_in(branch, goal):
                finer = (past for past in times if not (like.args[1:] and is_same(branch, past, like.args[1])))
                if by_lifting(self, branch, rest, op, like, at_an_outcome) or any(
                    by_conditioning(self, branch, rest, op, like, past, given_the_past) for past in finer
                ):
                    if multiples:
                        branch.sign(Term("+", rest, *multiples))
                    return settled(branch, goal)
        return False

    # Algebra

    def by_algebra(self, branch: Branch, goal: Term, level: int, more: Sequence[Term] = ()) -> bool:
        """From the hypotheses as they are written, and `more` that is known."""
        return branch.knows(goal) or self.from_facts(branch, goal, [*self.facts.stated(branch, goal), *more], level)

    def from_facts(self, branch: Branch, goal: Term, facts: Sequence[Term], level: int) -> bool:
        if self.refuter.easy(branch, goal):
            return True
        return is_algebraic(goal) and self.algebra.prove(branch, goal, facts, max(level, 1), _ALGEBRA_SECONDS[level])


def _has_a_random_fold(term: Term) -> bool:
    """Is there a product under a mean, or a sum in an exponent?"""
    parts = (part for mean in means_in(term) if not is_a_probability(mean) for part in mean.walk())
    return any(x.op == "prod" or (x.op == "exp" and any(y.op == "sum" for y in x.walk())) for x in parts)
