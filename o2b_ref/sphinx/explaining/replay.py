"""A proof as nested lines of words and terms. Each fact in a line is one that the kernel's own rules gave."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from math import inf
from typing import Any, assert_never

from ...claims.claim import Claim, Step
from ...kernel import proofs, steps
from ...kernel.algebra import Algebra
from ...kernel.calculus import derivative
from ...kernel.context import Context
from ...kernel.formulas import ANY_SIGN, RELATION_OF, SIGNS_OF, YES, Literal, Signs
from ...kernel.limits import Fuel, Rejected
from ...kernel.polynomials import Poly
from ...kernel.terms import NUMBER, OUTCOME, RELATIONS, TRUE, ZERO, Term, all_of, equal, negation, substitute
from ...kernel.validity import valid
from .identities import Reasons, expansion, is_identity, tidied

_AXIOMS = {
    "root": "As a rational power is a root, ",
    "power_step": "By the law of powers, ",
    "exp_sum": "By the law of exponentials, ",
    "log_tangent": "As the logarithm lies below its tangents, ",
    "log_product": "By the law of logarithms, ",
    "log_order": "As the logarithm increases, ",
    "integer_gap": "As no integer lies between 0 and 1, ",
    "basel": "As the inverse squares add up to π²/6, ",
    "vector_square": "As a squared length is not negative, ",
    "cauchy_schwarz": "By the Cauchy-Schwarz inequality, ",
    "forall_instance": "Taking one index, ",
    "all_instance": "Taking one value, ",
    "congruence": "Putting equals for equals, ",
    "parseval": "Writing an inner product in coordinates, ",
    "orthonormal": "As the standard basis is orthonormal, ",
    "adjoint": "By the definition of the transpose, ",
    "convex_set": "As the set is convex, ",
    "nearest_point": "As the projection is the nearest point of the set, ",
    "norm_scaling": "As a norm scales with its vector, ",
    "norm_triangle": "By the triangle inequality, ",
    "least_bound": "By the definition of a least upper bound, ",
    "gradient": "By the rules of differentiation, ",
    "fermat": "As a function does not fall from its least value, ",
    "linearity": "By linearity of expectation, ",
    "monotonicity": "By monotonicity of expectation, ",
    "tower": "By the tower rule, ",
    "filtration": "As the filtration increases, ",
    "independence": "As conditioning on what is independent changes no mean, ",
    "coarsening": "As functions of independent variables are independent, ",
    "equal_laws": "As one function of two variables with the same law has the same law, ",
    "jensen": "By Jensen's inequality, ",
}
_SORTS = {"int": "integer", "real": "number", "vector": "vector", "outcome": "outcome"}
_CLASH = " With the facts so far, that is a contradiction."
Part = str | Term | Claim


@dataclass
class Line:
    """A sentence, and the lines that show it. An `identity` is set on a line of its own, before the sentence."""

    parts: list[Part]
    inner: list[Line] = field(default_factory=list)
    identity: Term | None = None
    heading: str = ""

    def walk(self) -> Iterator[Line]:
        yield self
        for line in self.inner:
            yield from line.walk()

    def renamed(self, names: Mapping[Term, Term]) -> Line:
        """With these variables replaced, but not in the lines under it."""
        parts = [substitute(part, names) if isinstance(part, Term) else part for part in self.parts]
        return replace(self, parts=parts, identity=None if self.identity is None else substitute(self.identity, names))

    @property
    def terms(self) -> list[Term]:
        return [part for part in (self.identity, *self.parts) if isinstance(part, Term)]


def explain(claim: Claim, verdict: str, data: list[Any]) -> list[Line]:
    """The lines that explain a proof, which the kernel must have accepted for this verdict."""
    opaque, proof = steps.split_atoms(steps.read_proof(data, Fuel(inf)))
    replay = _Replay(claim, Algebra(Fuel(inf), opaque))
    opening = [Line(["Treat ", tidied(term), " as one letter, and do not multiply it out."]) for term in opaque]
    context = Context(replay.algebra).supposing(*map(valid, claim.statement.assumptions))
    if verdict != "vacuous":
        return opening + replay.derivation(proof, context)
    given = "The assumptions and the cited steps" if claim.citations else "The assumptions"
    return opening + (replay.lines(proof, context) or [Line([f"{given} contradict each other as they stand."])])


class _Replay:
    def __init__(self, claim: Claim, algebra: Algebra) -> None:
        self.claim, self.algebra = claim, algebra

    def derivation(self, proof: steps.Proof, context: Context) -> list[Line]:
        """The parts of the proof under the author's step numbers."""
        authored = [*self.claim.steps, self.claim.last_step]
        headings = [*(f"Step {number}." for number in range(1, len(authored))), "Conclusion."]
        goals = [(name, s, s.relation) for name, s in zip(headings, authored, strict=True) if s.relation is not None]
        lines: list[Line] = []
        for step in [*proof, None]:
            while (
                goals
                and not _proves(step, *goals[0][1:])
                and context.knows(valid(goals[0][1].conditional(goals[0][2])))
            ):
                heading, written, relation = goals.pop(0)
                lines.append(Line(self._evident(written, relation), heading=heading))
            if isinstance(step, steps.SupposeStep) and goals and _proves(step, *goals[0][1:]):
                heading, written, relation = goals.pop(0)
                inner = self._supposing(step, context) or [Line(self._evident(written, relation))]
                lines.append(_showing(["To show: ", written.conditional(relation), "."], inner, heading))
            elif step is not None:
                lines += self.lines([step], context)
        return lines

    def _evident(self, step: Step, relation: Term) -> list[Part]:
        if step.fact is not None:
            return ["Cited, and not checked: ", step.conditional(relation), "."]
        if relation.op in RELATIONS and relation.args[0].sort == NUMBER and self.algebra.formula(relation) == YES:
            left, right = (expansion(self.algebra.poly(side), self.algebra) for side in relation.args)
            if left == right:
                return ["Both sides multiply out to ", left, "."]
            return ["Multiplied out, it reads ", relation.with_args(left, right), "."]
        return ["Once multiplied out, ", step.conditional(relation), " is among the facts so far."]

    def lines(self, proof: steps.Proof, context: Context) -> list[Line]:
        """Like the kernel's `run`, this adds what the steps establish to the context."""
        lines = []
        for step in proof:
            if context.contradictory:
                break
            before = dict(context.signs)
            lines.append(line := self._line(step, context))
            after: list[Part] = []
            if context.contradictory:
                after = [" That is a contradiction." if isinstance(step, steps.SignStep) else _CLASH]
            elif isinstance(step, steps.SignStep):
                after = self._consequences(step.term > 0, before, context)
            elif isinstance(step, steps.HaveStep):
                after = self._consequences(step.fact, before, context)
            if line.inner and after:
                lines.append(Line(after))
            else:
                line.parts += after
        return lines

    def _line(self, step: steps.ProofStep, context: Context) -> Line:
        parts: list[Part]
        match step:
            case steps.SignStep(term):
                return self._sign(term, context)
            case steps.HaveStep(fact, proof):
                return self._have(fact, proof, context)
            case steps.SupposeStep():
                condition, goal = self._brief(step.condition), self._brief(step.goal)
                given: list[Part] = [] if condition == TRUE else [", given ", condition]
                return _showing(["To show: ", goal, *given, "."], self._supposing(step, context))
            case steps.InductionStep(fact, proof):
                return self._induction(fact, proof, context)
            case steps.GeneraliseStep(fact, proof):
                return self._generalise(fact, proof, context)
            case steps.SpecialiseStep():
                return self._specialise(step, context)
            case steps.MonotoneStep():
                return self._monotone(step, context)
            case steps.AxiomStep("definition", [term]):
                parts = ["By the definition of ", tidied(term), ": ", self._brief(_discharged(step.fact, context))]
            case steps.AxiomStep("all_instance", [_, value]) if value.sort == OUTCOME:
                parts = ["Taking one outcome, ", self._brief(_discharged(step.fact, context))]
            case steps.AxiomStep(name):
                parts = [_AXIOMS[name], self._brief(_discharged(step.fact, context))]
            case steps.UseStep(name, values):
                lemma = self.claim.needs[name]
                conclusion = proofs.lemma_instance(lemma.statement, values)[1]
                parts = ["By ", lemma, ", whose assumptions hold here, ", self._brief(conclusion)]
            case steps.EncloseStep():
                parts = ["By exact interval arithmetic, ", tidied(step.fact)]
            case steps.PositiveStep(term, _, cuts):
                pieces = f"{len(cuts) - 1} piece{'s' * (len(cuts) > 2)}"
                parts = [f"By exact interval arithmetic on {pieces}, ", replace(step, term=tidied(term)).fact]
            case steps.AtomsStep():
                parts = []  # the kernel rejects it here
            case _:
                assert_never(step)
        proofs.run([step], context, self.claim.lemmas)
        return Line([*parts, "."])

    def _sign(self, term: Term, context: Context) -> Line:
        reasons, poly = Reasons(context), self.algebra.poly(term)
        before = context.signs_of(poly)
        if not reasons.by_parts(term):  # a contradiction inside the term; one about the whole reads better
            views = (Reasons(context, without=poly), Reasons(context, shallow=True))
            reasons = next((v for v in views if (found := v.by_parts(term)) and not found & before), reasons)
        signs = reasons.by_parts(term)
        left, right = expansion(poly, self.algebra), tidied(reasons.marked(term))
        if not is_identity(left, right, self.algebra):
            raise Rejected("an identity of the certificate was written out wrongly")
        parts: list[Part] = [] if signs else ["One part has a sign that the signs of its own parts exclude."]
        if signs in RELATION_OF:
            parts = ["So ", self._comparison(poly, signs), "."]
            if poly.constant is None and not before >= signs:
                parts += [" Also " if before & signs else " But ", self._comparison(poly, before), "."]
        context.add_sign_of(term)
        return Line(parts, identity=equal(left, right))

    def _have(self, fact: Term, proof: steps.Proof, context: Context) -> Line:
        inner = context.supposing(negation(fact))
        after = [_CLASH] if inner.contradictory else self._consequences(fact, context.signs, inner)
        lines = [Line(["Suppose instead that ", self._brief(_denial(fact)), ".", *after]), *self.lines(proof, inner)]
        context.add(fact)
        return Line(["To show: ", self._brief(fact), "."], lines)

    def _supposing(self, step: steps.SupposeStep, context: Context) -> list[Line]:
        lines = self.lines(step.proof, context.supposing(step.condition))
        context.add(step.fact)
        return lines

    def _induction(self, fact: Term, proof: steps.Proof, context: Context) -> Line:
        in_range, before = proofs.induction_hypotheses(fact)
        lines = self.lines(proof, context.supposing(in_range, before))
        context.add(fact)
        first = Line(["Let ", in_range, ", and assume that ", self._brief(before), "."])
        return Line(["By induction on ", fact.args[1], ": ", self._brief(fact), "."], [first, *lines])

    def _generalise(self, fact: Term, proof: steps.Proof, context: Context) -> Line:
        variable, lines = fact.args[1], self.lines(proof, context.supposing())
        context.add(fact)
        first = Line(["Let ", variable, f" be any {_SORTS[variable.op]}."])
        return Line(["To show: ", self._brief(fact), "."], [first, *lines])

    def _specialise(self, step: steps.SpecialiseStep, context: Context) -> Line:
        lines = self.lines(step.proof, Context(self.algebra))
        context.add(step.fact)
        outside = {part.name for value in step.values.values() for part in value.walk()}
        twice = (x for x, value in step.values.items() if x.is_variable and x.name in outside - {value.name})
        apart = {x: Term(x.op, name=f"{x.name}'apart") for x in twice}  # a letter must not have two meanings
        parts: list[Part] = []
        for name, value in step.values.items():
            parts += [", " if parts else "With ", apart.get(name, name), " for ", tidied(value)]
        parts += [", to show: " if parts else "To show: ", substitute(self._brief(step.general), apart), "."]
        return _showing(parts, _renamed(lines, apart) or [Line(["Once multiplied out, that is evident."])])

    def _monotone(self, step: steps.MonotoneStep, context: Context) -> Line:
        f, x, a, b = step.function, step.variable, step.start, step.end
        slope = derivative(f, x)[0]
        lines = self.lines(step.proof, context.supposing(a <= x, x <= b))
        context.add(fact := step.fact)
        goal = proofs.rising(expansion(self.algebra.poly(slope), self.algebra), x, a, b, step.strict)
        first = Line(["Let ", tidied(all_of(a <= x, x <= b)), ". To show, of the derivative: ", tidied(goal), "."])
        return Line(
            ["As ", tidied(f), " rises with ", x, ", ", tidied(_discharged(fact, context)), "."], [first, *lines]
        )

    def _consequences(self, stated: Term, before: Mapping[Poly, Signs], context: Context) -> list[Part]:
        """After a step that settles one sign: the others that it settles, through an earlier "if" or "or"."""
        if not isinstance(own := self.algebra.formula(stated), Literal):
            return []
        parts: list[Part] = []
        for poly, signs in context.signs.items():
            is_number = all(self.algebra.atoms[unknown].sort == NUMBER for unknown in poly.unknowns)
            if is_number and poly != own.poly and signs != before.get(poly, ANY_SIGN):
                parts += [" and " if parts else " With the facts so far, that gives ", self._comparison(poly, signs)]
        return [*parts, "."] if parts else []

    def _comparison(self, poly: Poly, signs: Signs) -> Term:
        return Term(RELATION_OF[signs], expansion(poly, self.algebra), ZERO)

    def _brief(self, fact: Term) -> Term:
        """Without the conditions that always hold, such as that a square has a value."""
        if fact.op == "and" and fact.args:
            parts = [part for arg in fact.args for part in (arg.args if arg.op == "and" else [arg])]
            kept = [part for part in dict.fromkeys(parts) if self.algebra.formula(part) != YES] or parts[-1:]
            return all_of(*map(self._brief, kept))
        if fact.op in ("forall", "exists", "all"):
            return fact.with_args(self._brief(fact.args[0]), *map(tidied, fact.args[1:]))
        return (
            fact.with_args(*map(self._brief, fact.args)) if fact.op in ("if", "implies", "or", "not") else tidied(fact)
        )


def _showing(parts: list[Part], inner: list[Line], heading: str = "") -> Line:
    """Say a goal once, if all that is under it is the same goal with its proof."""
    return Line(parts, inner[0].inner if len(inner) == 1 and inner[0].parts == parts else inner, heading=heading)


def _renamed(lines: list[Line], names: Mapping[Term, Term]) -> list[Line]:
    return [replace(line.renamed(names), inner=_renamed(line.inner, names)) for line in lines] if names else lines


def _proves(step: steps.ProofStep | None, written: Step, relation: Term) -> bool:
    if not isinstance(step, steps.SupposeStep):
        return False
    condition = TRUE if written.when is None else valid(written.when)
    return (step.condition, step.goal) == (condition, valid(relation))


def _denial(fact: Term) -> Term:
    if fact.op in RELATIONS:
        return Term(RELATION_OF[ANY_SIGN - SIGNS_OF[fact.op]], *fact.args)
    if fact.op in ("and", "or"):
        return Term("or" if fact.op == "and" else "and", *map(_denial, fact.args))
    return fact.args[0] if fact.op == "not" else negation(fact)


def _discharged(fact: Term, context: Context) -> Term:
    """Without the conditions that are known here, and the cases that are known not to arise."""
    if fact.op == "if" and context.knows(fact.args[0]):
        return _discharged(fact.args[1], context)
    if fact.op == "and":
        live = [part for part in fact.args if part.op != "if" or not context.knows(negation(part.args[0]))]
        return all_of(*(_discharged(part, context) for part in live or fact.args))
    return fact
