"""A branch of the search: a kernel context that records why each fact is known, so only useful steps are kept."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache, reduce
from math import inf

from ..kernel.algebra import Algebra
from ..kernel.context import Context
from ..kernel.formulas import (
    ANY_SIGN,
    RELATION_OF,
    SIGNS_OF,
    Formula,
    Junction,
    Literal,
    Signs,
    literal,
    opposite,
    signs_of_product,
    signs_of_sum,
)
from ..kernel.limits import Fuel
from ..kernel.polynomials import Poly
from ..kernel.steps import AxiomStep, GeneraliseStep, HaveStep, Proof, ProofStep, SignStep, SupposeStep
from ..kernel.terms import FALSE, NUMBER, ONE, TRUE, TRUTH, ZERO, Term, all_of, any_of, instance, lift, negation

INEQUALITIES = ("<", "<=", ">", ">=")


@dataclass(eq=False)
class Inference:
    """Steps of the certificate, or with no `steps` a hypothesis.

    It is `from_goal` if it rests on the negated goal: such facts are the set of support, and are tried first.
    """

    steps: Proof | None = None
    needs: frozenset[Inference] = frozenset()
    from_goal: bool = False


Justification = frozenset[Inference]
_GIVEN: Justification = frozenset()


def uses_goal(why: Justification) -> bool:
    return any(inference.from_goal for inference in why)


def complement(relation: Term) -> Term:
    """The relation that holds where this one fails, such as x >= y for x < y."""
    return Term(RELATION_OF[ANY_SIGN - SIGNS_OF[relation.op]], *relation.args)


def denial(statement: Term) -> Term:
    """The statement that holds where this one fails, with the negation as far inside as it goes."""
    match statement.op, statement.args:
        case "not", (part,):
            return part
        case (("and" | "or"), parts):
            return (any_of if statement.op == "and" else all_of)(*map(denial, parts))
        case (("if" | "implies"), (condition, consequence)):
            return all_of(condition, denial(consequence))
        case (("forall" | "exists"), (body, *over)):
            return Term("exists" if statement.op == "forall" else "forall", denial(body), *over)
    return complement(statement) if statement.op in SIGNS_OF else negation(statement)


@lru_cache(maxsize=4096)
def unfolded(term: Term) -> Term:
    """The same normal form, with the 1-norm as a sum and the maximum norm as a `max_over`."""
    if term.op in ("length", "dual") and term.args[0].op in ("l1", "linf") and (meaning := term.meaning) is not None:
        return unfolded(meaning.args[term.op == "length"] if term.args[0].args[0] == ONE else meaning)
    return term.with_args(*map(unfolded, term.args)) if term.args else term


def excess(inequality: Term) -> tuple[Term, bool]:
    """The greater side of an inequality minus the lesser, and whether the inequality is strict."""
    low, high = inequality.args if inequality.op[0] == "<" else inequality.args[::-1]
    return high - low, len(inequality.op) == 1


def subterms(term: Term) -> Iterable[Term]:
    """The subterms that are not under a binder, inner ones first."""
    for arg in term.operands:
        yield from subterms(arg)
    yield term


@lru_cache(maxsize=4096)
def names_in(term: Term) -> frozenset[str]:
    return frozenset(part.name for part in (*term.free, *(part for part in term.walk() if part.is_element)))


class Branch(Context):
    """The facts known at one place in the search, each with the inferences that it rests on."""

    def __init__(self, algebra: Algebra) -> None:
        super().__init__(algebra)
        self.why: dict[Poly, Justification] = {}
        self.clauses: dict[Junction, Justification] = {}  # the disjunctions that are still open
        self.optional: set[Junction] = set()  # those that are rarely worth a case split
        self.conflict: Justification | None = None
        self.inferences: list[Inference] = []
        self.done: set[object] = set()  # axiom instances and the like that need not be made again
        self.stated: list[tuple[Term, bool]] = []  # facts as the author wrote them, and whether each is from the goal
        self.indices: list[Term] = []  # the variables of the inductions that we are inside
        self.witnesses: list[Term] = []  # the variables that name an index of which something is known to hold
        self.inducting = False  # whether one of them has an induction hypothesis that the goal may need
        self._terms: dict[Poly, Term] = {}

    def child(self) -> Branch:
        inner = Branch(self.algebra)
        inner.signs, inner.why, inner.clauses = dict(self.signs), dict(self.why), dict(self.clauses)
        inner.optional, inner.done, inner.conflict = set(self.optional), set(self.done), self.conflict
        inner.stated, inner.indices, inner._terms = list(self.stated), list(self.indices), self._terms
        inner.inducting, inner.witnesses = self.inducting, list(self.witnesses)
        return inner

    def narrowed(self, goal: Term) -> Branch | None:
        """A child with only the facts that mention no names but the goal's, or None if that leaves few out."""
        names, atoms = names_in(goal), self.algebra.atoms
        foreign = {x for x in range(len(atoms)) if not names_in(atoms[x]) <= names}
        inner = self.child()
        inner.signs = {poly: signs for poly, signs in self.signs.items() if foreign.isdisjoint(poly.unknowns)}
        inner.why = {poly: self.why[poly] for poly in inner.signs}
        inner.clauses = {c: why for c, why in self.clauses.items() if foreign.isdisjoint(unknowns_of(c))}
        inner.stated = [item for item in self.stated if names_in(item[0]) <= names]
        return inner if len(self.signs) - len(inner.signs) > 2 else None

    def assume(self, fact: Term, *, from_goal: bool = False, stated: bool = True) -> Inference:
        return self.infer(None, fact, from_goal=from_goal, stated=stated)

    def infer(
        self,
        step: ProofStep | list[ProofStep] | None,
        fact: Term | Formula,
        needs: Justification = frozenset(),
        *,
        from_goal: bool = False,
        stated: bool = False,
        optional: bool = False,
    ) -> Inference:
        inference = Inference(
            step if step is None or isinstance(step, list) else [step], needs, from_goal or uses_goal(needs)
        )
        self.inferences.append(inference)
        if stated and isinstance(fact, Term):
            fact = unfolded(fact)
            self.stated.append((fact, inference.from_goal))
        before = set(self.clauses) if optional else set()
        self._record(self.algebra.formula(fact) if isinstance(fact, Term) else fact, frozenset([inference]))
        if optional:
            self.optional |= self.clauses.keys() - before
        return inference

    def axiom(self, name: str, *terms: Term, optional: bool = True, from_goal: bool = False) -> Term:
        step = AxiomStep(name, terms)
        fact = step.fact
        if self.first_time((name, terms)):
            self.infer(step, fact, optional=optional, from_goal=from_goal)
        return fact

    def first_time(self, key: object) -> bool:
        new = key not in self.done
        self.done.add(key)
        return new

    def sign(self, term: Term) -> None:
        """Apply the kernel's rule of signs, if it tells us something new."""
        (signs, needs), poly = self._by_parts(term), self.algebra.poly(term)
        if not self.signs_of(poly) <= signs:
            self.infer(SignStep(term), literal(poly, signs), needs)

    def _by_parts(self, term: Term) -> tuple[Signs, Justification]:
        """As the kernel's `_signs_by_parts`, with just the inferences that the result rests on."""
        if term.sort == NUMBER:
            match term.op, term.args:
                case (("+" | "*" | "-"), args):
                    parts = list(map(self._part, args))
                    if zeros := [part for part in parts if not part[0] or (term.op == "*" and part[0] == {0})]:
                        return min(zeros, key=lambda part: len(part[0]))  # the other parts do not matter
                    signs = reduce(signs_of_sum if term.op == "+" else signs_of_product, (each for each, _ in parts))
                    why = frozenset().union(*(why for _, why in parts)) if signs != ANY_SIGN else _GIVEN
                    return signs_of_product([-1], signs) if term.op == "-" else signs, why
                case "^", (x, n) if n.op == "num" and n.value.denominator == 1 and n.value > 0:
                    signs, why = self._part(x)
                    if n.value.numerator % 2:
                        return signs, why
                    return (signs := frozenset(s * s for s in signs)), why if len(signs) < 2 else _GIVEN
        return ANY_SIGN, _GIVEN

    def _part(self, term: Term) -> tuple[Signs, Justification]:
        (signs, why), known = self._by_parts(term), self.signs_of(poly := self.algebra.poly(term))
        if poly.constant is not None:
            return signs & known, _GIVEN if known <= signs else why
        if signs <= known and (known != signs or not why):
            return signs, why
        reason = self.why.get(poly.monic()[1], _GIVEN)
        return signs & known, reason if known <= signs else why | reason

    def because(self, fact: Term) -> Justification | None:
        """Justification the fact is known, or None if it is not."""
        if self.conflict is not None:
            return self.conflict
        truth, why = self.truth(self.algebra.formula(fact))
        return why if truth else None

    def knows(self, fact: Term) -> bool:
        return self.because(fact) is not None

    def truth(self, formula: Formula) -> tuple[bool | None, Justification]:
        if isinstance(formula, Literal):
            return self._truth(formula), self.why.get(formula.poly, frozenset())
        parts = [self.truth(part) for part in formula.parts]
        decisive = [why for truth, why in parts if truth is (not formula.every)]
        if decisive:
            return not formula.every, min(decisive, key=uses_goal)
        if all(truth is not None for truth, _ in parts):
            return formula.every, frozenset().union(*(why for _, why in parts))
        clause = opposite(formula) if formula.every else formula
        if isinstance(clause, Junction) and clause in self.clauses:
            return not formula.every, self.clauses[clause]
        return None, frozenset()

    def _record(self, formula: Formula, why: Justification) -> None:
        pending = [(formula, why)]
        while pending and self.conflict is None:
            fact, why = pending.pop()
            if isinstance(fact, Literal):
                self._narrow(fact, why)
            elif fact.every:
                pending.extend((part, why) for part in fact.parts)
            else:
                self.clauses.setdefault(fact, why)
            if not pending and self.conflict is None:
                pending = self._propagate()

    def _narrow(self, fact: Literal, why: Justification) -> None:
        before = self.signs.get(fact.poly, ANY_SIGN)
        if not before <= fact.signs:
            self.signs[fact.poly] = before & fact.signs
            self.why[fact.poly] = why if fact.signs <= before else why | self.why[fact.poly]
            if not self.signs[fact.poly]:
                self.conflict = self.why[fact.poly]

    def _propagate(self) -> list[tuple[Formula, Justification]]:
        units = []
        for clause, why in list(self.clauses.items()):
            parts = [(part, *self.truth(part)) for part in clause.parts]
            left = [(part, truth) for part, truth, _ in parts if truth is not False]
            if any(truth for _, truth in left):
                del self.clauses[clause]
            elif len(left) <= 1:
                why = why.union(*(reason for _, truth, reason in parts if truth is False))
                if not left:
                    self.conflict = why
                units += [(part, why) for part, _ in left]
        return units

    def proof(self, why: Justification) -> tuple[Proof, Justification, bool]:
        """This branch's steps that `why` rests on, what they need from outside, and whether a hypothesis is used."""
        own, used, pending = set(self.inferences), set(why), list(why)
        while pending:
            if (inference := pending.pop()) in own:
                pending.extend(inference.needs - used)
                used |= inference.needs
        groups = [inference.steps for inference in self.inferences if inference in used]
        return [step for steps in groups for step in steps or ()], frozenset(used - own), None in groups

    def atoms_of(self, poly: Poly) -> list[Term]:
        """The atoms of a polynomial, inner ones first."""
        return [self.algebra.atoms[unknown] for unknown in sorted(poly.unknowns)]

    def term_of(self, poly: Poly) -> Term:
        if poly not in self._terms:
            self._terms[poly] = self._term_of(poly)
        return self._terms[poly]

    def _term_of(self, poly: Poly) -> Term:
        parts = []
        for monomial, coefficient in sorted(poly.terms.items(), key=lambda item: (item[1] < 0, item[0])):
            factors = [(self.algebra.atoms[unknown], power) for unknown, power in Counter(monomial).items()]
            part = product(abs(coefficient), factors)
            parts.append(part if coefficient > 0 else -part)
        return ZERO if not parts else parts[0] if len(parts) == 1 else Term("+", *parts)

    def fact_of(self, formula: Formula) -> Term:
        if isinstance(formula, Junction):
            return (all_of if formula.every else any_of)(*map(self.fact_of, self.ordered(formula.parts)))
        term = self.algebra.atoms[max(formula.poly.unknowns)]
        if term.sort == TRUTH:
            return term if 1 in formula.signs else negation(term)
        return Term(RELATION_OF[formula.signs], self.term_of(formula.poly), ZERO)

    def ordered(self, formulas: Iterable[Formula]) -> list[Formula]:
        """An order that is the same in every run."""
        return sorted(formulas, key=lambda formula: (isinstance(formula, Junction), hash(formula)))

    def is_quantified(self, poly: Poly) -> bool:
        return self.algebra.atoms[max(poly.unknowns)].sort == TRUTH


def branch_of(*facts: Term, opaque: Collection[Term] = (), fuel: Fuel | None = None) -> Branch:
    """A new branch that assumes these facts."""
    branch = Branch(Algebra(fuel or Fuel(inf), opaque))
    for fact in facts:
        branch.assume(fact)
    return branch


def suppose(branch: Branch, condition: Term, goal: Term, method: Callable[[Branch], bool], stated: bool = True) -> bool:
    """Work under a condition, in a scope of its own. Of all that `method` derives there, only the goal comes out."""
    inner = branch.child()
    inner.assume(condition, stated=condition != TRUE)
    if not method(inner) or (why := inner.because(goal)) is None:
        return False
    steps, needs, _ = inner.proof(why)
    step = SupposeStep(condition, goal, steps)
    branch.infer(step if stated or condition != TRUE else list(steps), step.fact, needs, stated=stated)
    return True


def generalise(branch: Branch, goal: Term, x: Term, method: Callable[[Branch, Term], bool]) -> bool:
    """Prove an `all`: `method` makes its body known at x, a variable of the bound one's kind that is new here."""
    fact, inner = goal.with_args(instance(goal, x), x), branch.child()
    if not method(inner, fact.args[0]) or (why := inner.because(fact.args[0])) is None:
        return False
    steps, needs, _ = inner.proof(why)
    branch.infer(GeneraliseStep(fact, steps), fact, needs)
    return True


def conclude(branch: Branch, inner: Branch, goal: Term, *, from_goal: bool = False) -> bool:
    """If `inner`, which assumed that the goal fails, is closed, add the goal to the branch."""
    if inner.conflict is None:
        return False
    steps, needs, relevant = inner.proof(inner.conflict)
    if relevant and not from_goal and _directly(branch, steps, goal):
        return True
    if relevant:
        branch.infer(HaveStep(goal, steps), goal, needs, from_goal=from_goal)
    else:  # the assumption played no part, so the whole branch is closed
        branch.infer(list(steps), FALSE, needs, from_goal=from_goal)
    return True


def have(branch: Branch, goal: Term, refute: Callable[[Branch], object]) -> None:
    """Make the goal known, if the steps that `refute` takes contradict its negation."""
    if not branch.knows(goal):
        inner = branch.child()
        inner.assume(negation(goal), stated=False)
        refute(inner)
        conclude(branch, inner, goal)


def have_by_signs(branch: Branch, goal: Term, identity: Term) -> None:
    """Make the goal known, if its negation gives this term a sign that it cannot have."""
    have(branch, goal, lambda inner: inner.sign(identity))


def _directly(branch: Branch, steps: Proof, goal: Term) -> bool:
    """Where one identity refutes the goal's opposite, the rest of that identity is a shorter proof of the goal."""
    formula = branch.algebra.formula(goal)
    if (
        len(steps) == 1
        and isinstance(step := steps[0], SignStep)
        and step.term.op == "+"
        and isinstance(formula, Literal)
    ):
        polys = map(branch.algebra.poly, step.term.args)
        rest = [
            x
            for x, poly in zip(step.term.args, polys, strict=True)
            if not poly.terms or poly.monic()[1] != formula.poly
        ]
        if 0 < len(rest) < len(step.term.args):
            branch.sign(Term("+", *rest))
            return branch.knows(goal)
    return False


def product(coefficient: Fraction, factors: Iterable[tuple[Term, int]]) -> Term:
    parts = [term if power == 1 else term**power for term, power in factors if power]
    if coefficient != 1 or not parts:
        parts.insert(0, lift(coefficient))
    return parts[0] if len(parts) == 1 else Term("*", *parts)


def unknowns_of(formula: Formula) -> set[int]:
    if isinstance(formula, Literal):
        return formula.poly.unknowns
    return set().union(*map(unknowns_of, formula.parts))
