"""The merging tactic: it writes one exponential, power or logarithm through another, or as a constant."""

from __future__ import annotations

from itertools import combinations, permutations, product

from ...kernel.operators import exp, log
from ...kernel.polynomials import Poly
from ...kernel.terms import ONE, Term, equal, lift
from ..branch import Branch
from ..evaluation import NoEstimate
from ..polynomial.rewriting import cleared
from ..sample_points import simple
from ..theories.instantiation import HOLE
from .signs import SignProver, above_zero


def _constant_value(signs: SignProver, branch: Branch, term: Term) -> Term | None:
    """The number that a term such as a·(1/a) is proved to be."""
    try:
        values = {simple(point.value(term), 6) for point in signs.samples.points(branch, term)[2:7]}
    except NoEstimate:
        return None
    if len(values) != 1:
        return None
    same = lift(values.pop().limit_denominator(100))
    return same if signs.vanishes(branch, term - same) else None


def _split_logarithm(signs: SignProver, branch: Branch, atom: Term, whole: Poly) -> Term | None:
    """log(1 + 1/k) as log(k + 1) − log k, if one of those two is present, with the proof that they are equal."""
    u, poly = atom.args[0], branch.algebra.poly
    form = cleared(branch, poly(u))
    if not form.inverses or form.sign < 0:
        return None
    top = branch.term_of(form.numerator)
    bottom = branch.term_of(poly(Term("*", *(branch.algebra.atoms[x].args[1] ** n for x, n in form.inverses))))
    if not any(poly(log(part)).unknowns & whole.unknowns for part in (top, bottom)):
        return None
    positive = all(signs.prove(branch, part, True, 1) for part in (u, bottom))
    if not positive or not signs.vanishes(branch, u * bottom - top):
        return None
    branch.axiom("log_product", u, bottom)
    branch.axiom("congruence", log(HOLE), HOLE, u * bottom, top)
    branch.sign((log(u * bottom) - log(top)) - (log(u * bottom) - atom - log(bottom)))
    return log(top) - log(bottom)


def by_merging(signs: SignProver, branch: Branch, f: Term, strict: bool, depth: int) -> bool:
    """Write an exponential or a power through another, where that leaves fewer of them or gives a common factor."""
    form = cleared(branch, branch.algebra.poly(f))
    whole, poly = form.numerator.scaled(form.sign), branch.algebra.poly
    atoms = {x: atom for x in sorted(whole.unknowns) if (atom := branch.algebra.atoms[x]).op in ("exp", "^")}
    for atom in branch.atoms_of(whole):
        if (
            atom.op in ("exp", "log")
            and atom.free
            and (same := _constant_value(signs, branch, atom.args[0])) is not None
        ):
            branch.axiom("congruence", atom.with_args(HOLE), HOLE, atom.args[0], same)
            if signs.substituted(branch, whole, atom, atom.with_args(same), strict, depth):
                form.conclude(branch, branch.term_of(form.numerator))
            return branch.knows(above_zero(f, strict))
    for atom in branch.atoms_of(whole):
        if atom.op == "log" and (parts := _split_logarithm(signs, branch, atom, whole)) is not None:
            if signs.substituted(branch, whole, atom, parts, strict, depth):
                form.conclude(branch, branch.term_of(form.numerator))
            return branch.knows(above_zero(f, strict))
    for atom, (u, v) in product(atoms.values(), combinations(atoms.values(), 2)):
        if atom.op == u.op == v.op == "exp" and not poly(atom.args[0] - u.args[0] - v.args[0]).terms:
            branch.axiom("exp_sum", u.args[0], v.args[0])
            if signs.substituted(branch, whole, atom, u * v, strict, depth):
                form.conclude(branch, branch.term_of(form.numerator))
            return branch.knows(above_zero(f, strict))
    for (x, atom), (y, other) in permutations(atoms.items(), 2):
        u, v = atom.args[-1], other.args[-1]
        if atom.op == other.op == "^" and poly(atom.args[0]) == poly(other.args[0]) and poly(u - v).constant == 1:
            merged = other.args[0] * other
            signs.instantiator(branch, 1).add_instance("power_step", *other.args)
        elif atom.op == other.op == "exp" and not poly(u + v).terms:
            merged = ONE / other
            branch.axiom("exp_sum", u, v)
            signs.prepare(branch, merged, 0)
            branch.sign(merged * (atom * other - 1) - atom * (merged * other - 1))
        elif atom.op == other.op == "exp" and (
            not poly(u - v * 2).terms or (x > y and all(m.count(x) + m.count(y) == 1 for m in whole.terms))
        ):
            merged = other * exp(u - v)
            branch.axiom("exp_sum", v, u - v)
        else:
            continue
        if branch.knows(equal(atom, merged)) and signs.substituted(branch, whole, atom, merged, strict, depth):
            form.conclude(branch, branch.term_of(form.numerator))
            break
    return branch.knows(above_zero(f, strict))
