"""The monotonicity tactic: an expression is at least 0 at an anchor point, and only grows away from there."""

from __future__ import annotations

from collections.abc import Callable, Iterator

from ...kernel.limits import LimitExceeded, Rejected
from ...kernel.polynomials import Poly
from ...kernel.proofs import rising
from ...kernel.steps import MonotoneStep
from ...kernel.terms import NUMBER, TRUE, Term, all_of, lift, substitute
from ..branch import Branch, subterms, suppose
from ..evaluation import NoEstimate
from ..polynomial.coefficients import bounds
from ..polynomial.elimination import split
from ..polynomial.rewriting import cleared, factored, from_powers
from .signs import SignProver, above_zero, is_transcendental
from .smoothness import smooth_derivative

SlopeProof = Callable[[Branch, Term, Term], bool]  # gets the branch, the point between, and the slope there


def monotone(
    signs: SignProver, branch: Branch, f: Term, x: Term, ends: tuple[Term, Term], strict: bool, method: SlopeProof
) -> bool:
    """Show that f does not fall, or that it rises, as x goes from one end up to the other."""
    (a, b), between = ends, Term("real", name=f"{x.name.partition(chr(39))[0]}''{next(signs.fresh)}")
    f = substitute(f, {x: between})
    try:
        slope, conditions = smooth_derivative(f, between)
    except LimitExceeded:
        raise
    except Rejected:
        return False
    rise, inner = rising(slope, between, a, b, strict), branch.child()
    inner.assume(all_of(a <= between, between <= b))
    tidy = inner.term_of(inner.algebra.poly(slope))
    inside, goal = rise.args if strict else (TRUE, rise)
    if not signs.plausible(inner, tidy, False):
        return False
    for end in ends:  # hand the constant bounds of the ends on to the point between
        for unknown in inner.algebra.poly(end).unknowns if end.is_variable else ():
            for bound in (
                inner.term_of(bound) for side in bounds(inner, unknown) for bound in side if bound.constant is not None
            ):
                inner.sign((between - end) + (end - bound))
    if not all(signs.side_condition(inner, condition, 1) for condition in dict.fromkeys(conditions)):
        return False
    if not suppose(inner, inside, goal, lambda innermost: method(innermost, between, tidy), stated=False):
        return False
    if (why := inner.because(all_of(*conditions, rise))) is None:
        return False
    steps, needs, _ = inner.proof(why)
    step = MonotoneStep(f, between, a, b, strict, steps)
    branch.infer(step, step.fact, needs)
    return True


def from_anchor(signs: SignProver, branch: Branch, f: Term, x: Term, anchor: Term, strict: bool, depth: int) -> bool:
    goal, start = above_zero(f, strict), substitute(f, {x: anchor})
    firmly = strict and not signs.plausible(branch, start, True)  # then the strictness must come from the slope

    def side(inner: Branch) -> bool:
        rightwards = signs.by_linear_facts(inner, x >= anchor)
        if not rightwards and not signs.by_linear_facts(inner, x <= anchor):
            return signs.cases(inner, x > anchor, goal, side)
        g, ends = (f, (anchor, x)) if rightwards else (-f, (x, anchor))
        if firmly and not signs.by_linear_facts(inner, ends[0] < ends[1]):
            inner.sign(ends[1] - ends[0])
        if not monotone(signs, inner, g, x, ends, firmly, lambda b, _, slope: signs.prove(b, slope, firmly, depth - 1)):
            return False
        at_start = above_zero(start, strict and not firmly)
        return (  # at a tight anchor this is an identity, which is the refuter's kind of work
            signs.prove(inner, start, strict and not firmly, 0)
            or signs.refuter.by_contradiction(inner, at_start, 1)
            or signs.prove(inner, start, strict and not firmly, depth - 1)
        ) and signs.by_linear_facts(inner, goal)

    return (
        signs.plausible(branch, start, False)
        and _slopes_away(signs, branch, f, x, anchor)
        and suppose(branch, TRUE, goal, side, stated=False)
    )


def _slopes_away(signs: SignProver, branch: Branch, f: Term, x: Term, anchor: Term) -> bool:
    try:
        return signs.plausible(branch, smooth_derivative(f, x)[0] * (x - anchor), False)
    except Rejected:
        return False


def _critical(branch: Branch, f: Term, x: Term) -> Iterator[Term]:
    """Zeros of the slope, from each of its factors that is linear in x or in log x."""
    try:
        slope = branch.algebra.poly(smooth_derivative(f, x)[0])
    except Rejected:
        return
    atoms = branch.algebra.atoms
    while inverses := [u for u in slope.unknowns if atoms[u].op == "/" and x in atoms[u].free]:
        slope = from_powers(split(slope, max(inverses))[::-1], branch.algebra.poly(atoms[max(inverses)].args[1]))
    for factor, _ in factored(slope)[1]:
        moving = [u for u in factor.unknowns if x in atoms[u].free]
        if len(moving) == 1 and len(parts := split(factor, moving[0])) == 2:
            root = branch.term_of(branch.algebra.poly(-branch.term_of(parts[0]) / branch.term_of(parts[1])))
            if atoms[moving[0]] in (x, Term("log", x)):
                yield root if atoms[moving[0]] == x else Term("exp", root)


def anchors(signs: SignProver, branch: Branch, f: Term, x: Term) -> list[Term]:
    """Values of x at which f is defined: first those where it vanishes, then the bounds on x."""
    (unknown,), term_of = branch.algebra.poly(x).unknowns, branch.term_of
    limits = [term_of(bound) for side in bounds(branch, unknown) for bound in side]
    others = [other for other in sorted(f.free, key=lambda other: other.name) if other != x and other.sort == NUMBER]
    critical = list(_critical(branch, f, x))
    neutral = []  # where a logarithm's argument is 1, or an exponent is 0
    for part in (part for part in subterms(f) if part.op in ("log", "exp") and x in part.free):
        argument = branch.algebra.poly(part.args[0] - int(part.op == "log"))
        if unknown in argument.unknowns and len(parts := split(argument, unknown)) == 2:
            neutral.append(-term_of(parts[0]) / term_of(parts[1]))
    points, found = signs.samples.points(branch, f)[:3], dict[Poly, tuple[bool, Term]]()
    for anchor in (
        anchor for anchor in [lift(0), lift(1), *limits, *others, *neutral, *critical] if x not in anchor.free
    ):
        try:
            tight = not any([point.value(substitute(f, {x: anchor})) for point in points])  # noqa: C419
        except NoEstimate:
            continue
        if tight or anchor in limits or anchor in critical:
            found.setdefault(branch.algebra.poly(anchor), (not tight, anchor))
    return [anchor for _, anchor in sorted(found.values(), key=lambda item: item[0])][:4]


def forms(signs: SignProver, branch: Branch, f: Term, depth: int) -> Iterator[tuple[Term, Callable[[Branch], None]]]:
    """Expressions with the sign of f whose derivative may be simpler, each with the steps back to f.

    Dividing by the coefficient of a logarithm lets the derivative lose it. Dividing by an exponential does the same.
    """
    form, term_of = cleared(branch, branch.algebra.poly(f)), branch.term_of
    numerator = form.numerator.scaled(form.sign)

    def back(inner: Branch) -> None:
        form.conclude(inner, term_of(form.numerator))

    transcendental = [
        x for x in sorted(numerator.unknowns, reverse=True) if is_transcendental(branch, branch.algebra.atoms[x])
    ]
    for unknown in transcendental[:2]:
        atom, parts = branch.algebra.atoms[unknown], split(numerator, unknown)
        if atom.op == "log" and len(parts) == 2 and parts[1].constant is None:
            side = signs.sign_of(branch, lead := term_of(parts[1]), True, min(depth, 1))
            if side:
                yield _divided(signs, (atom + term_of(parts[0]) / lead) * side, lead * side, term_of(numerator), back)
    yield f, lambda _: None
    if form.inverses:
        yield term_of(numerator), back
    for unknown in transcendental[:2]:
        atom, parts = branch.algebra.atoms[unknown], split(numerator, unknown)
        if atom.op in ("exp", "^") and len(parts) == 2 and branch.knows(atom > 0):
            yield _divided(signs, term_of(parts[1]) + term_of(parts[0]) / atom, atom, term_of(numerator), back)


def _divided(
    signs: SignProver, quotient: Term, divisor: Term, whole: Term, back: Callable[[Branch], None]
) -> tuple[Term, Callable[[Branch], None]]:
    def multiply(branch: Branch) -> None:
        branch.sign(quotient * divisor)
        signs.vanishes(branch, whole - quotient * divisor)
        branch.sign(quotient * divisor + (whole - quotient * divisor))
        back(branch)

    return quotient, multiply


def by_slope(signs: SignProver, branch: Branch, f: Term, strict: bool, depth: int) -> bool:
    transcendental = [
        part for part in subterms(f) if part.op in ("exp", "log", "^") and is_transcendental(branch, part)
    ]
    variables = sorted(
        {x for part in transcendental for x in part.free if x.sort == NUMBER},
        key=lambda x: (sum(x in p.free for p in transcendental), x.name),
    )
    for g, back in forms(signs, branch, f, depth) if variables else ():
        for x in variables:
            if any(from_anchor(signs, branch, g, x, anchor, strict, depth) for anchor in anchors(signs, branch, g, x)):
                back(branch)
                return branch.knows(above_zero(f, strict))
    return False


def by_clearing(signs: SignProver, branch: Branch, f: Term, strict: bool, depth: int) -> bool:
    """Multiply by the denominators, such as 1 − exp(−x), whose signs take a derivative to find."""
    poly = branch.algebra.poly(f)
    inverses = [atom for atom in branch.atoms_of(poly) if atom.op == "/" and is_transcendental(branch, atom)]
    unsigned = [atom.args[1] for atom in inverses if not (branch.knows(atom > 0) or branch.knows(atom < 0))]
    if not unsigned or not all(signs.sign_of(branch, divisor, True, 2) for divisor in unsigned):
        return False
    signs.prepare(branch, f, 0)
    form = cleared(branch, poly)
    if signs.prove(branch, branch.term_of(form.numerator.scaled(form.sign)), strict, depth):
        form.conclude(branch, branch.term_of(form.numerator))
    return branch.knows(above_zero(f, strict))


def by_changing_sign(signs: SignProver, branch: Branch, f: Term, strict: bool, depth: int) -> bool:
    """Split where a denominator or the coefficient of a logarithm changes its sign, so that each side can divide."""
    numerator = cleared(branch, branch.algebra.poly(f)).numerator
    for unknown in sorted(numerator.unknowns):
        lead = branch.term_of(split(numerator, unknown)[-1])
        if branch.algebra.atoms[unknown].op == "log" and signs.samples.signs(branch, lead) >= {-1, 1}:
            return signs.cases(branch, lead > 0, above_zero(f, strict), lambda b: signs.prove(b, f, strict, depth - 1))
    for atom in branch.atoms_of(branch.algebra.poly(f)):
        if atom.op == "/" and signs.samples.signs(branch, atom) >= {-1, 1}:
            return signs.cases(
                branch, atom.args[1] > 0, above_zero(f, strict), lambda b: signs.prove(b, f, strict, depth)
            )
    return False
