"""The probability space of a model, in which a statement about random names becomes one about sequences."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations_with_replacement

from .limits import Rejected
from .probability import agree, two_outcomes
from .terms import ONE, OUTCOME, ZERO, Term, all_of, any_of, equal, fresh, instance, lift, negation
from .validity import domain

_At = Mapping[Term, Term]  # the number of the outcome that each variable stands for


@dataclass(frozen=True)
class Space:
    """Outcomes 1, 2, …, n, as the leaves of a tree: those up to k are told from the rest at time `splits[k - 1]`."""

    probabilities: Sequence[Term] = (ONE,)
    splits: Sequence[Term] = ()

    @property
    def outcomes(self) -> list[Term]:
        return [lift(k + 1) for k in range(len(self.probabilities))]

    def grounded(self, term: Term, at: _At) -> Term:
        """A term with the same value and domain, in which a random name has an outcome's number as its last index."""
        match term.op, term.args:
            case "outcome", _:
                if term not in at:
                    raise Rejected("a statement speaks of an outcome that it does not bind")
                return at[term]
            case "all", (body, a) if a.sort == OUTCOME:
                return all_of(*(self.grounded(body, {**at, a: k}) for k in self.outcomes))
            case (("P" | "Var" | "mutually_independent"), _) if (meaning := term.meaning) is not None:
                return self.grounded(meaning, at)
            case "past", (t, a):
                return self._label(self.grounded(t, at), self.grounded(a, at))
            case "E", (x,):
                return self._mean(x.args[0], x.args[1], at)
            case "E", (x, information, a):
                b, _ = two_outcomes(term)
                weight = Term("indicator", agree(information, a, b))
                return self._mean(weight * instance(x, b), b, at) / self._mean(weight, b, at)
            case "known", (x, information):
                a, b = two_outcomes(term)
                follows = any_of(negation(agree(information, a, b)), agree(x, a, b))
                pairs = combinations_with_replacement(self.outcomes, 2)
                return all_of(*(self.grounded(follows, {**at, a: k, b: m}) for k, m in pairs))
            case (("independent" | "same_law"), _):
                return self._of_laws(term, at)
        return term.with_args(*(self.grounded(arg, at) for arg in term.args)) if term.args else term

    def _mean(self, body: Term, a: Term, at: _At) -> Term:
        weighted = zip(self.probabilities, self.outcomes, strict=True)
        return Term("+", *(p * self.grounded(body, {**at, a: k}) for p, k in weighted))

    def _label(self, t: Term, k: Term) -> Term:
        """How many splits lie before outcome k at time t. A sum from t to t has a value just where t is an integer."""
        whole = ZERO if t.op == "int" and not domain(t) else Term("sum", ZERO, Term("int", name="i"), t, t)
        before = [
            (j, s) for j, s in zip(self.outcomes, self.splits, strict=False) if k.op != "num" or j.value < k.value
        ]
        return Term("+", whole, *(Term("indicator", all_of(j < k, s <= t)) for j, s in before))

    def _of_laws(self, statement: Term, at: _At) -> Term:
        """By the probability of each value that is taken: the first variable's at outcome i, and the second's at j."""
        (x, y), (a, b) = statement.args, two_outcomes(statement)
        c = fresh("outcome", "ω", statement, a, b)
        i, j = (fresh("int", name, *at.values()) for name in "αβ")  # no claim has such a name, so none binds it

        def chance(*events: Term) -> Term:
            return self._mean(Term("indicator", all_of(*events)), c, {**at, a: i, b: j})

        first, last = agree(x, a, c), self.outcomes[-1]
        if statement.op == "same_law":
            return Term("forall", equal(chance(first), chance(equal(instance(x, a), instance(y, c)))), i, ONE, last)
        factorises = equal(chance(first, second := agree(y, b, c)), chance(first) * chance(second))
        return Term("forall", Term("forall", factorises, j, ONE, last), i, ONE, last)
