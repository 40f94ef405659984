"""Properties that pass through a mean, from a loss at every outcome to its risk."""

from __future__ import annotations

from ....kernel.probability import mean_like
from ....kernel.terms import NUMBER, ZERO, Term, instance, substitute
from ....language.randomness import OMEGA
from ...branch import Branch
from ...functions.laws import definition_of, derived, parts_of
from ..lifting import by_lifting, gap_of
from ..parts import outcomes_of
from ..proving import Averaging
from ..scopes import privately, settled
from .applications import CONVEXITIES, Application, applications, is_bound, parts_in


def add_risks(prover: Averaging, branch: Branch, goal: Term) -> None:
    """State the properties of each risk that the goal or a hypothesis speaks of."""
    if not prover.hypotheses(branch, *CONVEXITIES, "lipschitz"):
        return
    b = prover.new_variable(OMEGA)
    means = dict.fromkeys(x for term in (goal, *(fact for fact, _ in branch.stated)) for x in parts_in(term, "E"))
    for mean in (mean for mean in means if len(mean.args) == 1):
        for found in applications(prover, branch, instance(mean.args[0], b), *CONVEXITIES, "lipschitz"):
            f, *others = found.fact.args
            if outcomes_of(f) != [b] or b in found.point.free or any(map(is_bound, others)):
                continue
            constants = [mean_like(mean, x, b) if x.sort == NUMBER and b in x.free else x for x in others]
            v = prover.new_variable(f.args[1])
            fact = found.fact.with_args(Term("fn", mean_like(mean, instance(f, v), b), v), *constants)
            if outcomes_of(fact) or not branch.first_time(("risk", branch.algebra.formula(fact))):
                continue
            if not branch.knows(fact) and _passes(prover, branch, found, b, fact):
                branch.stated.append((fact, False))


def _passes(prover: Averaging, branch: Branch, found: Application, b: Term, fact: Term) -> bool:
    """The inequality that defines the property is linear in the function and in the constant."""
    body, variables = definition_of(fact).statement, list[Term]()
    while body.op == "all":
        variables.append(x := prover.new_variable(body.args[1]))
        body = instance(body, x)
    ((conditions, relation),) = parts_of(body)

    def at_an_outcome(inner: Branch, goal: Term) -> bool:
        values = {x: substitute(value, {b: prover.outcome_of(inner)}) for x, value in found.values.items()}
        if (own := found.hypothesis.use(prover, inner, values)) is None:
            return False
        low = definition_of(own).use(inner, *variables).args[0]
        if low.op == "abs":
            inner.axiom("definition", low)
        return prover.refuter.linear(inner, goal)

    def argument(inner: Branch) -> None:
        low, high = relation.args
        for side in (low.args[0], -low.args[0]) if low.op == "abs" else (low,):
            by_lifting(
                prover, inner, gap_of(side <= high)[0], ">=", Term("E", Term("random", ZERO, OMEGA)), at_an_outcome
            )
        if low.op == "abs":
            prover.from_facts(inner, relation, [low.args[0] <= high, -low.args[0] <= high], 0)
        settled(inner, relation)

    return privately(
        branch, fact, lambda inner: bool(derived(variables, conditions, relation, argument).argument(inner))
    )
