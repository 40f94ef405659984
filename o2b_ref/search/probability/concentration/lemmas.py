"""A lemma of the library at some values: its premises, which the prover proves, and its conclusion."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from itertools import product

from ....kernel.operators import log
from ....kernel.terms import ONE, OUTCOME, RELATIONS, ZERO, Term, instance, lift, substitute
from ....language.randomness import OMEGA, is_sure
from ...branch import Branch, generalise
from ...shapes import conjuncts, normalised
from ..algebra import schema
from ..consequences import signs
from ..means import UNROLL
from ..parts import has_means, means_in, outcomes_of
from ..proving import Averaging
from ..scopes import settled, visit
from .stored import theorem

INDEX = Term("int", name="j'")  # the index, in the value for a sequence


class Lemma:
    """The values are by name. One for a random name is at `OMEGA`, and one for a sequence at `INDEX`."""

    def __init__(self, name: str, delay: int = 0, /, **values: Term | int) -> None:
        self._name, self._delay, self._theorem = name, delay, theorem(f"std:{name}", delay)
        self._named = {key: lift(value) for key, value in values.items()}

    def at(self, outcome: Term) -> Lemma:
        """For a lemma about numbers whose values are random."""
        values = {key: substitute(value, {OMEGA: outcome}) for key, value in self._named.items()}
        return Lemma(self._name, self._delay, **values)

    @cached_property
    def _values(self) -> dict[Term, Term]:
        statement = self._theorem.statement
        names = (x for x in statement.walk() if x.is_element or x in statement.free)
        return {
            x.with_args(*(OMEGA if y.sort == OUTCOME else INDEX for y in x.args)): self._named[x.name] for x in names
        }

    @cached_property
    def _instance(self) -> Term:
        return substitute(self._theorem.statement, self._values)

    @property
    def conclusion(self) -> Term:
        """Without the conditions under which it is defined. A random one is at `OMEGA`."""
        last = conjuncts(self._instance.args[1])[-1]
        return conjuncts(instance(last, OMEGA))[-1] if is_sure(last) else last

    def apply(self, prover: Averaging, branch: Branch, level: int, outcome: Term | None = None) -> bool:
        """Make the conclusion known, at an outcome if it is random. The quickest premises are tried first."""
        premises = sorted(conjuncts(self._instance.args[0]), key=lambda x: (x.is_binder, has_means(x)))
        if not all(_prove(prover, branch, premise, level) for premise in premises):
            return False
        self._theorem.specialised(branch, self._values)
        if not settled(branch, whole := self._instance.args[1]):
            return False
        if is_sure(last := conjuncts(whole)[-1]) and outcome is not None:
            branch.axiom("all_instance", last, outcome)
        return True


def _prove(prover: Averaging, branch: Branch, premise: Term, level: int) -> bool:
    """A premise about each index is no matter for induction, but a process's sums may lose their last term."""

    def at_an_index(inner: Branch, k: Term) -> bool:
        if has_means(premise):
            inner.done.add((UNROLL, inner.algebra.poly(k)))
        return _prove(prover, inner, instance(premise, k), level)

    def at_an_outcome(inner: Branch, body: Term) -> bool:
        visit(inner, b)
        return _prove(prover, inner, body, level)

    if branch.knows(premise):
        return True
    if premise.op == "and":
        return all(_prove(prover, branch, part, level) for part in premise.args)
    if premise.op == "forall":
        return prover.for_each(branch, premise, at_an_index)
    if is_sure(premise):
        return generalise(branch, premise, b := prover.new_variable(OMEGA), at_an_outcome)
    if premise.op in RELATIONS and not has_means(premise):
        _state_instances(prover, branch, premise)
    return prover.prove(branch, premise, level)


def _state_instances(prover: Averaging, branch: Branch, goal: Term) -> None:
    """What holds at every outcome and index, at those of a goal. Algebra is then quicker than with the quantifiers."""
    for each in prover.hypotheses(branch, *RELATIONS, "or"):
        if each.outcomes and each.variables and not has_means(each.body):
            for outcome, values in product(outcomes_of(goal), each.places(branch, [goal])):
                if (fact := each.use(prover, branch, values | each.at(outcome))) is not None:
                    branch.stated.append((fact, False))


@dataclass(frozen=True)
class Effort:
    """The prover at one level."""

    prover: Averaging
    level: int

    def apply(self, branch: Branch, lemma: Lemma, outcome: Term | None = None) -> bool:
        return lemma.apply(self.prover, branch, self.level, outcome)

    def prove(self, branch: Branch, goal: Term) -> bool:
        return self.prover.prove(branch, goal, self.level)

    def compare(self, branch: Branch, goal: Term) -> bool:
        """By algebra about its means in normal form. It fails soon, so it can choose among lemmas."""
        prover = self.prover
        normal = prover.means.normal.restated(branch, goal)
        if prover.refuter.easy(branch, normal.after):
            return normal.backwards(branch)
        facts = prover.facts.stated(branch, normal.after)
        if has_means(normal.after):
            facts += [fact for mean in means_in(normal.after, goal) for fact in signs(prover, branch, mean)]
            facts = prover.facts.normal(branch, facts)
        else:
            facts = [fact for fact in facts if not has_means(fact)]
        return prover.from_facts(branch, normal.after, facts, min(self.level + 1, 3)) and normal.backwards(branch)

    def is_below(self, branch: Branch, bound: Term, target: Term) -> bool:
        """As `compare`, by the exponents where the bound is an exponential."""
        if bound.op != "exp" or branch.knows(bound <= target):
            return self.compare(branch, bound <= target)
        x, y = Term("real", name="x"), Term("real", name="y")
        plain = normalised(branch, target)
        if plain.op == "exp" or plain == ONE:
            top = ZERO if plain == ONE else plain.args[0]
            if not self.compare(branch, bound.args[0] <= top):
                return False
            schema((x <= y,), Term("exp", x) <= Term("exp", y)).specialised(branch, {x: bound.args[0], y: top})
            return settled(branch, bound <= target)
        if not target.free and self.compare(branch, bound.args[0] <= log(target)):
            schema((y > 0, x <= log(y)), Term("exp", x) <= y).specialised(branch, {x: bound.args[0], y: target})
            return settled(branch, bound <= target)
        return self.compare(branch, bound <= target)


def exponent_of(branch: Branch, target: Term) -> Term:
    """The z for which a target is exp(z), spelt as a claim would."""
    plain = normalised(branch, target)
    return plain.args[0] if plain.op == "exp" else ZERO if plain == ONE else -log(ONE / plain)
