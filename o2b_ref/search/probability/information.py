"""What is known from what, and what is independent of what."""

from __future__ import annotations

from collections.abc import Iterator

from ...kernel.probability import FAMILY, agree
from ...kernel.terms import Term, all_of, equal, instance, substitute
from ...language.randomness import OMEGA, time_of
from ..branch import INEQUALITIES, Branch, complement, excess
from ..congruence import hole_for
from ..functions.spans import distinct
from .events import are_opposite, indicator
from .matching import is_same, match, matches
from .parts import MEANS, as_mean, random_names, with_hole
from .proving import Averaging
from .rewriting import Rewriter
from .scopes import assuming, chained, for_any, in_range

_MAX_TIMES = 3
_MAX_EQUATIONS = 2  # how many equations are followed from a name to what is known


class Agreement:
    """Two outcomes that some information is known not to tell apart. `moved` takes what it can from a to b."""

    def __init__(self, prover: Averaging, information: Term, a: Term, b: Term) -> None:
        self.prover, self.information, self.a, self.b = prover, information, a, b
        self.moved = Rewriter(prover, lambda term: a in term.free, self._move)
        self._following: list[Term] = []

    def extends_to(self, branch: Branch, other: Term) -> bool:
        """Show that other information does not tell the two apart either."""
        if branch.knows(goal := agree(other, self.a, self.b)):
            return True
        s, t = time_of(other), time_of(self.information)
        if other.sort == FAMILY:
            k = self.prover.new_variable(other.args[1])

            def member(inner: Branch) -> list[Term]:
                return [agree(x, self.a, self.b)] if self.extends_to(inner, x := instance(other, k)) else []

            in_range(branch, k, other.args[2], other.args[3], member)
        elif s is None:
            value = instance(other, self.a)
            chained(branch, value, self.moved(branch, value), instance(other, self.b))
        elif t is not None and self.prover.refuter.easy(branch, s <= t):
            self._apply(branch, branch.axiom("filtration", s, t).args[1])
        return branch.knows(goal)

    def _apply(self, branch: Branch, known: Term) -> None:
        law = known.meaning
        assert law is not None
        branch.axiom("all_instance", branch.axiom("all_instance", law, self.a).args[1], self.b)

    def _move(self, branch: Branch, part: Term) -> Term:
        if (target := self._as_a_whole(branch, part)) is not None:
            return target
        if part.op == "indicator" and (target := self._by_the_complement(branch, part)) is not None:
            return target
        inner = self.moved.inside(branch, as_mean(part) if part.op == "Var" else part)
        if self.a in inner.free and inner != part and (target := self._as_a_whole(branch, inner)) is not None:
            return chained(branch, part, inner, target)
        if self.a in inner.free and part.is_element and (target := self._by_an_equation(branch, part)) is not None:
            return target
        return inner

    def _by_the_complement(self, branch: Branch, event: Term) -> Term | None:
        """An event is known where its opposite is. Between integers, that has two spellings."""
        if (statement := event.args[0]).op not in INEQUALITIES or not self.prover.hypotheses(branch, "known"):
            return None
        gap, strict = excess(statement)
        is_whole = not strict and branch.algebra.is_integer(branch.algebra.poly(gap))
        for other in map(indicator, [complement(statement), *([gap <= -1] if is_whole else [])]):
            if (moved := self._as_a_whole(branch, other)) is not None:
                target = substitute(event, {self.a: self.b})
                if are_opposite(branch, event, other) and are_opposite(branch, target, moved):
                    branch.sign((event + other - 1) - (other - moved) - (target + moved - 1))
                    return target
        return None

    def _as_a_whole(self, branch: Branch, part: Term) -> Term | None:
        goal = equal(part, target := substitute(part, {self.a: self.b}))
        if not branch.knows(goal):
            for known in self._reasons(branch, part):
                if self.extends_to(branch, known.args[1]):
                    self._apply(branch, known)
                    if branch.knows(goal):
                        break
        return target if branch.knows(goal) else None

    def _reasons(self, branch: Branch, part: Term) -> Iterator[Term]:
        """Statements, now known, that the part is known from something."""
        if self.information.sort == FAMILY:
            k = Term("int", name="?")
            first, last = self.information.args[2:]
            found = match(branch, instance(instance(self.information, k), self.a), [k], part)
            if found and self.prover.refuter.easy(branch, all_of(first <= found[k], found[k] <= last)):
                branch.axiom("forall_instance", agree(self.information, self.a, self.b), found[k])
        if part.op in MEANS and part.args[2:] == (self.a,):
            x, information, _ = as_mean(part).args
            if self.a not in x.free | information.free:
                yield branch.axiom("tower", Term("E", x), information).args[0]
        for each in self.prover.hypotheses(branch, "known"):
            if random_names(each.body.args[0]) <= random_names(part):
                for values in each.places(branch, [part, self.information]):
                    if is_same(branch, instance(substitute(each.body.args[0], values), self.a), part):
                        known = each.use(self.prover, branch, values | each.at(self.b))
                        yield from [] if known is None else [known]

    def _by_an_equation(self, branch: Branch, element: Term) -> Term | None:
        if len(self._following) >= _MAX_EQUATIONS or element in self._following:
            return None
        for each in self.prover.hypotheses(branch, "=="):
            for side, other in (each.body.args, each.body.args[::-1]) if each.outcomes else ():
                if side.family != element.family or not side.is_element:
                    continue
                for values in matches(branch, side, each.variables, [element]):
                    here, there = values | each.at(self.a), values | each.at(self.b)
                    if (
                        not is_same(branch, substitute(side, here), element)
                        or each.use(self.prover, branch, here) is None
                    ):
                        continue
                    self._following.append(element)
                    try:
                        moved = self.moved(branch, value := substitute(other, here))
                    finally:
                        self._following.pop()
                    if self.a not in moved.free and each.use(self.prover, branch, there) is not None:
                        return chained(branch, element, value, moved, substitute(side, there))
        return None


def is_known(prover: Averaging, branch: Branch, x: Term, information: Term) -> bool:
    """Prove that one piece of information is known from another."""
    if branch.knows(goal := Term("known", x, information)):
        return True
    if not branch.first_time((goal, len(branch.stated))):
        return False
    s, t = time_of(x), time_of(information)
    if s is not None:
        if t is not None and prover.refuter.easy(branch, s <= t):
            branch.axiom("filtration", s, t)
        return branch.knows(goal)
    for each in prover.hypotheses(branch, "known"):
        for values in each.places(branch, [goal]) if each.variables else ():
            if is_same(branch, substitute(each.body, values), goal):
                each.use(prover, branch, values | each.at(OMEGA))
    a, b = prover.new_variable(OMEGA), prover.new_variable(OMEGA)

    def method(inner: Branch) -> list[Term]:
        return [agree(x, a, b)] if Agreement(prover, information, a, b).extends_to(inner, x) else []

    if not branch.knows(goal):
        for_any(
            branch, a, lambda at_a: for_any(at_a, b, lambda at_b: assuming(at_b, [agree(information, a, b)], method))
        )
    return branch.knows(goal)


def independent_pairs(prover: Averaging, branch: Branch, *terms: Term) -> Iterator[tuple[Term, Term]]:
    """Sources that are now known to be independent, in the order that is stated, and that bear on the terms."""
    names = frozenset().union(*map(random_names, terms))
    for each in prover.hypotheses(branch, "independent"):
        for values in each.places(branch, terms) if names & random_names(each.body) else ():
            if (fact := each.use(prover, branch, values | each.at(OMEGA))) is not None:
                yield fact.args[0], fact.args[1]


def is_independent(prover: Averaging, branch: Branch, x: Term, y: Term) -> bool:
    goal = Term("independent", x, y)
    for pair in independent_pairs(prover, branch, x, y):
        for of_first, of_second in ((x, y), (y, x)):
            if branch.knows(goal):
                return True
            if is_known(prover, branch, of_first, pair[0]) and is_known(prover, branch, of_second, pair[1]):
                branch.axiom("coarsening", *pair, of_first, of_second)
    return branch.knows(goal)


def has_same_law(prover: Averaging, branch: Branch, goal: Term, level: int) -> bool:
    """The two are one function of two terms that have the same law, or are equal at every outcome."""
    for each in prover.hypotheses(branch, "same_law"):
        for values in each.places(branch, [goal]):
            if (law := each.use(prover, branch, values | each.at(OMEGA))) is None:
                continue
            for x, y in (law.args, law.args[::-1]):
                hole = hole_for(old := instance(x, OMEGA))
                pattern = with_hole(instance(goal.args[0], OMEGA), old, hole)
                if OMEGA not in pattern.free and not branch.knows(goal):
                    branch.axiom("equal_laws", *law.args, hole, hole)
                    branch.axiom("equal_laws", y, x, pattern, hole)
    if not branch.knows(goal):
        prover.prove(branch, branch.axiom("definition", goal).args[0], level)
    return branch.knows(goal)


def times_for(prover: Averaging, branch: Branch, goal: Term) -> list[Term]:
    """What is known at each time that a hypothesis about the goal's random names conditions on."""
    found = []
    for each in prover.hypotheses(branch):
        pasts = [x for x in each.body.walk() if time_of(x) is not None] if each.body.op != "known" else []
        for values in each.places(branch, [goal]) if pasts else ():
            found += [substitute(past, values) for past in pasts if past.free <= each.body.free]
    return distinct(branch, found)[:_MAX_TIMES]
