"""The steps of a proof as types, and the one reader that makes them from a certificate's JSON data.

A step's `rule` is its name in a certificate, and its `fact` is what it adds to the context once `proofs` accepts it.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, ClassVar

from .axioms import AXIOMS
from .limits import MAX_PROOF_DEPTH, Fuel, LimitExceeded, Rejected
from .terms import NUMBER, TRUTH, Term, all_of, decode, implies, is_integer_by_form, is_pattern, substitute


@dataclass(frozen=True)
class AtomsStep:
    """These terms are not multiplied out anywhere. It adds no fact, and can only be the first step of a whole proof."""

    rule: ClassVar = "atoms"
    terms: Sequence[Term]


@dataclass(frozen=True)
class SignStep:
    """A term has the sign that follows from the signs of its summands and factors."""

    rule: ClassVar = "sign"
    term: Term


@dataclass(frozen=True)
class AxiomStep:
    """An instance of one of the `AXIOMS`."""

    rule: ClassVar = "axiom"
    name: str
    terms: Sequence[Term]

    @cached_property
    def fact(self) -> Term:
        return AXIOMS[self.name](*self.terms)


@dataclass(frozen=True)
class EncloseStep:
    """A constant lies between two numbers, by interval arithmetic."""

    rule: ClassVar = "enclose"
    term: Term
    low: Term
    high: Term

    @property
    def fact(self) -> Term:
        return all_of(self.low <= self.term, self.term <= self.high)


@dataclass(frozen=True)
class PositiveStep:
    """A term in one variable is above 0 from the first cut to the last, by interval arithmetic on each piece."""

    rule: ClassVar = "positive"
    term: Term
    variable: Term
    cuts: Sequence[Term]

    @property
    def fact(self) -> Term:
        return implies(all_of(self.cuts[0] <= self.variable, self.variable <= self.cuts[-1]), self.term > 0)


@dataclass(frozen=True)
class HaveStep:
    """A fact holds, because its negation leads to a contradiction."""

    rule: ClassVar = "have"
    fact: Term
    proof: Proof


@dataclass(frozen=True)
class SupposeStep:
    """A goal holds under a condition."""

    rule: ClassVar = "suppose"
    condition: Term
    goal: Term
    proof: Proof

    @property
    def fact(self) -> Term:
        return implies(self.condition, self.goal)


@dataclass(frozen=True)
class UseStep:
    """A lemma's conclusion holds at these values of its variables, where its assumptions are known."""

    rule: ClassVar = "use"
    lemma: str
    values: Mapping[Term, Term]


@dataclass(frozen=True)
class SpecialiseStep:
    """A statement that is proved from no hypothesis holds at any values of its names."""

    rule: ClassVar = "specialise"
    general: Term
    values: Mapping[Term, Term]
    proof: Proof

    @cached_property
    def fact(self) -> Term:
        check_values(self.values)
        # The value for a sequence is an integer by its form only at whole indices, and it is put in at any.
        whole = ((x, v) for x, v in self.values.items() if x.op == "int")
        rounded = {x: Term("floor", v) for x, v in whole if x.args or not is_integer_by_form(v)}
        return substitute(self.general, {**self.values, **rounded})


def check_values(values: Mapping[Term, Term]) -> None:
    if not all(is_pattern(key) and key.sort == value.sort for key, value in values.items()):
        raise Rejected("a substitution replaces a variable, a sequence or a function by a term of the same sort")


@dataclass(frozen=True)
class InductionStep:
    """A `forall` holds, by induction on its index."""

    rule: ClassVar = "induction"
    fact: Term
    proof: Proof


@dataclass(frozen=True)
class GeneraliseStep:
    """An `all` holds, because its body does at its variable, of which nothing is known."""

    rule: ClassVar = "generalise"
    fact: Term
    proof: Proof


@dataclass(frozen=True)
class MonotoneStep:
    """A function of one variable does not fall from `start` to `end`, by its derivative. If `strict`, it rises."""

    rule: ClassVar = "monotone"
    function: Term
    variable: Term
    start: Term
    end: Term
    strict: bool
    proof: Proof

    @property
    def fact(self) -> Term:
        a, b = self.start, self.end
        before, after = (substitute(self.function, {self.variable: place}) for place in (a, b))
        return implies(a < b, before < after) if self.strict else implies(a <= b, before <= after)


ProofStep = (
    AtomsStep
    | SignStep
    | AxiomStep
    | EncloseStep
    | PositiveStep
    | HaveStep
    | SupposeStep
    | UseStep
    | SpecialiseStep
    | InductionStep
    | GeneraliseStep
    | MonotoneStep
)
Proof = Sequence[ProofStep]


def split_atoms(proof: Proof) -> tuple[Sequence[Term], Proof]:
    """The terms that a whole proof keeps opaque, and its other steps."""
    return (proof[0].terms, proof[1:]) if proof and isinstance(proof[0], AtomsStep) else ((), proof)


def read_proof(data: Any, fuel: Fuel, depth: int = 0) -> Proof:
    """Raises `Rejected` unless each step is well-formed. Whether the steps are correct is for `proofs` to check."""
    if depth > MAX_PROOF_DEPTH:
        raise LimitExceeded(f"a proof is past the limit of {MAX_PROOF_DEPTH} levels")
    if not isinstance(data, list):
        raise Rejected("a proof must be a list of steps")
    return [_read_step(step, fuel, depth) for step in data]


def _read_step(step: Any, fuel: Fuel, depth: int) -> ProofStep:
    def read(data: Any, sort: str | None = None) -> Term:
        term = decode(data, sort)
        fuel.spend(term.nodes)
        return term

    def subproof(data: Any) -> Proof:
        return read_proof(data, fuel, depth + 1)

    def values(pairs: list[Any]) -> dict[Term, Term]:
        if not all(isinstance(pair, list) and len(pair) == 2 for pair in pairs):
            raise Rejected("a substitution must be a list of pairs")
        return {read(key): read(value) for key, value in pairs}

    match step:
        case {"rule": AtomsStep.rule, "terms": list(terms)}:
            return AtomsStep([read(term, NUMBER) for term in terms])
        case {"rule": SignStep.rule, "term": term}:
            return SignStep(read(term, NUMBER))
        case {"rule": AxiomStep.rule, "name": str(name), "terms": list(terms)}:
            if name not in AXIOMS:
                raise Rejected("an axiom is unknown")
            if len(terms) != AXIOMS[name].__code__.co_argcount:
                raise Rejected(f"the axiom {name!r} is given the wrong number of terms")
            return AxiomStep(name, [read(term) for term in terms])
        case {"rule": EncloseStep.rule, "term": term, "low": low, "high": high}:
            return EncloseStep(read(term, NUMBER), read(low, NUMBER), read(high, NUMBER))
        case {"rule": PositiveStep.rule, "term": term, "variable": x, "cuts": [_, _, *_] as cuts}:
            positive = PositiveStep(read(term, NUMBER), read(x, NUMBER), [read(cut) for cut in cuts])
            if not positive.variable.is_variable or any(cut.op != "num" for cut in positive.cuts):
                raise Rejected("'positive' takes a variable, and numbers to cut its range at")
            return positive
        case {"rule": HaveStep.rule, "fact": fact, "proof": proof}:
            return HaveStep(read(fact, TRUTH), subproof(proof))
        case {"rule": SupposeStep.rule, "condition": condition, "fact": goal, "proof": proof}:
            return SupposeStep(read(condition, TRUTH), read(goal, TRUTH), subproof(proof))
        case {"rule": UseStep.rule, "lemma": str(name), "with": list(pairs)}:
            return UseStep(name, values(pairs))
        case {"rule": SpecialiseStep.rule, "fact": general, "with": list(pairs), "proof": proof}:
            return SpecialiseStep(read(general, TRUTH), values(pairs), subproof(proof))
        case {"rule": InductionStep.rule, "fact": ["forall", *_] as fact, "proof": proof}:
            return InductionStep(read(fact), subproof(proof))
        case {"rule": GeneraliseStep.rule, "fact": ["all", *_] as fact, "proof": proof}:
            return GeneraliseStep(read(fact), subproof(proof))
        case {"rule": MonotoneStep.rule, "function": f, "variable": name, "from": a, "to": b, "proof": proof}:
            f, x, a, b = (read(data, NUMBER) for data in (f, ["real", name], a, b))
            return MonotoneStep(f, x, a, b, step.get("strict") is True, subproof(proof))
    raise Rejected("a step is malformed, or names an unknown rule")
