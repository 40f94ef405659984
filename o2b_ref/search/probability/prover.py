"""The prover for goals with random names. It takes a goal's logic apart, and hands each relation to `relations`."""

from __future__ import annotations

from collections.abc import Sequence

from ...kernel.terms import ONE, OUTCOME, RELATIONS, ZERO, Term, instance, substitute
from ...language.randomness import OMEGA
from ..branch import Branch, denial, generalise, suppose
from ..clock import Clock
from ..prover import Prover
from ..shapes import has_choices
from . import consequences
from .algebra import Algebra
from .facts import Facts
from .hypotheses import Hypothesis, taken_apart
from .induction import by_induction
from .information import has_same_law, is_independent, is_known
from .means import Means
from .objectives import jensen
from .parts import has_means, is_algebraic, outcomes_of, random_names
from .pointwise import at_an_outcome
from .relations import forwards, prove_relation
from .scopes import privately, visit

_ALGEBRA_SECONDS = (0.4, 1.2, 3.0, 6.0)  # for one attempt, at each level
CONJUNCT = "conjunct"  # in `Branch.done`: the goal is within one part of a step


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
                branch, goal, lambda inner: prove_relation(self, inner, goal, level)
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
        forwards(self, branch, ONE <= ZERO, level)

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

    def pointwise(self, branch: Branch, goal: Term, level: int) -> bool:
        return at_an_outcome(self, branch, goal, level)

    def by_algebra(self, branch: Branch, goal: Term, level: int, more: Sequence[Term] = ()) -> bool:
        """From the hypotheses as they are written, and `more` that is known."""
        return branch.knows(goal) or self.from_facts(branch, goal, [*self.facts.stated(branch, goal), *more], level)

    def from_facts(self, branch: Branch, goal: Term, facts: Sequence[Term], level: int) -> bool:
        if self.refuter.easy(branch, goal):
            return True
        return is_algebraic(goal) and self.algebra.prove(branch, goal, facts, max(level, 1), _ALGEBRA_SECONDS[level])
