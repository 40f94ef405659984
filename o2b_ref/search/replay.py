"""The kernel's check of what a branch knows. A verdict on z3's word has no certificate that would be checked later."""

from collections.abc import Iterable, Mapping, Sequence

from ..kernel.context import Context
from ..kernel.formulas import Formula, Literal
from ..kernel.limits import Rejected
from ..kernel.proofs import Statement, run
from ..kernel.steps import ProofStep
from ..kernel.terms import FALSE, Term
from .branch import Branch, Justification

_Lemmas = Mapping[str, Statement]


def is_justified(branches: Sequence[Branch], given: Sequence[Term], lemmas: _Lemmas) -> bool:
    """Whether all that the last branch knows follows from what is `given`. Each is a child of the one before."""
    last = branches[-1]
    if last.conflict is not None:
        return _follow([FALSE], last.conflict, branches, given, lemmas)
    formulas: list[Formula] = [*(Literal(poly, signs) for poly, signs in last.signs.items()), *last.clauses]
    facts = map(last.fact_of, formulas)
    return _follow(facts, frozenset().union(*last.why.values(), *last.clauses.values()), branches, given, lemmas)


def reaches(branch: Branch, given: Sequence[Term], lemmas: _Lemmas, goal: Term) -> bool:
    why = branch.because(goal)
    return why is not None and _follow([goal], why, [branch], given, lemmas)


def _follow(
    facts: Iterable[Term], why: Justification, branches: Sequence[Branch], given: Sequence[Term], lemmas: _Lemmas
) -> bool:
    proof: list[ProofStep] = []
    for branch in reversed(branches):
        steps, why, _ = branch.proof(why)
        proof[:0] = steps
    context = Context(branches[-1].algebra).supposing(*given)
    try:
        run(proof, context, lemmas)
        return all(map(context.knows, facts))
    except Rejected:
        return False
