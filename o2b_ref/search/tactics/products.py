"""The tactic for products of powers: the laws of exponents and logarithms become linear once logarithms are taken."""

from __future__ import annotations

from ...kernel.operators import log
from ...kernel.terms import NUMBER, ONE, TRUE, ZERO, Term, equal, lift
from ..branch import Branch, subterms, suppose
from ..congruence import rewrite, rewrite_arguments
from ..proving import Method, Proving
from ..shapes import added, factors, multiplied, summands, tidied
from ..theories.powers import bound_absolute, square_absolute
from .both_sides import sides


class Logarithms:
    """Writes logarithms of products as sums, following the terms as they are written. `leaf` proves side conditions."""

    def __init__(self, branch: Branch, leaf: Method) -> None:
        self.branch, self.leaf = branch, leaf
        self._found: dict[Term, Term | None] = {}

    def of(self, x: Term) -> Term | None:
        """A sum that is then known to equal log x, if x is shown to be above 0."""
        if x not in self._found:
            value = self._expanded(x)
            if value is None or not self.branch.knows(equal(log(x), value)):
                value = log(x) if self.leaf(self.branch, x > 0) else None
            self._found[x] = value
        return self._found[x]

    def _expanded(self, x: Term) -> Term | None:
        branch = self.branch
        if x.op == "num" and x.value.denominator > 1:
            return self._product(lift(x.value.numerator), ONE / x.value.denominator)
        if x.op == "num" and (prime := next((p for p in (2, 3, 5, 7) if x.value % p == 0 and p < x.value < 10**4), 0)):
            return self._product(lift(prime), lift(x.value / prime))
        if len(parts := factors(x)) > 1:
            return self._product(parts[0], multiplied(parts[1:]))
        if x.op not in ("/", "sqrt", "exp", "^"):
            return None
        base = x.args[-1 if x.op == "/" else 0]
        if x.op == "exp":
            branch.axiom("definition", x)
            return base
        if x.op == "^" and x.args[1] == lift(2) and not self.leaf(branch, base > 0):
            square_absolute(branch, base := Term("abs", base))
            bound_absolute(branch, base)
        if (inner := self.of(base)) is None:
            return None
        if x.op == "^":
            branch.axiom("definition", power := base ** x.args[1])
            value, link = x.args[1] * inner, (log(power) - x.args[1] * log(base)) + x.args[1] * (log(base) - inner)
            if power != x:
                branch.sign(x)
                rewrite_arguments(branch, log(x), log(power))
            branch.sign(link + (log(x) - log(power)))
            return value
        branch.axiom("definition", x)
        other, whole = (base, ONE) if x.op == "/" else (x, base)
        branch.axiom("log_product", x, other)
        rewrite_arguments(branch, log(x * other), log(whole))
        law = (log(x * other) - log(whole)) - (log(x * other) - log(x) - log(other))
        branch.sign(law - (log(base) - inner) if x.op == "/" else law + (log(base) - inner))
        return -inner if x.op == "/" else inner / 2

    def _product(self, x: Term, y: Term) -> Term | None:
        if (left := self.of(x)) is None or (right := self.of(y)) is None:
            return None
        self.branch.sign(x * y)
        self.branch.axiom("log_product", x, y)
        self.branch.sign((log(x * y) - log(x) - log(y)) + (log(x) - left) + (log(y) - right))
        return added([left, right])


def _is_exponential(term: Term) -> bool:
    return any(
        part.op == "exp" or (part.op == "^" and (part.args[1].op != "num" or part.args[1].value > 12))
        for part in subterms(term)
    )


def by_taking_logarithms(prover: Proving, branch: Branch, goal: Term, leaf: Method) -> bool:
    """Compare two products with real powers or exponentials by their logarithms."""
    low, high, op = sides(goal)
    if low.sort != NUMBER or len(both := summands(high - low)) != 2 or both[0][0] == both[1][0]:
        return False
    high, low = (part for _, part in sorted(both, key=lambda item: -item[0]))
    if (
        not all(map(_is_exponential, (low, high)))
        and max(sum(map(_is_exponential, factors(x))) for x in (low, high)) < 2
    ):
        return False

    def method(inner: Branch) -> bool:
        logarithms = Logarithms(inner, prover.refuter.easy)
        if (x := logarithms.of(low)) is None or (y := logarithms.of(high)) is None:
            return False
        if not leaf(inner, Term(op, ZERO, tidied(inner, y - x))):
            return False
        inner.sign((y - x) + (log(high) - y) - (log(low) - x))
        for pair in [(high, low), (low, high)][: 1 + (op == "==")]:
            inner.axiom("log_order", *pair)
        return True

    return suppose(branch, TRUE, goal, method, stated=False)


def by_expanding_logarithms(prover: Proving, branch: Branch, goal: Term, leaf: Method) -> bool:
    """Settle a goal that the laws of logarithms make plain."""
    gap = goal.args[0] - goal.args[1]
    written = [part for part in dict.fromkeys(subterms(gap)) if part.op == "log"]
    if len(written) < 2 or all(part.args[0].op not in ("*", "/", "^", "sqrt", "exp") for part in written):
        return False

    def method(inner: Branch) -> bool:
        logarithms = Logarithms(inner, prover.refuter.easy)
        values = {part: value for part in written[::-1] if (value := logarithms.of(part.args[0])) is not None}
        plain = tidied(inner, rewrite(inner, gap, values))
        if inner.algebra.poly(plain) != inner.algebra.poly(gap) and leaf(inner, Term(goal.op, plain, ZERO)):
            inner.sign(plain + (gap - plain))
        return inner.knows(goal)

    return suppose(branch, TRUE, goal, method, stated=False)
