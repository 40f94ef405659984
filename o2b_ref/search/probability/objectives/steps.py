"""One step of a stochastic method: an inequality that holds at each outcome once some noise is added to it.

The search for functions finds such a proof as if each noise were 0, and orthogonal to every known vector. The multiples
of those equations that it used are then put on the other side, where their mean is 0.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from functools import partial
from itertools import product

from ....kernel.functions import inner
from ....kernel.geometry import EUCLIDEAN, SPACE, size
from ....kernel.limits import LimitExceeded
from ....kernel.probability import mean_like
from ....kernel.terms import NUMBER, ONE, VECTOR, ZERO, Term, equal, instance, substitute
from ....language.randomness import OMEGA
from ...branch import Branch, branch_of, excess, subterms
from ...clock import TimedFuel, uncounted
from ...functions.ground import GROUND, from_only
from ...functions.hypotheses import Hypotheses, is_plain
from ...functions.instances import Instances
from ...functions.laws import Candidate, gap_of
from ...functions.situation import Situation
from ...functions.spans import distinct
from ...prover import Prover
from ...shapes import added
from ..abstraction import Abstraction
from ..algebra import theorem_of
from ..information import Agreement
from ..lifting import compare_means, conditions_in
from ..matching import is_same
from ..means import is_conditional
from ..parts import MEANS, means_in, outcomes_of
from ..proving import Averaging
from ..scopes import for_any, privately, settled
from . import jensen
from .ground import facts_at
from .noise import Noise, is_known_at, noises, vanishes

_Weighted = list[tuple[Noise, Term]]


def by_noise(prover: Averaging, branch: Branch, goal: Term, level: int) -> bool:
    """For a weak inequality that speaks of at most one outcome."""
    if goal.op not in ("<=", ">=") or len(outcomes := outcomes_of(goal)) > 1:
        return False
    gap, b = excess(goal)[0], prover.new_variable(OMEGA)
    there = substitute(gap, dict.fromkeys(outcomes, b))
    given = [x.args[1:] for x in conditions_in(branch, goal) if is_conditional(x)]
    like = Term("E", Term("random", ZERO, b), *(given[0] if given else ()))
    weighted: _Weighted = []

    def at_an_outcome(inner: Branch) -> list[Term]:
        facts = facts_at(prover, inner, there, b)
        facts += jensen.at_means(prover, inner, [there, *(instance(x.args[0], b) for x in means_in(there)), *facts])
        usable = [x for x in noises(prover, inner, [there, *facts], b) if x.information is not None or not outcomes]
        if (found := _Problem(prover, inner, there, facts, usable, b).solve(level)) is None:
            return []
        weighted.extend(found)
        return [_noisy(there, found) >= 0]

    def method(scope: Branch) -> bool:
        sure = for_any(scope, b, at_an_outcome)
        informed = [noise.information for noise, _ in weighted if noise.information is not None]
        if not sure or (outcomes and not given and not informed):
            return bool(sure) and bool(scope.axiom("all_instance", sure[0], outcomes[0]))
        mean = like if given or not outcomes else Term("E", like.args[0], informed[0], outcomes[0])
        return _averaged(prover, scope, sure[0], gap, weighted, b, mean)

    with suppress(LimitExceeded):
        return privately(branch, goal, method)
    return False


def _noisy(gap: Term, weighted: _Weighted) -> Term:
    return Term("+", gap, ZERO, *(inner(weight, noise.term) for noise, weight in weighted))


def _averaged(
    prover: Averaging, branch: Branch, sure: Term, gap: Term, weighted: _Weighted, b: Term, like: Term
) -> bool:
    """The gap with its noise is surely not negative. A mean like `like` keeps the gap, and loses the noise."""
    if not all(vanishes(prover, branch, noise, weight, b, like) for noise, weight in weighted):
        return False
    products = [inner(weight, noise.term) for noise, weight in weighted]

    def holds(scope: Branch, goal: Term) -> bool:
        c = prover.outcome_of(scope)
        scope.axiom("all_instance", sure, c)
        if is_conditional(like):
            moved = Agreement(prover, like.args[1], c, like.args[2]).moved(
                scope, there := substitute(gap, {like.args[2]: c})
            )
            scope.sign(instance(sure, c).args[0] + (moved - there))
        return settled(scope, goal)

    fact = compare_means(
        prover,
        branch,
        like,
        ">=",
        lambda c: Term("+", gap, ZERO, *(substitute(x, {b: c}) / 1 for x in products)),
        holds,
    )
    if fact is not None:
        mean, spread = branch.axiom("linearity", fact.args[0]).args
        branch.sign(Term("+", mean, spread - mean, *(-mean_like(like, x, b) for x in products)))
    return branch.knows(gap >= 0)


class _Unknowns(Abstraction):
    """The search for functions takes a plain number for a constant, so a mean or a noisy number becomes a call."""

    def __init__(self, branch: Branch, terms: Sequence[Term], noisy: Sequence[Term]) -> None:
        self._noisy, self._values = {branch.algebra.poly(x) for x in noisy}, dict[object, Term]()
        super().__init__(branch, terms)

    def __call__(self, term: Term, bound: frozenset[Term] = frozenset()) -> Term:
        plain = super().__call__(term, bound)
        if term.sort != NUMBER or not (term.is_element or term.op in MEANS) or not is_plain(plain) or bound & term.free:
            return plain
        key = self._branch.algebra.poly(term)
        if term.op not in MEANS and key not in self._noisy:
            return plain
        if key not in self._values:
            self._values[key] = Term("call", name := Term("function", name=self._new("n")), ZERO)
            self.values[Term("call", name, Term("real", name="p'''0"))] = term
        return self._values[key]


class _Problem:
    """The gap, the facts and the noises at the outcome b, under plain names in a branch of their own."""

    def __init__(
        self, prover: Averaging, real: Branch, gap: Term, facts: list[Term], usable: list[Noise], b: Term
    ) -> None:
        self.prover, self.real, self.b = prover, real, b
        terms = [gap, *facts, *(noise.term for noise in usable)]
        sources = distinct(real, (noise.information for noise in usable if noise.information is not None))
        numbers = dict.fromkeys(x for term in terms for x in subterms(term) if x.is_element and x.sort == NUMBER)
        noisy = [x for x in numbers if not any(is_known_at(prover, real, x, b, each) for each in (None, *sources))]
        self.names = names = _Unknowns(real, terms, noisy)
        self.gap, self.noises = names(gap), {noise: names(noise.term) for noise in usable}
        self.general = Prover(clock := prover.refuter.clock)
        self.branch = branch_of(fuel=TimedFuel(clock))
        self.assumed = {self.branch.assume(fact): fact for fact in dict.fromkeys(map(names, facts))}

    def solve(self, level: int) -> _Weighted | None:
        """Make it known in the real branch that the gap is not negative with these multiples of the noises."""
        with uncounted():
            from .weights import NoisyCombination

        functions, branch = self.general.functions, self.branch
        functions.prepare(branch)
        self._bound_slopes()
        sizes = (x if x.sort == NUMBER else inner(x, x) for x in self.noises.values())
        whole = Term("+", self.gap, ZERO, *sizes) >= 0
        situation = Situation(self.general, functions.norms, branch, whole, lambda *_: False)
        plain = [fact for fact in situation.relations if is_plain(fact)]
        combination = NoisyCombination(self.general, branch, situation.rewritten(self.gap) >= 0, plain)
        instances, tried = Instances(situation), set[frozenset[Term]]()
        for width, lengths in product(range(2 + min(level, 1)), (False, True)):
            candidates = instances.candidates(width, lengths)
            if (facts := frozenset(each.fact for each in candidates)) in tried:
                continue
            tried.add(facts)
            pretended = dict(self._pretended(situation, [situation.goal, *(each.fact for each in candidates)]))
            combination.pretended = frozenset(pretended)
            chosen = combination.choose([*candidates, *(Candidate(fact, weight=0.05) for fact in pretended)])
            for candidate in chosen or ():
                candidate.argument(branch)
            if chosen is not None and combination.prove([*chosen, *self._of_the_gap(pretended, chosen)]):
                weights: dict[Noise, list[Term]] = {}
                for fact, weight in combination.weights.items():
                    weights.setdefault(pretended[fact][0], []).append(weight * pretended[fact][1])
                return self._specialised(situation, [(noise, added(parts)) for noise, parts in weights.items()])
        return None

    def _bound_slopes(self) -> None:
        """State that each gradient or subgradient of a Lipschitz function is no longer than the constant."""
        branch, hypotheses = self.branch, Hypotheses(self.branch)
        slopes = [(fact, fact.args[0], Term("grad", *fact.args)) for fact in hypotheses["differentiable_at"]]
        slopes += [(fact, fact.args[1], fact.args[0]) for fact in hypotheses["subgradient"] if fact.args[3] == SPACE]
        for fact, (reason, own, slope) in product(hypotheses["lipschitz"], slopes):
            f, constant, *rest = fact.args
            if rest == [SPACE, EUCLIDEAN] and is_same(branch, f, own) and branch.algebra.poly(slope).terms:
                bound = size(EUCLIDEAN, slope) <= constant
                if from_only(branch, [fact, reason], bound, partial(self._in_general, bound)):
                    branch.stated.append((bound, False))

    def _in_general(self, goal: Term, branch: Branch) -> bool:
        branch.done.discard(GROUND)
        return self.general.prove(branch, goal, 0)

    def _of_the_gap(self, pretended: Mapping[Term, tuple[Noise, Term]], chosen: list[Candidate]) -> list[Candidate]:
        """A mean in the gap needs its equation, even if its coefficient happened to be 0 at the samples."""
        poly, facts = self.branch.algebra.poly, {each.fact for each in chosen}
        own = (fact for fact, (noise, factor) in pretended.items() if factor == ONE and fact not in facts)
        return [Candidate(x) for x in own if poly(self.names(pretended[x][0].mean)).unknowns & poly(self.gap).unknowns]

    def _pretended(self, situation: Situation, facts: list[Term]) -> Iterator[tuple[Term, tuple[Noise, Term]]]:
        """That a noise times a factor is 0, with those two."""
        atoms_of, poly = self.branch.atoms_of, self.branch.algebra.poly
        atoms = dict.fromkeys(x for fact in facts for x in atoms_of(poly(gap_of(fact))) if x.op in ("dot", "norm"))
        vectors = list(dict.fromkeys(x for atom in atoms for side in atom.args for x in atoms_of(poly(side))))
        for noise, term in self.noises.items():
            factors = [ONE]
            if term.sort == VECTOR:
                factors = [x for x in vectors if x.sort == VECTOR]
                factors = [
                    x for x in factors if is_known_at(self.prover, self.real, self._real(x), self.b, noise.information)
                ]
            for factor in factors:
                if poly(value := inner(factor, situation.rewritten(term))).terms:
                    yield equal(value, ZERO), (noise, factor)

    def _real(self, plain: Term) -> Term:
        return substitute(plain, self.names.values)

    def _specialised(self, situation: Situation, weighted: _Weighted) -> _Weighted | None:
        goal = Term("+", self.gap, ZERO, *(inner(weight, self.noises[noise]) for noise, weight in weighted)) >= 0
        situation.rewritten.carry_back(self.branch, goal)
        if (theorem := theorem_of(self.branch, self.assumed, goal)) is None:
            return None
        theorem.specialised(self.real, self.names.values)
        return [(noise, self._real(weight)) for noise, weight in weighted]
