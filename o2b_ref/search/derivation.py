"""The proof of a claim, step by step. A later attempt, with more effort, resumes where the last one stopped."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from ..claims.claim import Claim, Step, Use
from ..kernel.proofs import lemma_instance
from ..kernel.steps import AtomsStep, UseStep
from ..kernel.terms import FALSE, RELATIONS, TRUE, TRUTH, Term, all_of, instance, negation, substitute
from ..kernel.validity import domain, valid
from ..language.elaborator import parse
from ..language.printing import show
from .branch import INEQUALITIES, Branch, Justification, branch_of, complement, generalise, suppose
from .clock import Clock, TimedFuel, uncounted
from .encoding import encode_proof
from .prover import Prover
from .replay import is_justified, reaches
from .sums.sequences import add_invariant_signs, recursions
from .theories.selection import instantiate


class Derivation:
    """How far the proof of a claim has come. The claim's conclusion counts as the last of `steps`."""

    def __init__(self, claim: Claim, clock: Clock, opaque: Sequence[Term] = ()) -> None:
        """The `opaque` terms are atoms throughout."""
        self.opaque = opaque
        self.claim, self.clock, self.prover = claim, clock, Prover(clock)
        self.steps = [*claim.steps, claim.last_step]
        self.done = 0
        self.found: dict[int, str] = {}  # what SymPy found, by step
        self._obstacle: Callable[[], str] = str
        self._reached = (-1, 0, 0)  # the step, link and part that `obstacle` speaks of
        self.branch = branch_of(*map(valid, claim.statement.assumptions), opaque=opaque, fuel=TimedFuel(clock))

    @property
    def finished(self) -> bool:
        return self.done == len(self.steps)

    @property
    def obstacle(self) -> str:
        return self._obstacle()

    @property
    def remainder(self) -> str:
        """The part of the present step that is left to prove."""
        starts = (
            start
            for goal, start in self.prover.induction.base_cases.items()
            if self.obstacle.endswith(f" {show(goal)}")
        )
        return self.obstacle + next(
            (f"; it holds at {show(start)}, so the induction step remains" for start in starts), ""
        )

    def advance(self, level: int) -> bool:
        while not self.finished and self._step(self.steps[self.done], level):
            self.done += 1
        return self.finished

    def advance_by_z3(self, seconds: float) -> bool:
        """Take z3's word for the present step, and for any later one that does not soon get a certificate.

        The kernel checks each fact that z3 is given, and the steps that z3 is not asked about.
        """
        with uncounted():
            from .smt import SmtProblem

        given, lemmas = list(map(valid, self.claim.statement.assumptions)), self.claim.lemmas
        while not self.advance(1):
            step = self.steps[self.done]
            if step.relation is None or step.unknown is not None or step.use is not None:
                return False
            goal, inner = valid(step.conditional(step.relation)), self.branch.child()
            inner.assume(negation(goal), from_goal=True)
            instantiate(inner, 1, self.prover.refuter.easy)
            if SmtProblem(inner, self.clock).solve(seconds)[0] != "unsat":
                return False
            if not is_justified([self.branch, inner], [*given, negation(goal)], lemmas):
                return False
            given.append(goal)
            self.branch.assume(goal)
            self.done += 1
        return reaches(self.branch, given, lemmas, valid(self.claim.derivation(self.found.values()).conclusion))

    def proof(self) -> list[dict[str, Any]]:
        why = self.branch.because(valid(self.claim.derivation(self.found.values(), self.done).conclusion))
        assert why is not None
        return self._encoded(why)

    def contradiction(self, level: int) -> list[dict[str, Any]] | None:
        """A proof that the assumptions, with the steps so far, cannot all hold."""
        self.prover.functions.contradict(self.branch, level)
        if not self.prover.refuter.by_contradiction(self.branch, FALSE, level):
            self._disprove_an_assumption(level)
        return None if self.branch.conflict is None else self._encoded(self.branch.conflict)

    def _encoded(self, why: Justification) -> list[dict[str, Any]]:
        return encode_proof([*([AtomsStep(self.opaque)] if self.opaque else []), *self.branch.proof(why)[0]])

    def _disprove_an_assumption(self, level: int) -> None:
        """Induction, derivatives and the guessing of squares need a goal, so make the opposite of an assumption one."""
        for assumption in self.claim.assumptions if level else ():
            if assumption.op in INEQUALITIES and assumption.nodes > 5:
                self.prover.prove(self.branch, complement(assumption), level)

    def _step(self, step: Step, level: int) -> bool:
        if step.relation is not None and not self._establish(step, step.relation, level):
            return False
        if step.unknown is None and step.expression is None:
            return True
        with uncounted():
            from .symbolic import simplifications, solutions

        if step.expression is not None:
            proposals = list(simplifications(step.expression))
        else:
            assert step.relation is not None
            assert step.unknown is not None
            proposals = list(solutions(step.relation, step.unknown))
        for effort in range(min(level, 1), level + 1):
            for text in map(show, proposals):
                if self._establish(replace(step, use=None), parse(text, self.claim.scope, TRUTH), effort):
                    self.found[self.done] = text
                    return True
        self._obstacle = lambda: "no answer of SymPy's was confirmed" if proposals else "SymPy found no answer"
        return False

    def _establish(self, step: Step, relation: Term, level: int) -> bool:
        goal, condition = valid(relation), TRUE if step.when is None else valid(step.when)
        if step.use is not None or relation is not step.relation or self._reached[0] < self.done:
            self._obstacle, self._reached = partial(_obstacle, (), relation, goal), (self.done, 0, 0)

        if any(recursion.others for recursion in recursions(self.branch)):  # weights, whose signs later steps need too
            add_invariant_signs(self.prover, self.branch, relation)

        def method(inner: Branch) -> bool:
            if step.use is None:
                return self._part_by_part(inner, relation, level)
            return self._use_at_each_value(inner, step.use, relation, level)

        known = step.use is None and self.branch.knows(valid(step.conditional(relation)))
        return known or suppose(self.branch, condition, goal, method)

    def _part_by_part(self, branch: Branch, relation: Term, level: int) -> bool:
        """Prove that each link of the relation is defined, and then true."""
        links = relation.args if relation.op == "and" else (relation,)
        self.prover.functions.add_finiteness(branch, relation, level)
        for number, link in enumerate(links):
            for place, goal in enumerate([*(domain(link) if link.op in RELATIONS else []), valid(link)]):
                # Each attempt starts again, and may be cut short in a part that an earlier one proved.
                if (self.done, number, place) >= self._reached:
                    self._obstacle, self._reached = (
                        partial(_obstacle, links[:number], link, goal),
                        (self.done, number, place),
                    )
                if not (self.prover.prove(branch, goal, level) or (not level and self._at_a_glance(branch, goal))):
                    return False
        return True

    def _at_a_glance(self, branch: Branch, goal: Term) -> bool:
        """A short identity is likelier than a counterexample, which the schedule looks for next."""
        open_parts = [part for part in (goal.args if goal.op == "and" else [goal]) if not branch.knows(part)]
        return all(part.op in INEQUALITIES and self.prover.by_a_short_identity(branch, part) for part in open_parts)

    def _use(self, branch: Branch, use: Use, level: int) -> bool:
        values = use.values
        premises, conclusion = lemma_instance(use.lemma.statement, values)
        written = [substitute(assumption, values) for assumption in use.lemma.statement.assumptions]
        goals = list(zip(premises, [*premises[: len(premises) - len(written)], *written], strict=True))
        if use.lemma.citations:  # they are inherited on condition that the lemma applies
            goals = [(valid(condition), condition) for condition in use.conditions] + goals
        needs = []
        for premise, text in goals:
            if not self.prover.prove(branch, premise, level) or (why := branch.because(premise)) is None:
                self._obstacle = partial(
                    "'{}' needs {}, of which no proof was found".format, use.lemma.id, show(text, self.claim.scope)
                )
                return False
            needs.append(why)
        step = UseStep(use.lemma.id, {key: value for key, value in values.items() if key != value})
        branch.infer(step, conclusion, frozenset().union(*needs), stated=True)
        return True

    def _use_where_it_applies(self, branch: Branch, use: Use, relation: Term, level: int) -> bool:
        """For `implies(s, r)`, the lemma's assumptions need only hold where s does."""
        condition, consequence = relation.args

        def method(inner: Branch) -> bool:
            return self._use(inner, use, level) and self.prover.prove(inner, valid(consequence), level)

        is_defined = all(self.prover.prove(branch, need, level) for need in domain(condition))
        is_used = (is_defined and suppose(branch, condition, valid(consequence), method)) or self._use(
            branch, use, level
        )
        return is_used and self.prover.prove(branch, valid(relation), level)

    def _use_at_each_value(self, branch: Branch, use: Use, relation: Term, level: int) -> bool:
        """Go under the quantifiers whose variables the lemma's values may name, and use it there."""
        if not use.binders:
            if relation.op == "implies" and not use.lemma.citations:
                return self._use_where_it_applies(branch, use, relation, level)
            return self._use(branch, use, level) and self.prover.prove(branch, valid(relation), level)
        *limits, each = whole.args if (whole := valid(relation)).op == "and" else (whole,)

        def at(inner: Branch, x: Term) -> bool:
            bound = {relation.args[1]: x}
            values = {
                key: v if relation.args[1] in key.inputs else substitute(v, bound) for key, v in use.values.items()
            }
            return self._use_at_each_value(inner, Use(use.lemma, values, use.binders - 1), instance(relation, x), level)

        if relation.op == "all":
            x = self.prover.new_variable(relation.args[1])
            return generalise(branch, each, x, lambda inner, _: at(inner, x))
        limited = all(self.prover.prove(branch, limit, level) for limit in limits)
        return limited and self.prover.for_each(branch, each, at)


def _obstacle(settled: Sequence[Term], link: Term, goal: Term) -> str:
    """What remains of a chain, where `goal` is one link, or a condition for that link to be defined."""
    start = f"{show(all_of(*settled))} holds, but " if settled else ""
    if goal == valid(link):
        return f"{start}no proof was found of {show(link)}"
    condition = show(goal) if goal.op in RELATIONS else "its terms"
    return f"{start}{show(link)} is not known to be defined: no proof was found for {condition}"
