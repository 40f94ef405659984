"""The tactic that drops what the two sides share, and undoes a monotone function that is applied to both.

It works on terms as they are written, so nothing that they share is opened.
"""

from __future__ import annotations

from ...kernel.operators import exp, log
from ...kernel.terms import NUMBER, ONE, VECTOR, ZERO, Term, equal
from ..branch import Branch, have_by_signs
from ..congruence import rewrite_arguments
from ..polynomial.grouping import evident_factors
from ..proving import Method, Proving
from ..shapes import added, factors, multiplied, summands, sums_in
from ..theories.instantiation import Instantiator
from .separation import difference_of_products, separate, separated

_MAX_SUMMANDS = 6
_WEAK = {"<": "<=", "<=": "<=", "==": "=="}


def sides(relation: Term) -> tuple[Term, Term, str]:
    """The lesser side, the greater, and one of <, <= and ==."""
    low, high = relation.args[::-1] if relation.op[0] == ">" else relation.args
    return low, high, relation.op.replace(">", "<")


class BothSides:
    """Reduces a comparison to comparisons of parts. `leaf` proves those that it cannot take further apart."""

    def __init__(self, prover: Proving, branch: Branch, leaf: Method) -> None:
        self.prover, self.branch, self.leaf = prover, branch, leaf

    def reduce(self, low: Term, high: Term, op: str) -> bool:
        """Make `low op high` known, by taking at least one step of reduction."""
        if low.sort != NUMBER:
            return False
        lows, highs = self._apart(low, high)
        if len(lows) == len(highs) == 1:
            self._products(lows[0], highs[0], op)
        elif 0 < min(len(lows), len(highs)) <= _MAX_SUMMANDS:
            self._in_pairs(lows, highs, op)
        if op != "==" and len(lows) + len(highs) > 2 and not self.branch.knows(Term(op, low, high)):
            parts = list(map(self.branch.term_of, evident_factors(self.branch.algebra.poly(high - low))))
            if len(parts) > 1:
                self._sign(multiplied(parts), parts, strict=op == "<")
        return self.branch.knows(Term(op, low, high))

    def invert(self, gap: Term, op: str) -> None:
        """Free a sum from a logarithm or a root, by applying the inverse function to the other side."""
        low, high = map(added, self._apart(ZERO, gap))
        branch, goal = self.branch, Term(op, low, high)
        hidden = [part.op for side in (low, high) for part in factors(side) if part.op != "sum" and sums_in(part)]
        if "log" in hidden and (low.op == "log") != (high.op == "log"):
            x, y = (side.args[0] if side.op == "log" else exp(side) for side in (low, high))
            self._define(x, y)
            if self.leaf(branch, x > ZERO) and self.leaf(branch, Term(op, x, y)):
                branch.sign((y - x) + x)
                branch.axiom("log_order", x, y)
                branch.sign((log(y) - log(x)) - (log(y) - high) + (log(x) - low))
        elif "sqrt" in hidden and self._sign(high, factors(high), strict=False) > 0:
            self._define(low)
            (x, below), (y, above) = map(_squared, (low, high))
            if self.compare(x, y, op):
                have_by_signs(branch, goal, (low - high) * ((low - high) + high * 2) - below + above + (y - x))

    def compare(self, low: Term, high: Term, op: str) -> bool:
        goal = Term(op, low, high)
        if (truth := self.branch.truth(self.branch.algebra.formula(goal))[0]) is not None:
            return truth
        return self.reduce(low, high, op) or self.leaf(self.branch, goal)

    def _part(self, _: Branch, goal: Term) -> bool:
        return self.compare(*sides(goal))

    def _apart(self, low: Term, high: Term) -> tuple[list[Term], list[Term]]:
        """The summands of each side, with those that are subtracted moved across, and without the shared ones."""
        both = summands(high - low)
        return self._unshared([x for sign, x in both if sign < 0], [x for sign, x in both if sign > 0])[:2]

    def _unshared(self, lows: list[Term], highs: list[Term]) -> tuple[list[Term], list[Term], list[Term]]:
        poly, own, rest, shared = self.branch.algebra.poly, [], list(highs), []
        for part in lows:
            if (twin := next((other for other in rest if poly(other) == poly(part)), None)) is None:
                own.append(part)
            else:
                rest.remove(twin)
                shared.append(part)
        return own, rest, shared

    def _in_pairs(self, lows: list[Term], highs: list[Term], op: str) -> None:
        """Pair off summands of like shape, and leave the others to be compared together."""
        links, left, rest = [], [], list(highs)
        for part in lows:
            alike = [other for other in rest if _shape(other) == _shape(part) != set()][:2]
            if (
                twin := next(
                    (x for x in alike if self._products(part, x, op) or (op == "<" and self._products(part, x, "<="))),
                    None,
                )
            ) is None:
                left.append(part)
            else:
                rest.remove(twin)
                links.append(twin - part)
        if links:
            strict = op == "<" and not any(self.branch.knows(link > 0) for link in links)
            if self.compare(added(left), added(rest), op if strict else _WEAK[op]):
                self.branch.sign(added([*links, added(rest) - added(left)]))

    def _products(self, low: Term, high: Term, op: str) -> bool:
        branch, goal = self.branch, Term(op, low, high)
        lows, highs, shared = self._unshared(factors(low), factors(high))
        if shared:
            common, a, b = multiplied(shared), multiplied(lows), multiplied(highs)
            side = 1 if op == "==" else self._sign(common, shared, strict=op == "<")
            if side and (self.compare(a, b, op) if side > 0 else self.compare(b, a, op)):
                branch.sign(multiplied([*shared, b - a]) if not branch.knows(common * side >= 0) else common * (b - a))
        elif self._unshared(separated(low), separated(high))[2] and self._separate(low, high):
            a, b = multiplied(separated(low)), multiplied(separated(high))
            if self.compare(a, b, op):
                branch.sign((b - a) + (high - b) - (low - a))
        elif max(len(lows), len(highs)) == 1:
            self._functions(_like(low, high), _like(high, low), op)
        elif op != "==" and (across := [x for x in (*lows, *highs) if _is_inverse(x)]) and not _halves(lows, highs):
            if not sums_in(high - low):
                self._multiplied_across(lows, highs, across[0], op)
        elif pairs := _halves(lows, highs):
            (a, b), (c, d) = pairs
            if all(self._factor(x, y, _WEAK[op]) for x, y in sorted(pairs, key=lambda pair: ONE not in pair)):
                for x, y, written in ((a, d, (b - a) * d + a * (d - c)), (b, c, (b - a) * c + b * (d - c))):
                    if op == "==" or all(self._sign(z, factors(z), strict=op == "<") > 0 for z in (x, y)):
                        for smaller, greater in pairs if op == "<" else ():
                            self.compare(smaller, greater, "<")
                        branch.sign(written)
                        break
        return branch.knows(goal)

    def _separate(self, *sides: Term) -> bool:
        self._define(*sides)
        return all(separate(self.branch, side, self.prover.refuter.easy) for side in sides)

    def _factor(self, low: Term, high: Term, op: str) -> bool:
        """That a factor can simply be left out is a guess, and gets no search."""
        leaf = self.prover.refuter.easy if ONE in (low, high) else self.leaf
        return BothSides(self.prover, self.branch, leaf).compare(low, high, op)

    def _multiplied_across(self, lows: list[Term], highs: list[Term], inverse: Term, op: str) -> None:
        """Move a denominator that is above 0 to the other side."""
        divisor, below = inverse.args[1], inverse in lows
        own, other = (list(lows), highs) if below else (list(highs), lows)
        own.remove(inverse)
        low, high = (multiplied(own), multiplied([*other, divisor]))[:: 1 if below else -1]
        if self._sign(inverse, [inverse], strict=True) > 0 and self.compare(low, high, op):
            null = multiplied([*other, inverse * divisor - 1])
            self.branch.sign(inverse * (high - low) + (-null if below else null))

    def _sign(self, whole: Term, parts: list[Term], *, strict: bool) -> int:
        """The side of 0 on which a product is proved to be, or 0."""
        self._define(whole)
        self.branch.sign(whole)
        op, result = "<" if strict else "<=", 1
        for part in [whole] if self.branch.knows(Term(op, ZERO, whole)) else parts:
            attempts = ((side, method) for method in (self.prover.refuter.easy, self._part) for side in (1, -1))
            result *= next(
                (side for side, method in attempts if method(self.branch, Term(op, *(ZERO, part)[::side]))), 0
            )
            if not result:
                return 0
        self.branch.sign(whole)
        return result

    def _define(self, *terms: Term) -> None:
        unknowns = {x for term in terms for x in self.branch.algebra.poly(term).unknowns}
        Instantiator(self.branch, 0, self.prover.refuter.easy).define_all(unknowns)

    def _functions(self, low: Term, high: Term, op: str) -> None:
        branch, goal = self.branch, Term(op, low, high)
        if (low.op, low.name, len(low.args)) != (high.op, high.name, len(high.args)) or low.is_binder or not low.args:
            return
        pairs = [(x, y) for x, y in zip(low.args, high.args, strict=True) if x != y or x.sort in (NUMBER, VECTOR)]
        if not pairs or any(x.sort != y.sort or x.sort not in (NUMBER, VECTOR) for x, y in pairs):
            return
        if op == "==" or low.is_element or low.op in ("norm", "dot", "call", "coord"):
            if op != "<" and low.op != "+" and all(self.compare(x, y, "==") for x, y in pairs):
                rewrite_arguments(branch, low, high)
            return
        x, y = pairs[-1]
        match low.op:
            case "/" if self.compare(y, x, op) and self.compare(ZERO, y, "<"):
                branch.sign((x - y) + y)
                self._define(low, high)
                branch.sign(Term("*", low, high, x - y) - high * (low * x - 1) + low * (high * y - 1))
            case "sqrt" if self.compare(x, y, op) and self.compare(ZERO, x, "<="):
                branch.sign((y - x) + x)
                self._define(low, high)
                squares = (low - high) * ((low - high) + high * 2)
                have_by_signs(branch, goal, squares - (low * low - x) + (high * high - y) + (y - x))
            case "log" if self.compare(x, y, op) and self.compare(ZERO, x, "<"):
                branch.sign((y - x) + x)
                branch.axiom("log_order", x, y)
            case "exp" if self.compare(x, y, op):
                self._by_logarithms(low, high, x, y)
            case "^":
                self._powers(low, high, op)
            case "max" | "min" | "floor" | "ceil" if all(self.compare(x, y, op) for x, y in pairs):
                if len(pairs) == 1:
                    branch.axiom("integer_gap", low - high)
                self.prover.refuter.by_contradiction(branch, goal, 0)

    def _by_logarithms(self, low: Term, high: Term, x: Term, y: Term) -> None:
        """Compare two positive atoms whose logarithms, x and y, are known to be in order."""
        self._define(low, high)
        self.branch.sign((y - x) + (log(high) - y) - (log(low) - x))
        self.branch.axiom("log_order", high, low)

    def _powers(self, low: Term, high: Term, op: str) -> None:
        branch, ((a, p), (b, q)) = self.branch, (low.args, high.args)
        if p == q and p.op == "num" and p.value.denominator == 1 and p.value > 0 and low not in branch.algebra.opaque:
            n = int(p.value)
            if n == 2 and not self.prover.refuter.easy(branch, a >= 0):
                if self.compare(a, b, op) and self.compare(-b, a, op):
                    branch.sign((b - a) * (b + a))
            elif n <= 12 and self.compare(a, b, op) and self.compare(ZERO, a, "<="):
                branch.sign((b - a) + a)
                branch.sign((b - a) * added(multiplied([a] * i + [b] * (n - 1 - i)) for i in range(n)))
            return

        def positive(inner: Branch) -> bool:
            within = BothSides(self.prover, inner, self.leaf)
            if within.compare(ZERO, b, "<"):
                for base in (a, b):
                    for x, y in ((ONE, base), (base, ONE)):
                        if self.prover.refuter.easy(inner, x <= y):
                            self.prover.refuter.easy(inner, x < y)
                            inner.axiom("log_order", x, y)
                if within.compare(p * log(a), q * log(b), op):
                    for power in (low, high):
                        inner.axiom("definition", power)
                    within._by_logarithms(low, high, p * log(a), q * log(b))
            return inner.knows(Term(op, low, high))

        def either(inner: Branch) -> bool:
            return (
                positive(inner)
                if inner.knows(a > 0)
                else self.prover.refuter.by_contradiction(inner, Term(op, low, high), 0)
            )

        if self.compare(ZERO, a, "<"):
            positive(branch)
        elif self.compare(ZERO, a, "<="):
            self.prover.signs.cases(branch, a > 0, Term(op, low, high), either)


def _is_inverse(term: Term) -> bool:
    return term.op == "/" and term.args[1].op != "num"


def _shape(term: Term) -> set[str]:
    """The functions that a product applies."""
    return {
        part.op for part in factors(term) if part.args and not part.is_element and (part.op != "/" or _is_inverse(part))
    }


def _like(term: Term, other: Term) -> Term:
    """The number 1 as a value of the function that the other term applies."""
    if term != ONE or other.op not in ("sqrt", "exp", "/", "^"):
        return term
    return (
        exp(ZERO)
        if other.op == "exp"
        else other.with_args(ONE, *(other.args[1:] if other.op == "^" else [ONE] * (other.op == "/")))
    )


def _squared(term: Term) -> tuple[Term, Term]:
    """The square of a product without its roots, and the true square's excess over that, as multiples of zeros."""
    parts = factors(term)
    squares = [part.args[0] if part.op == "sqrt" else part**2 for part in parts]
    return multiplied(squares), difference_of_products([part**2 for part in parts], squares)


def _halves(lows: list[Term], highs: list[Term]) -> list[tuple[Term, Term]]:
    """Two products as two pairs: the denominators and the numerators, or two factors of like shape and the others."""
    below = [[x for x in parts if _is_inverse(x)] for parts in (lows, highs)]
    above = [[x for x in parts if not _is_inverse(x)] for parts in (lows, highs)]
    if all(below) and any(above):
        return [(multiplied(a), multiplied(b)) for a, b in (above, below)]
    if any(below) and not all(below):
        return []
    alike = [(i, j) for i, x in enumerate(lows) for j, y in enumerate(highs) if _shape(x) == _shape(y) != set()]
    if not alike and not (len(lows) == len(highs) or not (lows and highs)):
        return []
    i, j = alike[0] if alike else (0, 0)
    rests = (multiplied([*parts[:n], *parts[n + 1 :]]) for parts, n in ((lows, i), (highs, j)))
    return [(multiplied(lows[i : i + 1]), multiplied(highs[j : j + 1])), (next(rests), next(rests))]


def by_like_atoms(prover: Proving, branch: Branch, goal: Term, others: list[Term]) -> bool:
    """Compare each function in the goal with the same function in `others`, and add up what comes of that."""
    easy, poly = prover.refuter.easy, branch.algebra.poly
    own = [atom for atom in branch.atoms_of(poly(goal.args[0] - goal.args[1])) if atom.args and not atom.is_binder]
    pairs = [
        (x, y)
        for i, x in enumerate(own)
        for y in [*own[:i], *(y for y in others if y not in own)]
        if (x.op, x.name) == (y.op, y.name)
    ]
    tactic, found = BothSides(prover, branch, easy), False
    for x, y in pairs[:8]:
        if branch.first_time(("like atoms", x, y, len(branch.stated))) and not branch.knows(equal(x, y)):
            for low, high, op in ((x, y, "=="), (x, y, "<"), (y, x, "<"), (x, y, "<="), (y, x, "<=")):
                if (op != "<" or len(goal.op) == 1) and tactic.reduce(low, high, op):
                    found = True
                    break
    return found and (easy(branch, goal) or prover.refuter.by_contradiction(branch, goal, 0))
