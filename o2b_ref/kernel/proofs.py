"""The rules of inference. A proof is a list of steps, and each step adds one fact to the context."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import pairwise
from typing import assert_never

from . import steps
from .calculus import derivative
from .context import Context
from .limits import Rejected
from .points import enclose, is_positive_between
from .terms import FALSE, Term, all_of, for_all, implies, instance, integer, negation, substitute
from .validity import domain, valid


@dataclass(frozen=True)
class Statement:
    """Wherever all the assumptions are defined and true, so is the conclusion."""

    assumptions: tuple[Term, ...]
    conclusion: Term


def is_total(key: Term, value: Term) -> list[Term]:
    """That the value for a name is defined at all its indices and arguments."""
    return [for_all(all_of(*needs), *key.inputs)] if (needs := domain(value)) else []


def admissible(values: Mapping[Term, Term]) -> list[Term]:
    """What is asked of the values for a lemma's names: an integer stays one, and a function has a value everywhere."""
    steps.check_values(values)
    conditions = []
    for key, value in values.items():
        if key.op == "call":
            conditions += is_total(key, value)
        elif key.op == "int" and not key.args:
            conditions.append(integer(value))
    return conditions


def lemma_instance(lemma: Statement, values: Mapping[Term, Term]) -> tuple[list[Term], Term]:
    """What must be known to use a lemma at these values, and what it then gives."""
    conditions = admissible(values)
    # A sequence of integers is one at every real index, and the normal form drops a needless floor.
    rounded = {key: Term("floor", value) if key.op == "int" and key.args else value for key, value in values.items()}
    whole = Term("and", *map(valid, lemma.assumptions), valid(lemma.conclusion))
    *premises, conclusion = substitute(whole, rounded).args
    return conditions + premises, conclusion


def induction_hypotheses(fact: Term) -> tuple[Term, Term]:
    """What holds of the least index at which a `forall` fails: it is in range, and the one before does not fail."""
    _, k, first, last = fact.args
    return all_of(first <= k, k <= last), implies(first <= k - 1, instance(fact, k - 1))


def rising(slope: Term, x: Term, a: Term, b: Term, strict: bool) -> Term:
    """What `monotone` asks of the slope at a point x of [a, b]. The mean value theorem needs it only inside."""
    return implies(all_of(a < x, x < b), slope > 0) if strict else slope >= 0


def run(proof: steps.Proof, context: Context, lemmas: Mapping[str, Statement]) -> None:
    """Add the facts that a proof establishes to the context. `lemmas` are statements that are already proved."""
    fuel = context.algebra.fuel

    def establish(goal: Term, subproof: steps.Proof, *hypotheses: Term, outer: Context = context) -> None:
        fuel.spend(goal.nodes)
        inner = outer.supposing(*hypotheses)
        run(subproof, inner, lemmas)
        if not inner.knows(goal):
            raise Rejected("a subproof does not reach its goal")

    def require_fresh(variable: Term, *others: Term) -> None:
        if variable in context.variables or any(variable in other.free for other in others):
            raise Rejected(f"the variable {variable.name[:40]!r} is not fresh")

    for step in proof:
        match step:
            case steps.SignStep(term):
                context.add_sign_of(term)
            case steps.AxiomStep():
                context.add(step.fact)
            case steps.EncloseStep(term, low, high):
                bounds = enclose(term, fuel)
                if not (low.op == high.op == "num" and low.value <= bounds.low and bounds.high <= high.value):
                    raise Rejected("an enclosure does not hold")
                context.add(step.fact)
            case steps.PositiveStep(term, x, cuts):
                for left, right in pairwise(cut.value for cut in cuts):
                    if not (left < right and is_positive_between(term, x, left, right, fuel)):
                        raise Rejected("an enclosure is not above 0")
                context.add(step.fact)
            case steps.HaveStep(fact, subproof):
                establish(FALSE, subproof, negation(fact))
                context.add(fact)
            case steps.SupposeStep(condition, goal, subproof):
                establish(goal, subproof, condition)
                context.add(step.fact)
            case steps.UseStep(name, values):
                if name not in lemmas:
                    raise Rejected("a step names an unknown lemma")
                premises, conclusion = lemma_instance(lemmas[name], values)
                fuel.spend(4 * sum(fact.nodes for fact in (*premises, conclusion, lemmas[name].conclusion)))
                if not all(map(context.knows, premises)):
                    raise Rejected(f"an assumption of {name!r} is not established")
                context.add(conclusion)
            case steps.SpecialiseStep(general, _, subproof):
                establish(general, subproof, outer=Context(context.algebra))
                context.add(step.fact)
            case steps.InductionStep(fact, subproof):
                require_fresh(fact.args[1], *fact.args[2:])
                establish(fact.args[0], subproof, *induction_hypotheses(fact))
                context.add(fact)
            case steps.GeneraliseStep(fact, subproof):
                require_fresh(fact.args[1])
                establish(fact.args[0], subproof)
                context.add(fact)
            case steps.MonotoneStep(f, x, a, b, strict, subproof):
                require_fresh(x, a, b)
                slope, conditions = derivative(f, x)
                establish(all_of(*conditions, rising(slope, x, a, b, strict)), subproof, a <= x, x <= b)
                context.add(step.fact)
            case steps.AtomsStep():
                raise Rejected("'atoms' can only be the first step of a whole proof")
            case _:
                assert_never(step)
