"""Derivatives of formulas in which abstract functions occur."""

from __future__ import annotations

from ...kernel.calculus import directional
from ...kernel.geometry import ORIGIN
from ...kernel.limits import Rejected
from ...kernel.operators import dot
from ...kernel.polynomials import Poly
from ...kernel.terms import NUMBER, ONE, VECTOR, ZERO, Term, equal, fresh, instance, substitute
from ..branch import Branch
from ..proving import Proving
from ..shapes import normalised
from .hypotheses import Hypotheses
from .laws import adds_up, definition_of

_DIFFERENTIABLE = ("differentiable", "differentiable_at", "smooth")


def chained(term: Term, x: Term) -> Term:
    """The same term, in which each call that depends on x applies an `fn`, as the kernel's chain rule needs."""
    if x not in term.free or term.op in ("fn", "at"):
        return term
    args = [chained(arg, x) for arg in term.args]
    moving = [at for at, arg in enumerate(args) if x in arg.free]
    if term.op == "call" and term.sort == NUMBER and len(moving) == 1 and (at := moving[0]):
        z = fresh("vector" if args[at].sort == VECTOR else "real", "z", term)
        return Term("at", Term("fn", term.with_args(*args[:at], z, *args[at + 1 :]), z), args[at])
    return term.with_args(*args)


def is_abstract_function(function: Term) -> bool:
    """Is it x ↦ f(…, x, …), about whose gradient only hypotheses can speak?"""
    body, x = function.args
    return body.op == "call" and [arg for arg in body.args if x in arg.free] == [x]


class Gradients:
    def __init__(self, prover: Proving, hypotheses: Hypotheses) -> None:
        self.prover, self.hypotheses = prover, hypotheses

    def _hypothesis(self, branch: Branch, function: Term) -> Term | None:
        poly = branch.algebra.poly
        return next((fact for fact in self.hypotheses["differentiable"] if poly(fact.args[0]) == poly(function)), None)

    def value(self, branch: Branch, function: Term, point: Term, x: Term) -> Term:
        """A function at a point that depends on x, spelt so that the chain rule uses what is known of it."""
        whole = self._hypothesis(branch, function) is not None
        return Term("at", function, point) if whole else chained(instance(function, point), x)

    def holds(self, branch: Branch, condition: Term) -> bool:
        """Try a condition of the chain rule."""
        if branch.knows(condition):
            return True
        if condition.op == "differentiable_at":
            function, point = condition.args
            if (fact := self._hypothesis(branch, function)) is not None:
                definition_of(fact).use(branch, point)
                return branch.knows(condition)
            return self._slope(branch, function, point, point) is not None
        return self.prover.refuter.easy(branch, condition) or self.prover.prove(branch, condition, 0)

    def _slope(self, branch: Branch, function: Term, point: Term, direction: Term) -> Term | None:
        """Make the derivative of a formula along a direction known."""
        if is_abstract_function(function) or not self.hypotheses.speak_of(function, *_DIFFERENTIABLE):
            return None
        formula = function.with_args(chained(*function.args), function.args[1])
        try:
            slope, needs = directional(formula, point, direction)
        except Rejected:
            return None
        if not all(self.holds(branch, need) for need in needs):
            return None
        branch.axiom("gradient", function, formula, point, direction)
        return slope

    def formula(self, branch: Branch, gradient: Term) -> Term | None:
        """The equation that the chain rule gives for the gradient of a formula. It is made known."""
        function, point = gradient.args
        if point.sort == NUMBER:
            slope = self._slope(branch, function, point, ONE)
            return None if slope is None else equal(gradient, normalised(branch, slope))
        direction = self.prover.new_variable(Term("vector", name="d"))
        if (slope := self._slope(branch.child(), function, point, direction)) is None:
            return None
        if (value := represented(branch, slope, direction)) is None:
            return None
        self._slope(branch, function, point, error := gradient - value)
        add_adjoints(branch, slope, direction, error)
        return equal(gradient, value) if is_zero(self.prover, branch, error) else None


def is_zero(prover: Proving, branch: Branch, vector: Term) -> bool:
    """Does it follow by adding up what is known of its square?"""
    branch.axiom("vector_square", vector)
    return adds_up(prover, branch, dot(vector, vector) <= 0)


def _peeled(product: Term, direction: Term) -> list[tuple[Term, Term]]:
    """⟨u, A·B·d⟩ as the pairs (u, A·B·d), (Aᵀu, B·d) and (BᵀAᵀu, d)."""
    u, v = product.args if direction in product.args[1].free else product.args[::-1]
    pairs = [(u, v)]
    while v.op == "@":
        u, v = Term("@", Term("transpose", v.args[0]), u), v.args[1]
        pairs.append((u, v))
    return pairs


def represented(branch: Branch, slope: Term, direction: Term) -> Term | None:
    """The vector whose inner product with any direction is this slope."""
    atoms, total = branch.algebra.atoms, Poly()
    for monomial, c in branch.algebra.poly(slope).terms.items():
        moving = [x for x in monomial if direction in atoms[x].free]
        if len(moving) != 1 or atoms[moving[0]].op != "dot":
            return None
        u, v = _peeled(atoms[moving[0]], direction)[-1]
        if v != direction or direction in u.free:
            return None
        total += Poly.of(c, *(x for x in monomial if x != moving[0])) * branch.algebra.poly(u)
    return branch.term_of(total) if total.terms else ORIGIN


def add_adjoints(branch: Branch, slope: Term, direction: Term, value: Term) -> None:
    """Make it known that the slope along `value` is its inner product with the vector that represents the slope."""
    atoms, links = branch.algebra.atoms, []
    for monomial, c in branch.algebra.poly(slope).terms.items():
        (x,) = (x for x in monomial if direction in atoms[x].free)
        for u, v in _peeled(atoms[x], direction)[:-1]:
            left, right = branch.axiom("adjoint", v.args[0], u, substitute(v.args[1], {direction: value})).args
            links.append(branch.term_of(Poly.of(c, *(y for y in monomial if y != x))) * (left - right))
    branch.sign(Term("+", ZERO, *links))
