"""The rules of inference. A proof is a list of steps, and each step adds one fact to the context."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

from .axioms import AXIOMS
from .calculus import derivative
from .context import Context
from .limits import MAX_PROOF_DEPTH, LimitExceeded, Rejected
from .points import enclose, is_positive_between
from .terms import FALSE, NUMBER, TRUTH, Term, all_of, decode, implies, instance, integer, negation, substitute
from .validity import valid


@dataclass(frozen=True)
class Statement:
    """Wherever all the assumptions are defined and true, so is the conclusion."""

    assumptions: tuple[Term, ...]
    conclusion: Term


def lemma_instance(lemma: Statement, values: Mapping[Term, Term]) -> tuple[list[Term], Term]:
    """What must be known to use a lemma at these values, and what it then gives."""
    for key, value in values.items():
        if not (key.is_variable or (key.is_element and key.args[0].op == "int")) or key.sort != value.sort:
            raise Rejected("a substitution replaces a variable or a sequence by a term of the same sort")
    integers = [integer(value) for key, value in values.items() if key.op == "int"]
    whole = Term("and", *map(valid, lemma.assumptions), valid(lemma.conclusion))
    *premises, conclusion = substitute(whole, values).args
    return integers + premises, conclusion


def induction_hypotheses(fact: Term) -> tuple[Term, Term]:
    """What holds of the least index at which a `forall` fails: it is in range, and the one before does not fail."""
    _, k, first, last = fact.args
    return all_of(first <= k, k <= last), implies(first <= k - 1, instance(fact, k - 1))


def rising(slope: Term, x: Term, a: Term, b: Term, strict: bool) -> list[Term]:
    """What `monotone` asks of the slope at a point x of [a, b]. The mean value theorem needs it only inside."""
    return [implies(all_of(a < x, x < b), slope > 0)] if strict else [slope >= 0]


def in_order(f: Term, x: Term, a: Term, b: Term, strict: bool) -> Term:
    """What `monotone` gives."""
    before, after = substitute(f, {x: a}), substitute(f, {x: b})
    return implies(a < b, before < after) if strict else implies(a <= b, before <= after)


def run(proof: Any, context: Context, lemmas: Mapping[str, Statement], depth: int = 0) -> None:
    """Add the facts that a proof establishes to the context. `lemmas` are statements that are already proved."""
    if depth > MAX_PROOF_DEPTH:
        raise LimitExceeded(f"a proof is past the limit of {MAX_PROOF_DEPTH} levels")
    if not isinstance(proof, list):
        raise Rejected("a proof must be a list of steps")

    def read(data: Any, sort: str | None = None) -> Term:
        term = decode(data, sort)
        context.algebra.fuel.spend(term.nodes)
        return term

    def establish(goal: Term, subproof: Any, *hypotheses: Term) -> None:
        context.algebra.fuel.spend(goal.nodes)
        inner = context.supposing(*hypotheses)
        run(subproof, inner, lemmas, depth + 1)
        if not inner.knows(goal):
            raise Rejected("a subproof does not reach its goal")

    def require_fresh(variable: Term, *others: Term) -> None:
        if variable in context.variables or any(variable in other.free for other in others):
            raise Rejected(f"the variable {variable.name[:40]!r} is not fresh")

    for step in proof:
        match step:
            case {"rule": "sign", "term": term}:
                context.add_sign_of(read(term, NUMBER))
            case {"rule": "axiom", "name": str(name), "terms": list(terms)} if name in AXIOMS:
                if len(terms) != AXIOMS[name].__code__.co_argcount:
                    raise Rejected(f"the axiom {name!r} is given the wrong number of terms")
                context.add(AXIOMS[name](*map(read, terms)))
            case {"rule": "enclose", "term": term, "low": low, "high": high}:
                term, low, high = read(term, NUMBER), read(low), read(high)
                bounds = enclose(term, context.algebra.fuel)
                if not (low.op == high.op == "num" and low.value <= bounds.low and bounds.high <= high.value):
                    raise Rejected("an enclosure does not hold")
                context.add(all_of(low <= term, term <= high))
            case {"rule": "positive", "term": term, "variable": x, "cuts": [_, _, *_] as cuts}:
                term, x, ends = read(term, NUMBER), read(x, NUMBER), [read(cut) for cut in cuts]
                if not x.is_variable or any(end.op != "num" for end in ends):
                    raise Rejected("'positive' takes a variable, and numbers to cut its range at")
                for left, right in pairwise(end.value for end in ends):
                    if not (left < right and is_positive_between(term, x, left, right, context.algebra.fuel)):
                        raise Rejected("an enclosure is not above 0")
                context.add(implies(all_of(ends[0] <= x, x <= ends[-1]), term > 0))
            case {"rule": "have", "fact": fact, "proof": subproof}:
                fact = read(fact, TRUTH)
                establish(FALSE, subproof, negation(fact))
                context.add(fact)
            case {"rule": "suppose", "condition": condition, "fact": fact, "proof": subproof}:
                condition, fact = read(condition, TRUTH), read(fact, TRUTH)
                establish(fact, subproof, condition)
                context.add(implies(condition, fact))
            case {"rule": "use", "lemma": str(name), "with": list(pairs)} if name in lemmas:
                if not all(isinstance(pair, list) and len(pair) == 2 for pair in pairs):
                    raise Rejected("a substitution must be a list of pairs")
                premises, conclusion = lemma_instance(lemmas[name], {read(k): read(v) for k, v in pairs})
                context.algebra.fuel.spend(
                    4 * sum(fact.nodes for fact in (*premises, conclusion, lemmas[name].conclusion))
                )
                if not all(map(context.knows, premises)):
                    raise Rejected(f"an assumption of {name!r} is not established")
                context.add(conclusion)
            case {"rule": "induction", "fact": ["forall", *_] as fact, "proof": subproof}:
                fact = read(fact)
                require_fresh(fact.args[1], *fact.args[2:])
                establish(fact.args[0], subproof, *induction_hypotheses(fact))
                context.add(fact)
            case {"rule": "monotone", "function": f, "variable": name, "from": a, "to": b, "proof": subproof}:
                f, x, a, b = (read(data, NUMBER) for data in (f, ["real", name], a, b))
                require_fresh(x, a, b)
                slope, conditions = derivative(f, x)
                strict = step.get("strict") is True
                establish(all_of(*conditions, *rising(slope, x, a, b, strict)), subproof, a <= x, x <= b)
                context.add(in_order(f, x, a, b, strict))
            case _:
                raise Rejected("a step is malformed, or names an unknown rule, axiom or lemma")
