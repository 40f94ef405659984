"""Claims, their steps and citations, and the statements that the kernel checks for them."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property

from ..files import Table
from ..kernel.functions import given, throughout
from ..kernel.geometry import ORIGIN
from ..kernel.models import Model
from ..kernel.proofs import Statement, admissible
from ..kernel.terms import MATRIX, NORM, SET, TRUTH, Term, all_of, equal, implies, integer, substitute
from ..kernel.validity import domain
from ..language.elaborator import Scope, parse
from ..language.randomness import has_probability, opened, surely
from .fields import ClaimFields, StepFields
from .verdicts import Verdict


@dataclass(frozen=True)
class Fact:
    """Something that a derivation takes from the literature, by name and without proof."""

    id: str
    statement: str
    source: str = ""


@dataclass(frozen=True)
class Citation:
    """A relation that is taken on the authority of a fact, wherever the steps `before` it hold.

    The kernel sees that as one more assumption. The condition stops a citation from proving its own premises.
    One that comes with a used result has that result's assumptions as conditions in `relation`, and not in `formula`.
    """

    fact: Fact
    relation: Term
    formula: Term
    before: tuple[Term, ...] = ()

    @property
    def assumption(self) -> Term:
        return given(self.before, self.relation)


@dataclass(frozen=True)
class Hypothesis:
    """A cited step that a claim rests on, in the variables of `owner`: the claim itself, or a result that it needs."""

    owner: Claim
    fact: Fact
    relation: Term
    formula: Term

    def shown(self, verdict: Verdict | None) -> Term:
        """A proof has established the conditions of each result that it uses. Anywhere else they matter."""
        return self.formula if verdict == Verdict.CONDITIONAL else self.relation


@dataclass(frozen=True)
class Use:
    """An earlier result, at the given values of its variables."""

    lemma: Claim
    values: dict[Term, Term]
    binders: int = 0  # under how many of the quantifiers that its step starts with

    @property
    def conditions(self) -> list[Term]:
        """When the lemma applies, and so when what it cites may be taken.

        An assumption also says that its terms are defined. A citation must not say that of the values put into it, so
        `v == v`, which holds exactly where v is defined, is a condition for each value that could be undefined.
        """
        partial = {key.family for key, value in self.values.items() if key.op != "call" and not _always_defined(value)}
        guards = dict.fromkeys(g for citation in self.lemma.citations for g in _guards(citation.relation, partial))
        return [*admissible(self.values), *substitute(Term("and", *guards, *self.lemma.assumptions), self.values).args]


def _always_defined(value: Term) -> bool:
    """True if its only conditions are that indices, which are integer variables, are integers."""
    indices = {integer(variable) for variable in value.free if variable.op == "int"}
    return indices.issuperset(domain(value))


def _guards(term: Term, names: set[tuple[object, ...]]) -> Iterator[Term]:
    """`x == x` for each place where one of these variables or sequences occurs, over the range of each binder."""
    if (term.is_variable or term.is_element) and term.family in names:
        op = {MATRIX: "@", SET: "proj", NORM: "length"}.get(term.sort)
        yield equal(value := term if op is None else Term(op, term, ORIGIN), value)
    yield from (guard for operand in term.operands for guard in _guards(operand, names))
    for guard in _guards(term.args[0], names - {term.args[1].family}) if term.is_binder else ():
        yield throughout(term, guard) if term.args[1] in guard.free else guard


@dataclass(frozen=True)
class Step:
    """One line of a derivation. `relation` is what it states; SymPy supplies more for `solve` and `simplify`."""

    fields: StepFields
    relation: Term | None
    when: Term | None = None
    use: Use | None = None
    fact: Fact | None = None
    unknown: Term | None = None  # what `solve` solves for
    expression: Term | None = None  # what `simplify` simplifies

    def conditional(self, relation: Term) -> Term:
        return surely(relation) if self.when is None else surely(implies(opened(self.when), opened(relation)))


@dataclass(frozen=True, eq=False)
class Claim:
    """One result with its derivation. `table` is its text as certificates store it, and `fields` the same, typed."""

    table: Table
    fields: ClaimFields
    scope: Scope
    assumptions: tuple[Term, ...]
    conclusion: Term
    steps: tuple[Step, ...]
    use: Use | None
    citations: tuple[Citation, ...]  # its own, and those of the results that it uses, at the values of each use
    needs: dict[str, Claim]  # every result that it names
    example: Model = field(default_factory=lambda: Model({}))
    size: int = 0  # the nodes that reading it built
    chain: int = 1  # the longest chain of results that ends in it
    # Why a counterexample, given by the texts of its values, may not be one for the claim as its author meant it.
    objection: Callable[[Mapping[str, str]], str] = lambda _: ""

    @property
    def id(self) -> str:
        return self.fields.id

    @property
    def expect(self) -> Verdict:
        return Verdict(self.fields.expect)

    @cached_property
    def has_probability(self) -> bool:
        """Does it, or one of its steps, speak of outcomes?"""
        whole = self.derivation()
        return any(map(has_probability, (*whole.assumptions, whole.conclusion)))

    @property
    def last_step(self) -> Step:
        """The conclusion, as the line after the steps."""
        return Step(self.fields.last_step, self.conclusion, use=self.use)

    @property
    def statement(self) -> Statement:
        return Statement((*self.assumptions, *(citation.assumption for citation in self.citations)), self.conclusion)

    @property
    def refutable(self) -> Statement:
        """What a counterexample must break. It meets each cited step outright, even where an earlier step is false."""
        return Statement((*self.assumptions, *(citation.relation for citation in self.citations)), self.conclusion)

    def refutable_step(self, number: int) -> list[Statement]:
        """What a counterexample to a step must break: the first of these that has one.

        The first has every cited step. The second leaves out those that are cited on condition of this step, for
        they may have no value, or be false, wherever it fails.
        """
        step = self.steps[number]
        if step.relation is None or step.fact is not None:
            return []
        stated = step.conditional(step.relation)
        earlier = (citation.relation for citation in self.citations if stated not in citation.before)
        choices = dict.fromkeys([self.refutable.assumptions, (*self.assumptions, *earlier)])
        return [Statement(assumptions, stated) for assumptions in choices]

    def step_is_conditional(self, number: int) -> bool:
        """Whether its proof may rest on a cited step. One that is cited on condition of this step cannot help it."""
        step = self.steps[number]
        if any(each.use is not None and each.use.lemma.facts() for each in self.steps[: number + 1]):
            return True
        if step.relation is None or step.unknown is not None:  # what SymPy finds is no condition of a citation
            return bool(self.citations)
        return any(step.conditional(step.relation) not in citation.before for citation in self.citations)

    @property
    def lemmas(self) -> dict[str, Statement]:
        return {name: claim.statement for name, claim in self.needs.items()}

    def derivation(self, found: Iterable[str] = (), length: int | None = None) -> Statement:
        """What `proved` vouches for: the steps, the conclusion, and each relation `found` by SymPy.

        With `length`, only that many lines count, and the conclusion is the line after the last step.
        """
        lines = [*self.steps, self.last_step][:length]
        stated = [line.conditional(line.relation) for line in lines if line.relation is not None]
        extra = [parse(text, self.scope, TRUTH) for text in found]
        return Statement(self.statement.assumptions, all_of(*stated, *extra))

    def with_needs(self) -> list[Claim]:
        """All that it rests on, each after what that rests on, and last itself."""
        order: dict[Claim, None] = {}

        def visit(claim: Claim) -> None:
            if claim not in order:
                for needed in claim.needs.values():
                    visit(needed)
                order[claim] = None

        visit(self)
        return list(order)

    def facts(self) -> list[Fact]:
        """The cited facts that it rests on, transitively."""
        return list(self._facts)

    @property
    def hypotheses(self) -> list[Hypothesis]:
        """Every cited step that it rests on. Those of a result that it uses are at the values of each use."""
        own = (Hypothesis(self, each.fact, each.relation, each.formula) for each in self.citations)
        return list(dict.fromkeys([*own, *self._hypotheses_of_needs]))

    @cached_property
    def _hypotheses_of_needs(self) -> list[Hypothesis]:
        """A result that is only needed is given no values, so what it cites stays in its own variables."""
        used = {use.lemma for use in (self.use, *(step.use for step in self.steps)) if use is not None}
        groups = (each._hypotheses_of_needs if each in used else each.hypotheses for each in self.needs.values())
        return list(dict.fromkeys(hypothesis for group in groups for hypothesis in group))

    @cached_property
    def _facts(self) -> dict[Fact, None]:
        below = (fact for needed in self.needs.values() for fact in needed._facts)
        return dict.fromkeys([*below, *(citation.fact for citation in self.citations)])
