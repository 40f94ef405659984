"""The axioms of probability. Each holds for any distribution, where a conditional mean is fixed almost surely.

Where an axiom takes a mean, that may be conditional or not.
"""

from .functions import given
from .geometry import within
from .limits import Rejected
from .probability import alike, mean_like, past, two_outcomes
from .terms import RELATIONS, Term, all_of, equal, for_all, fresh, implies, instance, substitute


def _variable_of(mean: Term) -> Term:
    if mean.op != "E":
        raise Rejected(f"a mean is needed where {mean.op!r} stands")
    return mean.args[0]


def linearity(mean: Term) -> Term:
    """Sums, and factors that do not vary with the outcome, come out of a mean."""
    body, outcome = _variable_of(mean).args

    def spread(part: Term) -> Term:
        if outcome not in part.free:
            return part
        varying = sum(outcome in operand.free for operand in part.operands)
        if part.op in ("+", "-") or (part.op in ("*", "dot") and varying == 1):
            return part.with_args(*map(spread, part.args))
        if part.op == "sum" and not varying:
            i = fresh("int", part.args[1].name, part, mean)
            return part.with_args(spread(instance(part, i)), i, *part.operands)
        return mean_like(mean, part, outcome)

    return equal(mean, spread(body))


def monotonicity(comparison: Term) -> Term:
    """Two means compare as their terms do, on the outcomes that they are taken over. So what is known is a constant."""
    if comparison.op not in RELATIONS or comparison.op == "!=":
        raise Rejected("'monotonicity' takes an equation or an inequality")
    (left, right), (b, _) = comparison.args, two_outcomes(comparison)
    pointwise = comparison.with_args(instance(_variable_of(left), b), instance(_variable_of(right), b))
    if left.args[1:] != right.args[1:]:
        raise Rejected("'monotonicity' compares two means that are given the same information")
    return implies(for_all(given(alike(left, b), pointwise), b), comparison)


def tower(mean: Term, finer: Term) -> Term:
    """A mean given finer information is known from that information, and has the same mean."""
    b, _ = two_outcomes(mean, finer)
    outer = mean_like(mean, Term("E", _variable_of(mean), finer, b), b)
    is_finer = [Term("known", coarser, finer) for coarser in mean.args[1:2]]
    return all_of(Term("known", outer.args[0], finer), given(is_finer, equal(outer, mean)))


def filtration(s: Term, t: Term) -> Term:
    return implies(s <= t, Term("known", past(s), past(t)))


def independence(x: Term, information: Term, outcome: Term) -> Term:
    return implies(Term("independent", x, information), equal(Term("E", x, information, outcome), Term("E", x)))


def coarsening(x: Term, y: Term, of_x: Term, of_y: Term) -> Term:
    """What two independent sources determine is independent."""
    premises = [Term("independent", x, y), Term("known", of_x, x), Term("known", of_y, y)]
    return given(premises, all_of(Term("independent", of_x, of_y), Term("independent", of_y, of_x)))


def equal_laws(x: Term, y: Term, f: Term, variable: Term) -> Term:
    """One function of two random variables with the same law has the same law, and the same mean."""
    premise, (b, _) = Term("same_law", x, y), two_outcomes(x, y, f)
    if not variable.is_variable or variable.sort != x.args[0].sort:
        raise Rejected("'equal_laws' takes two random variables, a term, and a variable of their sort")
    fx, fy = (Term("random", substitute(f, {variable: instance(z, b)}), b) for z in (x, y))
    return implies(premise, all_of(Term("same_law", fy, fx), equal(Term("E", fx), Term("E", fy))))


def jensen(f: Term, region: Term, mean: Term) -> Term:
    is_convex, (b, _) = Term("convex", f, region), two_outcomes(f, region, mean)
    point = instance(_variable_of(mean), b)
    below = Term("at", f, mean) <= mean_like(mean, instance(f, point), b)
    inside = [for_all(statement, b) for statement in within(region, point)]
    return given([is_convex, *inside], all_of(*within(region, mean), below))


AXIOMS = (linearity, monotonicity, tower, filtration, independence, coarsening, equal_laws, jensen)
