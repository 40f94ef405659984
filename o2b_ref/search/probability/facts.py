"""The facts that the algebra of a step is given: the hypotheses, and what follows for the means that occur."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial

from ...kernel.formulas import YES
from ...kernel.terms import RELATIONS, Term, instance
from ...language.randomness import OMEGA
from ..branch import Branch, subterms
from ..functions.spans import distinct
from ..shapes import sums_in
from . import concentration, consequences, identities, inequalities, moments
from .hypotheses import Hypothesis, Values, taken_apart
from .objectives import strategy as objectives
from .parts import FOLDS, has_means, is_algebraic, means_in, outcomes_of
from .proving import Averaging
from .scopes import in_range, settled
from .unions import summed

# Each takes a problem's means and its statements, the goal first, and gives facts that it has made known.
Source = Callable[[Averaging, Branch, Sequence[Term], Sequence[Term]], Iterable[Term]]
STANDARD: list[Source] = [
    identities.respelt,
    identities.by_equal_laws,
    identities.by_values,
    inequalities.pieces,
    inequalities.tangents,
    inequalities.markov,
    concentration.sub_gaussian,
    inequalities.ranges,
    moments.variances,
    moments.cauchy_schwarz,
]


class Facts:
    def __init__(self, prover: Averaging) -> None:
        self.prover = prover

    def stated(self, branch: Branch, *terms: Term) -> list[Term]:
        """The hypotheses that are algebra, at the terms' outcomes, and those about means also at the terms' indices."""
        found, outcomes = [], outcomes_of(*terms) or outcomes_of(*(fact for fact, _ in branch.stated)) or [OMEGA]
        for each in (each for each in self.prover.hypotheses(branch) if is_algebraic(each.body)):
            for outcome in outcomes if each.outcomes else outcomes[:1]:
                found += self._quantified(branch, each, each.at(outcome))
                for values in _places(branch, each, terms) if each.variables and has_means(each.body) else ():
                    found += self._instance(each, branch, values | each.at(outcome))
        return list(dict.fromkeys(found))

    def _instance(self, each: Hypothesis, branch: Branch, values: Values) -> list[Term]:
        return [] if (fact := each.use(self.prover, branch, values)) is None else [fact]

    def _quantified(self, branch: Branch, each: Hypothesis, values: Values) -> list[Term]:
        for layer, x in each.layers[:1]:
            if x is not None and x in values:
                branch.axiom("all_instance", layer, values[x])
        if is_algebraic(fact := each.written(values)) and settled(branch, fact):
            return [fact]
        return each.throughout(self.prover, branch, values, partial(self._instance, each))

    def normal(self, branch: Branch, facts: Iterable[Term]) -> list[Term]:
        """Known facts with their means in normal form, under their quantifiers too."""
        found = []
        for fact in list(facts):
            if fact.op in ("forall", "all") and has_means(fact):
                for each in taken_apart(branch, fact):
                    found += each.throughout(self.prover, branch, {}, partial(self._normal_instance, each))
            elif not has_means(fact):
                found.append(fact)
            elif (same := self.prover.means.normal.restated(branch, fact)).forwards(branch):
                found.append(same.after)
        return [fact for fact in found if branch.algebra.formula(fact) != YES]

    def _normal_instance(self, each: Hypothesis, branch: Branch, values: Values) -> list[Term]:
        return self.normal(branch, self._instance(each, branch, values))

    def immediate(self, branch: Branch, goal: Term, normal: Term) -> list[Term]:
        """For a goal and its normal form: the hypotheses in normal form, with what follows at once for their means."""
        written = self.stated(branch, goal, normal)
        written += objectives.inequalities(self.prover, branch, [goal, *_on_means(written)])
        facts = self.normal(branch, written)
        valued = [] if has_means(goal) else _on_means(written)  # a mean whose value is stated is in no normal form
        facts += self._about(branch, [goal, *written], [normal, *_on_means(facts), *valued])
        if has_means(normal):
            facts += consequences.averaged_throughout(self.prover, branch, [normal])
        return list(dict.fromkeys([*facts, *self._of_sums(branch, [normal], facts)]))

    def _of_sums(self, branch: Branch, terms: Sequence[Term], facts: Sequence[Term]) -> list[Term]:
        """Second moments of sums, what holds of each term of a sum of means, and the sums of the known bounds."""
        found = self.normal(branch, moments.orthogonal(self.prover, branch, means_in(*terms)))
        whole = Term("and", *terms, *found)
        found += self._under_folds(branch, whole, lambda inner, body: self._about(inner, [], [body]))
        totals = {branch.algebra.poly(x) for x in sums_in(whole) if has_means(x)}
        laws = [fact for fact in [*facts, *found] if totals and fact.op == "forall"]
        bounds = summed(self.prover, branch, [each for law in laws for each in taken_apart(branch, law)])
        for total in distinct(branch, filter(has_means, sums_in(whole))):
            found += identities.term_by_term(self.prover, branch, total, laws)
        return [*found, *(bound for bound in bounds if branch.algebra.poly(bound.args[0]) in totals)]

    def standard(self, branch: Branch, goal: Term, normal: Term, facts: Sequence[Term]) -> list[Term]:
        """The standard inequalities for the means in a goal and in the `immediate` facts."""
        statements = [goal, normal, *_on_means(self.stated(branch, goal)), *_on_means(facts)]
        found = self._from_sources(branch, statements)
        found += self._under_folds(branch, goal, lambda inner, body: self._from_sources(inner, [body]))
        known = {branch.algebra.poly(mean) for mean in means_in(*statements)}
        new = [mean for mean in means_in(*found) if branch.algebra.poly(mean) not in known]
        found += self._of_sums(branch, _on_means(found), facts)
        return [fact for fact in dict.fromkeys([*found, *self._about(branch, [], new)]) if fact not in facts]

    def _from_sources(self, branch: Branch, statements: Sequence[Term]) -> list[Term]:
        means = distinct(branch, means_in(*statements))
        return [x for source in STANDARD for x in self.normal(branch, source(self.prover, branch, means, statements))]

    def _under_folds(self, branch: Branch, term: Term, method: Callable[[Branch, Term], list[Term]]) -> Iterator[Term]:
        for fold in distinct(branch, (x for x in subterms(term) if x.op in FOLDS and has_means(x.args[0]))):
            k = self.prover.new_variable(fold.args[1])
            found = in_range(branch, k, fold.args[2], fold.args[3], partial(_at, method, instance(fold, k)))
            yield from (fact for fact in found if k in fact.args[0].free)

    def _about(self, branch: Branch, written: Sequence[Term], terms: Sequence[Term]) -> list[Term]:
        facts = self.normal(branch, consequences.averaged(self.prover, branch, terms))
        done = 0
        for _ in range(2):
            means = distinct(branch, means_in(*terms, *facts))
            for mean in means[done:]:
                facts += self.normal(branch, consequences.conditioned(self.prover, branch, mean))
            done = len(means)
        for mean in distinct(branch, means_in(*written, *terms, *facts)):
            facts += self.normal(branch, consequences.signs(self.prover, branch, mean))
        return facts


def _places(branch: Branch, each: Hypothesis, terms: Sequence[Term]) -> list[dict[Term, Term]]:
    """Where the terms name no index, the ends of a range may still tell something."""
    ranges = [(x, layer.args[2:]) for layer, x in each.layers if x is not None and layer.op == "forall"]
    is_single = len(ranges) == len(each.variables) == 1 and not any(
        x.is_binder and x.args[2:] for y in terms for x in y.walk()
    )
    return list(each.places(branch, terms)) or [{x: end} for x, ends in ranges for end in ends if is_single]


def _at(method: Callable[[Branch, Term], list[Term]], body: Term, branch: Branch) -> list[Term]:
    return method(branch, body)


def _on_means(facts: Iterable[Term]) -> list[Term]:
    return [fact for fact in facts if fact.op in RELATIONS and has_means(fact)]
