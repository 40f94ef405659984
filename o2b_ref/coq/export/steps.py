"""The steps of a proof as steps of the Coq checker, one for one. Whether they are correct is for Coq to check."""

from collections.abc import Mapping, Sequence
from functools import partial, reduce
from typing import Any, assert_never

from ...kernel import expectation, steps
from ...kernel.limits import Fuel, Rejected
from ...kernel.terms import (
    MATRIX,
    NORM,
    NUMBER,
    OF_NUMBER,
    OF_VECTOR,
    OUTCOME,
    SET,
    TRUTH,
    VECTOR,
    Term,
    instance,
    substitute,
)
from .checker_limits import require_enclosable
from .entries import NotExportable
from .expectation import ProbabilityLaws
from .expressions import DOMAINS, HOLE, CoqExpression, ExpressionWriter, moving, numeral
from .forms import form, replacements

# The sorts of each axiom's terms, for those that are one lemma of the checker and take nothing apart.
_PLAIN_AXIOMS = {
    **dict.fromkeys(("power_step", "exp_sum", "log_tangent", "log_product", "log_order"), (NUMBER, NUMBER)),
    "integer_gap": (NUMBER,),
    "basel": (NUMBER,),
    "vector_square": (VECTOR,),
    "cauchy_schwarz": (VECTOR, VECTOR),
    "adjoint": (MATRIX, VECTOR, VECTOR),
}
_PLAIN_IN_RD = {
    "parseval": (VECTOR, VECTOR),
    "orthonormal": (NUMBER, NUMBER),
    "convex_set": (SET, VECTOR, VECTOR, NUMBER),
    "nearest_point": (SET, VECTOR, VECTOR),
    "norm_scaling": (NORM, NUMBER, VECTOR),
    "norm_triangle": (NORM, VECTOR, VECTOR),
}
_OF_PROBABILITY = {axiom.__name__ for axiom in expectation.AXIOMS}
_LAWS = {"/": "quotient", "^": "power"}  # any other definition's lemma has the name of its operator
_SORTS = {NUMBER: "Numbers", VECTOR: "Arrows", TRUTH: "Truths"}


class StepWriter:
    """Writes proofs for the checker. `lemmas` gives the Coq name of each result that a proof may use."""

    def __init__(self, expressions: ExpressionWriter, lemmas: Mapping[str, CoqExpression]) -> None:
        self.out, self.lemmas = expressions, lemmas

    def proof(self, data: Any) -> CoqExpression:
        return self._steps(steps.read_proof(data, Fuel()))

    def whole_proof(self, data: Any) -> tuple[CoqExpression, CoqExpression]:
        """The terms that it keeps as atoms, and its other steps."""
        opaque, proof = steps.split_atoms(steps.read_proof(data, Fuel()))
        return self.out.listed(map(self.out.term, opaque)), self._steps(proof)

    def _steps(self, proof: steps.Proof) -> CoqExpression:
        return self.out.listed(map(self._step, proof))

    def _step(self, step: steps.ProofStep) -> CoqExpression:
        out, call = self.out, self.out.call
        match step:
            case steps.SignStep(term):
                return call("sign", self._parts(term))
            case steps.AxiomStep(name, terms) if name in _OF_PROBABILITY:
                _ = step.fact  # rejects terms of the wrong shapes
                return call("axiom", ProbabilityLaws(out).law(name, terms))
            case steps.AxiomStep(name, terms):
                return call("axiom", self._law(name, terms))
            case steps.EncloseStep(term, low, high):
                require_enclosable(term)
                return call("enclose", *map(out.term, (term, low, high)))
            case steps.PositiveStep(term, x, cuts):
                first, second, *rest = (out.fraction(cut.value) for cut in cuts)
                f = out.term(substitute(term, {x: HOLE}))
                return call("positive_between", out.name(HOLE), f, out.term(x), first, second, out.listed(rest))
            case steps.HaveStep(fact, proof):
                return call("have", out.term(fact), self._steps(proof))
            case steps.SupposeStep(condition, goal, proof):
                return call("suppose", out.term(condition), out.term(goal), self._steps(proof))
            case steps.UseStep(name, values):
                return self._use(name, values)
            case steps.SpecialiseStep(general, values, proof):
                return call(
                    "specialise", out.term(general), replacements(out, values, rounded=True), self._steps(proof)
                )
            case steps.InductionStep(fact, proof):
                return call("induct", out.name(fact.args[1]), *out.binder_parts(fact), self._steps(proof))
            case steps.MonotoneStep(function, x, a, b, strict, proof):
                parts = map(out.term, (substitute(function, {x: moving(x)}), a, b))
                in_rd = any(part.sort == VECTOR and x in part.free for part in function.walk())
                return call("monotone", out.flag(strict), out.name(x), *parts, self._steps(proof), in_rd=in_rd)
            case steps.GeneraliseStep(fact, proof):
                x = fact.args[1]
                rule = "at_any_outcome" if x.sort == OUTCOME else f"generalise {DOMAINS[x.op]}"
                return call(rule, out.name(x), *out.binder_parts(fact), self._steps(proof))
            case steps.AtomsStep():
                raise Rejected("'atoms' can only be the first step of a whole proof")
        assert_never(step)

    def _parts(self, term: Term) -> CoqExpression:
        """A term taken apart as far as the rule `sign` looks."""
        call = self.out.call

        def part(arg: Term) -> CoqExpression:
            return call("Part", self._parts(arg))

        match term.op, term.args:
            case (("+" | "*"), args):
                return reduce(partial(call, "Plus" if term.op == "+" else "Times"), map(part, args))
            case "-", (x,):
                return call("Minus", part(x))
            case "^", (x, n) if n.op == "num" and n.value.denominator == 1 and n.value > 0:
                return call(f"Power {numeral(n.value.numerator)}", part(x))
        return call("Whole", self.out.term(term))

    def _law(self, name: str, terms: Sequence[Term]) -> CoqExpression:
        out, call = self.out, self.out.call
        if (_PLAIN_AXIOMS | _PLAIN_IN_RD).get(name) == tuple(term.sort for term in terms):
            return call(f"{name}_law", *map(self._operand, terms), in_rd=name in _PLAIN_IN_RD)
        match name, terms:
            case "definition", [term] if term.operator.definition and (term.op, term.sort) != ("/", VECTOR):
                return self._definition(term)
            case "root", [x, Term(op="num", value=y)]:
                return call("root_law", out.term(x), *(call(numeral(n)) for n in y.as_integer_ratio()))
            case "forall_instance", [Term(op="forall") as statement, k]:
                return call("forall_instance_law", *out.binder_parts(statement), out.term(k))
            case "all_instance", [Term(op="all", args=(_, Term(op="outcome"))) as statement, Term(op="outcome") as a]:
                return call("sure_instance_law", *out.binder_parts(statement), out.outcome_number(a))
            case "all_instance", [Term(op="all", args=(_, x)) as statement, value] if x.op in DOMAINS:
                return call(f"all_instance_law {DOMAINS[x.op]}", *out.binder_parts(statement), out.term(value))
            case "congruence", [f, x, a, b] if x.is_variable and x.op in DOMAINS and f.sort in _SORTS:
                return call(
                    f"congruence_law {_SORTS[f.sort]} {DOMAINS[x.op]}", out.term(f, (x,)), *map(out.term, (a, b))
                )
            case "least_bound", [Term(op="dual", args=args), c]:
                return call("dual_bound_law", *map(self._operand, (*args, c)), in_rd=True)
            case "least_bound", [Term(op="sup", args=(_, x, region)) as least, c]:
                if region.op == "space":
                    return call(f"least_bound_law {DOMAINS[x.op]}", *out.binder_parts(least), out.term(c))
                return call("least_bound_on_law", form(out, region), *out.binder_parts(least), out.term(c), in_rd=True)
            case "gradient", [f, formula, *at] if f.sort == formula.sort and f.sort in (OF_NUMBER, OF_VECTOR):
                x = moving(formula.args[1])
                body = instance(formula, x)
                in_rd = f.sort == OF_VECTOR or any(part.sort == VECTOR and x in part.free for part in body.walk())
                flags = out.flag(in_rd), out.flag(f.sort == OF_VECTOR)
                parts = *out.binder_parts(f), out.term(body, (x,)), *map(out.term, at)
                return call("gradient_law", *flags, *parts, in_rd=in_rd)
            case "fermat", [f] if f.sort == OF_NUMBER:
                return call("fermat_law", *out.binder_parts(f))
        raise Rejected(f"the axiom {name!r} is given the wrong terms")

    def _operand(self, term: Term) -> CoqExpression:
        return self.out.operand(term) if term.sort == NUMBER else form(self.out, term)

    def _definition(self, term: Term) -> CoqExpression:
        out, op = self.out, term.op
        if term.is_binder:
            return out.call("vector_sum_law" if term.sort == VECTOR else f"{op}_law", *out.binder_parts(term))
        if op == "same_law":
            return ProbabilityLaws(out).law(op, term.args)
        if op in ("max", "min"):
            first, *rest = map(out.term, term.args)
            return out.call("extreme_law", out.flag(op == "max"), first, out.listed(rest))
        in_rd = op in ("dimension", "proj", "length", "dual")
        return out.call(f"{_LAWS.get(op, op)}_law", *map(self._operand, term.args), in_rd=in_rd)

    def _use(self, name: str, values: Mapping[Term, Term]) -> CoqExpression:
        if name not in self.lemmas:
            raise NotExportable(f"it uses '{name}', which is not exported as proved")
        return self.out.call("use", self.lemmas[name], replacements(self.out, values))
