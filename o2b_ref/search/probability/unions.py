"""The union bound: a sum of indicators is at least 1 where one of its events occurs."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from functools import partial

from ...kernel.polynomials import Poly
from ...kernel.terms import NUMBER, ONE, Term, instance, negation, substitute
from ..branch import INEQUALITIES, Branch, denial, have, subterms
from .algebra import schema
from .folds import FIRST, LAST, over_the_range, sequence
from .hypotheses import Hypothesis, Values
from .lifting import gap_of
from .matching import is_same
from .parts import has_means, is_a_probability
from .proving import Averaging
from .scopes import in_range, settled

_A, _B, _C = sequence("a"), sequence("b"), Term("real", name="c")
_each, _total = partial(over_the_range, "forall"), partial(over_the_range, "sum")


def summed(prover: Averaging, branch: Branch, hypotheses: Iterable[Hypothesis]) -> Iterator[Term]:
    """Each `forall` that bounds a mean, added up over its range, with the means in a sum of their own."""
    for each in hypotheses:
        ranges = [layer for layer, _ in each.layers if layer.op == "forall"]
        if len(each.layers) != 1 or not ranges or not has_means(each.body) or each.body.op not in INEQUALITIES:
            continue
        (k,), (first, last), slack = each.variables, ranges[0].args[2:], branch.algebra.poly(gap_of(each.body)[0])
        means = Poly(x for x in slack.terms.items() if any(has_means(branch.algebra.atoms[y]) for y in x[0]))
        if len(means.terms) == 1 and sum(means.terms.values()) == 1 and is_a_probability(branch.term_of(means)):
            means -= Poly.of(1)  # the events that are counted are those that fail
        a, b = branch.term_of(means.scaled(-1)), branch.term_of(slack - means)

        def bound(
            inner: Branch, values: Values, fact: Term = a <= b, each: Hypothesis = each, k: Term = k
        ) -> list[Term]:
            each.use(prover, inner, values)
            return [weak] if settled(inner, weak := substitute(fact, {k: values[k]})) else []

        for law in each.throughout(prover, branch, {}, bound):
            (left, right), j = law.args[0].args, law.args[1]
            values = {_A.with_args(j): left, _B.with_args(j): right, _C: right, FIRST: first, LAST: last}
            if j not in right.free and prover.refuter.easy(branch, first <= last + 1):
                theorem = schema((_each(_A <= _C), FIRST <= LAST + 1), _total(_A) <= (LAST - FIRST + 1) * _C)
                fact = Term("sum", left, j, first, last) <= (last - first + 1) * right
            else:
                theorem = schema((_each(_A <= _B),), _total(_A) <= _total(_B))
                fact = Term("sum", left, j, first, last) <= Term("sum", right, j, first, last)
            theorem.specialised(branch, values)
            yield from [fact] * settled(branch, fact)


def counts(prover: Averaging, branch: Branch, goal: Term, occurs: Callable[[Branch, Term], bool]) -> Iterator[Term]:
    """For each sum that counts events: that it is at least 0, and at least 1 if `occurs` shows an `exists`."""
    for total in dict.fromkeys(x for x in subterms(goal) if x.op == "sum" and x.sort == NUMBER):
        k, (first, last) = prover.new_variable(total.args[1]), total.args[2:]
        body = instance(total, k)
        atoms = branch.atoms_of(branch.algebra.poly(body))
        if len(atoms) != 1 or (atom := atoms[0]).op != "indicator":
            continue
        if not (is_same(branch, body, atom) or is_same(branch, body, ONE - atom)):
            continue
        event = atom.args[0] if is_same(branch, body, atom) else denial(atom.args[0])
        values = {_A.with_args(k): body, FIRST: first, LAST: last}
        in_range(branch, k, first, last, partial(_by_definition, atom, body >= 0))
        schema((_each(_A >= 0),), _total(_A) >= 0).specialised(branch, values)
        yield from [total >= 0] * settled(branch, total >= 0)
        if not prover.refuter.easy(branch, goal) and occurs(branch, Term("exists", event, k, first, last)):
            _at_least_one(prover, branch, total.with_args(body, k, first, last), atom, event)
            yield from [total >= 1] * branch.knows(total >= 1)


def _by_definition(atom: Term, fact: Term, branch: Branch) -> list[Term]:
    branch.axiom("definition", atom)
    return [fact]


def _at_least_one(prover: Averaging, branch: Branch, total: Term, atom: Term, event: Term) -> None:
    body, k, first, last = total.args
    j = prover.new_variable(k)

    def none_occurs(inner: Branch) -> list[Term]:
        inner.axiom("forall_instance", Term("forall", body < 1, k, first, last), j)
        inner.axiom("definition", substitute(atom, {k: j}))
        fact = negation(substitute(event, {k: j}))
        return [fact] * settled(inner, fact)

    def refute(inner: Branch) -> None:
        below = schema((_each(_A >= 0), _total(_A) < 1), _each(_A < 1))
        below.specialised(inner, {_A.with_args(k): body, FIRST: first, LAST: last})
        in_range(inner, j, first, last, none_occurs)

    have(branch, total >= 1, refute)
