"""Jensen's inequality for the usual functions: each term is replaced by its tangent at a mean, and then summed."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from itertools import islice

from ...kernel.operators import dot, exp, log
from ...kernel.terms import ONE, TRUE, VECTOR, ZERO, Term, all_of, equal, implies, instance, lift, substitute
from ..branch import Branch, subterms, suppose
from ..proving import Proving
from ..shapes import added, factors, has_elements, multiplied, summands, sums_in, tidied
from ..theories.selection import define_atoms
from .comparison import linear_parts
from .increments import termwise

_MAX_ATTEMPTS = 2


@dataclass(frozen=True)
class Tangent:
    """A `line` that touches a `curve`. It stays on one side, given the `conditions`, by an axiom or by a square."""

    curve: Term
    line: Term
    conditions: tuple[Term, ...] = ()
    axiom: str = ""
    terms: tuple[Term, ...] = ()  # of the axiom, or else the root of the square


def _argument(curve: Term) -> Term | None:
    if curve.op == "/":
        return curve.args[1] if curve.args[0] == ONE else None
    if curve.op == "^" and curve.args[0].op == "norm" and curve.args[1] == lift(2):
        return curve.args[0].args[0]
    return curve.args[0] if curve.op in ("log", "exp", "sqrt", "^", "norm") else None


def _tangents(curve: Term, x: Term, m: Term) -> Iterator[Tangent]:
    """The bounds on a function of x that are exact at m."""
    match curve.op:
        case "log":
            yield Tangent(curve, log(m) + x / m - 1, (x > 0, m > 0), "log_tangent", (x, m))
            yield Tangent(curve, log(m) + 1 - m / x, (x > 0, m > 0), "log_tangent", (m, x))
        case "exp":
            yield Tangent(curve, exp(m) * (x - m + 1), (), "log_tangent", (curve, exp(m)))
        case "sqrt":
            yield Tangent(curve, (x + m) / (Term("sqrt", m) * 2), (x >= 0, m > 0), terms=(curve - Term("sqrt", m),))
        case "/":
            yield Tangent(curve, lift(2) / m - x / m**2, (x > 0, m > 0), terms=(x - m,))
        case "norm":
            yield Tangent(curve, dot(x, m) / Term("norm", m), (Term("norm", m) > 0,), "cauchy_schwarz", (x, m))
        case "^" if x.sort == VECTOR:
            yield Tangent(curve, dot(x * 2 - m, m), (), "vector_square", (x - m,))
        case "^":
            p = curve.args[1]
            yield Tangent(
                curve, m**p + p * m ** (lift(p.value - 1) if p.op == "num" else p - 1) * (x - m), terms=(x - m,)
            )


def _named_points(gap: Term, curve: Term, x: Term) -> list[Term]:
    """Where the goal applies the same function or its inverse."""
    places = []
    for part in (factor for each in subterms(gap) for factor in (each, *(factors(each) if each.op == "/" else ()))):
        if part.op == curve.op and (m := _argument(part)) is not None and m.free and m.sort == x.sort:
            places += [m, ONE / m] if curve.op == "log" else [m]
        elif {part.op, curve.op} == {"exp", "log"}:
            places.append(part)
    return places


@dataclass(frozen=True)
class _Guess:
    """The gap has `c` times a sum, whose term at `k` is `others` plus `weight` times the curve."""

    c: Term
    total: Term
    k: Term
    others: Term
    weight: Term
    tangent: Tangent
    is_asked_for: bool  # whether the goal names the point of contact. If not, the tangent must give the goal exactly

    @property
    def bound(self) -> Term:
        """The sum with the line in place of the curve."""
        return Term(
            "sum", added([self.others, multiplied([self.weight, self.tangent.line])]), self.k, *self.total.args[2:]
        )


def _guesses(prover: Proving, gap: Term) -> Iterator[_Guess]:
    for c, total in linear_parts(gap, lambda _: True)[0]:
        k = prover.new_index()
        terms = summands(instance(total, k))
        for place, (sign, summand) in enumerate(terms):
            rest = added(multiplied([lift(s), x]) for s, x in [*terms[:place], *terms[place + 1 :]])
            parts = factors(summand)
            for i, curve in enumerate(parts):
                if (x := _argument(curve)) is None or k not in x.free or (curve.op == "^" and k in curve.args[1].free):
                    continue
                weight = multiplied([lift(sign), *parts[:i], *parts[i + 1 :]])
                weighted, weights = (Term("sum", y, k, *total.args[2:]) for y in (multiplied([weight, x]), weight))
                named = _named_points(gap, curve, x)
                others = [] if x.sort == VECTOR else [weighted / weights, ZERO if curve.op == "exp" else ONE]
                for m in dict.fromkeys([*named, *others]):
                    asked = m in named and has_elements(x) and (curve.op not in ("^", "/") or bool(sums_in(m)))
                    yield from (_Guess(c, total, k, rest, weight, tangent, asked) for tangent in _tangents(curve, x, m))


def by_jensen(prover: Proving, branch: Branch, gap: Term, op: str, level: int) -> bool:
    """Show that the gap is `op` 0, where `op` is >= or >."""

    def is_likely(guess: _Guess) -> bool:
        error = guess.c * guess.weight * (guess.tangent.curve - guess.tangent.line)
        weaker = gap - guess.c * (guess.total - guess.bound)
        claims = (Term("forall", error >= 0, guess.k, *guess.total.args[2:]), Term(op, weaker, ZERO))
        given = all_of(*(x for x in guess.tangent.conditions if x.args[0].op == "norm"))
        return all(
            prover.models.suggest(branch, implies(given, claim))
            for claim in (*claims, *([] if guess.is_asked_for else [equal(weaker, 0)]))
        )

    def follow(guess: _Guess, inner: Branch) -> bool:
        parts, goal = [(guess.c, guess.total), (-guess.c, guess.bound)], Term(op, gap, ZERO)
        for condition in (x for x in guess.tangent.conditions if guess.k not in x.free):

            def either(case: Branch, condition: Term = condition) -> bool:
                return follow(guess, case) if case.knows(condition) else prover.prove(case, goal, level)

            if not prover.prove(inner, condition, 0):  # the mean may be 0, and then the goal tends to be plain
                return prover.signs.cases(
                    inner,
                    condition,
                    goal,
                    either,
                )
        if not termwise(prover, inner, parts, ">=", partial(_term, prover, guess, level)):
            return False
        loss = added(map(multiplied, parts))
        if prover.prove(inner, Term(op, weaker := tidied(inner, gap - loss), ZERO), level):
            inner.sign(weaker + loss)
        return inner.knows(goal)

    for guess in islice(filter(is_likely, _guesses(prover, gap)), _MAX_ATTEMPTS):
        with prover.refuter.clock.share(0.6):
            if suppose(branch, TRUE, Term(op, gap, ZERO), partial(follow, guess), stated=False):
                return True
    return False


def _term(prover: Proving, guess: _Guess, level: int, branch: Branch, goal: Term) -> bool:
    """Show that one term is on the right side of its tangent."""

    def here(term: Term) -> Term:
        return substitute(term, {guess.k: branch.indices[-1]})

    tangent, scale = guess.tangent, here(multiplied([guess.c, guess.weight]))
    error = here(tangent.curve - tangent.line)
    side = ONE if prover.models.allow(branch, error >= 0) else -ONE
    if not all(prover.prove(branch, here(x), level) for x in (*tangent.conditions, side * scale >= 0)):
        return False
    if tangent.axiom:
        branch.axiom(tangent.axiom, *map(here, tangent.terms))
    else:
        branch.sign(here(tangent.terms[0]) ** 2)
    define_atoms(branch, prover.refuter.easy)
    if prover.refuter.by_contradiction(branch, side * error >= 0, 0) or prover.prove(branch, side * error >= 0, level):
        branch.sign((side * scale) * (side * error))
    return branch.knows(goal)
