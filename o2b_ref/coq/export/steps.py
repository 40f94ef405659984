"""A certificate's proof as steps of the checker, one for one. Nothing is checked here but that a step can be read."""

from collections.abc import Mapping
from functools import partial, reduce
from typing import Any

from ...kernel.limits import MAX_PROOF_DEPTH, Rejected
from ...kernel.terms import NUMBER, TRUTH, VECTOR, Term, decode, substitute
from ..terms import name_of
from .entries import NotExportable
from .expressions import Expressions, Node, numeral
from .reach import require_enclosable

# The sorts of each axiom's terms, for those that are one lemma of the checker and take nothing apart.
_PLAIN_AXIOMS = {
    **dict.fromkeys(("power_step", "exp_sum", "log_tangent", "log_product", "log_order"), (NUMBER, NUMBER)),
    "integer_gap": (NUMBER,),
    "vector_square": (VECTOR,),
    "cauchy_schwarz": (VECTOR, VECTOR),
}
_LAWS = {"/": "quotient", "^": "power"}  # any other definition's lemma has the name of its operator
_HOLE = Term("real", name="#")  # no claim and no certificate has this name


class Steps:
    """`lemmas` gives the Coq name of each result that the proof may use."""

    def __init__(self, expressions: Expressions, lemmas: Mapping[str, str]) -> None:
        self.out, self.lemmas = expressions, lemmas

    def proof(self, proof: Any, depth: int = 0) -> Node:
        if not isinstance(proof, list) or depth > MAX_PROOF_DEPTH:
            raise Rejected(f"a proof must be a list of steps, nested at most {MAX_PROOF_DEPTH} deep")
        return self.out.listed([self._step(step, depth + 1) for step in proof])

    def _read(self, data: Any, sort: str) -> Node:
        return self.out.term(decode(data, sort))

    def _step(self, step: Any, depth: int) -> Node:
        out, call, read = self.out, self.out.call, self._read
        match step:
            case {"rule": "sign", "term": term}:
                return call("sign", self._parts(decode(term, NUMBER)))
            case {"rule": "axiom", "name": str(name), "terms": list(terms)}:
                return call("axiom", self._law(name, [decode(term) for term in terms]))
            case {"rule": "enclose", "term": term, "low": low, "high": high}:
                require_enclosable(decode(term, NUMBER))
                return call("enclose", *(read(data, NUMBER) for data in (term, low, high)))
            case {"rule": "positive", "term": term, "variable": x, "cuts": [_, _, *_] as cuts}:
                return self._positive(decode(term, NUMBER), decode(x, NUMBER), [decode(cut) for cut in cuts])
            case {"rule": "have", "fact": fact, "proof": proof}:
                return call("have", read(fact, TRUTH), self.proof(proof, depth))
            case {"rule": "suppose", "condition": condition, "fact": fact, "proof": proof}:
                return call("suppose", read(condition, TRUTH), read(fact, TRUTH), self.proof(proof, depth))
            case {"rule": "use", "lemma": str(name), "with": list(pairs)}:
                return self._use(name, pairs)
            case {"rule": "induction", "fact": ["forall", *_] as data, "proof": proof}:
                fact = decode(data)
                return call("induct", out.name(fact.args[1]), *out.binder_parts(fact), self.proof(proof, depth))
            case {"rule": "monotone", "function": f, "variable": x, "from": a, "to": b, "proof": proof}:
                strict, variable = out.flag(step.get("strict") is True), out.name(decode(["real", x]))
                ends = (read(data, NUMBER) for data in (a, b))
                return call("monotone", strict, variable, read(f, NUMBER), *ends, self.proof(proof, depth))
        raise Rejected("a step is malformed, or names an unknown rule")

    def _parts(self, term: Term) -> Node:
        """A term taken apart as far as the rule `sign` looks."""
        call = self.out.call

        def part(arg: Term) -> Node:
            return call("Part", self._parts(arg))

        match term.op, term.args:
            case (("+" | "*"), args):
                return reduce(partial(call, "Plus" if term.op == "+" else "Times"), map(part, args))
            case "-", (x,):
                return call("Minus", part(x))
            case "^", (x, n) if n.op == "num" and n.value.denominator == 1 and n.value > 0:
                return call(f"Power {numeral(n.value.numerator)}", part(x))
        return call("Whole", self.out.term(term))

    def _law(self, name: str, terms: list[Term]) -> Node:
        out = self.out
        if _PLAIN_AXIOMS.get(name) == tuple(term.sort for term in terms):
            return out.call(f"{name}_law", *map(out.term, terms))
        match name, terms:
            case "definition", [Term(op="sum") as total]:
                return out.call("vector_sum_law" if total.sort == VECTOR else "sum_law", *out.binder_parts(total))
            case "definition", [Term(op="max" | "min" as op, args=(first, *rest))]:
                return out.call("extreme_law", out.flag(op == "max"), out.term(first), out.listed(map(out.term, rest)))
            case "definition", [term] if term.operator.definition and term.sort == NUMBER:
                return out.call(f"{_LAWS.get(term.op, term.op)}_law", *map(out.term, term.args))
            case "root", [x, Term(op="num", value=y)]:
                return out.call("root_law", out.term(x), *(out.call(numeral(n)) for n in y.as_integer_ratio()))
            case "forall_instance", [Term(op="forall") as statement, k]:
                return out.call("forall_instance_law", *out.binder_parts(statement), out.term(k))
            case "congruence", [f, x, a, b] if x.is_variable:
                if x.op == "int":
                    f, x = substitute(f, {x: _HOLE}), _HOLE
                sorts = (out.flag(term.sort == VECTOR) for term in (f, x))
                return out.call("congruence_law", *sorts, out.term(f), out.name(x), out.term(a), out.term(b))
        raise Rejected("an axiom is unknown, or is given the wrong terms")

    def _positive(self, term: Term, x: Term, cuts: list[Term]) -> Node:
        if not x.is_variable or any(cut.op != "num" for cut in cuts):
            raise Rejected("'positive' takes a variable, and numbers to cut its range at")
        out = self.out
        first, second, *rest = (out.fraction(cut.value) for cut in cuts)
        function = out.term(substitute(term, {x: _HOLE}))
        return out.call("positive_between", out.name(_HOLE), function, out.term(x), first, second, out.listed(rest))

    def _use(self, name: str, pairs: list[Any]) -> Node:
        if name not in self.lemmas:
            raise NotExportable(f"it uses '{name}', which is not exported as proved")
        if not all(isinstance(pair, list) and len(pair) == 2 for pair in pairs):
            raise Rejected("a substitution must be a list of pairs")
        values = {decode(key): decode(value) for key, value in pairs}
        if not all(key.name for key in values):
            raise Rejected("a substitution replaces a variable or a sequence")
        lists = self.out.substitution((name_of(key), self.out.term(value, key.args)) for key, value in values.items())
        return self.out.call(f"use {self.lemmas[name]}", *lists)
