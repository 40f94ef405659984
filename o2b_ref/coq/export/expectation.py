"""The axioms of probability as lemmas of the checker, each with its terms taken apart."""

from collections.abc import Sequence
from functools import partial, reduce

from ...kernel.geometry import SPACE
from ...kernel.limits import Rejected
from ...kernel.terms import VECTOR, Term, fresh, instance, lift
from .expressions import CoqExpression, ExpressionWriter, Scope
from .forms import form


class ProbabilityLaws:
    """Writes the lemma for an axiom whose terms the kernel takes."""

    def __init__(self, expressions: ExpressionWriter) -> None:
        self.out = expressions

    def law(self, name: str, terms: Sequence[Term]) -> CoqExpression:
        out, call = self.out, partial(self.out.call, f"{name}_law")
        match name, terms:
            case "linearity", [mean]:
                body, outcome = mean.args[0].args
                return call(self._is_vector(mean), self._given(mean), self._spread(body, outcome, ()))
            case "monotonicity", [Term(op=op, args=sides)]:
                left, right = sides[::-1] if op in (">", ">=") else sides
                order = out.call("AtMost" if op in ("<=", ">=") else "Below")
                order = out.call("Level", self._is_vector(left)) if op == "==" else order
                return call(order, self._given(left), self._body(left.args[0]), self._body(right.args[0]))
            case "tower", [mean, finer]:
                return call(self._is_vector(mean), self._given(mean), self._body(mean.args[0]), self._source(finer))
            case "filtration", _:
                return call(*map(out.term, terms))
            case "independence", [x, information, outcome]:
                parts = self._body(x), self._source(information), out.outcome_number(outcome)
                return call(self._is_vector(x.args[0]), *parts)
            case "coarsening", _:
                return call(*map(self._source, terms))
            case "equal_laws", [x, y, f, variable]:
                flags = self._is_vector(variable), self._is_vector(f)
                return call(*flags, self._body(x), self._body(y), out.term(f, (variable,)))
            case "same_law", [x, y]:
                return call(self._is_vector(x.args[0]), self._body(x), self._body(y))
            case "jensen", [f, region, mean]:
                given = self._given(mean), self._body(mean.args[0]), self._body(f)
                if region == SPACE:
                    return call(self._is_vector(mean), *given)
                return out.call("jensen_on_law", form(out, region), *given, in_rd=True)
        raise Rejected(f"the axiom {name!r} is given the wrong terms")

    def _is_vector(self, term: Term) -> CoqExpression:
        return self.out.flag(term.sort == VECTOR)

    def _body(self, binder: Term) -> CoqExpression:
        return self.out.term(binder.args[0], (binder.args[1],))

    def _source(self, information: Term) -> CoqExpression:
        out = self.out
        if information.op == "random":
            return out.call("one_variable", self._is_vector(information.args[0]), self._body(information))
        x, index, first, last = information.args
        body, outcome = x.args
        return out.call(
            "many_variables", self._is_vector(body), out.term(body, (outcome, index)), out.term(first), out.term(last)
        )

    def _given(self, mean: Term) -> CoqExpression:
        out = self.out
        if len(mean.args) == 1:
            return out.call("None")
        return out.call("Some", out.pair(self._source(mean.args[1]), out.outcome_number(mean.args[2])))

    def _spread(self, part: Term, outcome: Term, indices: Scope) -> CoqExpression:
        """The body of a mean, taken apart as far as `linearity` moves the mean in."""
        out, call, is_vector = self.out, self.out.call, self._is_vector(part)
        spread, fixed = partial(self._spread, outcome=outcome, indices=indices), partial(out.term, indices=indices)
        if outcome not in part.free:
            return call("Fixed", fixed(part))
        varying = [at for at, operand in enumerate(part.operands) if outcome in operand.free]
        match part.op, part.args, varying:
            case "+", args, _:
                return reduce(partial(call, "Added", is_vector), map(spread, args))
            case "-", (x,), _ if part.sort == VECTOR:
                return call("Before Scaling", fixed(lift(-1)), spread(x))
            case "-", (x,), _:
                return call("Negative", spread(x))
            case "dot", (u, v), [at]:
                return call("Before Inner", fixed(u), spread(v)) if at else call("After Inner", spread(u), fixed(v))
            case "*", args, [at]:
                product, has_vector = spread(args[at]), args[at].sort == VECTOR
                earlier = [args[0] if at == 1 else Term("*", *args[:at])] if at else []
                for place, factor in enumerate([*earlier, *args[at + 1 :]]):
                    kind = "Scaling" if (has_vector := has_vector or factor.sort == VECTOR) else "Numerical"
                    if factor.sort != VECTOR and (has_vector or place < len(earlier)):
                        product = call(f"Before {kind}", fixed(factor), product)
                    else:
                        product = call(f"After {kind}", product, fixed(factor))
                return product
            case "sum", (_, index, first, last), []:
                i = fresh("int", index.name, part, *indices)
                body = self._spread(instance(part, i), outcome, (i, *indices))
                return call("Series", is_vector, body, fixed(first), fixed(last))
        return call("Varying", is_vector, out.term(part, (outcome, *indices)))
