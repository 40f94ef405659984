"""The steps of a proof as steps of the Coq checker, one for one. Whether they are correct is for Coq to check."""

from collections.abc import Mapping, Sequence
from functools import partial, reduce
from typing import Any, assert_never

from ...kernel import steps
from ...kernel.limits import Fuel, Rejected
from ...kernel.terms import NUMBER, VECTOR, Term, substitute
from ..terms import name_of
from .checker_limits import require_enclosable, require_known
from .entries import NotExportable
from .expressions import CoqExpression, ExpressionWriter, numeral

# The sorts of each axiom's terms, for those that are one lemma of the checker and take nothing apart.
_PLAIN_AXIOMS = {
    **dict.fromkeys(("power_step", "exp_sum", "log_tangent", "log_product", "log_order"), (NUMBER, NUMBER)),
    "integer_gap": (NUMBER,),
    "basel": (NUMBER,),
    "vector_square": (VECTOR,),
    "cauchy_schwarz": (VECTOR, VECTOR),
}
_LAWS = {"/": "quotient", "^": "power"}  # any other definition's lemma has the name of its operator
_HOLE = Term("real", name="#")  # no claim and no certificate has this name


class StepWriter:
    """Writes proofs for the checker. `lemmas` gives the Coq name of each result that a proof may use."""

    def __init__(self, expressions: ExpressionWriter, lemmas: Mapping[str, str]) -> None:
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
            case steps.AxiomStep(name, terms):
                return call("axiom", self._law(name, terms))
            case steps.EncloseStep(term, low, high):
                require_enclosable(term)
                return call("enclose", *map(out.term, (term, low, high)))
            case steps.PositiveStep(term, x, cuts):
                first, second, *rest = (out.fraction(cut.value) for cut in cuts)
                f = out.term(substitute(term, {x: _HOLE}))
                return call("positive_between", out.name(_HOLE), f, out.term(x), first, second, out.listed(rest))
            case steps.HaveStep(fact, proof):
                return call("have", out.term(fact), self._steps(proof))
            case steps.SupposeStep(condition, goal, proof):
                return call("suppose", out.term(condition), out.term(goal), self._steps(proof))
            case steps.UseStep(name, values):
                return self._use(name, values)
            case steps.InductionStep(fact, proof):
                return call("induct", out.name(fact.args[1]), *out.binder_parts(fact), self._steps(proof))
            case steps.MonotoneStep(function, x, a, b, strict, proof):
                if any(x in p.free and p.op in ("abs", "max", "min", "dot", "norm", "sum") for p in function.walk()):
                    raise NotExportable("the checker has no derivative of abs, max, min, dot, norm or sum")
                parts = map(out.term, (function, a, b))
                return call("monotone", out.flag(strict), out.name(x), *parts, self._steps(proof))
            case steps.GeneraliseStep():
                raise NotExportable("the checker has no rule 'generalise'")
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
        out = self.out
        require_known(*terms)
        if _PLAIN_AXIOMS.get(name) == tuple(term.sort for term in terms):
            return out.call(f"{name}_law", *map(out.operand, terms))
        match name, terms:
            case "definition", [Term(op="sum") as total]:
                return out.call("vector_sum_law" if total.sort == VECTOR else "sum_law", *out.binder_parts(total))
            case "definition", [Term(op="max" | "min" as op, args=(first, *rest))]:
                return out.call("extreme_law", out.flag(op == "max"), out.term(first), out.listed(map(out.term, rest)))
            case "definition", [term] if term.operator.definition and term.sort == NUMBER:
                return out.call(f"{_LAWS.get(term.op, term.op)}_law", *map(out.operand, term.args))
            case "root", [x, Term(op="num", value=y)]:
                return out.call("root_law", out.term(x), *(out.call(numeral(n)) for n in y.as_integer_ratio()))
            case "forall_instance", [Term(op="forall") as statement, k]:
                return out.call("forall_instance_law", *out.binder_parts(statement), out.term(k))
            case "congruence", [f, x, a, b] if x.is_variable:
                if f.sort not in (NUMBER, VECTOR):
                    raise NotExportable("the checker has no congruence for statements")
                if x.op == "int":
                    f, x = substitute(f, {x: _HOLE}), _HOLE
                sorts = (out.flag(term.sort == VECTOR) for term in (f, x))
                return out.call("congruence_law", *sorts, out.term(f), out.name(x), out.term(a), out.term(b))
        if name not in (*_PLAIN_AXIOMS, "definition", "root", "forall_instance", "congruence"):
            raise NotExportable(f"the checker has no axiom '{name}'")
        raise Rejected(f"the axiom {name!r} is given the wrong terms")

    def _use(self, name: str, values: Mapping[Term, Term]) -> CoqExpression:
        if name not in self.lemmas:
            raise NotExportable(f"it uses '{name}', which is not exported as proved")
        if not all(key.name for key in values):
            raise Rejected("a substitution replaces a variable or a sequence")
        require_known(*values)
        lists = self.out.substitution((name_of(key), self.out.term(value, key.args)) for key, value in values.items())
        return self.out.call(f"use {self.lemmas[name]}", *lists)
