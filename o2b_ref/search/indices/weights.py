"""Sums of weights: taking out a normalising sum, putting in the update rule, and taking logarithms of their bounds."""

from __future__ import annotations

from collections.abc import Iterator

from ...kernel.operators import exp, log
from ...kernel.terms import NUMBER, Term, equal, substitute, unequal
from ..branch import INEQUALITIES, Branch, subterms
from ..proving import Proving
from ..shapes import factors, indexed_parts, normalised, offset, replaced, same_range, summands, sums_in, tidied
from ..sums.linearity import pulled_out
from ..sums.potentials import cancelled, with_atoms
from ..sums.sequences import quantified
from ..tactics.both_sides import sides
from ..tactics.products import Logarithms
from ..theories.selection import define_atoms
from ..theories.sums import known_foralls, known_relations, relations_in
from .bodies import with_body


def normalised_sums(branch: Branch, statement: Term) -> list[Term]:
    """The sums whose terms are divided by a sum over the same range, as in a mean under the weights w[i]/Σw."""

    def is_normalised(total: Term) -> bool:
        shared = (part for part in factors(total.args[0]) if part.op == "/" and total.args[1] not in part.free)
        return any(same_range(branch, total, x) for part in shared for x in sums_in(part))

    return [total for total in sums_in(statement) if total.sort == NUMBER and is_normalised(total)]


def without_normalisers(prover: Proving, statement: Term, branch: Branch) -> dict[Term, Term]:
    """Each of the `normalised_sums` as a quotient. That is proved."""
    values = {total: pulled_out(prover, branch, total) for total in normalised_sums(branch, statement)}
    return {total: value for total, value in values.items() if value is not None}


def without_cancelling_sums(prover: Proving, goal: Term, branch: Branch) -> dict[Term, Term]:
    """Each side in which a sum meets its inverse, without the two. That is proved."""
    values, poly, atoms = {}, branch.algebra.poly, branch.algebra.atoms
    for side in goal.args:
        plain = cancelled(branch, poly(side))
        for x in (x for x in poly(side).unknowns - plain.unknowns if atoms[x].op == "/" and sums_in(atoms[x])):
            prover.refuter.easy(branch, unequal(atoms[x].args[1], 0))
            branch.axiom("definition", atoms[x])
            multiple = branch.term_of(cancelled(branch, with_atoms(poly(side), {x})))
            branch.sign(multiple * (atoms[x] * atoms[x].args[1] - 1))
            if branch.knows(equal(side, value := branch.term_of(plain))):
                values[side] = value
    return values


def add_logarithms(prover: Proving, branch: Branch) -> None:
    """Take logarithms in each hypothesis that bounds a weight by a product with `exp`."""
    logarithms = Logarithms(branch, prover.refuter.easy)
    for relation in (x for x in known_relations(branch) if x.op in INEQUALITIES):
        low, high, op = sides(relation)
        has_exp = any(part.op == "exp" for side in (low, high) for part in factors(side))
        if not has_exp or not branch.first_time(("logarithms", relation)):
            continue
        define_atoms(branch, prover.refuter.easy)
        if (x := logarithms.of(low)) is not None and (y := logarithms.of(high)) is not None:
            branch.axiom("log_order", low, high)
            branch.sign((log(high) - log(low)) + (y - log(high)) - (x - log(low)))
            if branch.knows(fact := Term(op, x, y)):
                branch.stated.append((fact, False))


def out_of_exponents(prover: Proving, goal: Term, branch: Branch) -> dict[Term, Term]:
    """Each exp(x + log S) as exp(x)·S. That is proved."""
    values = {}
    for power in (part for part in subterms(goal) if part.op == "exp"):
        logs = (x for sign, x in summands(power.args[0]) if sign > 0 and x.op == "log")
        if (logarithm := next(logs, None)) is not None and prover.prove(branch, (total := logarithm.args[0]) > 0, 0):
            rest, undone = tidied(branch, power.args[0] - logarithm), exp(logarithm)
            branch.axiom("exp_sum", rest, logarithm)
            branch.axiom("definition", undone)
            branch.axiom("log_order", undone, total)
            branch.axiom("log_order", total, undone)
            branch.sign((power - exp(rest) * undone) + exp(rest) * (undone - total))
            values[power] = exp(rest) * total
    return values


def _updates(branch: Branch, element: Term) -> Iterator[Term]:
    """The values that the equations about all indices give an element, if its indices are in their ranges."""
    for binders, body in (each for statement in known_foralls(branch) for each in quantified(statement)):
        variables = {binder.args[1] for binder in binders}
        for pattern, value in (x.args for x in relations_in(body) if x.op == "==" and x.args[0].is_element):
            if pattern.family != element.family:
                continue
            places = {
                k: normalised(branch, index - own + k)
                for own, index in zip(pattern.args, element.args, strict=True)
                for k in own.free & variables
            }
            pairs = zip(substitute(pattern, places).args, element.args, strict=True)
            if places.keys() >= value.free & variables and all(offset(branch, *pair) == 0 for pair in pairs):
                yield substitute(value, places)


def updated(prover: Proving, goal: Term, branch: Branch) -> dict[Term, Term]:
    """Sums with the values of their elements of several indices, where that brings in no new round. That is proved."""
    values, poly = {}, branch.algebra.poly

    def rounds(term: Term, name: str) -> set[object]:
        parts = ((part, bound) for part, bound in indexed_parts(term) if part.name == name)
        return {poly(x) for part, bound in parts for x in part.args if x.free.isdisjoint(bound)}

    for total in (total for total in sums_in(goal) if total.sort == NUMBER):
        body, k = total.args[:2]
        for element in (x for x in subterms(body) if x.is_element and len(x.args) > 1 and k in x.free):
            for value in _updates(branch, element) if total not in values else ():
                other = total.with_args(replaced(body, element.__eq__, value), *total.args[1:])
                if (
                    rounds(other, element.name) <= rounds(goal, element.name)
                    and branch.first_time(("updated", total, value))
                    and prover.models.allow(branch, equal(total, other))
                    and (found := with_body(prover, branch, total, other.args[0], 0)) is not None
                ):
                    values[total] = found
                    break
    return values
