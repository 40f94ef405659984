"""Proving a relation between means at each outcome: all its terms go under one mean.

Multiples of the hypotheses about means are taken off first. So Markov's inequality, the union bound and the inclusion
of events all become inequalities between indicators and numbers.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence

from ...kernel.polynomials import Poly
from ...kernel.probability import alike, mean_like
from ...kernel.terms import NUMBER, ONE, RELATIONS, ZERO, Term, instance, lift
from ...language.randomness import OMEGA
from ..branch import Branch, excess, names_in
from ..congruence import hole_for
from ..functions.spans import ratio
from .information import Agreement
from .matching import is_same
from .means import towered
from .parts import MEANS, as_mean, has_means, is_a_probability, is_algebraic, occurrences
from .proving import Averaging
from .rewriting import replace
from .scopes import assuming, for_any, new_outcome, settled

Method = Callable[[Branch, Term], bool]
_MAX_MULTIPLES = 3
_MAX_CHOICES = 6


def gap_of(relation: Term) -> tuple[Term, str]:
    """A term, and the relation to 0 that says the same of it."""
    if relation.op == "==":
        return relation.args[0] - relation.args[1], "=="
    gap, strict = excess(relation)
    return gap, ">" if strict else ">="


def conditions_in(branch: Branch, *terms: Term) -> list[Term]:
    """One mean for each kind of information that the means in these terms are given."""
    found: list[Term] = []
    for mean, bound in (item for term in terms for item in occurrences(term)):
        is_ground = all(bound.isdisjoint(x.free) for x in mean.args[1:])
        if is_ground and not any(is_like(branch, mean, other) for other in found):
            found.append(as_mean(mean))
    return found


def is_like(branch: Branch, mean: Term, other: Term) -> bool:
    same = (is_same(branch, a, b) for a, b in zip(mean.args[1:], other.args[1:], strict=False))
    return len(mean.args) == len(other.args) and all(same)


def lifted(branch: Branch, term: Term, like: Term, b: Term) -> Term:
    """A term whose mean, by `linearity`, is this one. Dividing by 1 stops that axiom at what was under a mean."""
    if not has_means(term):
        return term
    match term.op, term.args:
        case op, _ if op in MEANS and is_like(branch, term, like):
            body = instance(as_mean(term).args[0], b)
            return body / 1 if b in body.free else term
        case (("+" | "-"), args):
            return term.with_args(*(lifted(branch, arg, like, b) for arg in args))
        case "/", (x, y) if b in (above := lifted(branch, x, like, b)).free:
            return above * (ONE / y)
        case (("*" | "dot"), args):
            for at in reversed(range(len(args))):
                if b in (factor := lifted(branch, args[at], like, b)).free:
                    return term.with_args(*args[:at], factor, *args[at + 1 :])
        case "sum", (body, *over):
            return term.with_args(lifted(branch, body, like, b), *over)
    return term


def compare_means(
    prover: Averaging, branch: Branch, like: Term, op: str, body: Callable[[Term], Term], method: Method
) -> Term | None:
    """That the mean of `body`, at an outcome, is in this relation to 0, if `method` shows that of the body itself."""
    term = body(b := new_outcome(branch))
    zero = ZERO if term.sort == NUMBER else Term("origin")
    goal = Term(op, term, zero)
    if not for_any(branch, b, lambda inner: assuming(inner, alike(like, b), lambda at: [goal] * method(at, goal))):
        return None
    mean, nothing = mean_like(like, term, b), mean_like(like, zero, b)
    branch.axiom("linearity", nothing)
    branch.axiom("monotonicity", Term(op, mean, nothing))
    branch.axiom("congruence", Term(op, mean, hole := hole_for(zero)), hole, nothing, zero)
    return fact if branch.knows(fact := Term(op, mean, zero)) else None


def by_lifting(
    prover: Averaging,
    branch: Branch,
    gap: Term,
    op: str,
    like: Term,
    method: Method,
    *,
    at_one_outcome: bool = True,
) -> bool:
    """Make the gap's relation to 0 known. `method` proves it at an outcome.

    With `at_one_outcome`, what a conditional mean's information determines is moved to that outcome too.
    """

    def moving(inner: Branch, goal: Term) -> bool:
        moved = Agreement(prover, like.args[1], like.args[2], prover.outcome_of(inner)).moved
        for fact in [fact for fact, _ in inner.stated[:-1] if like.args[2] in fact.free and is_algebraic(fact)]:
            if (same := moved.restated(inner, fact)).changes and same.forwards(inner):
                inner.stated.append((same.after, False))
        here = moved.restated(inner, goal)
        return method(inner, here.after) and here.backwards(inner)

    chosen = moving if at_one_outcome and like.args[1:] else method
    fact = compare_means(prover, branch, like, op, lambda b: lifted(branch, gap, like, b), chosen)
    return fact is not None and _spread(branch, fact)


def by_conditioning(
    prover: Averaging, branch: Branch, gap: Term, op: str, like: Term, finer: Term, method: Method
) -> bool:
    """As `by_lifting`, where `method` proves the relation of the mean given finer information."""
    b = prover.new_variable(OMEGA)
    whole = mean_like(like, lifted(branch, gap, like, b), b)
    if (outer := towered(prover, branch, whole, finer)) is None:
        return False
    fact = compare_means(prover, branch, like, op, lambda c: instance(outer.args[0], c), method)
    return fact is not None and _spread(branch, replace(branch, fact, fact.args[0], whole))


def _spread(branch: Branch, fact: Term) -> bool:
    return settled(branch, replace(branch, fact, fact.args[0], branch.axiom("linearity", fact.args[0]).args[1]))


def remainders(prover: Averaging, branch: Branch, gap: Term, op: str, facts: Sequence[Term]) -> list[list[Term]]:
    """Lists of multiples of known facts, each not negative, that cancel part of the gap. The likeliest come first."""
    usable = [x for x in facts if x.op in RELATIONS and x.op != "!=" and x.args[0].sort == NUMBER and has_means(x)]
    usable = [x for x in usable if x.op == "==" or op != "=="] if gap.sort == NUMBER else []
    found: dict[Poly, list[Term]] = {branch.algebra.poly(gap): []}
    layer: list[tuple[list[Term], int]] = [([], 0)]
    for _ in range(_MAX_MULTIPLES):
        wider = []
        for taken, start in layer:
            for at, fact in enumerate(usable[start:], start):
                rest = Term("+", gap, *(-x for x in taken))
                for multiple in _multiples(prover, branch, rest, fact):
                    if found.setdefault(branch.algebra.poly(rest - multiple), more := [*taken, multiple]) is more:
                        wider.append((more, at + 1))
        layer = wider[: 4 * _MAX_CHOICES]
    pointwise = [each.body for each in prover.hypotheses(branch) if each.outcomes]
    useful = frozenset().union(*(names_in(x) for x in [*pointwise, *(mean for mean, _ in occurrences(gap))]))

    def oddness(poly: Poly) -> tuple[int, int, int]:
        """Names that are under no mean of the goal, and in no fact about outcomes, should be gone."""
        plain = [atom for atom in branch.atoms_of(poly) if not has_means(atom)]
        fractions = sum(abs(c) != 1 for c in poly.terms.values())  # of events, each counts once if it can
        are_events = all(is_a_probability(mean) for mean, _ in occurrences(branch.term_of(poly)))
        return (
            len(frozenset().union(*map(names_in, plain)) - useful),
            (len(plain) + fractions) * are_events,
            len(poly.terms),
        )

    return [found[poly] for poly in sorted(found, key=oddness)][:_MAX_CHOICES]


def _multiples(prover: Averaging, branch: Branch, gap: Term, fact: Term) -> Iterator[Term]:
    """Those that cancel one of the fact's monomials, or all that it has outside its means."""
    slack, poly = gap_of(fact)[0], branch.algebra.poly
    whole, own = poly(gap), poly(slack)
    factors: list[Term] = []
    for monomial, c in own.terms.items():
        single = Poly([(monomial, c)])
        quotients = (ratio(Poly([item]), single) for item in whole.terms.items()) if monomial else ()
        if (part := Poly(item for q in quotients if q is not None for item in q.terms.items())).terms:
            factors.append(branch.term_of(part))
    for above, below in dict.fromkeys((_at_best(branch, whole, sure), _at_best(branch, own, sure)) for sure in (0, 1)):
        if not above.terms or not below.terms:
            continue
        exact = ratio(above, below)
        if exact is not None:
            factors.append(branch.term_of(exact))
        elif prover.refuter.easy(branch, Term("!=", branch.term_of(below), ZERO)):
            factors.append(branch.term_of(above) / branch.term_of(below))
    plain, spare = _at_best(branch, own, 0), _at_best(branch, whole, 0).terms.get(())
    if spare and len(plain.terms) == 1 and any(atom.op == "/" for atom in branch.atoms_of(plain)):
        factors.append(lift(spare) / branch.term_of(plain))  # a bound such as 1/T is paid for by a constant
    factors += [ONE] if any(part.op in ("sum", "P") for part in fact.args) else []
    for factor in dict.fromkeys(factors):
        if not has_means(factor) and (fact.op == "==" or prover.has_sign(branch, factor >= 0)):
            branch.sign(multiple := factor * slack)
            yield multiple


def _at_best(branch: Branch, gap: Poly, probability: int) -> Poly:
    """With this value for each probability that adds to the gap, and 0 for all other means."""
    kept = []
    for monomial, c in gap.terms.items():
        means = [x for x in monomial if has_means(branch.algebra.atoms[x])]
        if not means or (probability and c > 0 and all(is_a_probability(branch.algebra.atoms[x]) for x in means)):
            kept.append((tuple(x for x in monomial if x not in means), c))
    return Poly(kept)
